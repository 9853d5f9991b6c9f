noinst_LTLIBRARIES += libbase.la
libbase_la_SOURCES = \
	src/core/base/arena.c src/core/base/arena.h \
	src/core/base/bytes.c src/core/base/bytes.h \
	src/core/base/carried_source.h \
	src/core/base/config_scan.c src/core/base/config_scan.h \
	src/core/base/config_text.c src/core/base/config_text.h \
	src/core/base/cost.h \
	src/core/base/debug.h \
	src/core/base/error.c src/core/base/error.h \
	src/core/base/events.h \
	src/core/base/excerpt.c src/core/base/excerpt.h \
	src/core/base/file.c src/core/base/file.h \
	src/core/base/gpgpusim.c src/core/base/gpgpusim.h \
	src/core/base/gpgpusim_file.c src/core/base/gpgpusim_file.h \
	src/core/base/gpu.h src/core/base/gpu_keys.c src/core/base/gpu_keys.h \
	src/core/base/gpu_entries.c src/core/base/gpu_load.c src/core/base/gpu_rules.c \
	src/core/base/i18n.c src/core/base/i18n.h \
	src/core/base/line_stats.h \
	src/core/base/match.h \
	src/core/base/pages.c src/core/base/pages.h \
	src/core/base/nearest.c src/core/base/nearest.h \
	src/core/base/launch_list.c src/core/base/launch_list.h \
	src/core/base/option_words.c \
	src/core/base/options.c src/core/base/options.h \
	src/core/base/plugin_code.c src/core/base/plugin_code.h \
	src/core/base/plugin_list.c src/core/base/plugin_list.h \
	src/core/base/projection.h \
	src/core/base/wall_clock.h \
	src/core/base/paths.c src/core/base/paths.h \
	src/core/base/plain_name.c src/core/base/plain_name.h \
	src/core/base/real_text.c src/core/base/real_text.h \
	src/core/base/sample.h \
	src/core/base/snapshot_file.h \
	src/core/base/span.h \
	src/core/base/stats.c src/core/base/stats.h \
	src/core/base/subprocess.c src/core/base/subprocess.h \
	src/core/base/thread_choice.c src/core/base/thread_choice.h \
	src/core/base/util.h
libbase_la_CPPFLAGS = $(AM_CPPFLAGS) $(CONFIG_CFLAGS) $(HASH_CFLAGS)
libbase_la_LIBADD = $(CONFIG_LIBS) $(HASH_LIBS) -ldl -lm

include_HEADERS = src/core/base/warpscope_plugin.h

# Written by make, not configure, because `make prefix=...` may still change the folders.
configured_dirs = src/core/base/configured_dirs.h
$(configured_dirs): Makefile
	$(AM_V_at)$(MKDIR_P) $(@D) && printf '#define WS_%s "%s"\n' \
		PREFIX '$(prefix)' BINDIR '$(bindir)' LIBDIR '$(libdir)' LOCALEDIR '$(localedir)' \
		PKGDATADIR '$(pkgdatadir)' PKGLIBDIR '$(pkglibdir)' PKGLIBEXECDIR '$(pkglibexecdir)' \
		SOURCEDIR "$$(cd '$(top_srcdir)' && pwd -P)" BUILDDIR "$$(pwd -P)" >$@.new
	$(AM_V_at)if cmp -s $@.new $@; then rm $@.new; else mv $@.new $@; fi
$(libbase_la_OBJECTS): | $(configured_dirs)
CLEANFILES += $(configured_dirs)
