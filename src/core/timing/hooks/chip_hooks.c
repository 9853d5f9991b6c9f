#include "core/timing/hooks/chip_hooks.h"

#include "core/timing/chip.h"

enum { LONGEST_DRAM_QUEUE = 256 };

static warpscope_dram_read describe_read(const ws_partition *partition,
                                         const ws_dram_candidate *candidate)
{
    const ws_dram *dram = &partition->dram;
    const ws_dram_job *job = ws_dram_job_at(dram, candidate->job);

    return (warpscope_dram_read){
        .address = (uint64_t)ws_crossbar_line_of(partition->crossbar, partition->index, job->line) *
                   WS_LINE_BYTES,
        .arrival_cycle = job->arrival,
        .bank = candidate->bank,
        .row = candidate->row - 1,
        .sm = ws_partition_waiting_sm(partition, job),
        .row_is_open = dram->banks[candidate->bank].open_row == candidate->row,
    };
}

/* The first candidate has arrived, or the channel would not be reading. */
static uint32_t choose_read(void *context, uint64_t now)
{
    const ws_partition *partition = context;
    const ws_dram *dram = &partition->dram;
    ws_hooks *hooks = &partition->hooks->hooks;
    ws_hooked *plugin = hooks->each;
    warpscope_dram_read reads[LONGEST_DRAM_QUEUE];
    uint32_t places[LONGEST_DRAM_QUEUE] = { 0 }, count = 0;
    uint8_t grid = ws_dram_job_at(dram, dram->candidates->job)->grid;

    for (uint32_t i = 0; i < dram->candidate_count; i++) {
        if (dram->candidates[i].arrival <= now) {
            reads[count] = describe_read(partition, &dram->candidates[i]);
            places[count++] = i;
        }
    }
    while (!plugin->code->pick_read)
        plugin++;
    ws_hooks_reach(hooks, now / WS_TICKS,
                   grid < WS_MAX_GRIDS ? &partition->accounts[grid]->stats : NULL);

    uint32_t chosen = plugin->code->pick_read(ws_unit_of(hooks, plugin), reads, count);

    if (chosen < count)
        return places[chosen];
    ws_hooks_fail(hooks, plugin, "pick_read", WS_CAUSE_BAD_INPUT);
    return 0;
}

static bool attach_partition(ws_chip *chip, ws_partition *partition, ws_pages *pages,
                             const ws_plugins *plugins)
{
    ws_partition_hooks *own = partition->hooks = ws_pages_take(pages, 1, sizeof *own);

    if (!own || !ws_hooks_init(&own->hooks, pages, chip->gpu, plugins,
                               offsetof(warpscope_plugin, channel), partition->index))
        return false;
    own->sms = chip->sms;
    for (uint32_t half = 0; half < chip->gpu->l2_halves; half++) {
        ws_cache *cache = &partition->slices[half].cache;

        own->slices[half] = (ws_hooked_cache){ .hooks = &own->hooks,
                                               .own = offsetof(warpscope_plugin, l2),
                                               .cache = cache,
                                               .first_set = half * cache->sets,
                                               .crossbar = &chip->crossbar };
        if (!ws_hooked_cache_init(&own->slices[half], pages))
            return false;
    }
    WS_EACH_HOOKED (plugin, &own->hooks)
        if (plugin->code->pick_read)
            partition->dram.chooser = (ws_dram_chooser){ choose_read, partition };
    return true;
}

/* The SMs, the partitions, and last the dispatcher; then null. */
static ws_hooks *unit_at(const ws_chip *chip, uint32_t index)
{
    uint32_t sms = chip->gpu->sm_count, partitions = chip->gpu->dram_channels;

    if (!chip->has_plugins || index > sms + partitions)
        return NULL;
    if (index < sms)
        return &chip->sms[index].hooks->hooks;
    return index < sms + partitions ? &chip->partitions[index - sms].hooks->hooks
                                    : chip->dispatcher.hooks;
}

bool ws_chip_hooks_attach(ws_chip *chip, ws_pages *pages, const ws_plugins *plugins)
{
    ws_hooks *hooks = chip->dispatcher.hooks = ws_pages_take(pages, 1, sizeof *hooks);

    if (!hooks ||
        !ws_hooks_init(hooks, pages, chip->gpu, plugins, offsetof(warpscope_plugin, dispatcher), 0))
        return false;
    for (uint32_t i = 0; i < chip->gpu->sm_count; i++)
        if (!ws_sm_hooks_attach(&chip->sms[i], pages, plugins))
            return false;
    for (uint32_t i = 0; i < chip->gpu->dram_channels; i++)
        if (!attach_partition(chip, &chip->partitions[i], pages, plugins))
            return false;
    chip->has_plugins = true;
    for (uint32_t i = 0; (hooks = unit_at(chip, i)); i++)
        ws_hooks_start(hooks);
    return true;
}

void ws_chip_hooks_stop(ws_chip *chip)
{
    ws_hooks *hooks;

    for (uint32_t i = 0; (hooks = unit_at(chip, i)); i++)
        ws_hooks_stop(hooks);
}

void ws_chip_hooks_wake(ws_chip *chip, uint64_t cycle)
{
    ws_hooks *hooks;

    for (uint32_t i = 0; (hooks = unit_at(chip, i)); i++)
        ws_hooks_wake(hooks, cycle);
}

bool ws_chip_hooks_check(ws_chip *chip, ws_error *error)
{
    const ws_hooks *hooks;

    for (uint32_t i = 0; (hooks = unit_at(chip, i)); i++)
        if (!ws_hooks_check(hooks, error))
            return false;
    return true;
}

void ws_partition_hooks_reach(ws_partition *partition, const ws_request *request, uint64_t arrival)
{
    static const warpscope_kind kinds[] = { [WS_REQUEST_READ] = WARPSCOPE_LOAD,
                                            [WS_REQUEST_WRITE] = WARPSCOPE_STORE,
                                            [WS_REQUEST_ATOMIC] = WARPSCOPE_ATOMIC };
    ws_partition_hooks *own = partition->hooks;
    ws_request_origin origin = own->sms[request->sm].hooks->origins[request->id];

    ws_hooks_reach(&own->hooks, arrival, &partition->accounts[request->grid]->stats);
    own->access = (warpscope_access){
        .sm = request->sm,
        .warp = origin.warp,
        .pc = origin.pc,
        .kind = origin.is_prefetch ? WARPSCOPE_PREFETCH : kinds[request->kind],
        .sectors = request->sectors,
    };
}

uint32_t ws_dispatcher_hooks_place(ws_dispatcher *dispatcher)
{
    ws_hooks *hooks = dispatcher->hooks;
    const ws_grid *grid = dispatcher->served->grid;
    ws_dim3 size = grid->launch->grid;
    warpscope_cta cta = { grid->program->kernel->name,
                          dispatcher->served->next_cta,
                          { size.x, size.y, size.z },
                          dispatcher->has_room };

    ws_hooks_reach(hooks, dispatcher->cycle, dispatcher->served->stats);
    WS_EACH_HOOKED (plugin, hooks) {
        if (!plugin->code->place_cta)
            continue;

        uint32_t sm = plugin->code->place_cta(ws_unit_of(hooks, plugin), &cta);

        if (sm < dispatcher->gpu->sm_count && dispatcher->has_room[sm])
            return sm;
        ws_hooks_fail(hooks, plugin, "place_cta", WS_CAUSE_BAD_INPUT);
    }
    return UINT32_MAX;
}
