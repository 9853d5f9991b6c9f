noinst_LTLIBRARIES += libviews.la
libviews_la_SOURCES = \
	src/views/async_lanes.c src/views/async_lanes.h \
	src/views/async_units.c src/views/async_units.h \
	src/views/axis.c src/views/axis.h \
	src/views/balance.c src/views/balance.h \
	src/views/buffers.c src/views/buffers.h \
	src/views/canvas.c src/views/canvas.h \
	src/views/chart/bars.c \
	src/views/chart/chart.c src/views/chart/chart.h \
	src/views/chart/lines.c src/views/chart/parts.h \
	src/views/chip.c src/views/chip.h \
	src/views/close_up.c \
	src/views/clusters.c src/views/clusters.h \
	src/views/compare.c src/views/compare.h \
	src/views/ctas.c src/views/ctas.h \
	src/views/detail.c src/views/detail.h \
	src/views/difference.c src/views/difference.h \
	src/views/figure.c src/views/figure.h \
	src/views/figure_aim.c \
	src/views/figure_file.c src/views/figure_file.h \
	src/views/figure_plan.c \
	src/views/format.c src/views/format.h \
	src/views/hierarchy.c src/views/hierarchy.h \
	src/views/ink.c src/views/ink.h \
	src/views/instruction.c src/views/instruction.h \
	src/views/intervals.c src/views/intervals.h \
	src/views/issue_lanes.c src/views/issue_lanes.h \
	src/views/launch_grid.c src/views/launch_grid.h \
	src/views/legend.c src/views/legend.h \
	src/views/levels.c src/views/levels.h \
	src/views/means.c src/views/means.h \
	src/views/memory.c src/views/memory.h \
	src/views/moment.c src/views/moment.h \
	src/views/numbers/numbers.c src/views/numbers/numbers.h \
	src/views/numbers/over_time.c \
	src/views/numbers/sheet.c src/views/numbers/sheet.h \
	src/views/numbers/totals.c \
	src/views/numbers/units.c \
	src/views/occupancy.c src/views/occupancy.h \
	src/views/pairing.c src/views/pairing.h \
	src/views/placement.c \
	src/views/raster.c src/views/raster.h \
	src/views/roofline.c src/views/roofline.h \
	src/views/run_title.c \
	src/views/series.c src/views/series.h \
	src/views/sm.c \
	src/views/source.c \
	src/views/source_columns.c src/views/source_columns.h \
	src/views/source_table.c src/views/source_table.h \
	src/views/strip.c \
	src/views/summary.c src/views/summary.h \
	src/views/summary_findings.c \
	src/views/summary_tables.c \
	src/views/svg.c src/views/svg.h \
	src/views/theme.c src/views/theme.h \
	src/views/time_plot.c src/views/time_plot.h \
	src/views/timeline.c src/views/timeline.h \
	src/views/tracing.c src/views/tracing.h \
	src/views/view.c src/views/view.h \
	src/views/warp_map.c src/views/warp_map.h \
	src/views/warp_rows.c src/views/warp_rows.h \
	src/views/warps.c \
	src/views/wrap.c src/views/wrap.h
libviews_la_CPPFLAGS = $(AM_CPPFLAGS) $(VIEWS_CFLAGS)
libviews_la_LIBADD = $(VIEWS_LIBS) -lm
