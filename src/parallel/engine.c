/* The loop over windows. Each has two parallel phases: the SMs run, and then their writes are
 * committed while the memory partitions run. What is between them is serial, and small. */
#include <fenv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/exec/cluster.h"
#include "core/exec/diagnosis.h"
#include "core/exec/service.h"
#include "parallel/engine_state.h"

/* With fewer requests and writes than this, waking the workers costs more than it saves. */
enum { LITTLE_MEMORY_WORK = 64 };

enum { PROJECTED_GROUPS = 32 };

static bool start_chip(ws_engine *engine, uint32_t workers)
{
    const ws_plugins *plugins = engine->options.plugins;

    return ws_chip_init(&engine->chip, &engine->pages, engine->gpu, engine->cores, workers) &&
           (!plugins || !plugins->count ||
            ws_chip_hooks_attach(&engine->chip, &engine->pages, plugins));
}

ws_engine *ws_engine_create(const ws_gpu *gpu, ws_memory *memory, ws_engine_options options,
                            ws_error *error)
{
    ws_engine *engine = calloc(1, sizeof *engine);
    uint32_t workers = ws_min(options.threads, ws_max(gpu->sm_count, gpu->dram_channels));

    if (!engine) {
        ws_fail_no_memory(error);
        return NULL;
    }
    engine->gpu = gpu;
    engine->memory = memory;
    engine->options = options;
    engine->limit =
        options.max_cycles && !options.functional ? ws_min(options.max_cycles, WS_NEVER) : WS_NEVER;
    engine->functional = options.functional;
    /* A projection needs the tasks that many threads would have. */
    engine->groups = options.projects ? PROJECTED_GROUPS : ws_min(workers, WS_LOG_GROUPS);
    engine->projector.durations = ws_pages_take(
        &engine->pages, gpu->sm_count + gpu->dram_channels + PROJECTED_GROUPS, sizeof(float));
    engine->warmers = ws_pages_take(&engine->pages, gpu->sm_count, sizeof *engine->warmers);
    engine->pool = ws_pool_create(&engine->pages, workers);
    engine->cores = ws_pages_take(&engine->pages, gpu->sm_count, sizeof(ws_core));
    engine->busy = ws_pages_take(&engine->pages, gpu->sm_count, sizeof *engine->busy);
    engine->writers = ws_pages_take(&engine->pages, gpu->sm_count, sizeof *engine->writers);
    engine->batches = ws_pages_take(&engine->pages, gpu->sm_count, sizeof *engine->batches);
    for (uint32_t i = 0; engine->cores && i < gpu->sm_count; i++) {
        engine->cores[i].index = i;
        engine->cores[i].log.group_count = engine->groups;
    }
    if (!engine->pool || !engine->cores || !engine->busy || !engine->writers || !engine->batches ||
        !engine->warmers || !engine->projector.durations ||
        (!options.functional && !start_chip(engine, workers))) {
        ws_engine_free(engine);
        ws_fail_no_memory(error);
        return NULL;
    }
    return engine;
}

void ws_engine_free(ws_engine *engine)
{
    if (!engine)
        return;
    ws_pool_stop(engine->pool);
    ws_chip_destroy(&engine->chip);
    for (ws_run *run = engine->runs; run < engine->runs + WS_MAX_GRIDS && run->grid; run++) {
        ws_grid_destroy(run->grid);
        free(run->grid);
    }
    for (uint32_t i = 0; engine->cores && i < engine->gpu->sm_count; i++)
        ws_core_destroy(&engine->cores[i]);
    ws_pages_free(&engine->pages);
    free(engine);
}

static ws_cta_listener listener_of(const ws_observer *observer)
{
    return (ws_cta_listener){ observer->context, observer->cta };
}

static void open_window(ws_engine *engine, const ws_observer *observer)
{
    if (!engine->functional) {
        engine->busy_count =
            ws_chip_open_window(&engine->chip, engine->limit, listener_of(observer), engine->busy);
        return;
    }
    ws_share_out_ctas(engine);
    engine->busy_count = 0;
    for (uint32_t i = 0; i < engine->gpu->sm_count; i++)
        if (engine->batches[i].count || engine->cores[i].resident_ctas)
            engine->busy[engine->busy_count++] = i;
}

static void run_sm(void *context, uint32_t task, uint32_t worker)
{
    ws_engine *engine = context;
    uint32_t sm = engine->busy[task];

    if (!engine->functional) {
        ws_chip_run_sm(&engine->chip, sm, engine->chip.window, worker);
    } else if (engine->options.functional) {
        ws_functional_window(&engine->cores[sm], &engine->batches[sm], engine->cycle);
    } else {
        engine->cores[sm].line_watcher = ws_warmer_begin_window(
            &engine->warmers[sm], &engine->chip.crossbar, sm, worker, engine->options.cold);
        ws_functional_window(&engine->cores[sm], &engine->batches[sm],
                             engine->untimed_since + engine->windows * WS_FUNCTIONAL_WINDOW);
    }
}

static void run_phase(ws_engine *engine, uint32_t count, ws_task_fn *run)
{
    if (engine->options.projects)
        ws_projector_run(&engine->projector, engine->pool, count, run, engine);
    else
        ws_pool_run(engine->pool, count, run, engine);
}

/* Runs the SMs up to `cycle`, all on this thread: the pieces of a window are too small to share. */
static void run_piece(ws_engine *engine, uint64_t cycle)
{
    ws_window piece = { ws_max(engine->cycle, engine->chip.window.start), cycle };

    for (uint32_t i = 0; piece.start < piece.end && i < engine->busy_count; i++)
        ws_chip_run_sm(&engine->chip, engine->busy[i], piece, 0);
    engine->cycle = cycle;
}

static bool has_work(const ws_engine *engine)
{
    for (uint32_t i = 0; i < engine->running_count; i++)
        if (ws_engine_has_work(engine, engine->running[i]))
            return true;
    return false;
}

/* Gives false if the observer stopped the run. */
static bool run_sms(ws_engine *engine, const ws_observer *observer)
{
    const ws_chip *chip = &engine->chip;
    bool goes_on = true;

    if (engine->functional ? !engine->cores[0].probe
                           : !observer->cycle || engine->call_at > chip->window.end) {
        run_phase(engine, engine->busy_count, run_sm);
        return true;
    }
    /* So that whoever looks within the window finds only its writes, on idle SMs too. */
    for (uint32_t i = 0; i < engine->gpu->sm_count; i++)
        ws_log_clear(&engine->cores[i].log);
    if (engine->functional) {
        for (uint32_t task = 0; task < engine->busy_count; task++)
            run_sm(engine, task, 0);
        return true;
    }
    while (goes_on && engine->call_at <= chip->window.end) {
        run_piece(engine, engine->call_at);
        engine->call_at = WS_NEVER;
        if (has_work(engine))
            goes_on = observer->cycle(observer->context, engine);
    }
    run_piece(engine, chip->window.end);
    return goes_on;
}

/* The SMs' writes take effect one SM after another. The first changes from window to window, so
 * that none always wins a race. */
static void commit(ws_engine *engine, uint32_t group)
{
    bool *changed = engine->watch.stage == WS_WATCH_NONE ? NULL : &engine->changed[group];

    for (uint32_t i = 0; i < engine->writer_count; i++) {
        uint32_t sm = engine->writers[(engine->windows + i) % engine->writer_count];

        ws_log_commit(&engine->cores[sm].log, group, changed);
    }
}

static uint32_t memory_task_count(const ws_engine *engine)
{
    return engine->groups + (engine->options.functional ? 0 : engine->gpu->dram_channels);
}

/* The groups of writes are spaced among the partitions, so that each worker begins with one. */
static void run_memory(void *context, uint32_t task, uint32_t worker)
{
    ws_engine *engine = context;
    uint32_t count = memory_task_count(engine), group = task * engine->groups / count;

    if (task == ws_div_up((uint64_t)group * count, engine->groups))
        commit(engine, group);
    else if (engine->functional)
        ws_partition_warm(&engine->chip.partitions[task - group - 1],
                          &engine->chip.crossbar.posts[worker]);
    else
        ws_chip_run_partition(&engine->chip, task - group - 1, worker);
}

static void run_memory_phase(ws_engine *engine)
{
    uint64_t work = 0;

    engine->writer_count = 0;
    for (uint32_t i = 0; i < engine->busy_count; i++) {
        uint32_t sm = engine->busy[i], writes = engine->cores[sm].log.count;

        if (writes)
            engine->writers[engine->writer_count++] = sm;
        work += writes +
                (engine->functional ? engine->cores[sm].kept_lines : engine->chip.sms[sm].l1.sent);
    }
    if (work >= LITTLE_MEMORY_WORK)
        run_phase(engine, memory_task_count(engine), run_memory);
    else
        for (uint32_t task = 0; task < memory_task_count(engine); task++)
            run_memory(engine, task, 0);
}

static bool serve_calls(ws_engine *engine)
{
    bool has_news = false;

    for (uint32_t i = 0; i < engine->busy_count; i++)
        if (engine->cores[engine->busy[i]].calling)
            has_news |= ws_serve_calls(&engine->cores[engine->busy[i]], engine->options.output);
    return has_news;
}

static void join_clusters(ws_engine *engine)
{
    for (uint32_t i = 0; i < engine->busy_count; i++)
        if (engine->cores[engine->busy[i]].outbox.count)
            ws_cluster_deliver(engine->cores, engine->busy[i]);
    for (uint32_t i = 0; i < engine->busy_count; i++)
        if (engine->cores[engine->busy[i]].clustered)
            ws_cluster_settle(engine->cores, engine->busy[i]);
}

static bool check_for_faults(ws_engine *engine, ws_error *error)
{
    const ws_core *first = NULL;

    for (uint32_t i = 0; i < engine->busy_count; i++) {
        const ws_core *core = &engine->cores[engine->busy[i]];

        if (core->attention == WS_ATTEND_FAULT &&
            (!first || core->fault.cycle < first->fault.cycle))
            first = core;
    }
    if (first) {
        engine->culprit = first->fault.warp ? first->fault.warp->grid : NULL;
        return ws_describe_fault(first, error);
    }
    if (ws_chip_out_of_memory(&engine->chip))
        return ws_fail_no_memory(error);
    return !engine->chip.has_plugins || ws_chip_hooks_check(&engine->chip, error);
}

/* Gives true when a launch has ended. */
static bool close_window(ws_engine *engine, const ws_observer *observer, bool *progressed)
{
    engine->windows++;
    if (engine->options.functional) {
        engine->cycle += WS_FUNCTIONAL_WINDOW;
    } else if (engine->functional) {
        /* Only so that a poll ends, and a copy that they wait for. It is taken back later. */
        engine->cycle++;
        ws_crossbar_learn_walks(&engine->chip.crossbar);
    } else {
        ws_chip_close_window(&engine->chip, listener_of(observer), engine->busy,
                             engine->busy_count);
        engine->cycle = engine->chip.window.end;
    }
    *progressed = !engine->functional && engine->chip.progressed;
    return ws_collect_ended(engine, progressed);
}

static bool is_stuck(ws_engine *engine, bool progressed, ws_error *error)
{
    for (uint32_t group = 0; group < engine->groups; group++) {
        progressed |= engine->changed[group];
        engine->changed[group] = false;
    }
    if (!ws_watch_window(&engine->watch, engine->cores, engine->gpu->sm_count, progressed))
        return false;
    engine->culprit = ws_describe_spinning(engine->cores, engine->running, engine->running_count,
                                           ws_unstarted_ctas(engine), error);
    return true;
}

static ws_outcome fail_at_limit(ws_engine *engine, ws_error *error)
{
    engine->cycle = engine->limit;
    ws_fail_as(error, WS_CAUSE_LIMIT, WS_NOWHERE, _("stopped at the limit of %" PRIu64 " cycles"),
               engine->options.max_cycles);
    return WS_FAILED;
}

static ws_outcome fail_stopped(ws_error *error)
{
    ws_fail_as(error, WS_CAUSE_STOPPED, WS_NOWHERE, _("the run was stopped"));
    return WS_FAILED;
}

bool ws_engine_has_reached(const ws_engine *engine, uint64_t cycle)
{
    return ws_engine_is_idle(engine) ||
           (cycle != WS_NEVER &&
            (engine->functional ? engine->cycle : ws_chip_next_window(&engine->chip)) >= cycle);
}

static ws_outcome run_windows(ws_engine *engine, uint64_t until, const ws_observer *observer,
                              ws_error *error)
{
    for (bool progressed; !ws_engine_has_reached(engine, until);) {
        if (!engine->functional && engine->cycle >= engine->limit)
            return fail_at_limit(engine, error);
        if (observer->window && !observer->window(observer->context, engine))
            return fail_stopped(error);
        open_window(engine, observer);

        bool goes_on = run_sms(engine, observer);

        run_memory_phase(engine);
        join_clusters(engine);

        bool has_news = serve_calls(engine);
        bool ended = close_window(engine, observer, &progressed);

        if (!check_for_faults(engine, error))
            return WS_FAILED;
        if (!goes_on && !ws_engine_is_idle(engine))
            return fail_stopped(error);
        if (ended || has_news)
            return WS_HAS_NEWS;
        if (is_stuck(engine, progressed, error))
            return WS_STUCK;
    }
    return WS_REACHED;
}

ws_outcome ws_engine_advance(ws_engine *engine, uint64_t until, const ws_observer *observer,
                             ws_error *error)
{
    const ws_observer nobody = { 0 };
    fenv_t host_mode;

    /* The host may have changed memory, and so ended a wait that seemed endless. */
    memset(engine->changed, 0, sizeof engine->changed);
    engine->watch = (ws_watch){ 0 };
    engine->culprit = NULL;
    for (uint32_t i = 0; i < engine->gpu->sm_count; i++)
        ws_core_resume(&engine->cores[i]);
    /* The workers inherit this mode, since they start within a window. */
    fegetenv(&host_mode);
    fesetenv(FE_DFL_ENV);

    ws_outcome outcome = run_windows(engine, until, observer ? observer : &nobody, error);

    fesetenv(&host_mode);
    return outcome;
}

void ws_engine_set_output(ws_engine *engine, FILE *output)
{
    engine->options.output = output;
}

ws_phase_times ws_engine_take_phase_times(ws_engine *engine)
{
    ws_phase_times times = engine->projector.times;

    engine->projector.times = (ws_phase_times){ 0 };
    return times;
}
