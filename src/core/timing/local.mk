noinst_LTLIBRARIES += libtiming.la
libtiming_la_SOURCES = \
	src/core/timing/asynchronous.c \
	src/core/timing/atomic_unit.c \
	src/core/timing/atomic_unit.h \
	src/core/timing/cache.c \
	src/core/timing/cache.h \
	src/core/timing/chip.c \
	src/core/timing/chip.h \
	src/core/timing/clock.h \
	src/core/timing/control.c \
	src/core/timing/copy_engine.c \
	src/core/timing/copy_engine.h \
	src/core/timing/crossbar.c \
	src/core/timing/crossbar.h \
	src/core/timing/direct_cache.h \
	src/core/timing/dispatcher.c \
	src/core/timing/dispatcher.h \
	src/core/timing/dram.c \
	src/core/timing/dram.h \
	src/core/timing/hooks/cache_hooks.c src/core/timing/hooks/cache_hooks.h \
	src/core/timing/hooks/chip_hooks.c src/core/timing/hooks/chip_hooks.h \
	src/core/timing/hooks/hooks.c src/core/timing/hooks/hooks.h \
	src/core/timing/hooks/sm_hooks.c src/core/timing/hooks/sm_hooks.h \
	src/core/timing/lasting.c \
	src/core/timing/lasting.h \
	src/core/timing/l1.c \
	src/core/timing/l1.h \
	src/core/timing/lines.c src/core/timing/lines.h \
	src/core/timing/lsu.c \
	src/core/timing/partition.c \
	src/core/timing/partition.h \
	src/core/timing/placement.h \
	src/core/timing/placement_gpc.c \
	src/core/timing/placement_pack.c \
	src/core/timing/placement_spread.c \
	src/core/timing/policies.c \
	src/core/timing/read_merger.h \
	src/core/timing/sampling.c src/core/timing/sampling.h \
	src/core/timing/scheduler.h \
	src/core/timing/scheduler_gto.c \
	src/core/timing/scheduler_lrr.c \
	src/core/timing/scheduler_two_level.c \
	src/core/timing/slab.c \
	src/core/timing/slab.h \
	src/core/timing/sm.c \
	src/core/timing/sm.h \
	src/core/timing/sm_state.c \
	src/core/timing/tenants.c \
	src/core/timing/tenants.h \
	src/core/timing/timed_op.c \
	src/core/timing/timed_op.h \
	src/core/timing/tlb.h \
	src/core/timing/warmer.c src/core/timing/warmer.h \
	src/core/timing/tracer.c src/core/timing/tracer.h \
	src/core/timing/warp_time.h
