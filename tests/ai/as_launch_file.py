"""Writes a problem as a launch file that expects the host's reference."""

from pathlib import Path

import numpy as np

from tests.ai.problems import Problem, TensorMap

TYPES = {"uint8": "u8", "float16": "f16", "float32": "f32"}
SWIZZLE_BYTES = [0, 32, 64, 128]


def write_launch_file(problem: Problem, folder: Path) -> Path:
    kernel, buffers, maps = problem.kernel, [], []

    def add_buffer(array):
        name = "out" if array is problem.out else f"buffer{len(buffers)}"
        array.tofile(folder / name)
        buffers.append(f'{name} = {{ type = "{TYPES[array.dtype.name]}"; file = "{name}"; }};')
        return name

    def argument(parameter):
        if isinstance(parameter, TensorMap):
            maps.append(f"""map{len(maps)} = {{ buffer = "{add_buffer(parameter.array)}";
                size = {list(reversed(parameter.array.shape))}; box = {parameter.box[::-1]};
                swizzle = {SWIZZLE_BYTES[parameter.swizzle]}; }};""")
            return f'"map{len(maps) - 1}"'
        if isinstance(parameter, np.ndarray):
            return f'"{add_buffer(parameter)}"'
        return str(parameter.item())

    arguments = ", ".join(map(argument, problem.parameters))
    problem.reference(np.arange(len(problem.out))).astype(problem.out.dtype).tofile(
        folder / "expected")
    (folder / "kernel.ptx").write_text(kernel.ptx)
    (folder / "kernel.launch").write_text(f"""format = 1; ptx = "kernel.ptx";
        buffers = {{ {" ".join(buffers)} }};
        tensor_maps = {{ {" ".join(maps)} }};
        launches = ({{ kernel = "{kernel.name}"; grid = {list(problem.grid)};
                       block = {kernel.threads}; shared = {kernel.shared};
                       args = ({arguments}); }});
        expect = {{ out = {{ file = "expected"; tolerance = {problem.tolerance:e}; }}; }};""")
    return folder / "kernel.launch"
