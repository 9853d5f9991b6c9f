#include "core/timing/crossbar.h"

#include <stdlib.h>
#include <string.h>

#include "core/timing/clock.h"

enum { FEW_REQUESTS = 12 };

bool ws_crossbar_init(ws_crossbar *crossbar, ws_pages *pages, const ws_gpu *gpu, uint32_t workers)
{
    *crossbar = (ws_crossbar){ .posts = ws_pages_take(pages, workers, sizeof(ws_post)),
                               .sms = gpu->sm_count,
                               .partitions = gpu->dram_channels,
                               .chunk_shift = __builtin_ctz(gpu->l2_interleave / WS_LINE_BYTES) };
    if (!strcmp(gpu->l2_woven, "yes"))
        crossbar->woven_bit = gpu->l2_interleave / WS_LINE_BYTES / 2;
    crossbar->gpcs = ws_pages_take(pages, gpu->sm_count, sizeof *crossbar->gpcs);
    if (!crossbar->gpcs || !ws_tlb_init(&crossbar->tlb, pages, gpu))
        return false;
    for (uint32_t sm = 0; sm < gpu->sm_count; sm++)
        crossbar->gpcs[sm] = ws_gpu_gpc_of(gpu, sm);
    for (; crossbar->posts && crossbar->workers < workers; crossbar->workers++) {
        ws_post *post = &crossbar->posts[crossbar->workers];

        post->requests =
            ws_pages_take(pages, crossbar->partitions + crossbar->sms, sizeof(ws_mailbox));
        if (!post->requests)
            return false;
        post->replies = post->requests + crossbar->partitions;
    }
    return crossbar->posts;
}

void ws_crossbar_destroy(ws_crossbar *crossbar)
{
    for (uint32_t worker = 0; worker < crossbar->workers; worker++) {
        ws_mailbox *boxes = crossbar->posts[worker].requests;

        for (uint32_t i = 0; i < crossbar->partitions + crossbar->sms; i++)
            free(boxes[i].items);
        free(crossbar->posts[worker].walks.items);
    }
}

bool ws_mailbox_reserve(ws_mailbox *mailbox, uint32_t count, size_t size)
{
    if (count <= mailbox->room)
        return true;

    uint32_t room = ws_max(2 * (uint64_t)count, 32);
    void *items = reallocarray(mailbox->items, room, size);

    if (!items)
        return false;
    mailbox->items = items;
    mailbox->room = room;
    return true;
}

void ws_crossbar_learn_walks(ws_crossbar *crossbar)
{
    for (ws_post *post = crossbar->posts; post < crossbar->posts + crossbar->workers; post++)
        while (post->walks.count)
            ws_tlb_learn(&crossbar->tlb, ((const ws_walk *)post->walks.items)[--post->walks.count]);
}

static uint32_t order_of(const ws_request *request)
{
    return (uint32_t)request->departure << 16 | request->sm;
}

static void insertion_sort(ws_request *requests, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        ws_request moved = requests[i];
        uint32_t to = i;

        for (; to && order_of(&requests[to - 1]) > order_of(&moved); to--)
            requests[to] = requests[to - 1];
        requests[to] = moved;
    }
}

/* Leaves only the requests of one cycle to be put in order. */
static void sort_by_departure(const ws_crossbar *crossbar, uint32_t partition, ws_request *sorted)
{
    uint32_t starts[WS_MAX_WINDOW + 1] = { 0 }, last = 0;

    for (const ws_post *post = crossbar->posts; post < crossbar->posts + crossbar->workers;
         post++) {
        const ws_request *requests = post->requests[partition].items;

        for (uint32_t i = 0; i < post->requests[partition].count; i++) {
            starts[requests[i].departure + 1]++;
            last = ws_max(last, requests[i].departure);
        }
    }
    for (uint32_t cycle = 1; cycle <= last; cycle++)
        starts[cycle] += starts[cycle - 1];
    for (const ws_post *post = crossbar->posts; post < crossbar->posts + crossbar->workers;
         post++) {
        const ws_request *requests = post->requests[partition].items;

        for (uint32_t i = 0; i < post->requests[partition].count; i++)
            sorted[starts[requests[i].departure]++] = requests[i];
    }
}

bool ws_crossbar_collect(const ws_crossbar *crossbar, uint32_t partition, ws_mailbox *sorted)
{
    uint32_t count = 0;

    sorted->count = 0;
    for (uint32_t worker = 0; worker < crossbar->workers; worker++)
        count += crossbar->posts[worker].requests[partition].count;
    if (!ws_mailbox_reserve(sorted, count, sizeof(ws_request)))
        return false;
    if (count > FEW_REQUESTS)
        sort_by_departure(crossbar, partition, sorted->items);
    for (uint32_t worker = 0; worker < crossbar->workers; worker++) {
        ws_mailbox *box = &crossbar->posts[worker].requests[partition];

        if (!box->count)
            continue;
        if (count <= FEW_REQUESTS)
            memcpy((ws_request *)sorted->items + sorted->count, box->items,
                   box->count * sizeof(ws_request));
        sorted->count += box->count;
        box->count = 0;
    }
    insertion_sort(sorted->items, count);
    return true;
}
