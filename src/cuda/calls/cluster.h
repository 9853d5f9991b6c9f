/* The size of a cluster, on which a kernel, its attributes and its launch all have a say. */
#pragma once

#include "cuda/calls/work.h"

/* As the kernel was compiled, or else as its attributes were set; zeros for neither. */
ws_cuda_result ws_cuda_required_cluster(warpscope_kernel *kernel, warpscope_dim3 *size);
/* One of its three sides. */
ws_cuda_result ws_cuda_require_cluster(warpscope_kernel *kernel, unsigned side, int value);

/* For a launch that asks for `asked`, which may be zeros. Only CUDA's own rules are checked. */
ws_cuda_result ws_cuda_cluster_of(warpscope_kernel *kernel, warpscope_dim3 asked,
                                  warpscope_dim3 *size);
