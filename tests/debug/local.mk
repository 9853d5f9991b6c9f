debug_tests = tests/debug/test_debugger tests/debug/test_words
check_PROGRAMS += $(debug_tests)
TESTS += $(debug_tests)
EXTRA_DIST += tests/debug/kernels.ptx tests/debug/mix.launch tests/debug/stray.launch \
	tests/debug/stuck.launch tests/debug/cluster.launch tests/debug/cluster.ptx

debug_test_cppflags = $(AM_CPPFLAGS) $(RUN_CFLAGS) $(CMOCKA_CFLAGS) \
	-DTEST_FOLDER='"$(abs_srcdir)/tests/debug"' -DBUILT_FOLDER='"$(abs_builddir)/tests/debug"'

tests_debug_test_debugger_SOURCES = tests/debug/rig.c tests/debug/rig.h tests/debug/test_debugger.c
tests_debug_test_debugger_CPPFLAGS = $(debug_test_cppflags)
tests_debug_test_debugger_LDADD = librun.la libbase.la $(CMOCKA_LIBS)

tests_debug_test_words_CPPFLAGS = $(debug_test_cppflags)
tests_debug_test_words_LDADD = librun.la libbase.la $(CMOCKA_LIBS)

check_PROGRAMS += tests/debug/two_streams
tests_debug_two_streams_CPPFLAGS = $(debug_test_cppflags)
tests_debug_two_streams_LDADD = libwarpscope.la libbase.la
