ACLOCAL_AMFLAGS = -I m4
SUBDIRS = . po
AM_MAKEFLAGS = --no-print-directory

AM_CPPFLAGS = -I$(top_srcdir)/src -I$(top_builddir)/src -include config.h
# No contraction, so that every host and vector level computes the same bits.
AM_CFLAGS = -std=gnu11 -Wall -Wextra -ffp-contract=off -fno-math-errno -fvisibility=hidden -pthread \
	$(WERROR_CFLAGS)

bin_PROGRAMS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
check_PROGRAMS =
check_LTLIBRARIES =
noinst_DATA =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = autogen.sh CITATION.cff LICENSE README.md setup.cfg .clang-format .clang-tidy .ci scripts \
	data/clang/.clang-format src/cli/.clang-tidy src/gui/.clang-tidy src/opencl/.clang-tidy \
	src/run/.clang-tidy src/study/.clang-tidy src/views/.clang-tidy
TESTS =

include src/core/base/local.mk
include src/core/ir/local.mk
include src/core/ptx/local.mk
include src/core/exec/lanes/local.mk
include src/core/exec/local.mk
include src/core/timing/local.mk
include src/parallel/local.mk
include src/clc/local.mk
include src/device/local.mk
include src/cuda/local.mk
include src/opencl/local.mk
include src/run/local.mk
include src/views/local.mk
include src/study/local.mk
include src/gui/local.mk
include src/cli/local.mk
include src/reference/local.mk
include data/local.mk
include tests/local.mk
include bench/local.mk
include debian/local.mk

# The translations, for the programs in the build tree. po/Makefile installs its own.
catalogs = $(patsubst $(srcdir)/po/%.po,locale/%/LC_MESSAGES/$(PACKAGE).mo,$(wildcard $(srcdir)/po/*.po))
$(catalogs): locale/%/LC_MESSAGES/$(PACKAGE).mo: $(srcdir)/po/%.po
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(MSGFMT) -o $@ $<
noinst_DATA += $(catalogs)
CLEANFILES += $(catalogs)
EXTRA_DIST += po/Rules-catalogs

doc_DATA = README.md CITATION.cff
manualdir = $(docdir)/docs
manual_DATA = $(wildcard $(srcdir)/docs/*.*)
manual_imagesdir = $(manualdir)/images
manual_images_DATA = $(wildcard $(srcdir)/docs/images/*.*)

# These folders go whole, but for what a build in the source tree leaves in them.
dist-hook:
	cd $(srcdir) && find bench docs tests -type f \( -name '*.*' -o -name driver -o -name run \) \
		! -path '*/.*' ! -regex '.*\.\(o\|lo\|la\|log\|trs\|pyc\)' \
		-print0 | tar -c --null -T - | tar -x -C '$(abs_builddir)/$(distdir)'

# For clang-tidy, which is to leave the libraries' headers alone.
library_cflags = $(CONFIG_CFLAGS) $(FATBIN_CFLAGS) $(RUN_CFLAGS) $(JSON_CFLAGS) $(VIEWS_CFLAGS) \
	$(SNAPSHOT_CFLAGS) $(GUI_CFLAGS) $(CMOCKA_CFLAGS)
.PHONY: list-compiler-flags
list-compiler-flags:
	@echo $(DEFAULT_INCLUDES) $(AM_CPPFLAGS) $(AM_CFLAGS) $(patsubst -I%,-isystem%,$(library_cflags))
