#include "core/timing/sampling.h"

/* A product is counted in full when it issues, and a copy when its last line is answered. */
static void sample_units(const ws_sm *sm, const ws_stats *stats, uint64_t cycle,
                         uint64_t busy[WS_ASYNC_UNITS])
{
    const ws_copy_engine *copier = &sm->copier;
    uint64_t ahead = 0;

    for (uint32_t i = 0; i < sm->gpu->sm_subcores; i++)
        ahead += ws_max(ws_product_end(&sm->products[i], 0), cycle) - cycle;
    busy[WS_ASYNC_TENSOR] = stats->tensor_busy_cycles - ws_min(ahead, stats->tensor_busy_cycles);
    busy[WS_ASYNC_COPY] = stats->copy_busy_cycles;
    if (copier->counted_until > cycle)
        busy[WS_ASYNC_COPY] -= ws_min(copier->counted_until - cycle, stats->copy_busy_cycles);
    else if (copier->under_way && stats->bulk_copies)
        busy[WS_ASYNC_COPY] += cycle - copier->counted_until;
}

static void sample_sm(const ws_sm *sm, const ws_tenant *tenant, const ws_stats *stats,
                      uint64_t cycle, ws_sm_sample *sample)
{
    memcpy(sample->state_cycles, stats->state_cycles, sizeof sample->state_cycles);
    sample->active_cycles = stats->sm_active_cycles_sum;
    sample->shared_wavefronts = stats->shared_wavefronts;
    sample->l1_load_sectors = stats->l1_load_sectors;
    sample->l1_load_hit_sectors = stats->l1_load_hit_sectors;
    sample->l1_store_sectors = stats->l1_store_sectors;
    sample_units(sm, stats, cycle, sample->busy_cycles);
    memset(sample->slots, WS_STATE_EMPTY, sizeof sample->slots);
    WS_EACH_BIT (slot, tenant->unretired)
        sample->slots[slot] = ws_sm_warp_state(sm, slot, cycle);
}

static ws_partition_sample sample_partition(const ws_gpu *gpu, const ws_partition_account *account,
                                            uint64_t cycle)
{
    const ws_stats *stats = &account->stats;

    return (ws_partition_sample){
        .slice_busy_cycles = { ws_partition_busy_cycles(gpu, account, 0, cycle),
                               ws_partition_busy_cycles(gpu, account, 1, cycle) },
        .l2_read_sectors = stats->l2_read_sectors,
        .l2_read_hit_sectors = stats->l2_read_hit_sectors,
        .l2_write_sectors = stats->l2_write_sectors,
        .dram_read_bytes = stats->dram_read_bytes,
        .dram_write_bytes = stats->dram_write_bytes,
    };
}

static void sample_sms(const ws_chip *chip, const ws_timed_grid *timed, uint64_t cycle,
                       ws_sample *sample)
{
    ws_stats *sum = &sample->stats;

    for (uint32_t i = 0; i < chip->gpu->sm_count; i++) {
        ws_stats stats;

        ws_sm_count(&chip->sms[i], &timed->tenants[i], cycle, &stats);
        ws_stats_add(sum, &stats);
        sum->busiest_sm_cycles = ws_max(sum->busiest_sm_cycles, stats.sm_active_cycles_sum);
        if (sample->sms)
            sample_sm(&chip->sms[i], &timed->tenants[i], &stats, cycle, &sample->sms[i]);
    }
}

static void sample_partitions(const ws_gpu *gpu, const ws_timed_grid *timed, uint64_t cycle,
                              ws_sample *sample)
{
    ws_stats *sum = &sample->stats;

    for (uint32_t i = 0; i < gpu->dram_channels; i++) {
        ws_partition_sample part = sample_partition(gpu, &timed->accounts[i], cycle);

        ws_stats_add(sum, &timed->accounts[i].stats);
        for (unsigned half = 0; half < WS_COUNT(part.slice_busy_cycles); half++) {
            sum->l2_busy_cycles += part.slice_busy_cycles[half];
            sum->busiest_slice_cycles =
                ws_max(sum->busiest_slice_cycles, part.slice_busy_cycles[half]);
        }
        sum->busiest_channel_bytes =
            ws_max(sum->busiest_channel_bytes, part.dram_read_bytes + part.dram_write_bytes);
        if (sample->partitions)
            sample->partitions[i] = part;
    }
}

/* The time of mma is counted by line, not by SM. Each SM has the share of its operations. */
static void share_out_products(const ws_gpu *gpu, const ws_timed_grid *timed, uint64_t cycles,
                               ws_sample *sample)
{
    double each = (double)cycles / (double)sample->stats.tensor_operations;

    for (uint32_t i = 0; i < gpu->sm_count; i++) {
        const ws_tenant *tenant = &timed->tenants[i];

        if (tenant->has_begun)
            sample->sms[i].busy_cycles[WS_ASYNC_TENSOR] +=
                (uint64_t)(each * (double)tenant->l1.stats->tensor_operations + 0.5);
    }
}

void ws_chip_sample(const ws_chip *chip, const ws_timed_grid *timed, uint64_t cycle,
                    ws_sample *sample)
{
    ws_stats *stats = &sample->stats;

    sample->within_window = chip->is_open && cycle > chip->window.start;
    sample_sms(chip, timed, cycle, sample);
    sample_partitions(chip->gpu, timed, sample->within_window ? chip->window.start : cycle, sample);
    ws_stats_add(stats, &timed->dispatched);

    uint64_t by_sm = stats->tensor_busy_cycles;

    ws_lines_add_unit_use(&timed->lines, stats);
    if (sample->sms && stats->tensor_operations)
        share_out_products(chip->gpu, timed, stats->tensor_busy_cycles - by_sm, sample);
    stats->cta_cycles = timed->cta_cycles;
    stats->longest_cta_cycles = timed->longest_cta_cycles;
    stats->tail_cycles = cycle - ws_min(timed->last_cta_start, cycle);
}

void ws_chip_add_traffic(const ws_chip *chip, const ws_timed_grid *timed, unsigned tally,
                         ws_buffer_traffic *traffic)
{
    for (uint32_t i = 0; i < chip->gpu->sm_count; i++) {
        if (timed->tenants[i].has_begun) {
            traffic->load_sectors += timed->tenants[i].l1.tallies[tally].load_sectors;
            traffic->store_sectors += timed->tenants[i].l1.tallies[tally].store_sectors;
        }
    }
    for (uint32_t i = 0; i < chip->gpu->dram_channels; i++) {
        traffic->l2_sectors += timed->accounts[i].tallies[tally].l2_sectors;
        traffic->dram_read_bytes += timed->accounts[i].tallies[tally].dram_read_bytes;
    }
}
