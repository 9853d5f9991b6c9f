EXTRA_DIST += tests/clusters/kernels.ptx tests/clusters/scenes.cu

check_PROGRAMS += tests/clusters/test_library
TESTS += tests/clusters/test_library
tests_clusters_test_library_CPPFLAGS = $(AM_CPPFLAGS) $(CMOCKA_CFLAGS)
$(tests_clusters_test_library_OBJECTS): | $(configured_dirs)
tests_clusters_test_library_LDADD = libwarpscope.la libbase.la $(CMOCKA_LIBS)
