"""Launches kernels from Triton itself, in the ways that warpscope_triton has to serve."""

import torch
import triton
import warpscope_triton  # noqa: F401
from triton.tools.tensor_descriptor import TensorDescriptor

from tests.ai import kernels

torch.manual_seed(1)
triton.set_allocator(lambda size, alignment, stream: torch.empty(size, dtype=torch.int8))

# Views of one storage, which are not aligned, and a result in place.
whole = torch.arange(1000.0)
kernels.vector_add[1,](whole[1:], whole[501:], whole[1:], 499, BLOCK=512)
assert torch.equal(whole[:501], torch.tensor([0, *range(502, 1500, 2), 500]).float())

x, out = torch.randn(4, 200), torch.empty(4, 200)
kernels.softmax[4,](x, triton.reinterpret(out.view(torch.int32), triton.language.float32), 200,
                    BLOCK=256)
torch.testing.assert_close(out, x.softmax(1))

a, b = torch.randn(128, 192).half(), torch.randn(192, 128).half()
first, second = torch.zeros(2, 128, 128).half()
tile = {"ROWS": 64, "COLUMNS": 64, "DEPTH": 64}
kernels.matmul_described[2, 2](*(TensorDescriptor.from_tensor(each, [64, 64])
                                 for each in (a, b, first)), 192, **tile)
kernels.matmul_persistent[3,](a, b, second, 128, 128, 192, **tile)
for product in first, second:
    torch.testing.assert_close(product, (a.float() @ b.float()).half(), rtol=2e-3, atol=2e-3)

tuned = triton.autotune([triton.Config({"BLOCK": block}) for block in (1, 1024, 2)], [])(
    kernels.vector_add)
ones = torch.ones(16384)
tuned[lambda chosen: (len(ones) // chosen["BLOCK"],)](ones, ones, torch.empty_like(ones), len(ones))
print("chose", tuned.best_config.kwargs["BLOCK"])
