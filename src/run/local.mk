noinst_LTLIBRARIES += librun.la
librun_la_SOURCES = \
	src/run/abridge.c src/run/abridge.h \
	src/run/baseline.c src/run/baseline.h \
	src/run/capture.c src/run/capture.h \
	src/run/changes.c src/run/changes.h \
	src/run/command.c src/run/command.h \
	src/run/csv.c src/run/csv.h \
	src/run/debugger.c src/run/debugger.h \
	src/run/debugger_input.c src/run/debugger_input.h \
	src/run/debugger_text.c src/run/debugger_text.h \
	src/run/demangle.c src/run/demangle.h \
	src/run/diagnose.c src/run/diagnose.h \
	src/run/findings/estimate.c src/run/findings/estimate.h \
	src/run/findings/findings.c src/run/findings/findings.h \
	src/run/findings/inquiry.c src/run/findings/inquiry.h \
	src/run/findings/peaks.c src/run/findings/peaks.h \
	src/run/findings/roles.c \
	src/run/findings/rules_grid.c \
	src/run/findings/rules_lanes.c \
	src/run/findings/rules_limits.c \
	src/run/findings/rules_memory.c \
	src/run/findings/rules_run.c \
	src/run/findings/rules_stages.c \
	src/run/fold.c src/run/fold.h \
	src/run/gpu_file.c src/run/gpu_file.h \
	src/run/guardian.c src/run/guardian.h \
	src/run/hub.c src/run/hub.h \
	src/run/lines.c src/run/lines.h \
	src/run/line_tables.c src/run/line_tables.h \
	src/run/list.c src/run/list.h \
	src/run/load.c \
	src/run/metrics.c src/run/metrics.h \
	src/run/number.c src/run/number.h \
	src/run/output.c src/run/output.h \
	src/run/problem.c \
	src/run/recording.c src/run/recording.h src/run/recording_edit.h \
	src/run/replay.c src/run/replay.h src/run/replay_jobs.c src/run/replay_start.h \
	src/run/replay_origin.c src/run/replay_origin.h \
	src/run/save.c \
	src/run/schema.c src/run/schema.h \
	src/run/signals.c src/run/signals.h \
	src/run/snapshots.c src/run/snapshots.h src/run/snapshots_sql.c \
	src/run/snapshots_choice.c src/run/snapshots_choice.h \
	src/run/still.c src/run/still.h \
	src/run/untimed.c src/run/untimed.h \
	src/run/untranslated.h \
	src/run/table.c \
	src/run/target.c src/run/target.h src/run/target_debug.h \
	src/run/text_index.c src/run/text_index.h \
	src/run/traces.c src/run/traces.h \
	src/run/thin.c src/run/thin.h
librun_la_CPPFLAGS = $(AM_CPPFLAGS) $(RUN_CFLAGS) $(FATBIN_CFLAGS)
# libstdc++ has the demangler.
librun_la_LIBADD = $(RUN_LIBS) $(FATBIN_LIBS) -lstdc++ -lm

pkglibexec_PROGRAMS += warpscope-guardian
warpscope_guardian_SOURCES = src/run/guardian_main.c
warpscope_guardian_CPPFLAGS = $(librun_la_CPPFLAGS)
warpscope_guardian_LDADD = librun.la libbase.la
