pkglib_LTLIBRARIES += libwarpscope-preload.la
libwarpscope_preload_la_SOURCES = \
	src/cuda/preload/jumps.c src/cuda/preload/jumps.h \
	src/cuda/preload/messages.c \
	src/cuda/preload/nvrtc.c \
	src/cuda/preload/preload.c src/cuda/preload/preload.h \
	src/cuda/preload/runtime.c \
	src/cuda/preload/symbols.c src/cuda/preload/symbols.h
libwarpscope_preload_la_LDFLAGS = -module -avoid-version -Wl,-z,defs

# It is loaded into programs that have no sanitizer's runtime, such as shells.
unsanitized_cflags = $(filter-out -fsanitize%,@CFLAGS@)
preload_parts = libwarpscope-preload.la $(libwarpscope_preload_la_OBJECTS)
$(preload_parts): CFLAGS = $(unsanitized_cflags)
