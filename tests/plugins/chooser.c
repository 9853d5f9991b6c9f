/* Has every hook that chooses. With its default settings it does what the model does with
 * sm.scheduler = lrr, cta.placement = pack and dram.queue = 1. */
#include <warpscope_plugin.h>

enum {
    WARP,
    THROTTLE,
    SM,
    READ,
    L1_ADMIT,
    L2_ADMIT,
    L1_VICTIM,
    L2_VICTIM,
    L1_AHEAD,
    L2_AHEAD,
    TO_L2
};
enum { PLACED, READS, PREFETCHED };

static int pick_warp(const warpscope_unit *sm, const warpscope_warps *warps)
{
    int *last = (int *)sm->state + warps->subcore;
    uint64_t later = warps->ready & ~UINT64_C(1) << *last;

    if (sm->settings[WARP])
        return (int)sm->settings[WARP];
    return *last = __builtin_ctzll(later ? later : warps->ready);
}

/* Lets warps issue in one cycle of so many; with 0 in none. */
static uint64_t throttle(const warpscope_unit *sm, const warpscope_warps *warps)
{
    uint64_t period = (uint64_t)sm->settings[THROTTLE];

    return period && sm->cycle % period == 0 ? warps->ready : 0;
}

static uint32_t place_cta(const warpscope_unit *dispatcher, const warpscope_cta *cta)
{
    uint32_t *sm = dispatcher->state;

    dispatcher->counters[PLACED]++;
    while (!cta->has_room[*sm])
        *sm = (*sm + 1) % dispatcher->sm_count;
    return *sm + (uint32_t)dispatcher->settings[SM];
}

/* 0 takes the oldest, 1 the newest, and 2 one too many. */
static uint32_t pick_read(const warpscope_unit *channel, const warpscope_dram_read *reads,
                          uint32_t count)
{
    channel->counters[READS] += reads->arrival_cycle <= channel->cycle;
    return channel->settings[READ] ? count - 2 + (uint32_t)channel->settings[READ] : 0;
}

static uint32_t ask_ahead(const warpscope_unit *unit, const warpscope_access *access,
                          warpscope_prefetch *wanted, double lines)
{
    *wanted = (warpscope_prefetch){ access->address + (int64_t)lines * WARPSCOPE_LINE_BYTES, 15,
                                    unit->settings[TO_L2] };
    return lines && access->kind == WARPSCOPE_LOAD;
}

static void accessed(const warpscope_unit *unit, const warpscope_access *access)
{
    unit->counters[PREFETCHED] += access->kind == WARPSCOPE_PREFETCH;
}

#define CACHE(level, LEVEL) \
    static warpscope_admission level##_admit(const warpscope_unit *unit, \
                                             const warpscope_access *access) \
    { \
        (void)access; \
        return (warpscope_admission)unit->settings[LEVEL##_ADMIT]; \
    } \
    static uint32_t level##_victim(const warpscope_unit *unit, const warpscope_access *access, \
                                   const warpscope_line *lines, uint32_t count) \
    { \
        (void)access, (void)lines; \
        return count - 1 - (uint32_t)unit->settings[LEVEL##_VICTIM]; \
    } \
    static uint32_t level##_prefetch(const warpscope_unit *unit, const warpscope_access *access, \
                                     warpscope_prefetch wanted[WARPSCOPE_MOST_PREFETCHES]) \
    { \
        return ask_ahead(unit, access, wanted, unit->settings[LEVEL##_AHEAD]); \
    }

CACHE(l1, L1)
CACHE(l2, L2)

WARPSCOPE_PLUGIN = {
    .name = "chooser",
    .settings = { { "warp", 0, -9, 99 },
                  { "throttle", 1, 0, 99 },
                  { "sm", 0, 0, 9999 },
                  { "read", 0, 0, 2 },
                  { "l1_admit", 0, 0, 3 },
                  { "l2_admit", 0, 0, 3 },
                  { "l1_victim", 0, 0, 99 },
                  { "l2_victim", 0, 0, 99 },
                  { "l1_ahead", 0, -1e15, 1e15 },
                  { "l2_ahead", 0, -1e15, 1e15 },
                  { "to_l2", 0, 0, 1 } },
    .counters = { { "placed", "CTAs", "<b>Placed</b>, \"all\" of them" },
                  { .name = "reads" },
                  { .name = "prefetched" } },
    .sm = { .state_bytes = 8 * sizeof(int) },
    .throttle = throttle,
    .pick_warp = pick_warp,
    .l1 = { l1_admit, l1_victim, .accessed = accessed, .prefetch = l1_prefetch },
    .l2 = { l2_admit, l2_victim, .accessed = accessed, .prefetch = l2_prefetch },
    .pick_read = pick_read,
    .dispatcher = { .state_bytes = sizeof(uint32_t) },
    .place_cta = place_cta,
};
