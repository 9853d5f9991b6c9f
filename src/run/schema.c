#include "run/schema.h"

#include "run/snapshots.h"

/* Each list of columns defines ROW as its struct. */
#define COLUMN(column, kind, member) \
    .name = #column, .type = WS_COLUMN_##kind, .offset = offsetof(ROW, member), \
    .size = sizeof(__typeof__(((ROW *)0)->member))
#define NAMED(column, kind, member) \
    { \
        COLUMN(column, kind, member) \
    }
#define FIELD(kind, member) \
    { \
        COLUMN(member, kind, member) \
    }
#define OPTIONAL(column, kind, member) \
    { \
        COLUMN(column, kind, member), .is_optional = true \
    }
#define TERM(column, member, list) \
    { \
        COLUMN(column, TERM, member), .terms = (list), .term_count = WS_COUNT(list) \
    }
#define COLUMNS(list) .columns = (list), .column_count = WS_COUNT(list)

#define COUNTERS(list, offset) \
    .counters = (list), .counter_count = WS_COUNT(list), .counters_offset = (offset)

#define ROW ws_recording
static const ws_column run_columns[] = {
    FIELD(TEXT, version),
    FIELD(FLAG, functional),
    FIELD(FLAG, cold),
    FIELD(FLAG, check_races),
    FIELD(FLAG, allow_overruns),
    FIELD(UNSIGNED, max_cycles),
    NAMED(end_cycle, UNSIGNED, end),
    FIELD(FLAG, finished),
    FIELD(UNSIGNED, exit_status),
    NAMED(host_threads, UNSIGNED, host.threads),
    NAMED(host_simulation_seconds, REAL, host.simulation_seconds),
    OPTIONAL(time, TEXT, timed),
    OPTIONAL(sample, FLAG, samples),
    OPTIONAL(max_arch, UNSIGNED, max_arch),
    OPTIONAL(host_folder, TEXT, host.folder),
    OPTIONAL(host_substitute, TEXT, host.substitute),
};
const ws_table ws_run_table = { "run", { "id" }, COLUMNS(run_columns) };
#undef ROW

#define ROW ws_word_row
static const ws_column command_columns[] = { FIELD(TEXT, word) };
const ws_table ws_command_table = { "command", { "position" }, COLUMNS(command_columns) };
#undef ROW

#define ROW ws_setting_row
static const ws_column gpu_columns[] = { FIELD(TEXT, key), FIELD(TEXT, value) };
const ws_table ws_gpu_table = { "gpu", { "position" }, COLUMNS(gpu_columns) };
#undef ROW

#define ROW ws_stat_info
static const ws_column plugin_counter_columns[] = { FIELD(TEXT, key), FIELD(TEXT, unit),
                                                    FIELD(TEXT, help) };
const ws_table ws_plugin_counter_table = { "plugin_counters",
                                           { "counter" },
                                           COLUMNS(plugin_counter_columns) };
#undef ROW

#define ROW ws_count_row
static const ws_column plugin_count_columns[] = { FIELD(UNSIGNED, value) };
const ws_table ws_plugin_count_table = { "plugin_counts",
                                         { "launch", "counter" },
                                         COLUMNS(plugin_count_columns) };
#undef ROW

#define ROW ws_recorded_module
static const ws_column module_columns[] = { FIELD(TEXT, name), NAMED(ptx, TEXT, text),
                                            OPTIONAL(sha256, TEXT, sha256) };
const ws_table ws_module_table = { "modules", { "module" }, COLUMNS(module_columns) };
#undef ROW

#define ROW ws_recorded_launch
static const ws_column launch_columns[] = {
    FIELD(TEXT, name),
    NAMED(kernel, TEXT, short_name),
    FIELD(UNSIGNED, module),
    TERM(status, status, ws_launch_status_terms),
    FIELD(UNSIGNED, stream),
    NAMED(submission, UNSIGNED, order),
    FIELD(UNSIGNED, parent),
    NAMED(grid_x, UNSIGNED, grid.x),
    NAMED(grid_y, UNSIGNED, grid.y),
    NAMED(grid_z, UNSIGNED, grid.z),
    NAMED(block_x, UNSIGNED, block.x),
    NAMED(block_y, UNSIGNED, block.y),
    NAMED(block_z, UNSIGNED, block.z),
    OPTIONAL(cluster_x, UNSIGNED, cluster.x),
    OPTIONAL(cluster_y, UNSIGNED, cluster.y),
    OPTIONAL(cluster_z, UNSIGNED, cluster.z),
    FIELD(UNSIGNED, registers),
    FIELD(FLAG, registers_from_cubin),
    FIELD(UNSIGNED, static_shared_bytes),
    FIELD(UNSIGNED, dynamic_shared_bytes),
    FIELD(UNSIGNED, local_bytes),
    FIELD(UNSIGNED, spill_bytes),
    NAMED(ctas_per_sm, UNSIGNED, occupancy.ctas_per_sm),
    NAMED(warps_per_cta, UNSIGNED, occupancy.warps_per_cta),
    NAMED(carveout_bytes, UNSIGNED, occupancy.carveout_bytes),
    TERM(occupancy_limit, occupancy.limit, ws_limit_terms),
    NAMED(start_cycle, UNSIGNED, start),
    NAMED(end_cycle, UNSIGNED, end),
    OPTIONAL(untimed, FLAG, untimed),
    OPTIONAL(estimated, FLAG, estimated),
};
const ws_table ws_launch_table = {
    "launches",
    { "launch" },
    COLUMNS(launch_columns),
    COUNTERS(ws_stat_table, offsetof(ROW, stats)),
};
#undef ROW

const ws_table ws_sample_table = {
    "samples",
    { "launch", "cycle" },
    COUNTERS(ws_stat_table, offsetof(ws_sample, stats)),
};

#define ROW ws_sm_sample
#define STATE(NAME, key, ...) \
    { COLUMN(key, UNSIGNED, state_cycles[WS_STATE_##NAME]), \
      .is_optional = WS_STATE_##NAME > WS_STATE_FETCH },
static const ws_column sm_columns[] = {
    FIELD(SLOTS, slots),
    FIELD(UNSIGNED, active_cycles),
    FIELD(UNSIGNED, shared_wavefronts),
    FIELD(UNSIGNED, l1_load_sectors),
    FIELD(UNSIGNED, l1_load_hit_sectors),
    FIELD(UNSIGNED, l1_store_sectors),
    OPTIONAL(copy_busy_cycles, UNSIGNED, busy_cycles[WS_ASYNC_COPY]),
    OPTIONAL(tensor_busy_cycles, UNSIGNED, busy_cycles[WS_ASYNC_TENSOR]),
    WS_WARP_STATES(STATE)
};
const ws_table ws_sm_table = { "sm_samples", { "launch", "cycle", "sm" }, COLUMNS(sm_columns) };
#undef ROW

#define ROW ws_partition_sample
static const ws_column partition_columns[] = {
    NAMED(first_slice_busy_cycles, UNSIGNED, slice_busy_cycles[0]),
    NAMED(second_slice_busy_cycles, UNSIGNED, slice_busy_cycles[1]),
    FIELD(UNSIGNED, l2_read_sectors),
    FIELD(UNSIGNED, l2_read_hit_sectors),
    FIELD(UNSIGNED, l2_write_sectors),
    FIELD(UNSIGNED, dram_read_bytes),
    FIELD(UNSIGNED, dram_write_bytes),
};
const ws_table ws_partition_table = { "channel_samples",
                                      { "launch", "cycle", "channel" },
                                      COLUMNS(partition_columns) };
#undef ROW

#define ROW ws_cta_row
static const ws_column cta_columns[] = {
    NAMED(first_cta, UNSIGNED, index),
    NAMED(ctas, UNSIGNED, count),
    FIELD(UNSIGNED, sm),
    FIELD(UNSIGNED, slot),
    NAMED(warp_slots, UNSIGNED, warps),
    NAMED(start_cycle, UNSIGNED, start),
    NAMED(end_cycle, UNSIGNED, end),
    FIELD(UNSIGNED, busy_cycles),
    FIELD(FLAG, running),
};
const ws_table ws_cta_table = { "ctas", { "launch", "position" }, COLUMNS(cta_columns) };
#undef ROW

#define ROW ws_buffer_traffic
static const ws_column traffic_columns[] = {
    NAMED(buffer, TEXT, name),        FIELD(UNSIGNED, address),       NAMED(bytes, UNSIGNED, size),
    FIELD(UNSIGNED, load_sectors),    FIELD(UNSIGNED, store_sectors), FIELD(UNSIGNED, l2_sectors),
    FIELD(UNSIGNED, dram_read_bytes),
};
const ws_table ws_traffic_table = { "traffic", { "launch", "position" }, COLUMNS(traffic_columns) };
#undef ROW

#define ROW ws_recorded_source
static const ws_column source_columns[] = { NAMED(file, UNSIGNED, number), FIELD(TEXT, path),
                                            FIELD(TEXT, text) };
const ws_table ws_source_table = { "sources", { "module", "position" }, COLUMNS(source_columns) };
#undef ROW

#define ROW ws_line_row
static const ws_column line_columns[] = { FIELD(UNSIGNED, source_file),
                                          FIELD(UNSIGNED, source_line) };
const ws_table ws_line_row_table = {
    "lines",
    { "launch", "ptx_line" },
    COLUMNS(line_columns),
    COUNTERS(ws_line_stat_table, offsetof(ROW, stats)),
};
#undef ROW

#define ROW ws_sharing_row
static const ws_column sharing_columns[] = { FIELD(UNSIGNED, first_launch) };
const ws_table ws_sharing_table = { "shared_lines", { "launch" }, COLUMNS(sharing_columns) };
#undef ROW

#define ROW ws_warp_trace
static const ws_column trace_columns[] = { FIELD(UNSIGNED, sm), NAMED(start_cycle, UNSIGNED, start),
                                           NAMED(end_cycle, UNSIGNED, end) };
const ws_table ws_trace_table = { "traces", { "launch" }, COLUMNS(trace_columns) };
#undef ROW

#define ROW ws_warp_span
static const ws_column span_columns[] = {
    FIELD(UNSIGNED, slot),  NAMED(start_cycle, UNSIGNED, start), FIELD(UNSIGNED, cycles),
    FIELD(UNSIGNED, state), FIELD(UNSIGNED, ptx_line),           FIELD(UNSIGNED, lanes),
};
const ws_table ws_span_table = { "warp_spans", { "launch", "position" }, COLUMNS(span_columns) };

static const ws_column unit_span_columns[] = { FIELD(UNSIGNED, slot),
                                               NAMED(start_cycle, UNSIGNED, start),
                                               FIELD(UNSIGNED, cycles) };
const ws_table ws_unit_span_table = {
    "unit_spans", { "launch", "position" }, COLUMNS(unit_span_columns), .is_optional = true
};
#undef ROW

#define ROW ws_copy_event
static const ws_column copy_columns[] = {
    TERM(kind, kind, ws_copy_kind_terms),
    FIELD(UNSIGNED, bytes),
    NAMED(start_cycle, UNSIGNED, start),
    NAMED(end_cycle, UNSIGNED, end),
    FIELD(UNSIGNED, stream),
};
const ws_table ws_copy_table = { "copies", { "position" }, COLUMNS(copy_columns) };
#undef ROW

#define ROW ws_problem
static const ws_column problem_columns[] = {
    TERM(cause, cause, ws_cause_terms),     FIELD(TEXT, file),    FIELD(UNSIGNED, line),
    NAMED(column_number, UNSIGNED, column), FIELD(TEXT, message), FIELD(TEXT, source_line),
};
const ws_table ws_problem_table = { "problems", { "position" }, COLUMNS(problem_columns) };
#undef ROW

static const ws_term lack_terms[WS_LACK_COUNT] = {
    [WS_LACK_NOT_TAKEN] = { .key = "" },
    [WS_LACK_TOO_LARGE] = { .key = "too_large" },
    [WS_LACK_TOO_SLOW] = { .key = "too_slow" },
    [WS_LACK_FILE_FULL] = { .key = "file_full" },
    [WS_LACK_HOST_FAILED] = { .key = "host_failed" },
    [WS_LACK_LEFT_OUT] = { .key = "left_out" },
    [WS_LACK_OVERLAP] = { .key = "overlap" },
};

#define ROW ws_snapshot
static const ws_column snapshot_columns[] = {
    TERM(missing, note.lack, lack_terms),          NAMED(bytes, UNSIGNED, note.wanted_bytes),
    NAMED(checkpoint, UNSIGNED, note.checkpoint),  NAMED(step, UNSIGNED, note.step),
    NAMED(previous_launch, UNSIGNED, previous),    NAMED(process_launches, UNSIGNED, note.turn),
    NAMED(process_cycle, UNSIGNED, process_start),
};
const ws_table ws_snapshot_table = { "snapshots", { "launch" }, COLUMNS(snapshot_columns) };
#undef ROW
