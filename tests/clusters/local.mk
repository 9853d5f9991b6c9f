EXTRA_DIST += tests/clusters/kernels.ptx
