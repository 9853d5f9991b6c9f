#include "device/monitor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "device/debug/control.h"
#include "device/monitor_close_up.h"
#include "device/monitor_detail.h"
#include "device/monitor_module.h"
#include "device/monitor_problem.h"

/* In seconds of wall time. */
static const double WATCHED_PERIOD = 1.0 / 30;
static const double UNWATCHED_PERIOD = 0.1;

enum {
    STATES_TO_LINES = 8, /* a large kernel has too many lines to log with every state */
    TRACED_LAUNCHES = 8,
    MOST_KEPT_CYCLES = 50000,
    /* For each state. A kernel on few SMs runs so fast that its whole trace would slow it down. */
    MOST_LIVE_CYCLES = 2000,
};

/* A running launch that the launcher is told of. */
typedef struct {
    const ws_grid *grid;  /* null if there is none with this id */
    uint64_t start, rank; /* the latter among the launches, from 1 */
    ws_launch_cadence cadence;
    ws_cta_rows ctas;
    ws_trace_reader reader;
    ws_close_up_log close_up;
} watched;

struct ws_monitor {
    ws_link link;
    ws_control *control; /* null with no launcher */
    const ws_gpu *gpu;
    bool functional;
    uint64_t max_cycles, launch_cycles; /* the latter up to `cycle` */
    ws_problems_told problems;
    ws_logged_modules modules;
    void (*on_stop)(void *context);
    void *stop_context;

    watched launches[WS_MAX_GRIDS]; /* by id */
    uint32_t running, used_ids;
    ws_sample sample;
    ws_cadence cadence;
    ws_traces traces;
    uint64_t started, states; /* launches and states so far */
    uint64_t state_cycle;     /* of the latest state */
    bool sampling;            /* whether samples and CTAs are wanted */
    uint64_t cycle;           /* at the last window */

    /* In the seconds of ws_control_busy_seconds. */
    double uncounted_since; /* simulating since then is not yet in the log */
    double left_at;         /* the host has had its turn since then */
    double next_state;
};

#define EACH_WATCHED(launch, monitor) \
    for (watched * (launch) = (monitor)->launches; \
         (launch) < (monitor)->launches + (monitor)->used_ids; (launch)++) \
        if ((launch)->grid)

static void log_stop(void *context, ws_engine *engine);

ws_monitor *ws_monitor_open(const ws_options *options, const ws_gpu *gpu, ws_error *error)
{
    ws_monitor *monitor = calloc(1, sizeof *monitor);

    if (!monitor) {
        ws_fail_no_memory(error);
        return NULL;
    }
    monitor->link = WS_NO_LINK;
    monitor->gpu = gpu;
    monitor->functional = options->functional;
    monitor->max_cycles = options->max_cycles;
    monitor->cadence = ws_cadence_for(gpu);
    if (!options->run_directory)
        return monitor;

    monitor->sample.sms = calloc(gpu->sm_count, sizeof(ws_sm_sample));
    monitor->sample.partitions = calloc(gpu->dram_channels, sizeof(ws_partition_sample));
    monitor->control = ws_control_create(
        &(ws_control_setup){ &monitor->link, gpu, options->functional, log_stop, monitor });
    bool ready = monitor->sample.sms && monitor->sample.partitions && monitor->control
                     ? ws_link_open(&monitor->link, options->run_directory, error)
                     : ws_fail_no_memory(error);
    if (!ready) {
        ws_monitor_close(monitor);
        return NULL;
    }

    ws_hello_event hello = { *gpu, options->functional };
    ws_link_event(&monitor->link, WS_EVENT_HELLO);
    ws_link_part(&monitor->link, &hello, sizeof hello);
    ws_link_flush(&monitor->link);
    return monitor;
}

void ws_monitor_close(ws_monitor *monitor)
{
    if (!monitor)
        return;
    ws_forget_module(&monitor->modules, NULL);
    ws_link_close(&monitor->link);
    ws_control_free(monitor->control);
    free(monitor->sample.sms);
    free(monitor->sample.partitions);
    free(monitor);
}

uint64_t ws_monitor_earlier_launches(const ws_monitor *monitor)
{
    return monitor->link.earlier_launches;
}

void ws_monitor_forget_module(ws_monitor *monitor, const ws_module *module)
{
    if (monitor)
        ws_forget_module(&monitor->modules, module);
}

static bool log_launch(ws_monitor *monitor, const ws_launch_info *info, uint8_t id)
{
    const ws_launch *launch = info->launch;
    const ws_program *program = info->program;
    ws_launch_event event = {
        .start = info->start,
        .stream = info->stream,
        .order = info->order,
        .parent = info->parent,
        .grid = launch->grid,
        .block = launch->block,
        .cluster = ws_launch_has_clusters(launch) ? ws_launch_cluster(launch) : (ws_dim3){ 0 },
        .registers = launch->registers,
        .static_shared_bytes = program->static_shared_bytes,
        .dynamic_shared_bytes = launch->dynamic_shared_bytes,
        .local_bytes = program->local_bytes,
        .spill_bytes = program->spill_bytes,
        .occupancy = info->occupancy,
        .registers_from_cubin = info->registers_from_cubin,
        .joins = monitor->running || info->parent,
        .untimed = launch->is_untimed,
        .estimated = info->is_estimated,
        .snapshot = info->snapshot,
    };

    if (!ws_log_module(&monitor->modules, &monitor->link, program->module, &event.module))
        return false;
    monitor->link.grid = id;
    ws_link_event(&monitor->link, WS_EVENT_LAUNCH);
    ws_link_part(&monitor->link, &event, sizeof event);
    ws_link_text(&monitor->link, program->kernel->name);
    ws_link_flush(&monitor->link);
    return true;
}

/* The events that follow are about this launch too. */
static void log_progress(ws_monitor *monitor, ws_engine *engine, const watched *launch,
                         uint64_t cycle, const ws_stats *stats)
{
    double now = ws_control_busy_seconds(monitor->control);
    ws_progress_event event = { cycle, now - monitor->uncounted_since,
                                ws_engine_take_phase_times(engine), *stats };

    monitor->uncounted_since = now;
    monitor->link.grid = launch->grid->id;
    ws_link_event(&monitor->link, WS_EVENT_PROGRESS);
    ws_link_part(&monitor->link, &event, sizeof event);
}

static void take_sample(ws_monitor *monitor, ws_engine *engine, const watched *launch)
{
    ws_engine_sample(engine, launch->grid, &monitor->sample);
    log_progress(monitor, engine, launch,
                 ws_engine_is_untimed(engine) ? launch->start : monitor->sample.cycle,
                 &monitor->sample.stats);
}

static void log_sample(ws_monitor *monitor, uint64_t interval)
{
    ws_link *link = &monitor->link;

    ws_link_event(link, WS_EVENT_SAMPLE);
    ws_link_part(link, &(ws_sample_event){ interval, monitor->sample.within_window },
                 sizeof(ws_sample_event));
    ws_log_sample_units(link, monitor->gpu, &monitor->sample);
}

static void log_lines(ws_monitor *monitor, ws_engine *engine, const ws_grid *grid)
{
    size_t count = 0;
    const ws_line_row *rows = monitor->functional || ws_engine_is_untimed(engine)
                                  ? NULL
                                  : ws_engine_lines(engine, grid, &count);

    if (count)
        ws_log_lines(&monitor->modules, &monitor->link, grid->program->module, rows, count);
}

static void log_traffic(ws_link *link, const ws_engine *engine, const ws_grid *grid)
{
    ws_buffer_traffic rows[WS_MAX_TRAFFIC_ROWS];
    size_t count = ws_engine_traffic(engine, grid, rows);

    ws_link_event(link, WS_EVENT_TRAFFIC);
    for (size_t i = 0; i < count; i++) {
        ws_link_part(link, &rows[i], sizeof rows[i]);
        ws_link_text(link, rows[i].name ? rows[i].name : "");
    }
}

static void log_state_of(ws_monitor *monitor, ws_engine *engine, watched *launch, bool with_lines)
{
    take_sample(monitor, engine, launch);
    if (monitor->sampling) {
        log_sample(monitor, 0);
        ws_cta_rows_log(&launch->ctas, &monitor->link, monitor->sample.cycle);
        log_traffic(&monitor->link, engine, launch->grid);
    }
    if (with_lines)
        log_lines(monitor, engine, launch->grid);
}

/* This moves a progress bar and the window, and is what remains of a process that dies. */
static void log_latest_state(ws_monitor *monitor, ws_engine *engine, bool with_lines)
{
    double period = monitor->link.detail == WS_DETAIL_WATCHED ? WATCHED_PERIOD : UNWATCHED_PERIOD;

    EACH_WATCHED (launch, monitor)
        if (ws_engine_has_work(engine, launch->grid))
            log_state_of(monitor, engine, launch, with_lines);
    ws_link_flush(&monitor->link);
    monitor->state_cycle = monitor->cycle;
    monitor->next_state = ws_control_busy_seconds(monitor->control) + period;
}

static void follow_watched_sm(ws_monitor *monitor, ws_engine *engine)
{
    const ws_link *link = &monitor->link;
    bool traced = link->detail == WS_DETAIL_WATCHED && link->watched_sm < monitor->gpu->sm_count &&
                  monitor->cycle - monitor->state_cycle < MOST_LIVE_CYCLES;

    ws_traces_follow(&monitor->traces, engine, WS_TRACE_LIVE, traced ? link->watched_sm : WS_NO_SM);
}

static void log_stop(void *context, ws_engine *engine)
{
    ws_monitor *monitor = context;

    log_latest_state(monitor, engine, true);
    if (monitor->on_stop)
        monitor->on_stop(monitor->stop_context);
}

void ws_monitor_on_stop(ws_monitor *monitor, void (*call)(void *context), void *context)
{
    monitor->on_stop = call;
    monitor->stop_context = context;
}

static void follow_kept_trace(ws_monitor *monitor, ws_engine *engine)
{
    uint32_t sm = WS_NO_SM;

    EACH_WATCHED (launch, monitor) {
        if (launch->rank > TRACED_LAUNCHES || monitor->cycle >= launch->start + MOST_KEPT_CYCLES ||
            launch->reader.spans[WS_TRACE_KEPT] >= ws_most_spans(WS_TRACE_KEPT))
            launch->reader.uses &= ~ws_bit(WS_TRACE_KEPT);
        else
            sm = 0;
    }
    ws_traces_follow(&monitor->traces, engine, WS_TRACE_KEPT, sm);
}

static void log_details(ws_monitor *monitor, ws_engine *engine, bool between_windows)
{
    ws_traces_log(&monitor->traces, &monitor->link, engine);
    if (between_windows)
        follow_kept_trace(monitor, engine);
    EACH_WATCHED (launch, monitor)
        ws_close_up_advance(&launch->close_up, engine, &monitor->traces, between_windows);
}

/* The engine knows the limit too, but not what the run's earlier processes have used of it. */
static bool is_past_limit(const ws_monitor *monitor)
{
    uint64_t earlier = monitor->link.earlier_cycles;

    return monitor->max_cycles && earlier &&
           earlier + monitor->launch_cycles >= monitor->max_cycles;
}

static void follow_clock(ws_monitor *monitor, const ws_engine *engine)
{
    if (ws_engine_is_untimed(engine))
        return;

    uint64_t cycle = ws_max(ws_engine_cycle(engine), monitor->cycle);

    monitor->launch_cycles += cycle - monitor->cycle;
    monitor->cycle = cycle;
}

static void log_due_samples(ws_monitor *monitor, ws_engine *engine)
{
    EACH_WATCHED (launch, monitor) {
        if (monitor->cycle < launch->cadence.next)
            continue;
        take_sample(monitor, engine, launch);
        log_sample(monitor, ws_cadence_take(&monitor->cadence, &launch->cadence, monitor->cycle));
        ws_link_flush(&monitor->link);
    }
}

static bool on_window(void *context, ws_engine *engine)
{
    ws_monitor *monitor = context;
    ws_link *link = &monitor->link;

    follow_clock(monitor, engine);
    if (monitor->sampling) {
        log_details(monitor, engine, true);
        log_due_samples(monitor, engine);
    }
    if (ws_control_busy_seconds(monitor->control) >= monitor->next_state)
        log_latest_state(monitor, engine, monitor->states++ % STATES_TO_LINES == 0);
    if (ws_engine_is_untimed(engine))
        ws_control_untimed_window(monitor->control);
    else
        ws_control_window(monitor->control, engine);
    if (monitor->sampling)
        follow_watched_sm(monitor, engine);
    return !link->stopped && !is_past_limit(monitor);
}

static bool on_cycle(void *context, ws_engine *engine)
{
    ws_monitor *monitor = context;
    bool has_work = false;

    EACH_WATCHED (launch, monitor)
        has_work |= ws_engine_has_work(engine, launch->grid);
    if (!has_work)
        return true;
    follow_clock(monitor, engine);
    if (monitor->sampling)
        log_details(monitor, engine, false);
    ws_control_cycle(monitor->control);
    if (monitor->sampling)
        follow_watched_sm(monitor, engine);
    return !monitor->link.stopped;
}

static void on_cta(void *context, const ws_cta_record *record)
{
    watched *launch = &((ws_monitor *)context)->launches[record->grid];

    if (!launch->grid)
        return;
    ws_cta_rows_add(&launch->ctas, record);
    ws_close_up_add_cta(&launch->close_up, record);
}

static void log_end(ws_monitor *monitor, ws_engine *engine, watched *launch, const ws_stats *stats,
                    ws_cause cause)
{
    uint64_t end = ws_engine_is_untimed(engine) ? launch->start + stats->cycles
                                                : ws_engine_cycle_of(engine, launch->grid);
    ws_end_event event = { .cause = cause };

    if (monitor->sampling)
        ws_traces_log(&monitor->traces, &monitor->link, engine);
    log_progress(monitor, engine, launch, end, stats);
    log_lines(monitor, engine, launch->grid);
    if (monitor->sampling) {
        ws_close_up_finish(&launch->close_up, engine);
        event.detailed = cause || ws_cadence_keeps_launch(&monitor->cadence, &launch->cadence, end);
        log_traffic(&monitor->link, engine, launch->grid);
    }
    if (event.detailed) {
        ws_cadence_take(&monitor->cadence, &launch->cadence, end);
        ws_engine_sample(engine, launch->grid, &monitor->sample);
        log_sample(monitor, 0);
        ws_cta_rows_log(&launch->ctas, &monitor->link, end);
    }
    ws_link_event(&monitor->link, WS_EVENT_END);
    ws_link_part(&monitor->link, &event, sizeof event);
    ws_link_flush(&monitor->link);
}

/* The engine knows only that its observer stopped it. */
static void explain_stop(const ws_monitor *monitor, ws_error *error)
{
    const ws_link *link = &monitor->link;

    if (link->failure)
        ws_fail_as(error, WS_CAUSE_STOPPED, WS_NOWHERE, _("cannot write the event log: %s"),
                   strerror(link->failure));
    else if (!ws_link_is_up(link))
        ws_fail_as(error, WS_CAUSE_STOPPED, WS_NOWHERE,
                   _("the warpscope that started this program has gone"));
    else if (is_past_limit(monitor))
        ws_fail_as(error, WS_CAUSE_LIMIT, WS_NOWHERE,
                   _("the run has reached its limit of %" PRIu64 " cycles"), monitor->max_cycles);
}

/* The time between these two counts as simulating. */
static void enter(ws_monitor *monitor)
{
    double now = ws_control_busy_seconds(monitor->control);

    monitor->uncounted_since =
        monitor->running ? monitor->uncounted_since + now - monitor->left_at : now;
}

static void leave(ws_monitor *monitor)
{
    monitor->left_at = ws_control_busy_seconds(monitor->control);
}

static bool watch(ws_monitor *monitor, const ws_grid *grid, const ws_launch_info *info)
{
    watched *launch = &monitor->launches[grid->id];

    if (!monitor->running) {
        monitor->state_cycle = monitor->cycle = ws_max(monitor->cycle, info->start);
        monitor->traces = ws_traces_none();
        monitor->sampling = monitor->link.detail != WS_DETAIL_TOTALS && !monitor->functional &&
                            !info->launch->is_untimed;
    }
    *launch = (watched){
        .start = info->start,
        .rank = ++monitor->started,
        .cadence = ws_cadence_start_launch(&monitor->cadence, info->start),
        .reader = { .grid = grid, .start = info->start, .uses = ws_bit(WS_TRACE_USE_COUNT) - 1 },
    };
    launch->close_up = ws_close_up_plan(&monitor->link, &launch->reader, &monitor->sample);
    if ((monitor->sampling &&
         !ws_cta_rows_start(&launch->ctas, &monitor->cadence, grid->cta_count,
                            monitor->gpu->sm_count, info->occupancy.ctas_per_sm)) ||
        !log_launch(monitor, info, grid->id)) {
        ws_cta_rows_free(&launch->ctas);
        return false;
    }
    launch->grid = grid;
    monitor->running++;
    monitor->used_ids = ws_max(monitor->used_ids, grid->id + 1);
    ws_traces_add_reader(&monitor->traces, &launch->reader);
    return true;
}

const ws_grid *ws_monitor_start(ws_monitor *monitor, ws_engine *engine, const ws_launch_info *info,
                                ws_error *error)
{
    if (!ws_link_is_up(&monitor->link) && !monitor->link.stopped)
        return ws_engine_start(engine, info->launch, info->start, error);
    enter(monitor);

    const ws_grid *grid = ws_engine_start(engine, info->launch, info->start, error);

    if (grid && !watch(monitor, grid, info)) {
        ws_fail_no_memory(error);
        grid = NULL;
    }
    if (grid && !ws_engine_is_untimed(engine))
        ws_control_begin_launch(monitor->control, engine, grid, info->start);
    leave(monitor);
    return grid;
}

ws_outcome ws_monitor_advance(ws_monitor *monitor, ws_engine *engine, uint64_t until,
                              ws_error *error)
{
    const ws_observer observer = { monitor, on_window, monitor->sampling ? on_cta : NULL,
                                   on_cycle };

    if (!monitor->running)
        return ws_engine_advance(engine, until, NULL, error);
    enter(monitor);
    ws_control_resume(monitor->control);

    ws_outcome outcome = ws_engine_advance(engine, until, &observer, error);

    follow_clock(monitor, engine);
    if (outcome == WS_FAILED && error->cause == WS_CAUSE_STOPPED)
        explain_stop(monitor, error);
    leave(monitor);
    return outcome;
}

void ws_monitor_end(ws_monitor *monitor, ws_engine *engine, const ws_grid *grid,
                    const ws_stats *stats, const ws_error *error)
{
    watched *launch = &monitor->launches[grid->id];

    if (!launch->grid)
        return;
    enter(monitor);
    if (!ws_engine_is_untimed(engine))
        ws_control_end_launch(monitor->control, grid, error);
    log_end(monitor, engine, launch, stats, error ? error->cause : WS_CAUSE_NONE);
    ws_traces_remove_reader(&monitor->traces, &launch->reader);
    ws_cta_rows_free(&launch->ctas);
    launch->grid = NULL;
    monitor->running--;
    while (monitor->used_ids && !monitor->launches[monitor->used_ids - 1].grid)
        monitor->used_ids--;
    leave(monitor);
}

void ws_monitor_snapshot(ws_monitor *monitor, const ws_snapshot_note *note)
{
    ws_link_event(&monitor->link, WS_EVENT_SNAPSHOT);
    ws_link_part(&monitor->link, note, sizeof *note);
    ws_link_flush(&monitor->link);
}

void ws_monitor_copy(ws_monitor *monitor, ws_copy_kind kind, uint64_t bytes, uint64_t start,
                     uint64_t end, uint64_t stream)
{
    ws_copy_event event = { kind, bytes, start, end, stream };

    ws_link_event(&monitor->link, WS_EVENT_COPY);
    ws_link_part(&monitor->link, &event, sizeof event);
    ws_link_flush(&monitor->link);
}

void ws_monitor_problem(ws_monitor *monitor, const ws_error *error, const char *text)
{
    if (monitor) {
        ws_tell_problem(&monitor->link, &monitor->problems, error, text);
        return;
    }

    /* A problem from before there is a device must reach the launcher too. */
    const char *directory = getenv(WS_RUN_DIRECTORY_VARIABLE);
    ws_problems_told told = { 0 };
    ws_link link = WS_NO_LINK;
    ws_error unreachable;

    if (directory && *directory)
        ws_link_open(&link, directory, &unreachable);
    ws_tell_problem(&link, &told, error, text);
    ws_link_close(&link);
}

void ws_monitor_note(ws_monitor *monitor, const char *message)
{
    ws_error note;

    ws_fail_as(&note, WS_CAUSE_NONE, WS_NOWHERE, "%s", message);
    ws_monitor_problem(monitor, &note, NULL);
}
