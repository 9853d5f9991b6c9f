include src/device/monitor.mk

noinst_LTLIBRARIES += libdevice.la
libdevice_la_SOURCES = \
	src/device/allocation.c \
	src/device/capture/buffers.c \
	src/device/capture/capture.c src/device/capture/capture.h \
	src/device/capture/code.c \
	src/device/capture/folder.c \
	src/device/capture/parts.h \
	src/device/capture/text.c \
	src/device/children/belongings.c \
	src/device/children/calls.c \
	src/device/children/children.h \
	src/device/children/facts.c \
	src/device/children/launches.c \
	src/device/children/parts.h \
	src/device/children/streams.c \
	src/device/children/tasks.c \
	src/device/children/transfers.c \
	src/device/device.c src/device/device.h \
	src/device/host_call.c src/device/host_call.h \
	src/device/idle.c src/device/idle.h \
	src/device/keep.c src/device/keep.h \
	src/device/kernel.c \
	src/device/module.c \
	src/device/queue.c src/device/queue.h \
	src/device/registration.c \
	src/device/report.c \
	src/device/running.c src/device/running.h \
	src/device/sampling/choice.c src/device/sampling/choice.h \
	src/device/sampling/estimate.c src/device/sampling/estimate.h \
	src/device/snapshot/host_pages.c src/device/snapshot/host_pages.h \
	src/device/snapshot/journal.c src/device/snapshot/journal.h \
	src/device/snapshot/records.c src/device/snapshot/records.h \
	src/device/snapshot/sparse.c src/device/snapshot/sparse.h \
	src/device/snapshot/store.c src/device/snapshot/store.h \
	src/device/stream.c \
	src/device/tensor.c src/device/tensor.h \
	src/device/texture.c \
	src/device/trace/line.c src/device/trace/line.h \
	src/device/trace/trace.c src/device/trace/trace.h \
	src/device/transfer.c \
	src/device/launch/code.c src/device/launch/code.h \
	src/device/launch/compile.c src/device/launch/compile.h \
	src/device/launch/contents.c src/device/launch/contents.h \
	src/device/launch/element.c src/device/launch/element.h \
	src/device/launch/launches.c \
	src/device/launch/opencl.c src/device/launch/opencl.h \
	src/device/launch/placement.c \
	src/device/launch/plan.c src/device/launch/plan.h \
	src/device/launch/run.c \
	src/device/launch/tensor_maps.c
libdevice_la_CPPFLAGS = $(AM_CPPFLAGS) $(CONFIG_CFLAGS) $(SNAPSHOT_CFLAGS)
libdevice_la_LIBADD = libmonitor.la libclc_driver.la libcore.la $(SNAPSHOT_LIBS)

lib_LTLIBRARIES += libwarpscope.la
include_HEADERS += src/device/warpscope.h
libwarpscope_la_SOURCES =
libwarpscope_la_LIBADD = libdevice.la
# Never unloaded, since the default device lasts as long as the process.
libwarpscope_la_LDFLAGS = -version-info 0:0:0 -Wl,-z,nodelete -export-symbols-regex '^warpscope_'

pkglibexec_PROGRAMS = warpscope-launch
warpscope_launch_SOURCES = src/device/launch/main.c
warpscope_launch_LDADD = libwarpscope.la libbase.la
# libtool's own run path names the prefix; this one keeps an installation working when it is moved.
warpscope_launch_LDFLAGS = -Wl,-rpath,'$$ORIGIN/../../$(libdir:$(exec_prefix)/%=%)'

pkglibexec_PROGRAMS += warpscope-replay
warpscope_replay_SOURCES = src/device/snapshot/main.c \
	src/device/snapshot/player.c src/device/snapshot/player.h
warpscope_replay_LDADD = libdevice.la

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = warpscope.pc warpscope-plugin.pc
warpscope.pc: src/device/warpscope.pc.in Makefile
warpscope-plugin.pc: src/core/base/warpscope-plugin.pc.in Makefile
$(nodist_pkgconfig_DATA):
	$(AM_V_GEN)sed -e 's|[@]libdir@|$(libdir)|' -e 's|[@]includedir@|$(includedir)|' \
		-e 's|[@]pkgdatadir@|$(pkgdatadir)|' \
		-e 's|[@]VERSION@|$(VERSION)|' $(filter %.in,$^) >$@
EXTRA_DIST += src/device/warpscope.pc.in src/core/base/warpscope-plugin.pc.in
CLEANFILES += $(nodist_pkgconfig_DATA)
