#include "cli/perfetto.h"

#include <inttypes.h>
#include <json-glib/json-glib.h>
#include <math.h>

#include "run/output.h"
#include "views/async_units.h"
#include "views/clusters.h"
#include "views/intervals.h"
#include "views/levels.h"
#include "views/numbers/numbers.h"
#include "views/time_plot.h"

/* The GPU is a process whose threads are its streams, and tracks for child launches. Each SM is one
 * whose threads are its slots for CTAs; a launch that overlaps others has its CTAs in their first
 * warp slots. No two threads have one number, and none has that of a process. */
enum {
    TRACE_FORMAT = 1,
    GPU_PID = 1,
    FIRST_SM_PID = 2,
    FIRST_SLOT_TID = 100000,
    SLOTS = UINT8_MAX + 1,
    FIRST_CHILD_TID = 90000000,
    FIRST_STREAM_TID = 100000000,
    MOST_SLICES = 500000, /* of CTAs, which keeps the file within what a browser can load */
};

typedef struct {
    FILE *stream;
    const ws_timeline *timeline;
    const ws_gpu *gpu;
    GHashTable *streams; /* the thread of each */
    GHashTable *named;   /* the other tracks that have been */
    uint64_t slices, left_out;
} trace;

static void put_text(const trace *trace, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), valid);
    g_autofree char *quoted = json_to_string(node, false);

    fputs(quoted, trace->stream);
}

static uint64_t nanoseconds(const trace *trace, uint64_t cycle)
{
    return (uint64_t)round((double)cycle * 1000 / trace->gpu->clock_mhz);
}

static void put_time(const trace *trace, const char *key, uint64_t ns)
{
    fprintf(trace->stream, ",\"%s\":%" PRIu64 ".%03" PRIu64, key, ns / 1000, ns % 1000);
}

static void put_names(const trace *trace, const char *kind, uint32_t pid, uint32_t tid,
                      const char *name)
{
    fprintf(trace->stream,
            "{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"%s_sort_index\","
            "\"args\":{\"sort_index\":%u}},\n"
            "{\"ph\":\"M\",\"pid\":%u,\"tid\":%u,\"name\":\"%s_name\",\"args\":{\"name\":",
            pid, tid, kind, tid, pid, tid, kind);
    put_text(trace, name);
    fputs("}}", trace->stream);
}

static void name_track(const trace *trace, uint32_t pid, uint32_t tid, const char *name)
{
    fputs(",\n", trace->stream);
    put_names(trace, pid == tid ? "process" : "thread", pid, tid, name);
}

/* It goes on with the arguments. Readers round microseconds in their own ways, so a slice ends a
 * nanosecond early, lest it overlap the next. */
static void begin_slice(const trace *trace, uint32_t pid, uint32_t tid, const char *category,
                        const char *name, uint64_t start, uint64_t end)
{
    uint64_t from = nanoseconds(trace, start), length = nanoseconds(trace, end) - from;

    fprintf(trace->stream, ",\n{\"ph\":\"X\",\"pid\":%u,\"tid\":%u,\"cat\":\"%s\",\"name\":", pid,
            tid, category);
    put_text(trace, name);
    put_time(trace, "ts", from);
    put_time(trace, "dur", length - (length > 0));
    fprintf(trace->stream, ",\"args\":{\"start_cycle\":%" PRIu64 ",\"cycles\":%" PRIu64, start,
            end - start);
}

static uint32_t thread_of(trace *trace, const uint64_t *stream)
{
    uint32_t tid = GPOINTER_TO_UINT(g_hash_table_lookup(trace->streams, stream));

    if (!tid) {
        tid = FIRST_STREAM_TID + g_hash_table_size(trace->streams);
        g_hash_table_insert(trace->streams, (void *)stream, GUINT_TO_POINTER(tid));
        name_track(trace, GPU_PID, tid, ws_number_of("Stream %" PRIu64, *stream).text);
    }
    return tid;
}

static bool is_new(trace *trace, uint32_t tid)
{
    return g_hash_table_add(trace->named, GUINT_TO_POINTER(tid));
}

static void put_launch(trace *trace, const ws_recorded_launch *launch, uint32_t track)
{
    uint32_t tid = launch->parent ? FIRST_CHILD_TID + track : thread_of(trace, &launch->stream);
    ws_dim3 grid = launch->grid, block = launch->block, cluster = launch->cluster;

    if (launch->parent && is_new(trace, tid))
        name_track(trace, GPU_PID, tid, ws_number_of("Child launches %u", track).text);

    g_autofree char *name = g_strconcat(launch->short_name,
                                        launch->estimated ? " (estimated)"
                                        : launch->untimed ? " (not timed)"
                                                          : "",
                                        NULL);

    begin_slice(trace, GPU_PID, tid, "launch", name, launch->start, launch->end);
    fprintf(trace->stream,
            ",\"launch\":%u,\"status\":\"%s\",\"grid\":[%u,%u,%u],\"block\":[%u,%u,%u],"
            "\"cluster\":[%u,%u,%u],\"registers\":%u,\"warp_instructions\":%" PRIu64 "}}",
            launch->number + 1, ws_launch_status_terms[launch->status].key, grid.x, grid.y, grid.z,
            block.x, block.y, block.z, cluster.x, cluster.y, cluster.z, launch->registers,
            launch->stats.warp_instructions);
}

static void put_copy(trace *trace, const ws_copy_event *copy)
{
    begin_slice(trace, GPU_PID, thread_of(trace, &copy->stream), "copy",
                ws_copy_kind_terms[copy->kind].key, copy->start, copy->end);
    fprintf(trace->stream, ",\"bytes\":%" PRIu64 "}}", copy->bytes);
}

static uint32_t process_of(trace *trace, uint32_t sm)
{
    uint32_t pid = FIRST_SM_PID + sm;

    if (is_new(trace, pid))
        name_track(trace, pid, pid, ws_number_of("SM %u", sm).text);
    return pid;
}

static void put_cta(trace *trace, const ws_recorded_launch *launch, const ws_cta_row *row)
{
    bool overlaps = ws_timeline_overlaps(trace->timeline, launch) && row->warps;
    uint32_t pid = process_of(trace, row->sm);
    uint32_t slot = overlaps ? (uint32_t)__builtin_ctzll(row->warps) : row->slot;
    uint32_t tid = FIRST_SLOT_TID + row->sm * SLOTS + overlaps * WS_MAX_SM_WARPS + slot;

    if (is_new(trace, tid))
        name_track(trace, pid, tid,
                   ws_number_of(overlaps ? "Warp slot %u" : "CTA slot %u", slot).text);
    begin_slice(trace, pid, tid, "cta", launch->short_name, row->start, row->end);
    fprintf(trace->stream, ",\"launch\":%u,\"cta\":%" PRIu64 ",\"ctas\":%u", launch->number + 1,
            row->index, row->count);
    if (ws_has_clusters(launch))
        fprintf(trace->stream, ",\"cluster\":%" PRIu64, ws_cluster_of(launch, row->index).index);
    fputs("}}", trace->stream);
}

static void put_ctas(trace *trace, const ws_recorded_launch *launch)
{
    if (trace->slices + launch->ctas.count > MOST_SLICES) {
        trace->left_out++;
        return;
    }
    trace->slices += launch->ctas.count;
    for (uint32_t i = 0; i < launch->ctas.count; i++)
        put_cta(trace, launch, &launch->ctas.items[i]);
}

static void put_counter(const trace *trace, uint32_t pid, const char *name, uint64_t cycle,
                        const char *const *keys, const double *values, int count)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    fprintf(trace->stream, ",\n{\"ph\":\"C\",\"pid\":%u,\"tid\":%u,\"name\":\"%s\"", pid, pid,
            name);
    put_time(trace, "ts", nanoseconds(trace, cycle));
    for (int i = 0; i < count; i++)
        fprintf(trace->stream, "%s\"%s\":%s", i ? "," : ",\"args\":{", keys[i],
                g_ascii_formatd(digits, sizeof digits, "%.6g", values[i]));
    fputs("}}", trace->stream);
}

/* The levels that hold from `cycle` on: those of `span`, which may be empty. */
static void put_levels(const trace *trace, uint64_t cycle, ws_span span)
{
    double warps[WS_STATE_COUNT] = { 0 }, speeds[WS_MEMORY_LEVELS] = { 0 }, occupancy = 0;
    const char *states[WS_STATE_COUNT];

    if (ws_span_length(span) > 0) {
        g_auto(ws_series) mean = ws_series_mean(trace->timeline, &ws_state_counters, span);
        g_auto(ws_series) bytes = ws_series_mean(trace->timeline, &ws_level_counters, span);

        memcpy(warps, mean.rates, sizeof warps);
        for (int level = 0; level < WS_MEMORY_LEVELS; level++)
            speeds[level] = bytes.rates[level] * trace->gpu->clock_mhz / 1000;
    }
    for (int state = 0; state < WS_STATE_COUNT; state++) {
        states[state] = ws_state_key(state);
        occupancy += 100 * warps[state] / trace->gpu->sm_max_warps;
    }
    put_counter(trace, GPU_PID, "Occupancy", cycle, (const char *[]){ "percent" }, &occupancy, 1);
    put_counter(trace, GPU_PID, "Bandwidth (GB/s)", cycle, ws_level_keys, speeds, WS_MEMORY_LEVELS);
    put_counter(trace, GPU_PID, "Warps per SM", cycle, states, warps, WS_STATE_COUNT);
}

static void put_units_of(trace *trace, uint32_t sm, uint64_t cycle, ws_span span)
{
    const ws_counters counters = ws_async_counters(sm);
    const char *keys[WS_ASYNC_UNITS];
    double percents[WS_ASYNC_UNITS];
    g_auto(ws_series) busy = { 0 };

    if (ws_span_length(span) > 0)
        busy = ws_series_mean(trace->timeline, &counters, span);
    for (int unit = 0; unit < WS_ASYNC_UNITS; unit++) {
        keys[unit] = ws_async_unit_terms[unit].key;
        percents[unit] = busy.rates ? 100 * busy.rates[unit] : 0;
    }
    put_counter(trace, sm == WS_ANY_SM ? GPU_PID : process_of(trace, sm), "Busy (%)", cycle, keys,
                percents, WS_ASYNC_UNITS);
}

static void put_stretch(trace *trace, unsigned units, bool by_sm, uint64_t cycle, ws_span span)
{
    put_levels(trace, cycle, span);
    if (units)
        put_units_of(trace, WS_ANY_SM, cycle, span);
    for (uint32_t sm = 0; units && by_sm && sm < trace->gpu->sm_count; sm++)
        put_units_of(trace, sm, cycle, span);
}

static int by_cycle(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

    return (a > b) - (a < b);
}

/* For launches with no gap between them. The levels change wherever those of any of them do. */
static void put_counters(trace *trace, ws_launches launches)
{
    const ws_timeline *timeline = trace->timeline;
    const ws_recorded_launch *first = launches.items[0];
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(uint64_t));
    uint64_t from = first->start;
    unsigned units = ws_async_units_of_any(trace->gpu, launches);
    bool by_sm = false;

    for (uint32_t i = 0; i < launches.count; i++) {
        const ws_recorded_launch *launch = launches.items[i];
        ws_interval interval =
            ws_intervals_of(timeline, launch, ws_timeline_span(timeline, launch));

        by_sm |= launch->samples.count > 0;
        g_array_append_val(edges, launch->start);
        while (ws_next_interval(&interval))
            g_array_append_vals(edges, &(uint64_t){ launch->start + interval.end }, 1);
    }
    g_array_sort(edges, by_cycle);
    for (guint i = 0; i < edges->len; i++) {
        uint64_t to = g_array_index(edges, uint64_t, i);

        if (to > from)
            put_stretch(trace, units, by_sm, from,
                        (ws_span){ ws_timeline_time(timeline, first, from),
                                   ws_timeline_time(timeline, first, to) });
        from = to;
    }
    put_stretch(trace, units, by_sm, from, (ws_span){ 0 });
}

static void put_events(trace *trace, ws_launches launches)
{
    const ws_recording *recording = trace->timeline->recording;
    bool all = launches.count == recording->launches.count;
    g_autofree uint32_t *tracks = g_new(uint32_t, launches.count);
    uint64_t reach = 0;

    ws_assign_tracks(launches, tracks);
    for (uint32_t i = 0, first = 0; i < launches.count; i++) {
        const ws_recorded_launch *launch = launches.items[i];

        put_launch(trace, launch, tracks[i]);
        put_ctas(trace, launch);
        reach = MAX(reach, launch->end);
        if (i + 1 == launches.count || launches.items[i + 1]->start > reach) {
            put_counters(trace, (ws_launches){ launches.items + first, i + 1 - first });
            first = i + 1;
        }
    }
    for (uint32_t i = 0; i < recording->copies.count; i++) {
        const ws_copy_event *copy = &recording->copies.items[i];

        if (all ||
            (launches.count && copy->start >= launches.items[0]->start && copy->end <= reach))
            put_copy(trace, copy);
    }
}

static void put_trace(FILE *stream, const ws_timeline *timeline, ws_launches launches)
{
    const ws_gpu *gpu = &timeline->recording->gpu;
    g_autoptr(GHashTable) streams = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    trace trace = { stream, timeline, gpu, streams, named, 0, 0 };

    fputs("{\"traceEvents\":[\n", stream);
    put_names(&trace, "process", GPU_PID, GPU_PID, gpu->name);
    put_events(&trace, launches);
    fprintf(stream,
            "\n],\n\"displayTimeUnit\":\"ns\",\n"
            "\"otherData\":{\"format\":%d,\"launches_without_ctas\":%" PRIu64 "}}\n",
            TRACE_FORMAT, trace.left_out);
}

bool ws_write_trace(const ws_recording *recording, const ws_figure_options *options,
                    const char *path, ws_error *error)
{
    g_auto(ws_timeline) timeline = ws_timeline_of(recording);
    ws_launches launches = { recording->launches.items, recording->launches.count };
    g_auto(ws_output) output = { 0 };
    ws_frame frame = { 0 };

    if (!ws_frame_aim(&frame, recording, options, path, error) ||
        !ws_output_open(&output, path, error))
        return false;
    if (ws_span_length(frame.range) > 0)
        launches = ws_timeline_launches(&timeline, frame.range);
    put_trace(output.stream, &timeline, launches);
    return ws_output_commit(&output, error);
}
