#include "core/timing/dram.h"

#include <math.h>

#include "core/exec/footprint.h"

static uint64_t ticks_of_ns(const ws_gpu *gpu, double ns)
{
    return ws_ticks_of(ns * gpu->clock_mhz / 1000);
}

bool ws_dram_init(ws_dram *dram, ws_pages *pages, const ws_gpu *gpu)
{
    uint64_t refresh_ticks = gpu->dram_refresh_share ? ticks_of_ns(gpu, gpu->dram_refresh_ns) : 0;
    double bytes_per_cycle = ws_gpu_dram_bytes_per_cycle(gpu) / gpu->dram_channels *
                             (refresh_ticks ? 1 : 1 - gpu->dram_refresh_share);

    *dram = (ws_dram){
        .jobs = { .size = sizeof(ws_dram_job) },
        .candidates = ws_pages_take(pages, gpu->dram_queue, sizeof(ws_dram_candidate)),
        .queue = gpu->dram_queue,
        .pseudo_count = gpu->dram_pseudo_channels,
        .batch = gpu->dram_write_batch,
        .banks = ws_pages_take(pages, gpu->dram_banks, sizeof(ws_dram_bank)),
        .bank_count = gpu->dram_banks,
        .row_shift = __builtin_ctz(gpu->dram_row_bytes / WS_LINE_BYTES),
        .burst_sectors = gpu->dram_burst_bytes / WS_SECTOR_BYTES,
        /* Rounded up, so that the bus never beats its peak. */
        .sector_ticks = (uint64_t)(WS_SECTOR_BYTES / bytes_per_cycle * WS_TICKS) + 1,
        .latency_ticks = ticks_of_ns(gpu, gpu->dram_latency_ns),
        .activate_ticks = ticks_of_ns(gpu, gpu->dram_activate_ns),
        .turnaround_ticks = ticks_of_ns(gpu, gpu->dram_turnaround_ns),
        .row_ticks = ticks_of_ns(gpu, gpu->dram_row_interval_ns),
        .refresh_ticks = refresh_ticks,
        .refresh_period =
            refresh_ticks
                ? (uint64_t)fmin((double)refresh_ticks / gpu->dram_refresh_share + 1, 0x1p48)
                : 0,
    };
    return dram->candidates && dram->banks;
}

void ws_dram_wake(ws_dram *dram, uint64_t cycle, double share)
{
    dram->turn = 0;
    memset(dram->pseudo_free_at, 0, sizeof dram->pseudo_free_at);
    dram->next_refresh = dram->refresh_period
                             ? cycle * WS_TICKS + (uint64_t)(share * (double)dram->refresh_period)
                             : UINT64_MAX;
}

/* The first tick from `now` on that no refresh takes. */
static uint64_t after_refresh(ws_dram *dram, uint64_t now)
{
    if (now < dram->next_refresh)
        return now;

    uint64_t start = now - (now - dram->next_refresh) % dram->refresh_period;

    dram->next_refresh = start + dram->refresh_period;
    return dram->bus_free_at = ws_max(now, start + dram->refresh_ticks);
}

uint8_t ws_dram_bursts(const ws_dram *dram, uint8_t sectors)
{
    if (dram->burst_sectors == 1)
        return sectors;
    return dram->burst_sectors == 2 ? ((sectors | sectors >> 1) & 5) * 3 : 15;
}

static ws_dram_candidate candidate_for(const ws_dram *dram, uint32_t number)
{
    const ws_dram_job *job = ws_dram_job_at(dram, number);
    uint32_t row = job->line >> dram->row_shift;

    return (ws_dram_candidate){
        .arrival = job->arrival * WS_TICKS,
        .job = number,
        .row = row + 1,
        .bank = (uint64_t)(row * UINT32_C(0x9e3779b1)) * dram->bank_count >> 32,
    };
}

static void append(const ws_dram *dram, ws_dram_list *list, uint32_t number)
{
    *(list->count++ ? &ws_dram_job_at(dram, list->last)->next : &list->first) = number;
    list->last = number;
}

static ws_dram_candidate take_first(const ws_dram *dram, ws_dram_list *list)
{
    uint32_t number = list->first;

    list->first = ws_dram_job_at(dram, number)->next;
    list->count--;
    return candidate_for(dram, number);
}

uint32_t ws_dram_add(ws_dram *dram, ws_dram_job job)
{
    uint32_t number = ws_slab_take(&dram->jobs);

    *ws_dram_job_at(dram, number) = job;
    if (job.writes || dram->candidate_count == dram->queue)
        append(dram, job.writes ? &dram->writes : &dram->later_reads, number);
    else
        dram->candidates[dram->candidate_count++] = candidate_for(dram, number);
    return number;
}

/* The oldest read that hits an open row, else the oldest; which also wins once it has been passed
 * over for long. */
static uint32_t choose_read(const ws_dram *dram, uint64_t now)
{
    for (uint32_t i = 0; dram->passed_over < 2 * dram->queue && i < dram->candidate_count; i++) {
        const ws_dram_candidate *candidate = &dram->candidates[i];

        if (dram->banks[candidate->bank].open_row == candidate->row && candidate->arrival <= now)
            return i;
    }
    return 0;
}

static ws_dram_candidate take_read(ws_dram *dram, uint64_t now)
{
    uint32_t index = dram->chooser.choose ? dram->chooser.choose(dram->chooser.context, now)
                                          : choose_read(dram, now);
    ws_dram_candidate taken = dram->candidates[index];

    dram->passed_over = index ? dram->passed_over + 1 : 0;
    memmove(&dram->candidates[index], &dram->candidates[index + 1],
            (--dram->candidate_count - index) * sizeof taken);
    if (dram->later_reads.count)
        dram->candidates[dram->candidate_count++] = take_first(dram, &dram->later_reads);
    return taken;
}

/* The tick from which a write would go, or UINT64_MAX while there are too few. */
static uint64_t next_write(const ws_dram *dram)
{
    bool is_due = dram->writes.count >= dram->batch || dram->urgent_writes ||
                  (dram->writing && dram->turn && dram->writes.count);

    return is_due ? ws_dram_job_at(dram, dram->writes.first)->arrival * WS_TICKS : UINT64_MAX;
}

/* Where reads and writes both wait, each kind has the bus for a batch in turn. */
uint32_t ws_dram_serve(ws_dram *dram, uint64_t horizon, uint64_t *done, bool *was_row_hit)
{
    uint64_t read = dram->candidate_count ? dram->candidates[0].arrival : UINT64_MAX;
    uint64_t write = next_write(dram), now = ws_max(dram->bus_free_at, ws_min(read, write));

    if (now == UINT64_MAX || now / WS_TICKS >= horizon ||
        (now = after_refresh(dram, now)) / WS_TICKS >= horizon)
        return 0;

    bool writes = write <= now && (read > now || dram->writing == (dram->turn != 0));
    ws_dram_candidate chosen = writes ? take_first(dram, &dram->writes) : take_read(dram, now);
    ws_dram_bank *bank = &dram->banks[chosen.bank];
    uint64_t ticks =
        ws_sector_count(ws_dram_job_at(dram, chosen.job)->sectors) * dram->sector_ticks;
    /* A row opens while its job waits for the bus, and a slow bank holds up no other. */
    uint64_t row_ready = ws_max(chosen.arrival, bank->free_at);

    *was_row_hit = bank->open_row == chosen.row;
    if (!*was_row_hit) {
        row_ready += dram->activate_ticks;
        bank->open_row = chosen.row;
    }
    if (writes != dram->writing) {
        now += dram->turnaround_ticks;
        dram->writing = writes;
        dram->turn = dram->batch;
    }
    dram->turn -= dram->turn != 0;
    dram->urgent_writes -= writes && dram->urgent_writes;
    dram->bus_free_at = now + ws_max(ticks, *was_row_hit ? 0 : dram->row_ticks);
    bank->free_at = ws_max(now, row_ready) + ticks;

    /* The channel's time is shared out evenly, but the data has only its own part of the wires. */
    uint64_t *pseudo = &dram->pseudo_free_at[chosen.bank % dram->pseudo_count];

    *pseudo = ws_max(*pseudo, now) + ticks * dram->pseudo_count;
    *done = (ws_max(*pseudo, bank->free_at) + dram->latency_ticks) / WS_TICKS;
    return chosen.job;
}
