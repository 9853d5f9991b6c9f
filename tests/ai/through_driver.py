"""Runs Triton's PTX through CUDA's driver API, on warpscope or on a card, and checks the results.

    python3 -m tests.ai.through_driver softmax.sm_80:64x2000 matmul.sm_90a:256x256x128
"""

import argparse
import ctypes
import sys
from ctypes import byref, c_size_t, c_uint32, c_uint64, c_void_p

import numpy as np

from tests.ai.problems import Problem, TensorMap, pose

MAX_DYNAMIC_SHARED_SIZE_BYTES, FLOAT16, L2_PROMOTION_128B = 8, 6, 2
MAP_BYTES = 128
CUDA = ctypes.CDLL("libcuda.so.1")


def call(name, *arguments):
    if status := getattr(CUDA, name)(*arguments):
        sys.exit(f"{name} gave error {status}")


def make(name, *arguments):
    """For the calls whose first parameter receives a handle or an address."""
    made = c_void_p()
    call(name, byref(made), *arguments)
    return made


def encode(tensor: TensorMap, address: c_void_p) -> np.ndarray:
    room = np.zeros(2 * MAP_BYTES, np.uint8)
    aligned = room[-room.ctypes.data % MAP_BYTES:][:MAP_BYTES]
    call("cuTensorMapEncodeTiled", aligned.ctypes, FLOAT16, 2, address,
         (c_uint64 * 2)(*reversed(tensor.array.shape)), (c_uint64 * 1)(tensor.array.strides[0]),
         (c_uint32 * 2)(*reversed(tensor.box)), (c_uint32 * 2)(1, 1), 0, tensor.swizzle,
         L2_PROMOTION_128B, 0)
    return aligned


def launch(problem: Problem, ptx: str) -> None:
    kernel, addresses = problem.kernel, {}

    def upload(array):
        address = addresses[id(array)] = make("cuMemAlloc_v2", c_size_t(array.nbytes))
        call("cuMemcpyHtoD_v2", address, array.ctypes, c_size_t(array.nbytes))
        return address

    def pack(parameter):
        if isinstance(parameter, TensorMap):
            return encode(parameter, upload(parameter.array))
        if isinstance(parameter, np.ndarray):
            return np.array(upload(parameter).value, np.uint64)
        return np.array(parameter)

    function = make("cuModuleGetFunction", make("cuModuleLoadData", ptx.encode()),
                    kernel.name.encode())
    call("cuFuncSetAttribute", function, MAX_DYNAMIC_SHARED_SIZE_BYTES, kernel.shared)
    packed = [pack(parameter) for parameter in problem.parameters]
    call("cuLaunchKernel", function, *problem.grid, 1, kernel.threads, 1, 1, kernel.shared, None,
         (c_void_p * len(packed))(*(each.ctypes.data for each in packed)), None)
    call("cuMemcpyDtoH_v2", problem.out.ctypes, addresses[id(problem.out)],
         c_size_t(problem.out.nbytes))
    for address in addresses.values():
        call("cuMemFree_v2", address)


def count_wrong(problem: Problem, most_rows: int | None) -> int:
    height = len(problem.out)
    rows = np.linspace(0, height - 1, min(height, most_rows or height), dtype=int)
    wanted = problem.reference(rows)
    is_close = abs(problem.out[rows] - wanted) <= problem.tolerance * np.maximum(1, abs(wanted))
    return np.count_nonzero(~is_close)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("points", nargs="+", metavar="KERNEL:SIZE")
    parser.add_argument("--rows", type=int, help="check only this many rows of each result")
    parser.add_argument("--bounded", action="store_true", help="trap in place of an endless wait")
    arguments = parser.parse_args()

    call("cuInit", 0)
    call("cuCtxSetCurrent", make("cuDevicePrimaryCtxRetain", 0))
    failed = False
    for point in arguments.points:
        problem = pose(*point.split(":"))
        launch(problem, problem.kernel.bounded_ptx if arguments.bounded else problem.kernel.ptx)
        if wrong := count_wrong(problem, arguments.rows):
            print(f"{point}: {wrong} wrong elements")
            failed = True
    print("FAIL" if failed else "PASS")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
