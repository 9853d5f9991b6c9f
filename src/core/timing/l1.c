#include "core/timing/l1.h"

#include <stdlib.h>

#include "core/timing/hooks/sm_hooks.h"

#define UNCACHED UINT32_MAX

/* A request from when it is made until its reply has arrived. That of a read is an MSHR. */
typedef struct {
    uint16_t next; /* among those unsent */
    uint16_t partition;
    uint32_t place;  /* of its message among those posted to that partition in that window */
    uint32_t cached; /* the index of the line that the reply fills */
    uint32_t waiters;
    ws_l1_account *account;
    uint64_t ready;     /* to leave */
    uint64_t leaves;    /* WS_NEVER until it is sent */
    ws_request message; /* with its line numbered as the SM sees it */
    uint8_t warp;
    bool is_bulk;
} request;

_Static_assert(sizeof(request) <= WS_HOST_LINE_BYTES, "there are too many for the host's caches");

typedef struct {
    uint32_t next, ticket;
} waiter;

static request *request_at(const ws_l1 *l1, uint32_t id)
{
    return (request *)l1->requests.items + id;
}

bool ws_l1_init(ws_l1 *l1, ws_pages *pages, const ws_gpu *gpu, const ws_crossbar *crossbar,
                uint32_t sm)
{
    l1->gpu = gpu;
    l1->crossbar = crossbar;
    l1->sm = sm;
    l1->next_event = WS_NEVER;
    l1->keeps_stores = !strcmp(gpu->l1_stores, "allocate");
    l1->requests.size = sizeof(request);
    l1->waiters.size = sizeof(waiter);
    l1->tickets.size = sizeof(ws_ticket);
    l1->out_ticks = ws_ticks_of(WS_SECTOR_BYTES / gpu->crossbar_request_bytes);
    l1->in_ticks = ws_ticks_of(WS_SECTOR_BYTES / gpu->crossbar_reply_bytes);
    l1->replies = ws_pages_take(pages, gpu->crossbar_credits, sizeof(ws_reply));
    if (!l1->replies ||
        !ws_cache_init(&l1->cache, pages, gpu->l1_kib * UINT64_C(1024), gpu->l1_ways))
        return false;
    l1->stored = ws_pages_take(pages, l1->cache.spare + 1, sizeof *l1->stored);
    return l1->stored;
}

void ws_l1_destroy(ws_l1 *l1)
{
    free(l1->requests.items);
    free(l1->waiters.items);
    free(l1->tickets.items);
}

void ws_l1_carve(ws_l1 *l1, uint32_t carveout_bytes)
{
    ws_cache_resize(&l1->cache, l1->gpu->l1_kib * UINT64_C(1024) - carveout_bytes);
}

void ws_l1_rest(ws_l1 *l1)
{
    /* Requests are numbered afresh, so that no launch depends on how the one before it ended. */
    l1->requests.fresh = l1->requests.first_free = 0;
    l1->out_free_at = l1->in_free_at = 0;
    memset(l1->stored_lines, 0, sizeof l1->stored_lines);
    l1->next_stored = 0;
}

static void sift_up(ws_reply *heap, uint32_t at, ws_reply reply)
{
    for (; at && heap[(at - 1) / 2] > reply; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = reply;
}

/* The gap goes all the way down first, which takes no branch that the host could mispredict. */
static ws_reply pop_reply(ws_l1 *l1)
{
    ws_reply *heap = l1->replies, first = heap[0], last = heap[--l1->reply_count];
    uint32_t at = 0;

    for (uint32_t child; (child = 2 * at + 1) < l1->reply_count; at = child) {
        child += heap[child + 1] < heap[child];
        heap[at] = heap[child];
    }
    sift_up(heap, at, last);
    return first;
}

static uint32_t id_of(ws_reply reply)
{
    return reply & ((1 << WS_REPLY_ID_BITS) - 1);
}

static uint64_t next_reply_cycle(const ws_l1 *l1)
{
    if (!l1->reply_count)
        return WS_NEVER;
    __builtin_prefetch(request_at(l1, id_of(l1->replies[0])));
    return ws_max(l1->replies[0] >> WS_REPLY_ID_BITS, l1->in_free_at / WS_TICKS);
}

/* Sends, in order, the requests that have a credit and leave within this window. */
static void send(ws_l1 *l1, uint64_t now)
{
    while (l1->first_unsent && l1->in_flight < l1->gpu->crossbar_credits &&
           l1->out_free_at / WS_TICKS < l1->window.end) {
        request *next = request_at(l1, l1->first_unsent);
        ws_request message = next->message;
        bool is_read = message.kind == WS_REQUEST_READ;
        uint64_t ready = ws_max(next->ready, now);

        if ((is_read ? l1->reads_in_flight == l1->gpu->l1_mshrs
                     : l1->writes_in_flight == l1->gpu->crossbar_write_credits) ||
            ready >= l1->window.end)
            break;
        next->leaves = ws_reserve(&l1->out_free_at, ready, message.flits * l1->out_ticks);
        message.departure = next->leaves - l1->window.start;
        next->partition = ws_crossbar_route(l1->crossbar, &message.line);
        next->place = l1->post->requests[next->partition].count;
        ws_post_request(l1->post, next->partition, &message);
        next->account->out_busy_ticks += message.flits * l1->out_ticks;
        l1->in_flight++;
        l1->reads_in_flight += is_read;
        l1->writes_in_flight += !is_read;
        l1->sent++;
        l1->first_unsent = next->next;
        __builtin_prefetch(request_at(l1, next->next), 1);
    }
}

void ws_l1_begin_window(ws_l1 *l1, ws_window window, ws_post *post)
{
    l1->window = window;
    l1->post = post;
    l1->sent = 0;
    for (uint32_t worker = 0; l1->in_flight && worker < l1->crossbar->workers; worker++) {
        ws_mailbox *box = &l1->crossbar->posts[worker].replies[l1->sm];

        if (!box->count)
            continue;
        for (uint32_t i = 0; i < box->count; i++)
            sift_up(l1->replies, l1->reply_count++, ((const ws_reply *)box->items)[i]);
        box->count = 0;
    }
    send(l1, window.start);
    l1->next_event = next_reply_cycle(l1);
}

/* The lines that are looked up together are read together, and a bank gives one word a cycle. */
uint32_t ws_l1_cycles(const ws_l1 *l1, const ws_footprint *footprint)
{
    uint32_t cycles = 0, taken[WS_WARP_SIZE]; /* the banks that each cycle of a group reads */

    if (footprint->line_count == 1)
        return 1;
    for (uint32_t i = 0, in_group = 0, depth = 0; i < footprint->line_count; i++) {
        uint32_t words = footprint->lines[i].words;

        for (uint32_t cycle = 0; cycle < depth; cycle++) {
            uint32_t clashes = taken[cycle] & words;

            taken[cycle] |= words;
            words = clashes;
        }
        taken[depth] = words;
        depth += words != 0;
        cycles += words != 0;
        if (++in_group == l1->gpu->l1_tags)
            in_group = depth = 0;
    }
    return cycles;
}

/* One instruction's access. */
typedef struct {
    ws_l1_account *account;
    const ws_timed_op *op;
    uint64_t start;
    uint32_t ticket;
    uint8_t warp;
} access;

static uint32_t add_request(ws_l1 *l1, const access *a, ws_request_kind kind, ws_line_use use,
                            unsigned flits, uint32_t cached)
{
    uint32_t id = ws_slab_take(&l1->requests);

    *request_at(l1, id) =
        (request){ .ready = ws_crossbar_translate(l1->crossbar, l1->post, use.line, a->start),
                   .leaves = WS_NEVER,
                   .cached = cached,
                   .warp = a->warp,
                   .account = a->account,
                   .message = { .line = use.line,
                                .sm = l1->sm,
                                .id = id,
                                .grid = a->account->grid,
                                .kind = kind,
                                .sectors = use.sectors,
                                .words = use.words,
                                .tally = use.tally,
                                .flits = flits,
                                .streamed = a->op->streamed,
                                .is_float = a->op->is_float } };
    if (l1->first_unsent)
        request_at(l1, l1->last_unsent)->next = id;
    else
        l1->first_unsent = id;
    l1->last_unsent = id;
    a->account->requests++;
    if (WS_UNLIKELY(l1->hooks))
        ws_sm_hooks_note_request(l1->hooks, id);
    return id;
}

WS_INLINE uint32_t claim(ws_l1 *l1, const access *a, ws_line_use use)
{
    ws_eviction evicted;

    if (WS_UNLIKELY(l1->hooks))
        return ws_hooked_claim(&l1->hooks->l1, &l1->hooks->access, use.line, a->op->streamed,
                               &evicted);
    return ws_cache_claim(&l1->cache, use.line, a->op->streamed, &evicted);
}

/* Asks L2 for sectors that `line` lacks; `index` is its place, or UNCACHED. */
WS_INLINE uint32_t fetch(ws_l1 *l1, const access *a, ws_line_use use, uint32_t index,
                         ws_cache_line *line)
{
    uint32_t id = add_request(l1, a, WS_REQUEST_READ, use, 1, index);

    l1->reads++;
    line->valid |= use.sectors;
    line->pending |= use.sectors;
    line->when = id;
    return id;
}

static bool uses_tags(const ws_l1 *l1, const ws_timed_op *op, uint32_t line)
{
    if (op->action == WS_ACTION_STORE)
        return line & WS_LOCAL_LINE || (l1->keeps_stores && !op->bypasses_l1);
    return op->action == WS_ACTION_LOAD && !op->bypasses_l1;
}

static void add_waiter(ws_l1 *l1, uint32_t id, uint32_t ticket)
{
    uint32_t number = ws_slab_take(&l1->waiters);

    ((waiter *)l1->waiters.items)[number] = (waiter){ request_at(l1, id)->waiters, ticket };
    request_at(l1, id)->waiters = number;
}

static void wait_for(ws_l1 *l1, access *a, uint32_t id)
{
    if (!a->ticket) {
        a->ticket = ws_slab_take(&l1->tickets);
        *ws_l1_ticket(l1, a->ticket) = (ws_ticket){ .op = a->op, .warp = a->warp };
    }
    ws_l1_ticket(l1, a->ticket)->missing++;
    add_waiter(l1, id, a->ticket);
}

static void load_line(ws_l1 *l1, access *a, ws_line_use use)
{
    unsigned sectors = ws_sector_count(use.sectors);
    uint32_t index = UNCACHED;
    ws_cache_line uncached = { 0 }, *line = &uncached;

    if (!a->op->bypasses_l1) {
        index = claim(l1, a, use);
        line = &l1->cache.lines[index];
    }

    unsigned held = use.sectors & line->valid;

    if (WS_UNLIKELY(use.sectors & line->dirty))
        held |= use.sectors & ~ws_sectors_of(use.words & ~l1->stored[index]);
    a->account->tallies[use.tally].load_sectors += sectors;
    a->account->stats->l1_load_sectors += sectors;
    a->account->stats->l1_load_hit_sectors += ws_sector_count(held);
    if (!(use.line & WS_LOCAL_LINE) && !a->op->texture_lanes) {
        a->account->stats->l1_global_load_sectors += sectors;
        a->account->stats->l1_global_load_hit_sectors += ws_sector_count(held);
    }
    if (use.sectors & line->pending) {
        a->account->stats->l1_merged_sectors += ws_sector_count(use.sectors & line->pending);
        wait_for(l1, a, line->when);
    }
    use.sectors &= ~held;
    if (use.sectors)
        wait_for(l1, a, fetch(l1, a, use, index, line));
}

/* Adds a store to an earlier one that has its sectors and has not left yet, if there is one. */
static bool merge_store(ws_l1 *l1, const access *a, ws_line_use use)
{
    uint32_t places = ws_match_words(l1->stored_lines, WS_MAX_MERGED_STORES, use.line);

    if (!places)
        return false;

    request *earlier = request_at(l1, l1->stored_ids[__builtin_ctz(places)]);
    ws_request *message = &earlier->message;

    if (earlier->leaves <= a->start || message->line != use.line ||
        message->kind != WS_REQUEST_WRITE || earlier->account != a->account ||
        use.sectors & ~message->sectors || l1->post->out_of_memory) {
        l1->stored_lines[__builtin_ctz(places)] = 0;
        return false;
    }
    if (earlier->leaves != WS_NEVER)
        message = (ws_request *)l1->post->requests[earlier->partition].items + earlier->place;
    message->words |= use.words;
    return true;
}

static void store_line(ws_l1 *l1, const access *a, ws_line_use use)
{
    unsigned sectors = ws_sector_count(use.sectors);

    if (uses_tags(l1, a->op, use.line)) {
        uint32_t index = claim(l1, a, use);
        ws_cache_line *line = &l1->cache.lines[index];

        a->account->stats->l1_store_hit_sectors +=
            ws_sector_count((line->valid | line->dirty) & use.sectors);
        l1->stored[index] = (line->dirty ? l1->stored[index] : 0) | use.words;
        line->dirty |= use.sectors;
        line->valid |= ~ws_sectors_of(~l1->stored[index]) & use.sectors;
    }
    a->account->tallies[use.tally].store_sectors += sectors;
    a->account->stats->l1_store_sectors += sectors;
    if (merge_store(l1, a, use))
        return;
    l1->stores[a->warp]++;

    /* A store of part of a sector sends its byte mask as well. */
    uint32_t id = add_request(l1, a, WS_REQUEST_WRITE, use,
                              sectors + (use.words != ws_words_of(use.sectors)), UNCACHED);

    if (l1->gpu->l1_merged_stores) {
        l1->stored_lines[l1->next_stored] = use.line;
        l1->stored_ids[l1->next_stored] = id;
        l1->next_stored = l1->next_stored + 1 < l1->gpu->l1_merged_stores ? l1->next_stored + 1 : 0;
    }
}

static void update_line(ws_l1 *l1, access *a, ws_line_use use)
{
    uint32_t id = add_request(l1, a, WS_REQUEST_ATOMIC, use, use.updates, UNCACHED);

    a->account->tallies[use.tally].store_sectors += ws_sector_count(use.sectors);
    if (a->op->write_count)
        wait_for(l1, a, id);
    else
        l1->stores[a->warp]++;
}

WS_INLINE void access_line(ws_l1 *l1, access *a, ws_line_use use)
{
    if (a->op->action == WS_ACTION_LOAD)
        load_line(l1, a, use);
    else if (a->op->action == WS_ACTION_STORE)
        store_line(l1, a, use);
    else
        update_line(l1, a, use);
}

static void prefetch_line(ws_l1 *l1, const access *cause, warpscope_prefetch wanted)
{
    static const ws_timed_op plain_load = { .action = WS_ACTION_LOAD };
    const access a = { cause->account, &plain_load, cause->start, .warp = cause->warp };
    uint32_t line = wanted.address / WS_LINE_BYTES, index = UNCACHED;
    uint8_t sectors = ws_cache_lacks(&l1->cache, line, wanted.sectors);
    ws_line_use use = { line, ws_words_of(sectors), sectors, .tally = WS_OTHER_TALLY };

    if (!sectors || !ws_l1_has_mshr(l1) || ws_l1_room_at(l1) == WS_NEVER)
        return;
    l1->hooks->access.kind = WARPSCOPE_PREFETCH;
    l1->hooks->access.sectors = sectors;
    if (!wanted.to_l2)
        index = claim(l1, &a, use);
    fetch(l1, &a, use, index, &l1->cache.lines[ws_min(index, l1->cache.spare)]);
}

static void access_hooked(ws_l1 *l1, access *a, const ws_footprint *footprint)
{
    warpscope_access *seen = &l1->hooks->access;
    warpscope_prefetch wanted[WS_MOST_PREFETCHES];

    for (const ws_line_use *use = footprint->lines; use < footprint->lines + footprint->line_count;
         use++) {
        seen->kind = ws_kind_of_access(a->op);
        seen->sectors = use->sectors;
        if (!uses_tags(l1, a->op, use->line))
            ws_hooked_pass(&l1->hooks->l1, seen, use->line);
        access_line(l1, a, *use);

        uint32_t count = ws_hooked_prefetch(&l1->hooks->l1, seen, wanted);

        if (count && !ws_slab_reserve(&l1->requests, footprint->line_count + count)) {
            l1->post->out_of_memory = true;
            count = 0;
        }
        for (uint32_t i = 0; i < count; i++)
            prefetch_line(l1, a, wanted[i]);
    }
}

uint32_t ws_l1_access(ws_l1 *l1, ws_l1_account *account, const ws_timed_op *op,
                      const ws_footprint *footprint, unsigned warp, uint64_t start)
{
    access a = { .account = account, .op = op, .start = start, .warp = warp };

    if (!ws_slab_reserve(&l1->requests, footprint->line_count) ||
        !ws_slab_reserve(&l1->waiters, 2 * footprint->line_count) ||
        !ws_slab_reserve(&l1->tickets, 1)) {
        l1->post->out_of_memory = true;
        return 0;
    }
    for (uint32_t i = 0; op->action != WS_ACTION_ATOMIC && i < footprint->line_count; i++)
        ws_cache_prefetch(&l1->cache, footprint->lines[i].line);
    if (WS_UNLIKELY(l1->hooks))
        access_hooked(l1, &a, footprint);
    else
        for (uint32_t i = 0; i < footprint->line_count; i++)
            access_line(l1, &a, footprint->lines[i]);
    send(l1, start);
    return a.ticket;
}

void ws_l1_copy_line(ws_l1 *l1, uint32_t ticket, ws_line_use use, uint64_t start)
{
    const ws_ticket *copy = ws_l1_ticket(l1, ticket);
    const access a = { copy->account, copy->op, start, ticket, copy->warp };
    unsigned sectors = ws_sector_count(use.sectors);
    bool reads = a.op->action == WS_ACTION_LOAD, writes = a.op->action == WS_ACTION_STORE;

    if (!ws_slab_reserve(&l1->requests, 1) || !ws_slab_reserve(&l1->waiters, 1)) {
        l1->post->out_of_memory = true;
        return;
    }
    if (l1->hooks)
        ws_sm_hooks_begin_copy(l1->hooks, a.op, a.warp);

    uint32_t id = add_request(l1, &a,
                              reads    ? WS_REQUEST_READ
                              : writes ? WS_REQUEST_WRITE
                                       : WS_REQUEST_ATOMIC,
                              use, reads ? 1 : sectors, UNCACHED);

    request_at(l1, id)->is_bulk = true;
    add_waiter(l1, id, ticket);
    *(reads ? &a.account->tallies[use.tally].load_sectors
            : &a.account->tallies[use.tally].store_sectors) += sectors;
    l1->reads += reads;
    l1->copied_lines++;
    send(l1, start);
}

static void fill_line(ws_l1 *l1, const request *answered)
{
    if (answered->cached == UNCACHED ||
        l1->cache.tags[answered->cached] != answered->message.line + 1)
        return;

    ws_cache_line *line = &l1->cache.lines[answered->cached];

    /* A line remembers only its newest miss, and the older ones count as answered with it. */
    line->pending &= line->when == answered->message.id ? 0 : ~answered->message.sectors;
}

static void wake_waiters(ws_l1 *l1, uint32_t next, uint64_t ready)
{
    while (next) {
        waiter w = ((const waiter *)l1->waiters.items)[next];

        ws_l1_answer(l1, w.ticket, ready);
        ws_slab_give(&l1->waiters, next);
        next = w.next;
    }
}

static void receive(ws_l1 *l1, uint64_t now)
{
    uint32_t id = id_of(pop_reply(l1));
    const request *answered = request_at(l1, id);

    l1->copied_lines -= answered->is_bulk;
    if (WS_UNLIKELY(answered->is_bulk) && answered->message.kind != WS_REQUEST_READ) {
        wake_waiters(l1, answered->waiters, now);
    } else if (answered->waiters || answered->cached != UNCACHED) {
        uint64_t sectors = ws_sector_count(answered->message.sectors),
                 ticks = sectors * l1->in_ticks;

        ws_reserve(&l1->in_free_at, now, ticks);
        answered->account->in_busy_ticks += ticks;
        wake_waiters(l1, answered->waiters,
                     now + l1->gpu->l1_latency + (sectors - 1) * l1->gpu->crossbar_sector_latency);
    } else if (answered->message.kind != WS_REQUEST_READ && !--l1->stores[answered->warp]) {
        l1->drained |= UINT64_C(1) << answered->warp;
    }
    if (answered->message.kind == WS_REQUEST_READ) {
        fill_line(l1, answered);
        l1->reads--;
        l1->reads_in_flight--;
    } else {
        l1->writes_in_flight--;
    }
    answered->account->requests--;
    answered->account->last_reply = now;
    l1->in_flight--;
    ws_slab_give(&l1->requests, id);
}

void ws_l1_advance(ws_l1 *l1, uint64_t now)
{
    do
        receive(l1, now);
    while ((l1->next_event = next_reply_cycle(l1)) <= now);
    send(l1, now);
}
