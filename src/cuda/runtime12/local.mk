# libtool gives a module the name and the extension that it is told: libcudart.so.12. It is built in
# a folder of its own, since libtool clears away every libcudart.so.* beside the one that it makes.
if X86_64
pkglib_LTLIBRARIES += src/cuda/runtime12/libcudart.so.la
noinst_DATA += .libs/libcudart.so.12
endif
.libs/libcudart.so.12: src/cuda/runtime12/libcudart.so.la
	$(AM_V_GEN)ln -sf ../src/cuda/runtime12/$@ $@

src_cuda_runtime12_libcudart_so_la_SOURCES = \
	src/cuda/runtime12/calls.c \
	src/cuda/runtime12/runtime12.h \
	src/cuda/runtime12/structures.c \
	src/cuda/runtime12/unchanged.c
src_cuda_runtime12_libcudart_so_la_LIBADD = libcudart.la $(adapter_libs)
src_cuda_runtime12_libcudart_so_la_LDFLAGS = -module -avoid-version -shrext .12 \
	$(adapter_ldflags) -Wl,--version-script=$(srcdir)/src/cuda/runtime12/libcudart.map
EXTRA_src_cuda_runtime12_libcudart_so_la_DEPENDENCIES = src/cuda/runtime12/libcudart.map
EXTRA_DIST += src/cuda/runtime12/libcudart.map

exports13 = src/cuda/runtime12/exports13.def
$(exports13): libcudart.la
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(NM) -D --defined-only .libs/libcudart.so.13 >$@.all && \
		sed -n 's/.* [TW] \([A-Za-z0-9_]*\).*/X(\1)/p' $@.all >$@ && rm $@.all
unchanged12 = src/cuda/runtime12/unchanged.lo
$(unchanged12): $(exports13)
CLEANFILES += $(exports13)
