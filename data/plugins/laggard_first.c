/* A warp scheduler that keeps warps level: it stays with one for a quantum of instructions, and
 * then takes the ready warp that has issued fewest. */
#include <warpscope_plugin.h>

enum { QUANTUM };  /* settings */
enum { SWITCHES }; /* counters */

typedef struct {
    uint64_t issued[WARPSCOPE_WARP_SLOTS];
    struct turn {
        int warp, left;
    } turns[8]; /* by sub-core */
} sm_state;

static void warp_started(const warpscope_unit *sm, uint32_t warp)
{
    ((sm_state *)sm->state)->issued[warp] = 0;
}

static int laggard_of(const sm_state *state, uint64_t warps)
{
    int laggard = __builtin_ctzll(warps);

    for (; warps; warps &= warps - 1)
        if (state->issued[__builtin_ctzll(warps)] < state->issued[laggard])
            laggard = __builtin_ctzll(warps);
    return laggard;
}

static int pick_warp(const warpscope_unit *sm, const warpscope_warps *warps)
{
    sm_state *state = sm->state;
    struct turn *turn = &state->turns[warps->subcore];

    if (turn->left <= 0 || !(warps->ready >> turn->warp & 1)) {
        int next = laggard_of(state, warps->ready);

        sm->counters[SWITCHES] += next != turn->warp;
        *turn = (struct turn){ next, (int)sm->settings[QUANTUM] };
    }
    turn->left--;
    state->issued[turn->warp]++;
    return turn->warp;
}

WARPSCOPE_PLUGIN = {
    .name = "laggard_first",
    .settings = { { "quantum", .value = 8, .least = 1, .greatest = 1e6 } },
    .counters = { { "switches", "switches", "Times that a sub-core went on to another warp" } },
    .sm = { .state_bytes = sizeof(sm_state) },
    .warp_started = warp_started,
    .pick_warp = pick_warp,
};
