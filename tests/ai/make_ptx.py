"""Compiles kernels.py into ptx.tar.xz. It needs Triton, but no GPU.

For each kernel and target the archive has the PTX, and in JSON what a launch must know.
"""

import io
import json
import os
import runpy
import tarfile
from pathlib import Path

import triton
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

TARGETS = {"sm_80": 80, "sm_90a": 90}
PRODUCT = "*fp16 *fp16 *fp16 i32 i32 i32"


def described(*blocks):
    return " ".join(f"tensordesc<fp16[{rows},{columns}]>" for rows, columns in blocks)


# The types of the parameters, the constants, the warps and the stages of the pipeline.
KERNELS = {
    "vector_add": ("*fp32 *fp32 *fp32 i32", {"BLOCK": 1024}, 4, 1),
    "softmax": ("*fp32 *fp32 i32", {"BLOCK": 2048}, 4, 1),
    "layer_norm": ("*fp16 *fp16 *fp16 *fp16 i32 fp32", {"BLOCK": 1024}, 4, 1),
    "matmul": (PRODUCT, {"ROWS": 128, "COLUMNS": 128, "DEPTH": 32}, 4, 4),
    "matmul_described": (described((128, 64), (64, 256), (128, 256)) + " i32",
                         {"ROWS": 128, "COLUMNS": 256, "DEPTH": 64}, 8, 3),
    "matmul_persistent": (PRODUCT, {"ROWS": 128, "COLUMNS": 128, "DEPTH": 64}, 8, 3),
    "attention": ("*fp16 *fp16 *fp16 *fp16 i32 fp32", {"QUERIES": 64, "KEYS": 64, "WIDTH": 64},
                  4, 3),
    "attention_described": (described((128, 128), (64, 128), (64, 128), (128, 128)) + " i32 fp32",
                            {"QUERIES": 128, "KEYS": 64, "WIDTH": 128}, 8, 2),
}


def compile_kernel(function, capability):
    types, constants, warps, stages = KERNELS[function.__name__]
    signature = dict(zip(function.arg_names, types.split() + ["constexpr"] * len(constants)))
    # What Triton assumes by itself of pointers and sizes that are multiples of 16.
    multiples = {(index,): [["tt.divisibility", 16]] for index, kind in enumerate(types.split())
                 if kind == "i32" or kind.startswith("*")}
    kernel = triton.compile(ASTSource(function, signature, constants, multiples),
                            GPUTarget("cuda", capability, 32),
                            {"num_warps": warps, "num_stages": stages})
    made = kernel.metadata
    facts = {"triton": triton.__version__, "threads": 32 * made.num_warps, "shared": made.shared,
             "scratch": made.global_scratch_size, "maps": made.tensordesc_meta or [],
             "constants": constants}
    return {"ptx": kernel.asm["ptx"].replace(f"{Path(triton.__file__).parents[1]}/", ""),
            "json": json.dumps(facts)}


def main():
    # Under its bare name, so that the PTX names no folder.
    os.chdir(Path(__file__).parent)
    functions = runpy.run_path("kernels.py")
    with tarfile.open("ptx.tar.xz.new", "w:xz") as archive:
        for name in KERNELS:
            for target, capability in TARGETS.items():
                for ending, text in compile_kernel(functions[name], capability).items():
                    member = tarfile.TarInfo(f"{name}.{target}.{ending}")
                    member.size = len(text.encode())
                    archive.addfile(member, io.BytesIO(text.encode()))
    os.replace("ptx.tar.xz.new", "ptx.tar.xz")


if __name__ == "__main__":
    main()
