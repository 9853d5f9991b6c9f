#include "core/timing/dispatcher.h"

#include <string.h>

#include "core/exec/cluster.h"
#include "core/timing/hooks/chip_hooks.h"

enum { SLOT_BITS = 6, SM_BITS = 12, CYCLE_SHIFT = SLOT_BITS + SM_BITS };

/* What a CTA has taken. Its launch may be over by the time that the room is free. */
typedef struct {
    ws_sm_use needs;
    uint64_t warps, serial;
    uint8_t grid, slot;
} booking;

typedef struct ws_sm_books {
    ws_sm_use use;
    uint64_t taken_warps;
    booking bookings[WS_MAX_SM_WARPS]; /* by first warp slot */
} sm_books;

static void order_turns(ws_dispatcher *dispatcher)
{
    const ws_gpu *gpu = dispatcher->gpu;
    uint32_t early = ws_min(gpu->cta_first_sms, gpu->sm_count), count = 0;

    for (; count < early; count++)
        dispatcher->turns[count] = dispatcher->ranks[count] = count;
    for (uint32_t rank = 0; count < gpu->sm_count; rank++) {
        for (uint32_t sm = early, first = early; sm < gpu->sm_count; sm++) {
            if (ws_gpu_gpc_of(gpu, sm) != ws_gpu_gpc_of(gpu, first))
                first = sm;
            if (sm - first == rank)
                dispatcher->turns[dispatcher->ranks[sm] = count++] = sm;
        }
    }
}

bool ws_dispatcher_init(ws_dispatcher *dispatcher, ws_pages *pages, const ws_gpu *gpu)
{
    size_t sms = gpu->sm_count;
    uint64_t *free_slots = ws_pages_take(pages, gpu->launch_concurrent * sms, sizeof *free_slots);

    *dispatcher = (ws_dispatcher){
        .gpu = gpu,
        .policy = ws_placement_named(gpu->cta_placement),
        .turns = ws_pages_take(pages, sms, sizeof(uint32_t)),
        .ranks = ws_pages_take(pages, sms, sizeof(uint32_t)),
        .sms = ws_pages_take(pages, sms, sizeof(sm_books)),
        .has_room = ws_pages_take(pages, sms, sizeof(bool)),
        .vacancies = ws_pages_take(pages, sms * gpu->sm_max_ctas, sizeof(ws_vacancy)),
        .interval = ws_ticks_of(gpu->cta_interval),
        .next_ready = WS_NEVER,
    };
    if (!free_slots || !dispatcher->turns || !dispatcher->ranks || !dispatcher->sms ||
        !dispatcher->has_room || !dispatcher->vacancies)
        return false;
    for (uint32_t id = 0; id < gpu->launch_concurrent; id++)
        dispatcher->claims[id].free_slots = free_slots + id * sms;
    order_turns(dispatcher);
    return true;
}

void ws_dispatcher_rest(ws_dispatcher *dispatcher)
{
    for (uint32_t sm = 0; sm < dispatcher->gpu->sm_count; sm++) {
        dispatcher->sms[sm].use = (ws_sm_use){ 0 };
        dispatcher->sms[sm].taken_warps = 0;
    }
    dispatcher->policy_state = dispatcher->first_vacancy = dispatcher->vacancy_count = 0;
    dispatcher->free_at = dispatcher->cycle = dispatcher->gpc_turn = 0;
}

void ws_dispatcher_add(ws_dispatcher *dispatcher, const ws_grid *grid, uint64_t ready,
                       ws_stats *stats)
{
    ws_claim *claim = &dispatcher->claims[grid->id], **waiting = dispatcher->waiting;
    uint32_t at = dispatcher->waiting_count++;

    *claim = (ws_claim){ grid, ++dispatcher->serial, ready, 0, claim->free_slots, stats };
    for (uint32_t sm = 0; sm < dispatcher->gpu->sm_count; sm++)
        claim->free_slots[sm] = UINT64_MAX >> (WS_MAX_SM_WARPS - grid->occupancy.ctas_per_sm);
    for (; at && ws_launch_passes(grid->launch, waiting[at - 1]->grid->launch); at--)
        waiting[at] = waiting[at - 1];
    waiting[at] = claim;
    dispatcher->next_ready = ws_min(dispatcher->next_ready, ready);
}

void ws_dispatcher_cta_ended(ws_dispatcher *dispatcher, const ws_cta_record *cta)
{
    if (dispatcher->first_vacancy) {
        dispatcher->vacancy_count -= dispatcher->first_vacancy;
        memmove(dispatcher->vacancies, dispatcher->vacancies + dispatcher->first_vacancy,
                dispatcher->vacancy_count * sizeof(ws_vacancy));
        dispatcher->first_vacancy = 0;
    }

    ws_vacancy vacancy = (cta->end + dispatcher->gpu->cta_latency) << CYCLE_SHIFT |
                         (uint64_t)cta->sm << SLOT_BITS | __builtin_ctzll(cta->warps);
    uint32_t at = dispatcher->vacancy_count++;

    /* Only those of the same window can be later. */
    for (; at && dispatcher->vacancies[at - 1] > vacancy; at--)
        dispatcher->vacancies[at] = dispatcher->vacancies[at - 1];
    dispatcher->vacancies[at] = vacancy;
}

static uint64_t next_vacancy_cycle(const ws_dispatcher *dispatcher)
{
    if (dispatcher->first_vacancy == dispatcher->vacancy_count)
        return WS_NEVER;
    return dispatcher->vacancies[dispatcher->first_vacancy] >> CYCLE_SHIFT;
}

uint64_t ws_dispatcher_next_chance(const ws_dispatcher *dispatcher)
{
    uint64_t change = dispatcher->next_ready;

    if (dispatcher->served)
        change = dispatcher->rooms && !dispatcher->lacks_gpc
                     ? 0
                     : ws_min(change, next_vacancy_cycle(dispatcher));
    return ws_max(ws_max(dispatcher->free_at / WS_TICKS, dispatcher->cycle), change);
}

static void look_for_room(ws_dispatcher *dispatcher, uint32_t sm)
{
    const ws_claim *claim = dispatcher->served;
    bool has_room =
        claim && claim->free_slots[sm] &&
        ws_use_has_room(dispatcher->gpu, &dispatcher->sms[sm].use, &claim->grid->cta_needs);

    dispatcher->lacks_gpc = false;
    dispatcher->rooms += has_room - dispatcher->has_room[sm];
    dispatcher->has_room[sm] = has_room;
}

static void choose_launch(ws_dispatcher *dispatcher)
{
    dispatcher->served = NULL;
    dispatcher->next_ready = WS_NEVER;
    for (uint32_t i = dispatcher->waiting_count; i-- > 0;) {
        ws_claim *claim = dispatcher->waiting[i];

        if (claim->ready <= dispatcher->cycle)
            dispatcher->served = claim;
        else
            dispatcher->next_ready = ws_min(dispatcher->next_ready, claim->ready);
    }
    for (uint32_t sm = 0; sm < dispatcher->gpu->sm_count; sm++)
        look_for_room(dispatcher, sm);
}

static void vacate(ws_dispatcher *dispatcher, ws_vacancy vacancy)
{
    uint32_t sm = vacancy >> SLOT_BITS & ((1 << SM_BITS) - 1);
    sm_books *books = &dispatcher->sms[sm];
    const booking *booked = &books->bookings[vacancy & ((1 << SLOT_BITS) - 1)];
    ws_claim *claim = &dispatcher->claims[booked->grid];

    ws_use_add(&books->use, &booked->needs, -1);
    books->taken_warps &= ~booked->warps;
    if (claim->serial == booked->serial)
        claim->free_slots[sm] |= UINT64_C(1) << booked->slot;
    look_for_room(dispatcher, sm);
}

static void catch_up(ws_dispatcher *dispatcher, uint64_t cycle)
{
    dispatcher->cycle = cycle;
    while (next_vacancy_cycle(dispatcher) <= cycle)
        vacate(dispatcher, dispatcher->vacancies[dispatcher->first_vacancy++]);
    if (dispatcher->next_ready <= cycle)
        choose_launch(dispatcher);
}

static ws_cta_record book(ws_dispatcher *dispatcher, uint32_t sm, uint64_t start)
{
    ws_claim *claim = dispatcher->served;
    const ws_grid *grid = claim->grid;
    sm_books *books = &dispatcher->sms[sm];
    ws_cta_record cta = {
        .index = ws_grid_cta_at_turn(grid, claim->next_cta++),
        .start = start,
        .warps = ws_lowest_slots(~books->taken_warps, grid->cta_needs.warps),
        .sm = sm,
        .slot = __builtin_ctzll(claim->free_slots[sm]),
        .grid = grid->id,
    };

    books->bookings[__builtin_ctzll(cta.warps)] =
        (booking){ grid->cta_needs, cta.warps, claim->serial, cta.grid, cta.slot };
    books->taken_warps |= cta.warps;
    ws_use_add(&books->use, &grid->cta_needs, 1);
    claim->free_slots[sm] &= claim->free_slots[sm] - 1;
    look_for_room(dispatcher, sm);
    return cta;
}

static void finish_serving(ws_dispatcher *dispatcher)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < dispatcher->waiting_count; i++)
        if (dispatcher->waiting[i] != dispatcher->served)
            dispatcher->waiting[kept++] = dispatcher->waiting[i];
    dispatcher->waiting_count = kept;
    choose_launch(dispatcher);
}

static uint32_t choose_sm(ws_dispatcher *dispatcher)
{
    ws_room room = { dispatcher->has_room, dispatcher->turns, dispatcher->ranks,
                     dispatcher->gpu->sm_count,
                     dispatcher->served->grid->cta_count - dispatcher->served->next_cta };
    uint32_t sm = dispatcher->hooks ? ws_dispatcher_hooks_place(dispatcher) : UINT32_MAX;

    return sm == UINT32_MAX ? dispatcher->policy->pick(&dispatcher->policy_state, &room) : sm;
}

/* Fills `cluster_sms`, if there is room. A CTA alone is a cluster of one. */
static bool choose_sms(ws_dispatcher *dispatcher)
{
    const ws_claim *claim = dispatcher->served;
    const ws_gpu *gpu = dispatcher->gpu;
    uint8_t rooms[WS_MAX_SMS];

    if (!claim || !dispatcher->rooms)
        return false;
    if (claim->grid->cluster_ctas == 1) {
        dispatcher->cluster_sms[0] = choose_sm(dispatcher);
        return true;
    }
    for (uint32_t sm = 0; sm < gpu->sm_count; sm++)
        rooms[sm] = ws_use_room(gpu, dispatcher->sms[sm].use, &claim->grid->cta_needs,
                                __builtin_popcountll(claim->free_slots[sm]));
    dispatcher->lacks_gpc = !ws_cluster_place(gpu, rooms, claim->grid->cluster_ctas,
                                              &dispatcher->gpc_turn, dispatcher->cluster_sms);
    return !dispatcher->lacks_gpc;
}

static bool place_cluster(ws_dispatcher *dispatcher, uint64_t end)
{
    do {
        uint64_t chance = ws_dispatcher_next_chance(dispatcher);

        if (chance >= end)
            return false;
        catch_up(dispatcher, chance);
    } while (!choose_sms(dispatcher));
    dispatcher->cluster_start =
        ws_reserve(&dispatcher->free_at, dispatcher->cycle,
                   dispatcher->interval * dispatcher->served->grid->cluster_ctas);
    return true;
}

bool ws_dispatcher_place(ws_dispatcher *dispatcher, uint64_t end, ws_cta_record *cta)
{
    const ws_claim *claim = dispatcher->served;
    uint32_t rank = claim ? claim->next_cta % claim->grid->cluster_ctas : 0;

    if (!rank && !place_cluster(dispatcher, end))
        return false;
    *cta = book(dispatcher, dispatcher->cluster_sms[rank], dispatcher->cluster_start);
    if (dispatcher->served->next_cta == dispatcher->served->grid->cta_count)
        finish_serving(dispatcher);
    return true;
}
