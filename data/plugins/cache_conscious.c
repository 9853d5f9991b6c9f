/* Keeps warps from thrashing L1, after the idea of cache-conscious wavefront scheduling (Rogers,
 * O'Connor and Aamodt, MICRO 2012), and lets the loads whose lines nobody uses again bypass it.
 *
 * Each warp remembers lines that it brought in and lost. A miss on one of those raises its score.
 * The warps with the highest scores use up a fixed budget, and the rest may issue no load until the
 * scores have decayed. */
#include <string.h>
#include <warpscope_plugin.h>

enum { GAIN, BYPASS_AFTER };          /* settings */
enum { LOST, THROTTLED, BYPASSED };   /* counters */
enum { LOST_LINES = 256, PCS = 256 }; /* table sizes */

enum { BASE_SCORE = 100, TICK_CYCLES = 256 };

/* One set in so many takes all lines, so that a load whose lines come to be reused is noticed. */
enum { SAMPLED_SETS = 8 };

/* A line's mark: who brought it in, and whether it has been used since. */
enum { WARP_BITS = 6, OWNED = 1 << 30, REUSED = 1 << 29 };

typedef struct {
    uint64_t resident, may_load;
    uint32_t scores[WARPSCOPE_WARP_SLOTS]; /* above the base */
    uint32_t lost[WARPSCOPE_WARP_SLOTS][LOST_LINES];
    uint32_t unused_lines[PCS]; /* how many in a row a load has brought in for nothing */
} sm_state;

static uint32_t line_of(uint64_t address)
{
    return (uint32_t)(address / WARPSCOPE_LINE_BYTES);
}

static uint32_t *lost_entry(sm_state *state, uint32_t warp, uint64_t address)
{
    return &state->lost[warp][(line_of(address) * UINT32_C(0x9e3779b1) >> 16) % LOST_LINES];
}

static void warp_started(const warpscope_unit *sm, uint32_t warp)
{
    sm_state *state = sm->state;

    state->resident |= UINT64_C(1) << warp;
    state->may_load |= UINT64_C(1) << warp;
    state->scores[warp] = 0;
    memset(state->lost[warp], 0, sizeof state->lost[warp]);
}

static void warp_ended(const warpscope_unit *sm, uint32_t warp)
{
    ((sm_state *)sm->state)->resident &= ~(UINT64_C(1) << warp);
}

static int highest_of(const sm_state *state, uint64_t warps)
{
    int highest = __builtin_ctzll(warps);

    for (; warps; warps &= warps - 1)
        if (state->scores[__builtin_ctzll(warps)] > state->scores[highest])
            highest = __builtin_ctzll(warps);
    return highest;
}

static void tick(const warpscope_unit *sm)
{
    sm_state *state = sm->state;
    int64_t budget = (int64_t)BASE_SCORE * __builtin_popcountll(state->resident);

    state->may_load = 0;
    while (budget > 0 && state->resident & ~state->may_load) {
        int warp = highest_of(state, state->resident & ~state->may_load);

        budget -= BASE_SCORE + state->scores[warp];
        state->may_load |= UINT64_C(1) << warp;
    }
    for (int warp = 0; warp < WARPSCOPE_WARP_SLOTS; warp++)
        state->scores[warp] -= (state->scores[warp] + 31) / 32;
}

static uint64_t throttle(const warpscope_unit *sm, const warpscope_warps *warps)
{
    const sm_state *state = sm->state;
    uint64_t allowed = warps->ready;

    for (uint64_t others = allowed & ~state->may_load; others; others &= others - 1)
        if (warps->next[__builtin_ctzll(others)].kind == WARPSCOPE_LOAD)
            allowed &= ~(others & -others);
    sm->counters[THROTTLED] += __builtin_popcountll(warps->ready & ~allowed);
    return allowed;
}

static warpscope_admission admit(const warpscope_unit *sm, const warpscope_access *access)
{
    sm_state *state = sm->state;
    uint32_t *lost = lost_entry(state, access->warp, access->address);
    uint32_t *unused = &state->unused_lines[access->pc % PCS];

    if (access->kind != WARPSCOPE_LOAD)
        return WARPSCOPE_INSERT;
    if (*lost == line_of(access->address)) {
        *lost = *unused = 0;
        state->scores[access->warp] += (uint32_t)sm->settings[GAIN];
        sm->counters[LOST]++;
    }
    if (!sm->settings[BYPASS_AFTER] || *unused < sm->settings[BYPASS_AFTER] ||
        access->set % SAMPLED_SETS == 0)
        return WARPSCOPE_INSERT;
    sm->counters[BYPASSED]++;
    return WARPSCOPE_BYPASS;
}

static void evicted(const warpscope_unit *sm, const warpscope_access *access,
                    const warpscope_line *line)
{
    sm_state *state = sm->state;
    uint32_t mark = *line->mark;

    (void)access;
    if (!(mark & OWNED))
        return;
    *lost_entry(state, mark % WARPSCOPE_WARP_SLOTS, line->address) = line_of(line->address);
    state->unused_lines[(mark >> WARP_BITS) % PCS] += !(mark & REUSED);
}

static void accessed(const warpscope_unit *sm, const warpscope_access *access)
{
    sm_state *state = sm->state;

    if (!access->mark || access->kind != WARPSCOPE_LOAD)
        return;
    if (!access->has_line) {
        *access->mark = OWNED | access->pc % PCS << WARP_BITS | access->warp;
    } else if (access->hit_sectors && *access->mark & OWNED) {
        *access->mark |= REUSED;
        state->unused_lines[(*access->mark >> WARP_BITS) % PCS] = 0;
    }
}

WARPSCOPE_PLUGIN = {
    .name = "cache_conscious",
    .settings = { [GAIN] = { "gain", .value = 16, .least = 0, .greatest = 1000 },
                  [BYPASS_AFTER] = { "bypass_after", .value = 64, .least = 0, .greatest = 1e6 } },
    .counters = {
        [LOST] = { "lost_lines", "lines", "Misses on a line that the same warp had brought in" },
        [THROTTLED] = { "throttled", "cycles", "Ready loads that were held back, summed over cycles" },
        [BYPASSED] = { "bypassed", "lines", "Lines that bypassed L1" },
    },
    .sm = { .state_bytes = sizeof(sm_state), .tick = tick, .tick_cycles = TICK_CYCLES },
    .warp_started = warp_started,
    .warp_ended = warp_ended,
    .throttle = throttle,
    .l1 = { .admit = admit, .evicted = evicted, .accessed = accessed },
};
