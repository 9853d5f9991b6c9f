if GUI
bin_PROGRAMS += warpscope-gui
endif
warpscope_gui_SOURCES = \
	src/gui/action_map.c \
	src/gui/actions.c src/gui/actions.h \
	src/gui/capture.c src/gui/capture.h \
	src/gui/compare_menu.c src/gui/compare_menu.h \
	src/gui/crosshair.c src/gui/crosshair.h \
	src/gui/debug_breakpoints.c \
	src/gui/debug_grid.c src/gui/debug_grid.h \
	src/gui/debug_memory.c \
	src/gui/debug_pane.c src/gui/debug_pane.h \
	src/gui/debug_queues.c \
	src/gui/debug_registers.c \
	src/gui/debug_session.c src/gui/debug_session.h \
	src/gui/debug_source.c src/gui/debug_source.h \
	src/gui/debug_tabs.c src/gui/debug_tabs.h \
	src/gui/debug_warp.c \
	src/gui/detail_bar.c src/gui/detail_bar.h \
	src/gui/dialogs.c src/gui/dialogs.h \
	src/gui/editor.c src/gui/editor.h \
	src/gui/editor_document.c src/gui/editor_document.h \
	src/gui/editor_files.c src/gui/editor_files.h \
	src/gui/export.c src/gui/export.h \
	src/gui/export_form.c src/gui/export_form.h \
	src/gui/export_job.c src/gui/export_job.h \
	src/gui/export_source.c src/gui/export_source.h \
	src/gui/gpu_browser.c src/gui/gpu_browser.h \
	src/gui/gpu_form.c src/gui/gpu_form.h \
	src/gui/gpu_row.c src/gui/gpu_row.h \
	src/gui/header.c src/gui/header.h \
	src/gui/launch_list.c src/gui/launch_list.h \
	src/gui/launch_model.c src/gui/launch_model.h \
	src/gui/launch_notes.c src/gui/launch_notes.h \
	src/gui/main.c \
	src/gui/open.c src/gui/open.h \
	src/gui/open_dialog.c src/gui/open_dialog.h \
	src/gui/output.c src/gui/output.h \
	src/gui/pages.c src/gui/pages.h \
	src/gui/problems.c src/gui/problems.h \
	src/gui/recent_list.c src/gui/recent_list.h \
	src/gui/session.c src/gui/session.h \
	src/gui/shortcuts.c src/gui/shortcuts.h \
	src/gui/sidebar.c src/gui/sidebar.h \
	src/gui/source_frame.c src/gui/source_frame.h \
	src/gui/source_page.c src/gui/source_page.h \
	src/gui/source_pane.c src/gui/source_pane.h \
	src/gui/source_syntax.c src/gui/source_syntax.h \
	src/gui/start_page.c src/gui/start_page.h \
	src/gui/status.c src/gui/status.h \
	src/gui/study_chart.c src/gui/study_chart.h \
	src/gui/study_page.c src/gui/study_page.h \
	src/gui/study_table.c src/gui/study_table.h \
	src/gui/time_bar.c src/gui/time_bar.h \
	src/gui/unsaved.c src/gui/unsaved.h \
	src/gui/view_area.c src/gui/view_area.h \
	src/gui/viewpoint.c src/gui/viewpoint.h \
	src/gui/widgets.c src/gui/widgets.h \
	src/gui/window.c src/gui/window.h \
	src/gui/workspace.c src/gui/workspace.h
warpscope_gui_CPPFLAGS = $(AM_CPPFLAGS) $(GUI_CFLAGS) $(CONFIG_CFLAGS) $(JSON_CFLAGS)
warpscope_gui_LDADD = libexplore.la libcli.la libstudy.la libviews.la librun.la libbase.la $(GUI_LIBS)

# The parts that need no GTK, and are tested without a display.
noinst_LTLIBRARIES += libexplore.la
libexplore_la_SOURCES = \
	src/gui/gpu_draft.c src/gui/gpu_draft.h \
	src/gui/gpu_groups.c src/gui/gpu_groups.h \
	src/gui/open_words.c src/gui/open_words.h \
	src/gui/recent.c src/gui/recent.h
libexplore_la_CPPFLAGS = $(AM_CPPFLAGS) $(RUN_CFLAGS)
