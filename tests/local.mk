include tests/base/local.mk
include tests/ptx/local.mk
include tests/ir/local.mk
include tests/lanes/local.mk
include tests/isa/local.mk
include tests/textures/local.mk
include tests/matrix/local.mk
include tests/model/local.mk
include tests/debug/local.mk
include tests/device/local.mk
include tests/clc/local.mk
include tests/cuda/local.mk
include tests/opencl/local.mk
include tests/fuzz/local.mk
include tests/run/local.mk
include tests/replay/local.mk
include tests/builds/local.mk
include tests/capture/local.mk
include tests/clusters/local.mk
include tests/cli/local.mk
include tests/views/local.mk
include tests/source/local.mk
include tests/gui/local.mk

# pytest files are found by name; cmocka programs are listed in their folders' local.mk.
TESTS += $(PYTEST_FILES)
TEST_EXTENSIONS = .py
LOG_DRIVER = $(SHELL) $(srcdir)/tests/driver
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = $(PYTEST)
AM_PY_LOG_FLAGS = -q -rpsfE --color=no
# The tests read English messages.
AM_TESTS_ENVIRONMENT = unset LANGUAGE; export LC_ALL=C.UTF-8 \
	WARPSCOPE_BUILD_DIR='$(abs_top_builddir)' PYTHONDONTWRITEBYTECODE=1 \
	LSAN_OPTIONS='suppressions="$(abs_top_srcdir)/tests/views/leaks.supp":print_suppressions=0';

.PHONY: list-tests
list-tests:
	@echo $(TESTS)
