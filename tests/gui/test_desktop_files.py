"""What `make install` gives the desktop."""

import os
import signal
import subprocess

import pytest

from tests.gui.desktop import wait_for

KINDS = {"run.wsr": "application/x-warpscope-recording", "a b.launch": "text/x-warpscope-launch",
         "a.study": "text/x-warpscope-study"}
INSTALLED = ("applications", "mime", "metainfo", "icons", "symbolic_icons")


def output(*command, **keywords):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def share(build_dir, tmp_path_factory):
    if not (build_dir / "warpscope-gui").exists():
        pytest.skip("built without the window")
    folder = tmp_path_factory.mktemp("share")
    output("make", "-C", build_dir, f"datadir={folder}",
           *(f"install-{name}DATA" if "icons" not in name else f"install-dist_{name}DATA"
             for name in INSTALLED), env={"PATH": os.environ["PATH"]})
    output("make", "-C", build_dir, f"datadir={folder}", "update-desktop-caches",
           env={"PATH": os.environ["PATH"]})
    return folder


def test_they_validate(share):
    assert output("desktop-file-validate", share / "applications/warpscope.desktop") == ""
    output("appstreamcli", "validate", "--no-net", *share.glob("metainfo/*"))
    assert output("update-mime-database", share / "mime",
                  env={**os.environ, "XDG_DATA_HOME": str(share)}) == ""
    assert {icon.name for icon in share.glob("icons/hicolor/*/apps/*")} == {
        "warpscope.svg", "warpscope-symbolic.svg"}


@pytest.mark.parametrize("name", KINDS)
def test_a_file_manager_opens_each_kind(share, desktop, build_dir, source_dir, batch, tmp_path,
                                        name):
    launch = tmp_path / "a b.launch"
    launch.write_text(f'format = 1; ptx = "{source_dir}/tests/run/kernels.ptx";\n'
                      'launches = ({ kernel = "empty"; grid = 1; block = 32; });\n')
    assert batch("--record", tmp_path / "run.wsr", launch).status == 0
    (tmp_path / "a.study").write_text('format = 1; title = "a.study"; programs = ("a b.launch");')
    environment = {**desktop.environment, "XDG_DATA_HOME": str(share),
                   "PATH": f"{build_dir}:{os.environ['PATH']}"}

    assert KINDS[name] in output("gio", "info", tmp_path / name, env=environment)
    with subprocess.Popen(["gio", "open", tmp_path / name], env=environment, cwd="/",
                          stdout=subprocess.PIPE, start_new_session=True) as opener:
        try:
            wait_for("the window", lambda: desktop.find(f"^{name} — (Finished 1 launch|0 of 1)"))
        finally:
            os.killpg(opener.pid, signal.SIGTERM)
            opener.communicate()  # the window holds the pipe until it has ended


@pytest.mark.parametrize("file, mark", [
    ("applications/warpscope.desktop", "GenericName[{}]="),
    ("mime/packages/warpscope.xml", '<comment xml:lang="{}">'),
    ("metainfo/org.warpscope.Warpscope.metainfo.xml", '<summary xml:lang="{}">')])
def test_they_are_translated(share, source_dir, file, mark):
    # Newer versions of msgfmt write zh-CN in XML.
    text = (share / file).read_text("utf-8").replace("-", "_")
    languages = [path.stem for path in source_dir.glob("po/*.po")]
    assert languages
    assert [name for name in languages if mark.format(name) not in text] == []
