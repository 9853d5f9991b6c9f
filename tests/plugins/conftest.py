import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def build_plugin(source_dir, tmp_path_factory):
    """build_plugin(source) gives a shared object. `source` is a path in the tree, or C text."""

    def build(source, *flags):
        folder = tmp_path_factory.mktemp("my plugins")
        path = source_dir / source
        if not source.endswith(".c"):
            path = folder / "mine.c"
            path.write_text("#include <warpscope_plugin.h>\n" + source)
        subprocess.run([*os.environ.get("CC", "cc").split(), "-O1", "-shared", "-fPIC", *flags,
                        "-I", source_dir / "src/core/base", path, "-o", folder / "mine.so"],
                       check=True)
        return folder / "mine.so"

    return build


@pytest.fixture(scope="session")
def chooser(build_plugin):
    return build_plugin("tests/plugins/chooser.c")


@pytest.fixture(scope="session")
def laggard(build_plugin):
    return build_plugin("data/plugins/laggard_first.c", "-Wall", "-Wextra", "-Werror")


@pytest.fixture(scope="session")
def rows(source_dir, tmp_path_factory):
    """rows(count, columns, block) gives a launch file in which each thread sums a row."""

    def write(count, columns, block):
        path = tmp_path_factory.mktemp("rows") / "rows.launch"
        path.write_text(f"""format = 1;
            ptx = "{source_dir}/tests/plugins/rows.ptx";
            buffers = {{ matrix = {{ type = "f32"; count = {count * columns}; fill = 1; }};
                         sums = {{ type = "f32"; count = {count}; }}; }};
            launches = ({{ kernel = "sum_rows"; grid = {count // block}; block = {block};
                           args = ("matrix", "sums", {columns}); }});
            expect = {{ sums = {{ fill = {columns}; }}; }};""")
        return path

    return write
