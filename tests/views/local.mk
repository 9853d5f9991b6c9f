check_PROGRAMS += tests/views/test_views
TESTS += tests/views/test_views
tests_views_test_views_SOURCES = tests/views/test_views.c \
	tests/views/invented.c tests/views/invented.h
tests_views_test_views_CPPFLAGS = $(AM_CPPFLAGS) $(VIEWS_CFLAGS) $(CMOCKA_CFLAGS)
tests_views_test_views_LDADD = libviews.la librun.la libbase.la $(CMOCKA_LIBS)

check_PROGRAMS += tests/views/test_wrap
TESTS += tests/views/test_wrap
tests_views_test_wrap_SOURCES = tests/views/test_wrap.c
tests_views_test_wrap_CPPFLAGS = $(tests_views_test_views_CPPFLAGS)
tests_views_test_wrap_LDADD = $(tests_views_test_views_LDADD)
