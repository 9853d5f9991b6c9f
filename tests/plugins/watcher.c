/* Sees all and changes nothing, so its counts must agree with the model's own. */
#include <stdio.h>
#include <warpscope_plugin.h>

enum {
    SLOTS,
    STARTED,
    ENDED,
    L1_LOADED,
    L1_HIT,
    L1_STORED,
    L1_ATOMIC_SUM,
    L2_ATOMIC_SUM,
    L2_STORED,
    TICKS,
    WRONG_MARKS,
    EVICTIONS,
};

typedef struct {
    uint64_t issued;
} sm_state;

static void warp_started(const warpscope_unit *sm, uint32_t warp)
{
    (void)warp;
    sm->counters[STARTED]++;
}

static void warp_ended(const warpscope_unit *sm, uint32_t warp)
{
    (void)warp;
    sm->counters[ENDED]++;
}

static void issued(const warpscope_unit *sm, const warpscope_instruction *instruction)
{
    sm->counters[SLOTS] += instruction->slots;
    ((sm_state *)sm->state)->issued += instruction->slots;
}

static void tick(const warpscope_unit *sm)
{
    sm->counters[TICKS] += sm->cycle % 10 == 0;
}

static void stop(const warpscope_unit *sm)
{
    fprintf(stderr, "SM %u of %u issued %llu\n", sm->index, sm->sm_count,
            (unsigned long long)((sm_state *)sm->state)->issued);
}

static uint64_t fingerprint(const warpscope_access *access)
{
    return access->kind == WARPSCOPE_ATOMIC
               ? access->address / WARPSCOPE_LINE_BYTES * (access->pc + 1) +
                     UINT64_C(64) * access->sm + access->warp
               : 0;
}

static void l1_accessed(const warpscope_unit *sm, const warpscope_access *access)
{
    uint32_t line = access->address / WARPSCOPE_LINE_BYTES;

    sm->counters[L1_ATOMIC_SUM] += fingerprint(access);
    if (access->kind == WARPSCOPE_STORE)
        sm->counters[L1_STORED] += __builtin_popcount(access->sectors);
    if (access->kind == WARPSCOPE_LOAD) {
        sm->counters[L1_LOADED] += __builtin_popcount(access->sectors);
        sm->counters[L1_HIT] += __builtin_popcount(access->hit_sectors);
    }
    if (access->mark) {
        sm->counters[WRONG_MARKS] += *access->mark != (access->has_line ? line : 0);
        *access->mark = line;
    }
}

static void l1_evicted(const warpscope_unit *sm, const warpscope_access *access,
                       const warpscope_line *line)
{
    (void)access;
    sm->counters[EVICTIONS]++;
    sm->counters[WRONG_MARKS] += *line->mark != line->address / WARPSCOPE_LINE_BYTES;
}

static void l2_accessed(const warpscope_unit *channel, const warpscope_access *access)
{
    channel->counters[L2_ATOMIC_SUM] += fingerprint(access);
    if (access->kind == WARPSCOPE_STORE)
        channel->counters[L2_STORED] += __builtin_popcount(access->sectors);
}

WARPSCOPE_PLUGIN = {
    .name = "watcher",
    .counters = { { .name = "slots" },
                  { .name = "started" },
                  { .name = "ended" },
                  { .name = "l1_loaded" },
                  { .name = "l1_hit" },
                  { .name = "l1_stored" },
                  { .name = "l1_atomic_sum" },
                  { .name = "l2_atomic_sum" },
                  { .name = "l2_stored" },
                  { .name = "ticks" },
                  { .name = "wrong_marks" },
                  { .name = "evictions" } },
    .sm = { .state_bytes = sizeof(sm_state), .stop = stop, .tick = tick, .tick_cycles = 10 },
    .warp_started = warp_started,
    .warp_ended = warp_ended,
    .issued = issued,
    .l1 = { .accessed = l1_accessed, .evicted = l1_evicted },
    .l2 = { .accessed = l2_accessed },
};
