# What warpscope shares with the window.
noinst_LTLIBRARIES += libcli.la
libcli_la_SOURCES = \
	src/cli/captures.c src/cli/captures.h \
	src/cli/check.c \
	src/cli/fields.c src/cli/fields.h \
	src/cli/figure_options.c src/cli/figure_options.h \
	src/cli/figures.c src/cli/figures.h \
	src/cli/finding_fields.c src/cli/finding_fields.h \
	src/cli/line_groups.c src/cli/line_groups.h \
	src/cli/outputs.c src/cli/outputs.h \
	src/cli/perfetto.c src/cli/perfetto.h \
	src/cli/request.c src/cli/request.h \
	src/cli/statistics.c src/cli/statistics.h
libcli_la_CPPFLAGS = $(AM_CPPFLAGS) $(RUN_CFLAGS) $(VIEWS_CFLAGS) $(JSON_CFLAGS)
libcli_la_LIBADD = $(JSON_LIBS)

bin_PROGRAMS += warpscope
warpscope_SOURCES = \
	src/cli/batch.c src/cli/batch.h \
	src/cli/gpgpusim.c src/cli/gpgpusim.h \
	src/cli/help.c src/cli/help.h \
	src/cli/main.c \
	src/cli/progress.c src/cli/progress.h \
	src/cli/repeat.c src/cli/repeat.h \
	src/cli/repeat_study.c src/cli/repeat_study.h \
	src/cli/repeat_verdict.c src/cli/repeat_verdict.h \
	src/cli/report.c src/cli/report.h \
	src/cli/report_findings.c src/cli/report_findings.h \
	src/cli/report_lines.c src/cli/report_lines.h \
	src/cli/report_plugins.c src/cli/report_plugins.h \
	src/cli/report_totals.c src/cli/report_totals.h \
	src/cli/stored_run.c src/cli/stored_run.h \
	src/cli/study_batch.c src/cli/study_batch.h \
	src/cli/study_figures.c src/cli/study_figures.h \
	src/cli/study_origin.c src/cli/study_origin.h \
	src/cli/study_report.c src/cli/study_report.h \
	src/cli/study_statistics.c src/cli/study_statistics.h \
	src/cli/sweep.c src/cli/sweep.h \
	src/cli/text_table.c src/cli/text_table.h
warpscope_CPPFLAGS = $(libcli_la_CPPFLAGS)
warpscope_LDADD = libcli.la libstudy.la libviews.la librun.la libbase.la

pkglibexec_PROGRAMS += warpscope-task
warpscope_task_SOURCES = src/cli/point_result.c src/cli/point_result.h src/cli/task_main.c
warpscope_task_CPPFLAGS = $(libcli_la_CPPFLAGS)
warpscope_task_LDADD = $(warpscope_LDADD)
