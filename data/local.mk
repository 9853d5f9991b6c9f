include data/examples/local.mk

gpusdir = $(pkgdatadir)/gpus
dist_gpus_DATA = \
	data/gpus/a100.cfg \
	data/gpus/h100.cfg \
	data/gpus/h200.cfg \
	data/gpus/rtx4090.cfg \
	data/gpus/tiny.cfg \
	data/gpus/v100.cfg

pluginsdir = $(pkgdatadir)/plugins
dist_plugins_DATA = data/plugins/cache_conscious.c data/plugins/laggard_first.c \
	data/plugins/thrashing.cu data/plugins/thrashing.launch data/plugins/thrashing.ptx

clangdir = $(pkgdatadir)/clang
dist_clang_DATA = data/clang/cuda_runtime.h data/clang/warpscope_math.h data/clang/warpscope_threads.h

opencldir = $(pkgdatadir)/opencl
dist_opencl_DATA = \
	data/opencl/atomics.cl \
	data/opencl/conversions.cl \
	data/opencl/copies.cl \
	data/opencl/exponentials.cl \
	data/opencl/half.cl \
	data/opencl/images.cl \
	data/opencl/integer.cl \
	data/opencl/loads.cl \
	data/opencl/library.cl \
	data/opencl/math.cl \
	data/opencl/prelude.cl \
	data/opencl/trigonometry.cl \
	data/opencl/work_items.cl

python_modulesdir = $(pkgdatadir)/python
dist_python_modules_DATA = data/python/warpscope_triton.py

languagesdir = $(pkgdatadir)/languages
dist_languages_DATA = data/languages/ptx.lang

include data/desktop/local.mk
EXTRA_DIST += data/bundle
