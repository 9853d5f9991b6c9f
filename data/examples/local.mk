examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = \
	data/examples/atomics.cu \
	data/examples/atomics.launch \
	data/examples/atomics.ptx \
	data/examples/bandwidth.cu \
	data/examples/bandwidth.launch \
	data/examples/bandwidth.ptx \
	data/examples/bank-conflicts.cu \
	data/examples/bank-conflicts.launch \
	data/examples/bank-conflicts.ptx \
	data/examples/coalescing.cu \
	data/examples/coalescing.launch \
	data/examples/coalescing.ptx \
	data/examples/divergence.cu \
	data/examples/divergence.launch \
	data/examples/divergence.ptx \
	data/examples/hot-channel.cu \
	data/examples/hot-channel.launch \
	data/examples/hot-channel.ptx \
	data/examples/imbalance.cu \
	data/examples/imbalance.launch \
	data/examples/imbalance.ptx \
	data/examples/launch-cost.cu \
	data/examples/launch-cost.launch \
	data/examples/launch-cost.ptx \
	data/examples/occupancy.cu \
	data/examples/occupancy.launch \
	data/examples/occupancy.ptx \
	data/examples/pipeline.cu \
	data/examples/pipeline.launch \
	data/examples/pipeline.ptx \
	data/examples/schedulers.study \
	data/examples/small-grid.cu \
	data/examples/small-grid.launch \
	data/examples/small-grid.ptx \
	data/examples/spills.cu \
	data/examples/spills.launch \
	data/examples/spills.ptx \
	data/examples/tail.cu \
	data/examples/tail.launch \
	data/examples/tail.ptx \
	data/examples/tiling.cu \
	data/examples/tiling.launch \
	data/examples/tiling.ptx \
	data/examples/unit-peak.cu \
	data/examples/unit-peak.launch \
	data/examples/unit-peak.ptx \
	data/examples/work-groups.cl \
	data/examples/work-groups.launch \
	data/examples/work-groups.ptx
EXTRA_DIST += data/examples/make-ptx

library_exampledir = $(examplesdir)/library
dist_library_example_DATA = data/examples/library/counters.c data/examples/library/scale.ptx
