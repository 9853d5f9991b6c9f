#include "core/timing/chip.h"

bool ws_chip_init(ws_chip *chip, ws_pages *pages, const ws_gpu *gpu, ws_core *cores,
                  uint32_t workers)
{
    chip->gpu = gpu;
    /* Nothing that an SM does in a window may come back to an SM within it. Partitions run after
     * the SMs, so a request may well reach one in the window in which it was sent. */
    chip->window_cycles =
        ws_min(WS_MAX_WINDOW, ws_min(2 * gpu->crossbar_latency, gpu->cta_latency));
    chip->sms = ws_pages_take(pages, gpu->sm_count, sizeof(ws_sm));
    chip->partitions = ws_pages_take(pages, gpu->dram_channels, sizeof(ws_partition));
    chip->due = ws_pages_take(pages, gpu->sm_count, sizeof *chip->due);
    chip->tracers = ws_pages_take(pages, gpu->sm_count, sizeof(ws_tracer *));
    if (!chip->sms || !chip->partitions || !chip->due || !chip->tracers ||
        !ws_crossbar_init(&chip->crossbar, pages, gpu, workers) ||
        !ws_dispatcher_init(&chip->dispatcher, pages, gpu))
        return false;
    for (uint32_t i = 0; i < gpu->sm_count; i++)
        if (!ws_sm_init(&chip->sms[i], pages, &cores[i], gpu, &chip->crossbar))
            return false;
    for (uint32_t i = 0; i < gpu->dram_channels; i++)
        if (!ws_partition_init(&chip->partitions[i], pages, gpu, &chip->crossbar, i))
            return false;
    return true;
}

void ws_chip_destroy(ws_chip *chip)
{
    if (!chip->gpu)
        return;
    ws_chip_hooks_stop(chip);
    for (uint32_t i = 0; chip->sms && i < chip->gpu->sm_count; i++)
        ws_sm_destroy(&chip->sms[i]);
    for (uint32_t i = 0; chip->partitions && i < chip->gpu->dram_channels; i++)
        ws_partition_destroy(&chip->partitions[i]);
    for (uint32_t i = 0; chip->tracers && i < chip->gpu->sm_count; i++)
        ws_tracer_free(chip->tracers[i]);
    for (ws_timed_grid *timed = chip->grids; timed < chip->grids + chip->used_ids; timed++) {
        ws_lines_destroy(&timed->lines);
        ws_timed_program_destroy(&timed->program);
        ws_mapping_free(&timed->scoreboards);
        ws_mapping_free(&timed->units);
    }
    ws_crossbar_destroy(&chip->crossbar);
}

void ws_chip_wake(ws_chip *chip, uint64_t cycle, bool cold)
{
    for (uint32_t i = 0; i < chip->gpu->sm_count; i++) {
        chip->due[i] = WS_NEVER;
        ws_chip_trace(chip, i, false, cycle);
    }
    for (uint32_t i = 0; i < chip->gpu->dram_channels; i++)
        ws_partition_wake(&chip->partitions[i], cycle, cold);
    chip->is_cold = cold;
    ws_dispatcher_rest(&chip->dispatcher);
    ws_chip_hooks_wake(chip, cycle);
    chip->window = (ws_window){ cycle, cycle };
}

static bool open_accounts(ws_chip *chip, ws_timed_grid *timed)
{
    size_t sms = chip->gpu->sm_count, partitions = chip->gpu->dram_channels;

    if (!ws_mapping_reserve(&timed->units,
                            sms * sizeof(ws_tenant) + partitions * sizeof(ws_partition_account),
                            false))
        return false;
    timed->tenants = (ws_tenant *)timed->units.bytes;
    timed->accounts = (ws_partition_account *)(timed->tenants + sms);
    for (ws_tenant *tenant = timed->tenants; tenant < timed->tenants + sms; tenant++) {
        tenant->grid = timed->grid;
        tenant->program = &timed->program;
        tenant->has_begun = false;
    }
    for (size_t i = 0; i < partitions; i++)
        ws_partition_begin_launch(&chip->partitions[i], timed->grid->id, &timed->accounts[i]);
    return true;
}

bool ws_chip_begin_launch(ws_chip *chip, const ws_grid *grid, uint64_t ready)
{
    ws_timed_grid *timed = &chip->grids[grid->id];

    chip->used_ids = ws_max(chip->used_ids, grid->id + 1);
    timed->grid = grid;
    timed->cta_cycles = timed->longest_cta_cycles = 0;
    timed->last_cta_start = WS_NEVER;
    timed->end = ready;
    ws_timed_program_destroy(&timed->program);
    if (!open_accounts(chip, timed) ||
        !ws_timed_program_init(&timed->program, grid, &timed->scoreboards) ||
        !ws_lines_begin_launch(&timed->lines, grid, &timed->program, chip->crossbar.workers))
        return false;
    timed->program.start_latency = chip->gpu->icache_start_latency;
    if (chip->is_cold && timed->program.start_latency)
        timed->program.start_latency += chip->partitions->dram.latency_ticks / WS_TICKS;
    timed->unfinished_ctas = grid->cta_count;
    timed->dispatched = (ws_stats){ 0 };
    ws_dispatcher_add(&chip->dispatcher, grid, ready, &timed->dispatched);
    return true;
}

void ws_chip_trace(ws_chip *chip, uint32_t sm, bool traced, uint64_t cycle)
{
    if (traced == (chip->tracers[sm] != NULL))
        return;
    ws_tracer_free(chip->tracers[sm]);
    chip->tracers[sm] = traced ? ws_tracer_create(cycle) : NULL;
}

static void tell(ws_cta_listener listener, const ws_cta_record *cta)
{
    if (listener.cta)
        listener.cta(listener.context, cta);
}

uint64_t ws_chip_next_window(const ws_chip *chip)
{
    uint64_t start = chip->window.end, first = ws_dispatcher_next_chance(&chip->dispatcher);

    for (uint32_t i = 0; i < chip->gpu->sm_count && first > start; i++)
        first = ws_min(first, chip->due[i]);
    return first > start ? first - (first - start) % chip->window_cycles : start;
}

uint32_t ws_chip_open_window(ws_chip *chip, uint64_t limit, ws_cta_listener listener,
                             uint32_t *busy)
{
    uint64_t start = ws_min(ws_chip_next_window(chip), limit);
    uint32_t count = 0;

    chip->window = (ws_window){ start, ws_min(start + chip->window_cycles, limit) };
    chip->is_open = true;
    for (ws_cta_record cta; ws_dispatcher_place(&chip->dispatcher, chip->window.end, &cta);) {
        ws_timed_grid *timed = &chip->grids[cta.grid];

        ws_sm_assign(&chip->sms[cta.sm], &timed->tenants[cta.sm], &cta);
        chip->due[cta.sm] = start;
        if (cta.index + 1 == timed->grid->cta_count)
            timed->last_cta_start = cta.start;
        tell(listener, &cta);
    }
    for (uint32_t i = 0; start < limit && i < chip->gpu->sm_count; i++)
        if (chip->due[i] < chip->window.end)
            busy[count++] = i;
    return count;
}

void ws_chip_run_sm(ws_chip *chip, uint32_t sm, ws_window piece, uint32_t worker)
{
    ws_sm *running = &chip->sms[sm];
    ws_tracer *tracer = chip->tracers[sm];

    if (tracer)
        ws_tracer_rest_until(tracer, running, piece.start);
    if (piece.start == chip->window.start) {
        for (ws_tenant *tenant = running->tenants; tenant; tenant = tenant->next)
            tenant->lines = ws_lines_of_worker(&chip->grids[tenant->grid->id].lines, worker);
        ws_sm_begin_window(running, chip->window, &chip->crossbar.posts[worker]);
    }
    if (tracer)
        ws_tracer_run_until(tracer, running, piece.end);
    else
        ws_sm_run_until(running, piece.end);
    if (piece.end == chip->window.end)
        ws_sm_end_window(running);
}

bool ws_chip_has_work(const ws_chip *chip, const ws_grid *grid, const uint32_t *busy,
                      uint32_t count)
{
    const ws_timed_grid *timed = &chip->grids[grid->id];
    uint64_t ended = 0;

    for (uint32_t i = 0; i < count; i++) {
        const ws_sm *sm = &chip->sms[busy[i]];
        const ws_tenant *tenant = &timed->tenants[busy[i]];

        if (tenant->has_begun && tenant->l1.requests)
            return true;
        for (uint32_t j = 0; j < sm->ended_count; j++)
            ended += sm->ctas[sm->ended[j]].grid == grid->id;
    }
    return ended < timed->unfinished_ctas;
}

void ws_chip_run_partition(ws_chip *chip, uint32_t partition, uint32_t worker)
{
    ws_partition_run(&chip->partitions[partition], chip->window, &chip->crossbar.posts[worker]);
}

static void end_cta(ws_chip *chip, const ws_cta_record *cta)
{
    ws_timed_grid *timed = &chip->grids[cta->grid];

    ws_dispatcher_cta_ended(&chip->dispatcher, cta);
    timed->end = ws_max(timed->end, cta->end);
    timed->cta_cycles += cta->end - cta->start;
    timed->longest_cta_cycles = ws_max(timed->longest_cta_cycles, cta->end - cta->start);
    timed->unfinished_ctas--;
    chip->progressed = true;
}

static void note_replies(ws_chip *chip, const ws_tenant *tenant)
{
    ws_timed_grid *timed = &chip->grids[tenant->grid->id];

    timed->end = ws_max(timed->end, tenant->l1.last_reply);
    timed->awaits_replies |= tenant->l1.requests != 0;
}

void ws_chip_close_window(ws_chip *chip, ws_cta_listener listener, const uint32_t *busy,
                          uint32_t count)
{
    chip->is_open = chip->progressed = false;
    ws_crossbar_learn_walks(&chip->crossbar);
    for (uint32_t id = 0; id < chip->used_ids; id++)
        chip->grids[id].awaits_replies = false;
    for (uint32_t i = 0; i < count; i++) {
        ws_sm *sm = &chip->sms[busy[i]];

        for (uint32_t j = 0; j < sm->ended_count; j++) {
            end_cta(chip, &sm->ctas[sm->ended[j]]);
            tell(listener, &sm->ctas[sm->ended[j]]);
        }
        for (const ws_tenant *tenant = sm->tenants; tenant; tenant = tenant->next)
            note_replies(chip, tenant);
        ws_sm_drop_idle_tenants(sm);
        chip->due[busy[i]] = sm->next_event;
    }
    chip->progressed |= ws_dispatcher_next_chance(&chip->dispatcher) != WS_NEVER;
    for (uint32_t id = 0; id < chip->used_ids; id++)
        chip->progressed |= !chip->grids[id].unfinished_ctas && chip->grids[id].awaits_replies;
}

void ws_chip_end_launch(ws_chip *chip, const ws_grid *grid, bool is_last)
{
    for (uint32_t i = 0; i < chip->gpu->dram_channels; i++) {
        if (is_last)
            ws_partition_drain(&chip->partitions[i], chip->crossbar.posts);
        else
            ws_partition_end_launch(&chip->partitions[i], grid->id);
    }
}

bool ws_chip_out_of_memory(const ws_chip *chip)
{
    for (uint32_t i = 0; i < chip->crossbar.workers; i++)
        if (chip->crossbar.posts[i].out_of_memory)
            return true;
    return false;
}

void ws_chip_install(ws_chip *chip, uint64_t physical, uint64_t size)
{
    /* What comes before the last L2-full would only be replaced. */
    uint64_t end = physical + size, kept = ws_min(size, chip->gpu->l2_kib * UINT64_C(1024));

    for (uint64_t at = (end - kept) / WS_LINE_BYTES; at < ws_div_up(end, WS_LINE_BYTES); at++) {
        uint32_t line = at % WS_LOCAL_LINE, partition = ws_crossbar_route(&chip->crossbar, &line);

        ws_partition_install(&chip->partitions[partition], line);
    }
}
