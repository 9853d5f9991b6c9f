model_tests = \
	tests/model/test_asynchronous \
	tests/model/test_by_hand \
	tests/model/test_counters \
	tests/model/test_faults \
	tests/model/test_keys \
	tests/model/test_mechanisms \
	tests/model/test_observers \
	tests/model/test_parallel \
	tests/model/test_policies \
	tests/model/test_random_gpus
check_PROGRAMS += $(model_tests)
TESTS += $(model_tests)

check_LTLIBRARIES += tests/model/librig.la
tests_model_librig_la_SOURCES = tests/model/kernels.h tests/model/rig.c tests/model/rig.h
tests_model_librig_la_LIBADD = $(CMOCKA_LIBS)
model_test_libraries = tests/model/librig.la libcore.la

tests_model_test_asynchronous_LDADD = $(model_test_libraries)
tests_model_test_by_hand_LDADD = $(model_test_libraries)
tests_model_test_counters_LDADD = $(model_test_libraries)
tests_model_test_faults_LDADD = $(model_test_libraries)
tests_model_test_keys_LDADD = $(model_test_libraries)
tests_model_test_mechanisms_LDADD = $(model_test_libraries)
tests_model_test_observers_LDADD = $(model_test_libraries)
tests_model_test_parallel_LDADD = $(model_test_libraries)
tests_model_test_policies_LDADD = $(model_test_libraries)
tests_model_test_random_gpus_LDADD = $(model_test_libraries)
