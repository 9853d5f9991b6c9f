# Built with the tests, so that it keeps compiling; bench/run runs it.
check_PROGRAMS += bench/redraw
bench_redraw_SOURCES = bench/redraw.c
bench_redraw_CPPFLAGS = $(AM_CPPFLAGS) $(VIEWS_CFLAGS)
bench_redraw_LDADD = libviews.la librun.la libbase.la

check_PROGRAMS += bench/matrix_product
bench_matrix_product_LDADD = -lOpenCL
EXTRA_DIST += bench/against-oclgrind
EXTRA_DIST += bench/accuracy
EXTRA_DIST += bench/ai-kernels
