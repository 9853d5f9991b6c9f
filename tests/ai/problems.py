"""Inputs, arguments and a reference on the host for each Triton kernel, at any size."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tests.ai.compiled import KERNELS, Kernel

SMS = 132


@dataclass
class TensorMap:
    array: np.ndarray
    box: list[int]  # rows and columns
    swizzle: int  # as CUtensorMapSwizzle


@dataclass
class Problem:
    kernel: Kernel
    grid: tuple[int, int]
    arguments: list  # arrays, tensor maps and numpy's numbers
    out: np.ndarray
    reference: Callable[[np.ndarray], np.ndarray]  # gives those rows of `out`
    tolerance: float  # as in a launch file

    @property
    def parameters(self) -> list:
        """Triton adds two pointers: to scratch memory for the kernel, and for its profiler."""
        scratch = np.zeros(self.kernel.scratch * math.prod(self.grid), np.uint8)
        return [*self.arguments, scratch if scratch.size else np.int64(0), np.int64(0)]


def noise(kind, *shapes, reach=1.0):
    generator = np.random.default_rng(1)
    return [((generator.random(shape, np.float32) * 2 - 1) * reach).astype(kind)
            for shape in shapes]


def blocks_in(count, block):
    return -(-count // block)


def described(kernel, *arrays):
    """What Triton passes for tensor descriptors. Before sm_90 they are plain pointers."""
    parameters = []
    for index, array in enumerate(arrays):
        strides = np.int64([array.shape[1], 1])
        if kernel.maps:
            made = kernel.maps[index]
            parameters.append(TensorMap(array, made["block_size"], made["swizzle"]))
        else:
            parameters += [array, *np.int64(array.shape), *strides, np.uint8(0)]
        parameters += [*np.int32(array.shape), *strides]
    return parameters


def normalized(weights):
    return weights / weights.sum(axis=-1, keepdims=True)


def vector_add(kernel, count):
    x, y = noise(np.float32, (count, 1), (count, 1))
    out = np.zeros_like(x)
    return Problem(kernel, (blocks_in(count, kernel.constants["BLOCK"]), 1),
                   [x, y, out, np.int32(count)], out, lambda rows: x[rows] + y[rows], 0)


def softmax(kernel, height, width):
    x, = noise(np.float32, (height, width), reach=4)
    out = np.zeros_like(x)
    return Problem(kernel, (height, 1), [x, out, np.int32(width)], out,
                   lambda rows: normalized(np.exp(np.float64(x[rows]))), 5e-8)


def layer_norm(kernel, height, width):
    x, gain, bias = noise(np.float16, (height, width), width, width)
    x += np.float16(0.5)
    out, epsilon = np.zeros_like(x), np.float32(1e-5)

    def reference(rows):
        centred = np.float64(x[rows]) - np.float64(x[rows]).mean(axis=1, keepdims=True)
        return centred / np.sqrt(centred.var(axis=1, keepdims=True) + epsilon) * gain + bias

    return Problem(kernel, (height, 1), [x, gain, bias, out, np.int32(width), epsilon], out,
                   reference, 1e-3)


def matmul(kernel, m, n, k):
    a, b = noise(np.float16, (m, k), (k, n))
    out = np.zeros((m, n), np.float16)
    arguments = ([*described(kernel, a, b, out), np.int32(k)] if kernel.takes_descriptors
                 else [a, b, out, *np.int32([m, n, k])])
    grid = blocks_in(n, kernel.constants["COLUMNS"]), blocks_in(m, kernel.constants["ROWS"])
    return Problem(kernel, grid, arguments, out,
                   lambda rows: np.float64(a[rows]) @ np.float64(b), 2e-3)


def matmul_persistent(kernel, m, n, k, programs=SMS):
    problem = matmul(kernel, m, n, k)
    problem.grid = (min(programs, math.prod(problem.grid)), 1)
    return problem


def attention(kernel, heads, length):
    is_causal = not kernel.takes_descriptors
    queries, width = kernel.constants["QUERIES"], kernel.constants["WIDTH"]
    q, k, v = noise(np.float16, *[(heads * length, width)] * 3, reach=2)
    out, scale = np.zeros_like(q), np.float32(math.log2(math.e) / math.sqrt(width))

    def reference_row(row):
        first = row - row % length
        seen = slice(first, row + 1 if is_causal else first + length)
        return normalized(np.exp2(np.float64(k[seen]) @ q[row] * scale)) @ v[seen]

    tensors = [q, k, v, out] if is_causal else described(kernel, q, k, v, out)
    return Problem(kernel, (length // queries, heads), [*tensors, np.int32(length), scale], out,
                   lambda rows: np.array([reference_row(row) for row in rows]), 2e-3)


MAKERS = {"vector_add": vector_add, "softmax": softmax, "layer_norm": layer_norm, "matmul": matmul,
          "matmul_described": matmul, "matmul_persistent": matmul_persistent,
          "attention": attention, "attention_described": attention}


def pose(name: str, size: str) -> Problem:
    """As in pose("matmul.sm_80", "256x128x64"). The kernels count on multiples of 16."""
    kernel = KERNELS[name]
    return MAKERS[kernel.name](kernel, *map(int, size.split("x")))
