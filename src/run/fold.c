#include "run/fold.h"

#include <string.h>

#include "core/base/gpu_keys.h"
#include "run/recording_edit.h"
#include "run/snapshots.h"

/* What is left of an event's body. The log is written inside the user's program, where a stray
 * store can reach it, so nothing in it is trusted to be in range. */
typedef struct {
    const uint8_t *at;
    size_t left;
    ws_error *error;
    uint32_t grid;
    ws_launch_fold *about; /* null if no launch runs under that id */
} body;

static const void *take(body *event, uint64_t count, size_t size)
{
    const void *part = event->at;

    if (count > event->left / size)
        return NULL;

    size_t padded = ws_round_up(count * size, WS_EVENT_ALIGNMENT);
    event->at += padded;
    event->left -= padded;
    return part;
}

#define TAKE(event, type, count) ((const type *)take(event, count, sizeof(type)))

static const char *take_text(body *event)
{
    return TAKE(event, char, strnlen((const char *)event->at, event->left) + 1);
}

static bool fail_other_setup(body *event, const char *what)
{
    return ws_fail(event->error, WS_NOWHERE,
                   _("a process of the run was left out, since its %s differs from the run's; "
                     "the target must not change WARPSCOPE_OPTIONS"),
                   what);
}

static bool fold_hello(ws_fold *fold, body *event)
{
    const ws_hello_event *hello = TAKE(event, ws_hello_event, 1);
    ws_gpu_entry differing[2];

    if (!hello || event->left)
        return false;
    if (hello->functional != fold->recording->functional)
        return fail_other_setup(event, "--mode");
    if (ws_gpu_next_difference(&hello->gpu, &fold->recording->gpu, &(size_t){ 0 }, differing))
        return fail_other_setup(event, differing->key);
    fold->has_device = true;
    return true;
}

static bool fold_module(ws_fold *fold, body *event)
{
    const char *name = take_text(event), *text = take_text(event);

    if (!name || !text)
        return false;
    *WS_APPEND(&fold->modules) = ws_recording_add_module(fold->recording, name, text);
    return true;
}

/* Each process has a GPU and a clock of its own; on the run's clock they take turns. */
static uint64_t start_on_run_clock(ws_fold *fold, uint64_t start)
{
    const ws_recording *recording = fold->recording;

    if (!fold->running_count && fold->end < recording->end && start + fold->offset < recording->end)
        fold->offset = recording->end - start;
    return start + fold->offset;
}

static uint64_t reach(ws_fold *fold, uint64_t cycle)
{
    fold->end = ws_max(fold->end, cycle);
    fold->recording->end = ws_max(fold->recording->end, cycle);
    return cycle;
}

static uint64_t latest_start(const ws_recording *recording)
{
    uint32_t count = recording->launches.count;

    return count ? recording->launches.items[count - 1]->start : 0;
}

static void revise_snapshots(ws_fold *fold, ws_snapshot_note note)
{
    const uint32_t *places = fold->launches.items;

    for (uint32_t i = fold->first_of_stretch; i < fold->launches.count; i++)
        ws_snapshots_revise(fold->recording, places[i], places[fold->first_of_stretch], note);
}

static bool fold_snapshot(ws_fold *fold, body *event)
{
    const ws_snapshot_note *note = TAKE(event, ws_snapshot_note, 1);

    if (note)
        revise_snapshots(fold, *note);
    return note;
}

/* Once another launch joins it, the first of a stretch no longer runs as its snapshot says. */
static void add_to_stretch(ws_fold *fold, const ws_launch_event *begun, uint32_t place)
{
    uint32_t count = fold->launches.count;

    if (!begun->joins)
        fold->first_of_stretch = count;
    else if (count == fold->first_of_stretch + 1)
        revise_snapshots(fold, (ws_snapshot_note){ .lack = begun->snapshot.lack });
    ws_snapshots_add(fold->recording,
                     (ws_snapshot){ .note = begun->snapshot,
                                    .process_start = begun->start,
                                    .previous = count ? fold->launches.items[count - 1] + 1 : 0 });
    *WS_APPEND(&fold->launches) = place;
}

static bool fold_launch(ws_fold *fold, body *event)
{
    const ws_launch_event *begun = TAKE(event, ws_launch_event, 1);
    const char *name = take_text(event);

    if (!begun || !name || event->about || begun->module >= fold->modules.count ||
        begun->occupancy.limit >= WS_COUNT(ws_limit_terms))
        return false;

    uint64_t start = ws_max(start_on_run_clock(fold, begun->start), latest_start(fold->recording));
    ws_recorded_launch *launch = ws_recording_add_launch(fold->recording, name);
    launch->module = fold->modules.items[begun->module];
    launch->stream = begun->stream;
    launch->order = begun->order + launch->number - ws_min(begun->snapshot.turn, launch->number);
    if (begun->parent && begun->parent <= fold->launches.count)
        launch->parent = fold->launches.items[begun->parent - 1] + 1;
    launch->grid = begun->grid;
    launch->block = begun->block;
    launch->cluster = begun->cluster;
    launch->registers = begun->registers;
    launch->registers_from_cubin = begun->registers_from_cubin;
    launch->static_shared_bytes = begun->static_shared_bytes;
    launch->dynamic_shared_bytes = begun->dynamic_shared_bytes;
    launch->local_bytes = begun->local_bytes;
    launch->spill_bytes = begun->spill_bytes;
    launch->occupancy = begun->occupancy;
    launch->untimed = begun->untimed;
    launch->estimated = begun->estimated;
    launch->start = launch->end = reach(fold, start);
    add_to_stretch(fold, begun, launch->number);
    fold->running[event->grid] = g_new0(ws_launch_fold, 1);
    fold->running[event->grid]->launch = launch;
    fold->running_count++;
    return true;
}

static bool fold_progress(ws_fold *fold, body *event)
{
    const ws_progress_event *progress = TAKE(event, ws_progress_event, 1);

    if (!progress)
        return false;
    event->about->launch->end =
        reach(fold, ws_max(progress->cycle + fold->offset, event->about->launch->start));
    event->about->launch->stats = progress->stats;
    fold->recording->host.simulation_seconds += progress->seconds;
    ws_phase_times_add(&fold->recording->host.phases, &progress->phases);
    return true;
}

/* The sample to fill for the launch's latest cycle. */
static ws_sample *place_sample(ws_launch_fold *about, const ws_gpu *gpu, uint64_t interval)
{
    ws_recorded_launch *launch = about->launch;

    if (about->last_sample_passes)
        ws_sample_free(&launch->samples.items[--launch->samples.count]);
    if (interval > about->interval) {
        ws_thin_samples(launch, interval);
        about->interval = interval;
    }

    uint32_t count = launch->samples.count;
    bool is_new = !count || launch->samples.items[count - 1].cycle < launch->end;
    about->last_sample_passes = is_new && !interval;
    return is_new ? ws_launch_add_sample(launch, gpu) : &launch->samples.items[count - 1];
}

static bool take_units(body *event, const ws_gpu *gpu, ws_sample *sample)
{
    const ws_sm_sample *sms = TAKE(event, ws_sm_sample, gpu->sm_count);
    const ws_partition_sample *partitions = TAKE(event, ws_partition_sample, gpu->dram_channels);

    if (!sms || !partitions)
        return false;
    memcpy(sample->sms, sms, gpu->sm_count * sizeof *sms);
    memcpy(sample->partitions, partitions, gpu->dram_channels * sizeof *partitions);
    return true;
}

static bool fold_sample(ws_fold *fold, body *event)
{
    const ws_sample_event *head = TAKE(event, ws_sample_event, 1);

    if (!head)
        return false;

    ws_sample *sample = place_sample(event->about, &fold->recording->gpu, head->interval);
    sample->cycle = event->about->launch->end;
    sample->within_window = head->within_window;
    sample->stats = event->about->launch->stats;
    return take_units(event, &fold->recording->gpu, sample);
}

static bool fold_close_up_sample(ws_fold *fold, body *event)
{
    const ws_close_up_event *head = TAKE(event, ws_close_up_event, 1);
    ws_close_up *close_up = &event->about->launch->close_up;

    if (!head || head->cycle + fold->offset < close_up->end)
        return false;
    if (!close_up->samples.count)
        close_up->start = ws_min(head->start, head->cycle) + fold->offset;
    if (!close_up->samples.count || close_up->end < head->cycle + fold->offset)
        ws_sample_init(WS_APPEND(&close_up->samples), &fold->recording->gpu);

    ws_sample *sample = &close_up->samples.items[close_up->samples.count - 1];
    sample->cycle = close_up->end = head->cycle + fold->offset;
    sample->within_window = head->within_window;
    sample->stats = head->stats;
    return take_units(event, &fold->recording->gpu, sample);
}

/* On the run's clock. */
static ws_cta_row shift_row(const ws_fold *fold, ws_cta_row row)
{
    row.start += fold->offset;
    row.end += fold->offset;
    return row;
}

static bool fold_close_up_cta(ws_fold *fold, body *event)
{
    const ws_cta_row *row = TAKE(event, ws_cta_row, 1);

    if (!row || !ws_cta_row_fits(row, event->about->launch, &fold->recording->gpu))
        return false;
    *WS_APPEND(&event->about->launch->close_up.ctas) = shift_row(fold, *row);
    return true;
}

static bool fold_spans(ws_fold *fold, body *event)
{
    ws_recorded_launch *launch = event->about->launch;
    ws_warp_trace *const traces[] = { [WS_TRACE_KEPT] = &launch->trace,
                                      [WS_TRACE_LIVE] = &launch->live_trace,
                                      [WS_TRACE_CLOSE_UP] = &launch->close_up.trace };
    const ws_spans_event *head = TAKE(event, ws_spans_event, 1);
    size_t count = event->left / sizeof(ws_warp_span);
    const ws_warp_span *spans = TAKE(event, ws_warp_span, count);

    if (!head || head->sm >= fold->recording->gpu.sm_count || head->uses >> WS_TRACE_USE_COUNT)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!ws_span_fits(&spans[i], head->start, head->end))
            return false;
    WS_EACH_BIT (use, head->uses)
        ws_trace_add(&event->about->traces[use], traces[use], use, head, spans, count,
                     fold->offset);
    return true;
}

static bool fold_source(ws_fold *fold, body *event)
{
    const ws_source_event *head = TAKE(event, ws_source_event, 1);
    const char *path = take_text(event), *location = take_text(event);

    if (!head || !path || !location)
        return false;
    ws_module_read_source(&fold->budget->lines, fold->recording, event->about->launch->module,
                          head->number, path, location);
    return true;
}

static bool fold_lines(ws_fold *fold, body *event)
{
    if (!event->about->launch->lines)
        ws_launch_add_lines(fold->recording, event->about->launch);

    ws_line_table *table = event->about->launch->lines;
    table->rows.count = 0;
    for (const ws_line_row *row; (row = TAKE(event, ws_line_row, 1));)
        *WS_APPEND(&table->rows) = *row;
    return !event->left;
}

static bool fold_ctas(ws_fold *fold, body *event)
{
    const ws_ctas_event *head = TAKE(event, ws_ctas_event, 1);
    const ws_cta_row *rows = head ? TAKE(event, ws_cta_row, head->closed + head->open) : NULL;

    if (!rows || head->closed > head->closed + head->open)
        return false;
    event->about->launch->ctas.count = event->about->closed_ctas;
    for (uint64_t i = 0; i < head->closed + head->open; i++) {
        if (!ws_cta_row_fits(&rows[i], event->about->launch, &fold->recording->gpu))
            return false;
        *WS_APPEND(&event->about->launch->ctas) = shift_row(fold, rows[i]);
    }
    event->about->closed_ctas += head->closed;
    return true;
}

static bool fold_traffic(ws_fold *fold, body *event)
{
    event->about->launch->traffic.count = 0;
    while (event->left) {
        const ws_buffer_traffic *row = TAKE(event, ws_buffer_traffic, 1);
        const char *name = take_text(event);

        if (!row || !name)
            return false;

        ws_buffer_traffic *added = WS_APPEND(&event->about->launch->traffic);
        *added = *row;
        added->name = ws_recording_intern(fold->recording, name);
    }
    return true;
}

static ws_launch_status status_for(ws_cause cause)
{
    switch (ws_exit_status(cause)) {
    case 0:
        return WS_LAUNCH_DONE;
    case WS_EXIT_FAULT:
        return WS_LAUNCH_FAULT;
    case WS_EXIT_DEADLOCK:
        return WS_LAUNCH_DEADLOCK;
    case WS_EXIT_LIMIT:
        return cause == WS_CAUSE_LIMIT ? WS_LAUNCH_LIMIT : WS_LAUNCH_STOPPED;
    default:
        return WS_LAUNCH_FAILED;
    }
}

static void end_launch(ws_fold *fold, uint32_t grid, ws_end_event end)
{
    ws_recorded_launch *launch = fold->running[grid]->launch;

    g_clear_pointer(&fold->running[grid], g_free);
    fold->running_count--;
    launch->status = status_for(end.cause);
    ws_snapshots_end_launch(fold->recording);
    WS_TRIM(&launch->traffic);
    ws_trace_clear(&launch->live_trace);

    ws_launch_settle_lines(&fold->budget->lines, fold->recording, launch);
    if (end.detailed && launch->samples.count) {
        ws_budget_add(fold->budget, &fold->recording->gpu, launch);
    } else {
        ws_launch_drop_samples(launch);
        ws_launch_drop_ctas(launch);
    }
}

static bool fold_end(ws_fold *fold, body *event)
{
    const ws_end_event *end = TAKE(event, ws_end_event, 1);

    if (end)
        end_launch(fold, event->grid, *end);
    return end;
}

static bool fold_copy(ws_fold *fold, body *event)
{
    const ws_copy_event *copy = TAKE(event, ws_copy_event, 1);

    if (!copy || copy->kind >= WS_COUNT(ws_copy_kind_terms))
        return false;

    uint64_t start = start_on_run_clock(fold, copy->start);
    uint64_t end = reach(fold, copy->end + fold->offset);
    *WS_APPEND(&fold->recording->copies) =
        (ws_copy_event){ copy->kind, copy->bytes, start, end, copy->stream };
    return true;
}

static bool fold_problem(ws_fold *fold, body *event)
{
    const ws_problem_event *head = TAKE(event, ws_problem_event, 1);
    const char *file = take_text(event), *message = take_text(event), *line = take_text(event);

    if (!head || !file || !message || !line || head->cause >= WS_COUNT(ws_cause_terms))
        return false;
    ws_recording_add_problem(fold->recording, &(ws_problem){ head->cause, file, head->line,
                                                             head->column, message, line });
    return true;
}

static bool fold_stop(ws_fold *fold, body *event)
{
    const ws_stop *stop = TAKE(event, ws_stop, 1);

    if (!stop || (stop->register_count && !TAKE(event, ws_register_report, stop->register_count)))
        return false;
    g_free(fold->stop);
    fold->stop = g_memdup2(stop, ws_stop_bytes(stop));
    fold->stop->launch = event->about->launch->number;
    return true;
}

static const struct {
    bool (*fold)(ws_fold *fold, body *event);
    bool within_launch;
} handlers[WS_EVENT_KIND_COUNT] = {
    [WS_EVENT_HELLO] = { fold_hello, false },
    [WS_EVENT_MODULE] = { fold_module, false },
    [WS_EVENT_LAUNCH] = { fold_launch, false },
    [WS_EVENT_PROGRESS] = { fold_progress, true },
    [WS_EVENT_SAMPLE] = { fold_sample, true },
    [WS_EVENT_CTAS] = { fold_ctas, true },
    [WS_EVENT_TRAFFIC] = { fold_traffic, true },
    [WS_EVENT_END] = { fold_end, true },
    [WS_EVENT_SOURCE] = { fold_source, true },
    [WS_EVENT_LINES] = { fold_lines, true },
    [WS_EVENT_SPANS] = { fold_spans, true },
    [WS_EVENT_CLOSE_UP_SAMPLE] = { fold_close_up_sample, true },
    [WS_EVENT_CLOSE_UP_CTA] = { fold_close_up_cta, true },
    [WS_EVENT_STOP] = { fold_stop, true },
    [WS_EVENT_SNAPSHOT] = { fold_snapshot, false },
    [WS_EVENT_COPY] = { fold_copy, false },
    [WS_EVENT_PROBLEM] = { fold_problem, false },
};

bool ws_fold_events(ws_fold *fold, const uint8_t *bytes, size_t size, size_t *taken,
                    ws_error *error)
{
    ws_fail(error, WS_NOWHERE,
            _("a process's event log is damaged, and the rest of it is left out"));
    for (*taken = 0; size - *taken >= sizeof(ws_event_header);) {
        const ws_event_header *header = (const ws_event_header *)(bytes + *taken);

        if (header->kind >= WS_EVENT_KIND_COUNT || header->size % WS_EVENT_ALIGNMENT ||
            header->grid >= WS_MAX_GRIDS ||
            (handlers[header->kind].within_launch && !fold->running[header->grid]))
            return false;
        if (header->size > size - *taken - sizeof *header)
            break;

        body event = { (const uint8_t *)(header + 1), header->size, error, header->grid,
                       fold->running[header->grid] };
        fold->recording->revision++;
        if (!handlers[header->kind].fold(fold, &event))
            return false;
        *taken += sizeof *header + header->size;
    }
    return true;
}

void ws_fold_finish(ws_fold *fold)
{
    for (uint32_t grid = 0; grid < WS_MAX_GRIDS; grid++)
        if (fold->running[grid])
            end_launch(fold, grid, (ws_end_event){ .cause = WS_CAUSE_STOPPED, .detailed = true });
    fold->recording->revision++;
    g_clear_pointer(&fold->modules.items, g_free);
    g_clear_pointer(&fold->launches.items, g_free);
    g_clear_pointer(&fold->stop, g_free);
}
