# Compiled once for each vector level.
lane_sources = \
	src/core/exec/lanes/access.c \
	src/core/exec/lanes/access.h \
	src/core/exec/lanes/footprint.c \
	src/core/exec/lanes/load_store.c \
	src/core/exec/lanes/region.c \
	src/core/exec/lanes/region.h \
	src/core/exec/lanes/approx.h \
	src/core/exec/lanes/async.c \
	src/core/exec/lanes/bits.c \
	src/core/exec/lanes/bulk.c \
	src/core/exec/lanes/compare.c \
	src/core/exec/lanes/convert.c \
	src/core/exec/lanes/double.c \
	src/core/exec/lanes/families.c \
	src/core/exec/lanes/float.c \
	src/core/exec/lanes/half.c \
	src/core/exec/lanes/integer.c \
	src/core/exec/lanes/lanewise.c \
	src/core/exec/lanes/lanewise.h \
	src/core/exec/lanes/matrix.h \
	src/core/exec/lanes/matrix_group.c \
	src/core/exec/lanes/matrix_move.c \
	src/core/exec/lanes/matrix_product.c \
	src/core/exec/lanes/matrix_tile.h \
	src/core/exec/lanes/matrix_vector.h \
	src/core/exec/lanes/number.h \
	src/core/exec/lanes/packing.h \
	src/core/exec/lanes/rounding.h \
	src/core/exec/lanes/texture/filter.c \
	src/core/exec/lanes/texture/layout.c \
	src/core/exec/lanes/texture/lookup.c \
	src/core/exec/lanes/texture/lookup.h \
	src/core/exec/lanes/texture/place.c \
	src/core/exec/lanes/texture/surface.c \
	src/core/exec/lanes/warp.c \
	src/core/exec/lanes/whole_warp.h \
	src/core/exec/lanes/level.h

# Traps are masked, so the compiler may compute both sides of a choice and blend them.
lane_cflags = $(AM_CFLAGS) -ftree-vectorize -fno-trapping-math
lane_avx2_flags = -mavx2 -mfma -mf16c -mbmi2 -mpopcnt
lane_avx512_flags = $(lane_avx2_flags) -mavx512f -mavx512bw -mavx512cd -mavx512dq -mavx512vl \
	-mprefer-vector-width=512

noinst_LTLIBRARIES += liblanes.la liblanes_portable.la
# Compiled once: the choice of a level, and the forms that are too rare to vectorise.
liblanes_la_SOURCES = \
	src/core/exec/lanes/general/atomic.c \
	src/core/exec/lanes/general/bits.c \
	src/core/exec/lanes/general/compare.c \
	src/core/exec/lanes/general/convert.c \
	src/core/exec/lanes/general/float.c \
	src/core/exec/lanes/general/general.c \
	src/core/exec/lanes/general/general.h \
	src/core/exec/lanes/general/integer.c \
	src/core/exec/lanes/general/softfloat.c \
	src/core/exec/lanes/general/softfloat.h \
	src/core/exec/lanes/general/video.c \
	src/core/exec/lanes/pattern.c \
	src/core/exec/lanes/select.c \
	src/core/exec/lanes/texture/cube.c \
	src/core/exec/lanes/texture/formats.c \
	src/core/exec/lanes/texture/levels.c \
	src/core/exec/lanes/texture/object.c \
	src/core/exec/lanes/texture/scalar.h
liblanes_la_LIBADD = liblanes_portable.la -lm

liblanes_portable_la_SOURCES = $(lane_sources)
liblanes_portable_la_CFLAGS = $(lane_cflags) -DWS_LEVEL=portable

if VECTOR_LEVELS
noinst_LTLIBRARIES += liblanes_avx2.la liblanes_avx512.la
liblanes_la_LIBADD += liblanes_avx2.la liblanes_avx512.la

liblanes_avx2_la_SOURCES = $(lane_sources)
liblanes_avx2_la_CFLAGS = $(lane_cflags) -DWS_LEVEL=avx2 $(lane_avx2_flags)

liblanes_avx512_la_SOURCES = $(lane_sources)
liblanes_avx512_la_CFLAGS = $(lane_cflags) -DWS_LEVEL=avx512 $(lane_avx512_flags)
endif
