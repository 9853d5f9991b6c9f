#include "core/timing/partition.h"

#include <stdlib.h>

#include "core/exec/footprint.h"
#include "core/timing/hooks/chip_hooks.h"

enum { ALL_SECTORS = 15, JOBS_PER_REQUEST = 5, PREFETCH_DISTANCE = 6, NO_GRID = WS_MAX_GRIDS };

/* A request whose reply waits for a DRAM job. */
typedef struct {
    uint32_t next;
    uint16_t sm, id;
    uint64_t earliest;  /* cycle at which it could leave L2 but for the job */
    uint16_t open_read; /* its place in the merger */
    bool is_far;
} waiter;

/* A request on its way through the partition. */
typedef struct {
    const ws_request *request;
    ws_partition_account *account;
    uint64_t arrival;
    unsigned near, home; /* halves */
    uint32_t open_read;  /* its place in the merger */
    uint64_t ready;      /* cycle at which the reply leaves the near half */
    uint32_t job;        /* that it waits for besides, or 0 */
} visit;

bool ws_partition_init(ws_partition *partition, ws_pages *pages, const ws_gpu *gpu,
                       const ws_crossbar *crossbar, uint32_t index)
{
    uint64_t slice_bytes = gpu->l2_kib * UINT64_C(1024) / gpu->dram_channels / gpu->l2_halves;
    uint32_t near_gpcs = ws_div_up(ws_min(gpu->gpc_count, gpu->sm_count), gpu->l2_halves);

    partition->gpu = gpu;
    partition->crossbar = crossbar;
    partition->index = index;
    while (partition->first_far_sm < gpu->sm_count &&
           ws_gpu_gpc_of(gpu, partition->first_far_sm) < near_gpcs)
        partition->first_far_sm++;
    partition->waiters.size = sizeof(waiter);
    partition->request_ticks = ws_ticks_of(gpu->l2_request_cycles);
    partition->read_ticks = ws_ticks_of(WS_SECTOR_BYTES / gpu->l2_read_bytes);
    partition->write_ticks = ws_ticks_of(WS_SECTOR_BYTES / gpu->l2_write_bytes);
    partition->link_ticks = ws_ticks_of(WS_SECTOR_BYTES / gpu->l2_link_bytes * gpu->dram_channels);
    for (ws_slice *slice = partition->slices; slice < partition->slices + gpu->l2_halves; slice++) {
        if (!ws_cache_init(&slice->cache, pages, slice_bytes, gpu->l2_ways))
            return false;
        slice->words =
            ws_pages_take(pages, slice->cache.sets, slice->cache.stride * sizeof *slice->words);
        slice->atomics = ws_pages_take(pages, 1, sizeof *slice->atomics);
        if (!slice->words || !slice->atomics)
            return false;
    }
    return ws_dram_init(&partition->dram, pages, gpu);
}

void ws_partition_destroy(ws_partition *partition)
{
    free(partition->dram.jobs.items);
    free(partition->waiters.items);
    free(partition->inbox.items);
}

void ws_partition_begin_launch(ws_partition *partition, uint8_t grid, ws_partition_account *account)
{
    partition->accounts[grid] = memset(account, 0, sizeof *account);
}

void ws_partition_wake(ws_partition *partition, uint64_t cycle, bool cold)
{
    ws_dram_wake(&partition->dram, cycle, (double)partition->index / partition->gpu->dram_channels);
    for (unsigned half = 0; partition->has_updated && half < partition->gpu->l2_halves; half++)
        memset(partition->slices[half].atomics, 0, sizeof(ws_atomic_unit));
    partition->has_updated = false;
    if (!cold)
        return;
    for (unsigned half = 0; partition->holds_lines && half < partition->gpu->l2_halves; half++)
        ws_cache_clear(&partition->slices[half].cache);
    memset(partition->dram.banks, 0, partition->dram.bank_count * sizeof(ws_dram_bank));
    partition->dram.writing = false;
    partition->dram.bus_free_at = 0;
    partition->holds_lines = false;
}

static unsigned home_of(const ws_partition *partition, uint32_t line)
{
    return __builtin_parity(line >> partition->crossbar->chunk_shift) &
           (partition->gpu->l2_halves - 1);
}

/* Occupies a slice, and gives the cycle at which it has looked the request up. */
static uint64_t occupy(ws_partition *partition, unsigned half, const visit *v, uint64_t ticks)
{
    ws_slice *slice = &partition->slices[half];

    ticks = ws_max(ticks, partition->request_ticks);

    uint64_t start = ws_reserve(&slice->free_at, v->arrival, ticks);

    v->account->slices[half].busy_ticks += ticks;
    v->account->slices[half].free_at = slice->free_at;
    return start + partition->gpu->l2_latency;
}

/* Moves sectors toward `half`. Gives the cycles by which a full link delays them. */
static uint64_t cross(ws_partition *partition, unsigned half, const visit *v, unsigned sectors)
{
    v->account->stats.l2_link_sectors += sectors;
    return ws_reserve(&partition->slices[half].link_free_at, v->arrival,
                      sectors * partition->link_ticks) -
           v->arrival;
}

/* DRAM takes only whole sectors, so one that was written in part is read first. */
static void write_back(ws_partition *partition, visit *v, ws_eviction evicted)
{
    ws_dram *dram = &partition->dram;
    ws_dram_job job = { .line = evicted.line,
                        .arrival = v->ready,
                        .sectors = ws_dram_bursts(dram, evicted.dirty & ~evicted.valid),
                        .tally = WS_OTHER_TALLY,
                        .grid = v->request->grid };

    if (job.sectors)
        ws_dram_add(dram, job);
    job.sectors = ws_dram_bursts(dram, evicted.dirty);
    job.writes = true;

    uint32_t number = ws_dram_add(dram, job);

    /* Holding the credit is what slows writers down to the speed of DRAM. */
    if (v->request->kind == WS_REQUEST_WRITE && ws_dram_is_behind(dram)) {
        ws_dram_hurry(dram);
        v->job = number;
    }
}

static uint32_t claim(ws_partition *partition, unsigned half, visit *v)
{
    ws_cache *cache = &partition->slices[half].cache;
    ws_eviction evicted;
    ws_partition_hooks *hooks = partition->hooks;
    uint32_t index = WS_UNLIKELY(hooks)
                         ? ws_hooked_claim(&hooks->slices[half], &hooks->access, v->request->line,
                                           v->request->streamed, &evicted)
                         : ws_cache_claim(cache, v->request->line, v->request->streamed, &evicted);
    ws_cache_line *line = &cache->lines[index];

    if (!line->queued && line->when <= v->arrival)
        line->pending = line->unasked = 0;
    if (evicted.dirty)
        write_back(partition, v, evicted);
    return index;
}

static void await_job(ws_partition *partition, unsigned half, uint32_t index, uint32_t job,
                      uint8_t sectors)
{
    ws_cache_line *line = &partition->slices[half].cache.lines[index];

    line->valid |= sectors;
    line->pending |= sectors;
    line->queued = true;
    line->when = job;
    ws_dram_job_at(&partition->dram, job)->cached[half] = index + 1;
}

/* Makes the visit wait for those of `sectors` that are still on their way to `line`. */
static void await_line(visit *v, const ws_cache_line *line, uint8_t sectors)
{
    if (!(line->pending & sectors))
        return;
    if (line->queued)
        v->job = line->when;
    else
        v->ready = ws_max(v->ready, line->when);
}

static uint8_t take_misses(ws_cache_line *line, uint8_t sectors)
{
    uint8_t misses = line->unasked & line->pending;

    line->unasked = misses & ~sectors;
    return misses;
}

/* Has the home slice supply `sectors` of a line, from DRAM if need be. Gives those that were not
 * there and had not been asked for. */
static uint8_t supply(ws_partition *partition, visit *v, uint32_t index, uint8_t sectors)
{
    ws_dram *dram = &partition->dram;
    ws_cache_line *line = &partition->slices[v->home].cache.lines[index];
    uint8_t missing = sectors & ~line->valid;

    if (missing) {
        uint32_t job = line->queued ? line->when
                                    : ws_dram_add(dram, (ws_dram_job){ .line = v->request->line,
                                                                       .arrival = v->ready,
                                                                       .tally = v->request->tally,
                                                                       .grid = v->request->grid });
        uint8_t fetched = ws_dram_bursts(dram, missing);

        ws_dram_job_at(dram, job)->sectors |= fetched;
        line->unasked |= fetched & ~line->valid;
        await_job(partition, v->home, index, job, fetched & ~line->valid);
    }
    await_line(v, line, sectors);
    return take_misses(line, v->request->sectors);
}

/* Reads through the near half's copy of a line whose home is far. It asks for whole bursts. */
static uint8_t supply_copy(ws_partition *partition, visit *v)
{
    uint32_t index = claim(partition, v->near, v), latency = partition->gpu->l2_link_latency;
    ws_cache_line *copy = &partition->slices[v->near].cache.lines[index];
    uint8_t missing =
        ws_dram_bursts(&partition->dram, v->request->sectors & ~copy->valid) & ~copy->valid;

    if (missing) {
        unsigned count = ws_sector_count(missing);
        uint64_t looked_up = occupy(partition, v->home, v, count * partition->read_ticks);

        v->ready = ws_max(v->ready, looked_up) + latency + cross(partition, v->near, v, count);

        uint32_t original = claim(partition, v->home, v);

        partition->slices[v->home].cache.lines[original].copied = true;
        copy->unasked |= missing & supply(partition, v, original, missing);
        v->ready += latency;
        if (v->job) {
            await_job(partition, v->near, index, v->job, missing);
        } else {
            if (!copy->queued)
                copy->when = ws_max(copy->when, v->ready);
            copy->valid |= missing;
            copy->pending |= missing;
        }
    }
    await_line(v, copy, v->request->sectors);
    return take_misses(copy, v->request->sectors);
}

/* The cycles by which the way between a GPC and this partition is longer than the shortest. */
static uint32_t distance(const ws_partition *partition, uint32_t sm)
{
    uint32_t place = (partition->index + 7 * partition->crossbar->gpcs[sm]) * UINT32_C(0x9e3779b1);

    return (uint64_t)place * (partition->gpu->l2_latency_spread + 1) >> 32;
}

static void serve_read(ws_partition *partition, visit *v, unsigned sectors)
{
    const ws_request *request = v->request;
    const uint8_t *gpcs = partition->crossbar->gpcs;

    v->open_read = ws_merger_place(request->line, gpcs[request->sm]);

    ws_open_read *open = &partition->merger.reads[v->open_read];

    if (ws_open_read_serves(open, request, gpcs,
                            v->arrival - ws_min(distance(partition, request->sm), v->arrival)) &&
        open->joined + 1U < partition->gpu->l2_merged_reads) {
        open->joined++;
        open->sm = request->sm;
        v->ready = ws_max(open->ready, v->arrival);
        v->job = open->job;
        v->account->stats.l2_merged_sectors += sectors;
        return;
    }
    v->ready = occupy(partition, v->near, v, sectors * partition->read_ticks);

    uint8_t misses = v->near == v->home
                         ? supply(partition, v, claim(partition, v->home, v), request->sectors)
                         : supply_copy(partition, v);

    *open = (ws_open_read){ v->ready, request->sm, request->sectors, 0, request->line, v->job };
    v->account->tallies[request->tally].l2_sectors += sectors;
    v->account->stats.l2_read_sectors += sectors;
    v->account->stats.l2_read_hit_sectors += ws_sector_count(request->sectors & ~misses);
}

static void drop_copy(ws_partition *partition, unsigned home, uint32_t line, uint8_t sectors)
{
    ws_cache *cache = &partition->slices[!home].cache;
    uint32_t set = ws_cache_set(cache, line), way = ws_cache_find(cache, set, line);

    if (way != WS_NO_WAY)
        cache->lines[(size_t)set * cache->stride + way].valid &= ~sectors;
}

/* A store from the other half passes the copy there, and brings it up to date. */
static void make_dirty(ws_partition *partition, ws_cache_line *line, const ws_request *request,
                       bool is_far)
{
    line->dirty |= request->sectors;
    if (line->copied && (request->kind == WS_REQUEST_ATOMIC || !is_far))
        drop_copy(partition, home_of(partition, request->line), request->line, request->sectors);
}

/* A sector is valid once all of its words are written; until then a read fetches it. */
static void write_words(ws_slice *slice, uint32_t index, const ws_request *request)
{
    ws_cache_line *line = &slice->cache.lines[index];
    uint32_t unwritten = ws_words_of(request->sectors & ~line->valid) & ~request->words;

    if (unwritten) {
        uint32_t words = (slice->words[index] & ws_words_of(line->dirty)) | request->words;

        slice->words[index] = words;
        unwritten &= ~words;
    }
    line->valid |= request->sectors & ~ws_sectors_of(unwritten);
}

static void serve_write_or_atomic(ws_partition *partition, visit *v, unsigned sectors)
{
    const ws_request *request = v->request;
    ws_slice *slice = &partition->slices[v->home];
    bool is_atomic = request->kind == WS_REQUEST_ATOMIC, is_far = v->near != v->home;

    v->ready = occupy(partition, v->home, v,
                      is_atomic ? ws_atomic_unit_serve(slice->atomics, partition->gpu, request)
                                : ws_max(request->flits, 2) * partition->write_ticks);
    if (is_far) {
        v->ready = ws_max(v->ready, v->arrival + cross(partition, v->home, v, sectors)) +
                   partition->gpu->l2_link_latency;
    }

    uint32_t index = claim(partition, v->home, v);
    ws_cache_line *line = &slice->cache.lines[index];

    v->account->tallies[request->tally].l2_sectors += sectors;
    if (is_atomic) {
        partition->has_updated = true;
        v->account->stats.l2_atomic_sectors += request->flits;
        supply(partition, v, index, request->sectors);
    } else {
        v->account->stats.l2_write_sectors += sectors;
        v->account->stats.l2_write_hit_sectors +=
            ws_sector_count((line->valid | line->dirty) & request->sectors);
        write_words(slice, index, request);
    }
    make_dirty(partition, line, request, is_far);
    if (is_far)
        v->ready += partition->gpu->l2_link_latency;
}

static void reply(const ws_partition *partition, ws_post *post, uint32_t sm, uint32_t id,
                  uint64_t ready)
{
    ws_post_reply(post, sm, id, ready + distance(partition, sm) + partition->gpu->crossbar_latency);
}

static void serve(ws_partition *partition, const ws_request *request, uint64_t window_start,
                  ws_post *post)
{
    uint32_t latency = partition->gpu->crossbar_latency;
    unsigned sectors = ws_sector_count(request->sectors);
    visit v = { .request = request,
                .account = partition->accounts[request->grid],
                .arrival = window_start + request->departure + latency,
                .near = request->sm >= partition->first_far_sm,
                .home = home_of(partition, request->line) };

    if (request->kind == WS_REQUEST_READ)
        serve_read(partition, &v, sectors);
    else
        serve_write_or_atomic(partition, &v, sectors);
    if (!v.job) {
        reply(partition, post, request->sm, request->id, v.ready);
        return;
    }

    ws_dram_job *job = ws_dram_job_at(&partition->dram, v.job);
    uint32_t number = ws_slab_take(&partition->waiters);

    ((waiter *)partition->waiters.items)[number] =
        (waiter){ job->waiters, request->sm, request->id, v.ready, v.open_read, v.near != v.home };
    job->waiters = number;
}

/* Brings a line into the slice that is its home. */
static void fetch_ahead(ws_partition *partition, ws_request request, uint64_t arrival)
{
    visit v = { &request, partition->accounts[request.grid], arrival,
                .home = home_of(partition, request.line) };

    request.sectors =
        ws_cache_lacks(&partition->slices[v.home].cache, request.line, request.sectors);
    if (!request.sectors)
        return;
    partition->hooks->access.kind = WARPSCOPE_PREFETCH;
    partition->hooks->access.sectors = request.sectors;
    v.ready = occupy(partition, v.home, &v, 0);
    supply(partition, &v, claim(partition, v.home, &v), request.sectors);
}

static void serve_hooked(ws_partition *partition, const ws_request *requests, uint32_t count,
                         uint64_t window_start, ws_post *post)
{
    ws_partition_hooks *hooks = partition->hooks;
    warpscope_prefetch wanted[WS_MOST_PREFETCHES];

    for (const ws_request *request = requests; request < requests + count; request++) {
        uint64_t arrival = window_start + request->departure + partition->gpu->crossbar_latency;

        if (!ws_slab_reserve(&partition->dram.jobs, JOBS_PER_REQUEST * (1 + WS_MOST_PREFETCHES))) {
            post->out_of_memory = true;
            return;
        }
        ws_partition_hooks_reach(partition, request, arrival);
        serve(partition, request, window_start, post);
        /* A read that was merged has reached no slice, and so has no address yet. */
        if (!hooks->access.address || hooks->access.kind == WARPSCOPE_PREFETCH)
            continue;
        for (uint32_t i = 0, all = ws_hooked_prefetch(hooks->slices, &hooks->access, wanted);
             i < all; i++) {
            ws_request ahead = { .line = wanted[i].address / WS_LINE_BYTES,
                                 .grid = request->grid,
                                 .sectors = wanted[i].sectors,
                                 .tally = WS_OTHER_TALLY };

            if (ws_crossbar_route(partition->crossbar, &ahead.line) == partition->index)
                fetch_ahead(partition, ahead, arrival);
        }
    }
}

int32_t ws_partition_waiting_sm(const ws_partition *partition, const ws_dram_job *job)
{
    return job->waiters ? ((const waiter *)partition->waiters.items)[job->waiters].sm : -1;
}

static void finish_job(ws_partition *partition, uint32_t number, uint64_t done, ws_post *post)
{
    const ws_gpu *gpu = partition->gpu;
    const ws_dram_job *job = ws_dram_job_at(&partition->dram, number);

    for (unsigned half = 0; half < WS_COUNT(job->cached); half++) {
        if (!job->cached[half])
            continue;

        ws_cache_line *line = &partition->slices[half].cache.lines[job->cached[half] - 1];

        if (line->queued && line->when == number) {
            line->queued = false;
            line->when = done + (half != home_of(partition, job->line) ? gpu->l2_link_latency : 0);
        }
    }
    for (uint32_t next = job->waiters; next;) {
        waiter w = ((waiter *)partition->waiters.items)[next];
        uint64_t ready = ws_max(w.earliest, done + (w.is_far ? gpu->l2_link_latency : 0));
        ws_open_read *open = &partition->merger.reads[w.open_read];

        if (open->job == number) {
            open->job = 0;
            open->ready = ready;
        }
        reply(partition, post, w.sm, w.id, ready);
        ws_slab_give(&partition->waiters, next);
        next = w.next;
    }
    ws_slab_give(&partition->dram.jobs, number);
}

static void count_bytes(ws_partition_account *account, const ws_dram_job *job)
{
    uint64_t bytes = (uint64_t)ws_sector_count(job->sectors) * WS_SECTOR_BYTES;

    if (job->writes) {
        account->stats.dram_write_bytes += bytes;
        return;
    }
    account->stats.dram_read_bytes += bytes;
    account->tallies[job->tally].dram_read_bytes += bytes;
}

static void run_dram(ws_partition *partition, uint64_t horizon, ws_post *post)
{
    uint64_t done;
    bool was_row_hit;

    for (uint32_t number;
         (number = ws_dram_serve(&partition->dram, horizon, &done, &was_row_hit));) {
        const ws_dram_job *job = ws_dram_job_at(&partition->dram, number);

        if (job->grid != NO_GRID) {
            ws_partition_account *account = partition->accounts[job->grid];

            count_bytes(account, job);
            account->stats.dram_row_hits += was_row_hit;
            account->stats.dram_row_misses += !was_row_hit;
        }
        finish_job(partition, number, done, post);
    }
}

/* L2's tags are far larger than the host's caches. */
WS_INLINE void prefetch(const ws_partition *partition, const ws_request *request)
{
    unsigned home = home_of(partition, request->line);
    unsigned near =
        request->kind == WS_REQUEST_READ ? request->sm >= partition->first_far_sm : home;

    ws_cache_prefetch(&partition->slices[home].cache, request->line);
    if (request->kind == WS_REQUEST_WRITE && request->words != ws_words_of(request->sectors)) {
        const ws_slice *slice = &partition->slices[home];

        __builtin_prefetch(&slice->words[(size_t)ws_cache_set(&slice->cache, request->line) *
                                         slice->cache.stride]);
    }
    ws_cache_prefetch(&partition->slices[near].cache, request->line);
}

__attribute__((flatten)) static void serve_all(ws_partition *partition, const ws_request *requests,
                                               uint32_t count, uint64_t window_start, ws_post *post)
{
    for (uint32_t i = 0; i < ws_min(count, PREFETCH_DISTANCE); i++)
        prefetch(partition, &requests[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            prefetch(partition, &requests[i + PREFETCH_DISTANCE]);
        serve(partition, &requests[i], window_start, post);
    }
}

void ws_partition_run(ws_partition *partition, ws_window window, ws_post *post)
{
    ws_mailbox *inbox = &partition->inbox;

    if (!ws_crossbar_collect(partition->crossbar, partition->index, inbox) ||
        !ws_slab_reserve(&partition->waiters, inbox->count) ||
        !ws_slab_reserve(&partition->dram.jobs, JOBS_PER_REQUEST * inbox->count)) {
        post->out_of_memory = true;
        return;
    }

    (partition->hooks ? serve_hooked : serve_all)(partition, inbox->items, inbox->count,
                                                  window.start, post);
    partition->holds_lines |= inbox->count != 0;
    run_dram(partition, window.end + partition->gpu->crossbar_latency, post);
}

uint64_t ws_partition_busy_cycles(const ws_gpu *gpu, const ws_partition_account *account,
                                  unsigned half, uint64_t cycle)
{
    uint64_t now = (cycle + gpu->crossbar_latency) * WS_TICKS;
    uint64_t busy = account->slices[half].busy_ticks;
    uint64_t backlog = ws_max(account->slices[half].free_at, now) - now;

    return (busy - ws_min(backlog, busy)) / WS_TICKS;
}

void ws_partition_drain(ws_partition *partition, ws_post *post)
{
    ws_dram_hurry(&partition->dram);
    run_dram(partition, WS_NEVER, post);
}

static void disown(ws_partition *partition, uint32_t number, uint8_t grid)
{
    ws_dram_job *job = ws_dram_job_at(&partition->dram, number);

    if (job->grid == grid) {
        count_bytes(partition->accounts[grid], job);
        job->grid = NO_GRID;
    }
}

static void disown_all(ws_partition *partition, const ws_dram_list *list, uint8_t grid)
{
    for (uint32_t i = 0, job = list->first; i < list->count; i++) {
        disown(partition, job, grid);
        job = ws_dram_job_at(&partition->dram, job)->next;
    }
}

void ws_partition_end_launch(ws_partition *partition, uint8_t grid)
{
    const ws_dram *dram = &partition->dram;

    for (uint32_t i = 0; i < dram->candidate_count; i++)
        disown(partition, dram->candidates[i].job, grid);
    disown_all(partition, &dram->later_reads, grid);
    disown_all(partition, &dram->writes, grid);
}

void ws_partition_install(ws_partition *partition, uint32_t line)
{
    unsigned home = home_of(partition, line);
    ws_cache *cache = &partition->slices[home].cache;
    ws_eviction evicted;
    ws_cache_line *held = &cache->lines[ws_cache_claim(cache, line, false, &evicted)];

    if (held->copied)
        drop_copy(partition, home, line, ALL_SECTORS);
    *held = (ws_cache_line){ .valid = ALL_SECTORS };
    partition->holds_lines = true;
}

/* What a line replaces is simply gone. */
static uint32_t claim_at_once(ws_partition *partition, unsigned half, uint32_t line)
{
    ws_eviction evicted;

    return ws_cache_claim(&partition->slices[half].cache, line, false, &evicted);
}

static void warm(ws_partition *partition, const ws_request *request)
{
    unsigned home = home_of(partition, request->line),
             near = request->sm >= partition->first_far_sm;
    uint8_t bursts = ws_dram_bursts(&partition->dram, request->sectors);
    bool is_read = request->kind == WS_REQUEST_READ, makes_copy = is_read && near != home;

    if (makes_copy) {
        ws_cache_line *copy =
            &partition->slices[near].cache.lines[claim_at_once(partition, near, request->line)];

        if (!(request->sectors & ~copy->valid))
            return;
        copy->valid |= bursts;
    }

    uint32_t index = claim_at_once(partition, home, request->line);
    ws_cache_line *line = &partition->slices[home].cache.lines[index];

    line->copied |= makes_copy;
    if (request->kind == WS_REQUEST_WRITE)
        write_words(&partition->slices[home], index, request);
    else if (request->sectors & ~line->valid)
        line->valid |= bursts;
    if (!is_read)
        make_dirty(partition, line, request, near != home);
}

void ws_partition_warm(ws_partition *partition, ws_post *post)
{
    ws_mailbox *inbox = &partition->inbox;

    if (!ws_crossbar_collect(partition->crossbar, partition->index, inbox)) {
        post->out_of_memory = true;
        return;
    }

    const ws_request *requests = inbox->items;

    for (uint32_t i = 0; i < inbox->count; i++) {
        if (i + PREFETCH_DISTANCE < inbox->count)
            prefetch(partition, &requests[i + PREFETCH_DISTANCE]);
        warm(partition, &requests[i]);
    }
    partition->holds_lines |= inbox->count != 0;
}
