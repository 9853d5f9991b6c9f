/* How launches and copies come and go. */
#include <stdlib.h>

#include "core/timing/lasting.h"
#include "parallel/engine_state.h"

uint32_t ws_engine_capacity(const ws_engine *engine)
{
    return engine->options.cold ? 1 : engine->gpu->launch_concurrent;
}

bool ws_engine_is_idle(const ws_engine *engine)
{
    return !engine->running_count;
}

bool ws_engine_is_untimed(const ws_engine *engine)
{
    return engine->functional && !engine->options.functional;
}

static void set_up_cores(ws_engine *engine)
{
    for (ws_core *core = engine->cores; core < engine->cores + engine->gpu->sm_count; core++) {
        core->timed = !engine->functional;
        core->line_watcher = NULL;
        core->released = core->signalled = 0;
        if (ws_engine_is_untimed(engine))
            core->cycle = engine->cycle;
        else if (core->timed)
            ws_footprint_clear(&core->footprint);
    }
}

/* Time in which nothing ran does not count towards the limit. */
static void wake(ws_engine *engine, uint64_t start, uint64_t ready)
{
    engine->limit = ws_min(engine->limit + start - ws_min(start, engine->cycle), WS_NEVER);
    engine->untimed_since = engine->cycle = ready;
    engine->windows = 0;
    engine->call_at = WS_NEVER;
    ws_engine_probe(engine, NULL);
    set_up_cores(engine);
    if (!engine->functional)
        ws_chip_wake(&engine->chip, ready, engine->options.cold);
}

static void add_running(ws_engine *engine, const ws_grid *grid)
{
    uint32_t at = engine->running_count++;

    for (; at && ws_launch_passes(grid->launch, engine->running[at - 1]->launch); at--)
        engine->running[at] = engine->running[at - 1];
    engine->running[at] = grid;
}

const ws_grid *ws_engine_start(ws_engine *engine, const ws_launch *launch, uint64_t cycle,
                               ws_error *error)
{
    bool functional = engine->functional = engine->options.functional || launch->is_untimed;
    uint64_t ready = ws_max(cycle + (functional ? 0 : engine->gpu->launch_cycles), engine->cycle);
    ws_run *run = engine->runs;

    for (ws_run *old = engine->runs; old < engine->runs + WS_MAX_GRIDS && old->grid; old++)
        if (!old->is_running)
            ws_grid_shrink(old->grid);
    while (run->is_running)
        run++;
    if (!run->grid && !(run->grid = calloc(1, sizeof *run->grid))) {
        ws_fail_no_memory(error);
        return NULL;
    }
    if (!ws_grid_begin(run->grid, run - engine->runs, launch, engine->memory, error))
        return NULL;
    if (ws_engine_is_idle(engine))
        wake(engine, cycle, ready);
    if (!functional && !ws_chip_begin_launch(&engine->chip, run->grid, ready)) {
        ws_fail_no_memory(error);
        return NULL;
    }
    *run = (ws_run){ .grid = run->grid, .start = cycle, .is_running = true };
    add_running(engine, run->grid);
    return run->grid;
}

/* As in timing mode, no launch passes one that still has CTAs to start. */
void ws_share_out_ctas(ws_engine *engine)
{
    uint32_t sms = engine->gpu->sm_count;

    for (uint32_t sm = 0; sm < sms; sm++)
        ws_functional_begin_batch(&engine->cores[sm], &engine->batches[sm]);
    for (uint32_t i = 0; i < engine->running_count; i++) {
        const ws_grid *grid = engine->running[i];
        uint64_t *next = &engine->runs[grid->id].next_cta;

        if (*next < grid->cta_count)
            ws_functional_share(engine->cores, grid, next, engine->batches);
        if (*next < grid->cta_count)
            break;
    }
}

uint64_t ws_unstarted_ctas(const ws_engine *engine)
{
    uint64_t count = 0;

    for (uint32_t i = 0; i < engine->running_count; i++) {
        const ws_grid *grid = engine->running[i];

        count += grid->cta_count - (engine->functional
                                        ? engine->runs[grid->id].next_cta
                                        : engine->chip.dispatcher.claims[grid->id].next_cta);
    }
    return count;
}

static void check_end(ws_engine *engine, ws_run *run, bool *progressed)
{
    const ws_timed_grid *timed = &engine->chip.grids[run->grid->id];
    uint64_t ended_ctas = 0;

    if (!engine->functional) {
        run->is_running = !ws_timed_grid_is_done(timed);
        run->end = timed->end;
        return;
    }
    for (uint32_t sm = 0; sm < engine->gpu->sm_count; sm++)
        ended_ctas += ws_grid_part_on(run->grid, sm)->stats.ctas;
    *progressed |= ended_ctas != run->ended_ctas;
    run->ended_ctas = ended_ctas;
    run->is_running = ended_ctas < run->grid->cta_count;
    run->end = ws_engine_is_untimed(engine) ? run->start : engine->cycle;
}

bool ws_collect_ended(ws_engine *engine, bool *progressed)
{
    const ws_grid *ended[WS_MAX_GRIDS];
    uint32_t count = 0, kept = 0;
    uint64_t last_end = 0;

    for (uint32_t i = 0; i < engine->running_count; i++) {
        ws_run *run = &engine->runs[engine->running[i]->id];

        check_end(engine, run, progressed);
        if (run->is_running)
            engine->running[kept++] = run->grid;
        else
            ended[count++] = run->grid;
        last_end = ws_max(last_end, run->end);
    }
    engine->running_count = kept;
    for (uint32_t i = 0; !engine->functional && i < count; i++)
        ws_chip_end_launch(&engine->chip, ended[i], !kept);
    if (!kept)
        engine->cycle = ws_engine_is_untimed(engine) ? engine->untimed_since : last_end;
    return count;
}

ws_window ws_engine_copy(ws_engine *engine, uint64_t to, uint64_t from, uint64_t size,
                         uint64_t cycle)
{
    const ws_gpu *gpu = engine->gpu;
    const ws_buffer *written = to ? ws_memory_find(engine->memory, to, size) : NULL;
    double cycles_per_ns = gpu->clock_mhz / 1000, bytes = (double)size;
    double moving = to && from ? bytes * (to == from ? 1 : 2) / ws_gpu_dram_bytes_per_cycle(gpu)
                               : bytes / gpu->host_gb_per_s * cycles_per_ns;
    uint64_t *free_at = !from ? &engine->copiers.to_device
                        : !to ? &engine->copiers.to_host
                              : &engine->copiers.within;
    uint64_t start = ws_max(cycle, *free_at);

    *free_at = start + (uint64_t)(gpu->host_latency_ns * cycles_per_ns + moving);
    if (written && !engine->options.functional && !engine->options.cold)
        ws_chip_install(&engine->chip, written->physical + (to - written->address), size);
    return (ws_window){ start, *free_at };
}

void ws_engine_save(const ws_engine *engine, ws_byte_writer *out)
{
    ws_put_number(out, engine->cycle);
    ws_put_number(out, engine->limit);
    for (uint32_t i = 0; engine->options.functional && i < engine->gpu->sm_count; i++)
        ws_put_number(out, engine->cores[i].cycle);
    if (!engine->options.functional)
        ws_lasting_save(&engine->chip, engine->cycle, engine->options.cold, out);
}

void ws_engine_restore(ws_engine *engine, ws_byte_reader *in)
{
    engine->cycle = ws_get_number(in, WS_LATEST_CYCLE);
    engine->limit = ws_max(ws_get_number(in, WS_NEVER), engine->cycle);
    for (uint32_t i = 0; engine->options.functional && i < engine->gpu->sm_count; i++)
        engine->cores[i].cycle = ws_get_number(in, WS_LATEST_CYCLE);
    if (!engine->options.functional)
        ws_lasting_restore(&engine->chip, engine->cycle, in);
}

uint64_t ws_engine_next_translated(const ws_engine *engine, uint64_t from)
{
    const ws_tlb *tlb = &engine->chip.crossbar.tlb;
    uint64_t page_bytes = (uint64_t)WS_LINE_BYTES << tlb->shift;

    for (uint64_t page = ws_div_up(from, page_bytes); page < tlb->pages; page++)
        if (tlb->known_from[page])
            return page * page_bytes;
    return UINT64_MAX;
}

void ws_engine_translate(ws_engine *engine, uint64_t physical)
{
    ws_tlb *tlb = &engine->chip.crossbar.tlb;

    if (!engine->options.functional)
        ws_tlb_learn(tlb, (ws_walk){ 1, physical / WS_LINE_BYTES >> tlb->shift });
}
