cuda_calls_sources = \
	src/cuda/calls/attributes.c \
	src/cuda/calls/call.c src/cuda/calls/call.h \
	src/cuda/calls/callback.c \
	src/cuda/calls/calls.def src/cuda/calls/calls.h \
	src/cuda/calls/cluster.c src/cuda/calls/cluster.h \
	src/cuda/calls/context.c src/cuda/calls/context.h \
	src/cuda/calls/copy.c \
	src/cuda/calls/device.c \
	src/cuda/calls/event.c \
	src/cuda/calls/fill.c \
	src/cuda/calls/function.c src/cuda/calls/function.h \
	src/cuda/calls/handles.c src/cuda/calls/handles.h \
	src/cuda/calls/launch.c \
	src/cuda/calls/link.c \
	src/cuda/calls/lookup.c \
	src/cuda/calls/managed.c \
	src/cuda/calls/memory.c src/cuda/calls/memory.h \
	src/cuda/calls/module.c src/cuda/calls/module.h \
	src/cuda/calls/pointer.c \
	src/cuda/calls/pool.c \
	src/cuda/calls/registry.c src/cuda/calls/registry.h \
	src/cuda/calls/rows.h \
	src/cuda/calls/stream.c src/cuda/calls/stream.h \
	src/cuda/calls/tensor_map.c \
	src/cuda/calls/types.h \
	src/cuda/calls/virtual.c \
	src/cuda/calls/work.h \
	src/cuda/graph/capture.c \
	src/cuda/graph/content.c \
	src/cuda/graph/copy_node.c \
	src/cuda/graph/exec.c \
	src/cuda/graph/graph.c src/cuda/graph/graph.h \
	src/cuda/graph/listing.c \
	src/cuda/graph/memory_nodes.c \
	src/cuda/graph/nodes.c \
	src/cuda/graph/object.c \
	src/cuda/graph/older.c \
	src/cuda/graph/run.c
