/* The messages between SMs and memory partitions. A worker has its own mailbox for each receiver,
 * and receivers sort what they get, so it does not matter which worker ran a sender. */
#pragma once

#include "core/timing/tlb.h"

typedef enum { WS_REQUEST_READ, WS_REQUEST_WRITE, WS_REQUEST_ATOMIC } ws_request_kind;

typedef struct {
    uint32_t line;  /* numbered within its partition */
    uint32_t words; /* as in ws_line_use */
    uint16_t sm;
    uint16_t id;       /* the SM's name for it */
    uint8_t departure; /* cycles into the window */
    uint8_t grid;      /* the id of its launch */
    uint8_t kind, sectors, tally;
    uint8_t flits; /* of 32 bytes, on the way there; for an atomic also its passes */
    bool streamed, is_float;
} ws_request;

/* Its arrival cycle above the request's id, so that replies sort as numbers. */
typedef uint64_t ws_reply;
enum { WS_REPLY_ID_BITS = 16 };

typedef struct {
    void *items;
    uint32_t count, room;
} ws_mailbox;

typedef struct {
    _Alignas(WS_HOST_LINE_BYTES) ws_mailbox *requests; /* for each partition */
    ws_mailbox *replies;                               /* for each SM */
    ws_mailbox walks;
    bool out_of_memory; /* a message was lost */
} ws_post;

typedef struct {
    ws_post *posts; /* for each worker */
    uint32_t workers, sms, partitions;
    uint32_t chunk_shift; /* of the lines that go to a partition together */
    uint8_t *gpcs;        /* of each SM */
    ws_tlb tlb;
    uint32_t woven_bit; /* of a line, that tells the halves of a chunk apart; or 0 */
} ws_crossbar;

bool ws_crossbar_init(ws_crossbar *crossbar, ws_pages *pages, const ws_gpu *gpu, uint32_t workers);
void ws_crossbar_destroy(ws_crossbar *crossbar);

/* Makes room for `count` items of `size` bytes in all. */
bool ws_mailbox_reserve(ws_mailbox *mailbox, uint32_t count, size_t size);

/* Each round of chunks goes to every partition once, from a hashed start, so that no stride favours
 * one. */
static inline uint32_t ws_crossbar_first_of(const ws_crossbar *crossbar, uint32_t round)
{
    uint32_t hash = round * UINT32_C(0x85ebca6b);

    return (uint64_t)((hash ^ hash >> 15) * UINT32_C(0xc2b2ae35)) * crossbar->partitions >> 32;
}

/* Two neighbouring chunks may exchange their inner halves. To do so again undoes it. */
static inline uint32_t ws_crossbar_weave(const ws_crossbar *crossbar, uint32_t line)
{
    return line ^ ((line ^ line >> 1) & crossbar->woven_bit) * 3;
}

/* Gives the partition that owns `*line`, and renumbers the line within it. */
static inline uint32_t ws_crossbar_route(const ws_crossbar *crossbar, uint32_t *line)
{
    *line = ws_crossbar_weave(crossbar, *line);

    uint32_t chunk = *line >> crossbar->chunk_shift, round = chunk / crossbar->partitions;
    uint32_t partition =
        chunk - round * crossbar->partitions + ws_crossbar_first_of(crossbar, round);

    *line -= (chunk - round) << crossbar->chunk_shift;
    return partition < crossbar->partitions ? partition : partition - crossbar->partitions;
}

/* The line that has that number within a partition. */
static inline uint32_t ws_crossbar_line_of(const ws_crossbar *crossbar, uint32_t partition,
                                           uint32_t number)
{
    uint32_t round = number >> crossbar->chunk_shift, count = crossbar->partitions;
    uint32_t chunk =
        round * count + (partition + count - ws_crossbar_first_of(crossbar, round)) % count;

    return ws_crossbar_weave(crossbar, number + ((chunk - round) << crossbar->chunk_shift));
}

static inline void ws_post_request(ws_post *post, uint32_t partition, const ws_request *request)
{
    ws_mailbox *box = &post->requests[partition];

    if (box->count < box->room || ws_mailbox_reserve(box, box->count + 1, sizeof *request))
        ((ws_request *)box->items)[box->count++] = *request;
    else
        post->out_of_memory = true;
}

static inline void ws_post_reply(ws_post *post, uint32_t sm, uint32_t id, uint64_t arrival)
{
    ws_mailbox *box = &post->replies[sm];

    if (box->count < box->room || ws_mailbox_reserve(box, box->count + 1, sizeof(ws_reply)))
        ((ws_reply *)box->items)[box->count++] = arrival << WS_REPLY_ID_BITS | id;
    else
        post->out_of_memory = true;
}

/* The cycle from which the page of `line` is translated, for a request made at `cycle`. */
static inline uint64_t ws_crossbar_translate(const ws_crossbar *crossbar, ws_post *post,
                                             uint32_t line, uint64_t cycle)
{
    const ws_tlb *tlb = &crossbar->tlb;
    ws_walk walk = { cycle + tlb->miss_latency, line >> tlb->shift };

    if (WS_LIKELY(tlb->known_from[walk.page]) || !tlb->miss_latency)
        return ws_max(tlb->known_from[walk.page], cycle);
    if (ws_mailbox_reserve(&post->walks, post->walks.count + 1, sizeof walk))
        ((ws_walk *)post->walks.items)[post->walks.count++] = walk;
    else
        post->out_of_memory = true;
    return walk.end;
}

/* Between windows: tells the TLB of the walks that SMs have started. */
void ws_crossbar_learn_walks(ws_crossbar *crossbar);

/* Empties a partition's mailboxes into `sorted`, by departure, then SM, then the order sent. */
bool ws_crossbar_collect(const ws_crossbar *crossbar, uint32_t partition, ws_mailbox *sorted);
