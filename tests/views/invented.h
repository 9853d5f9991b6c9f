/* Recordings invented by rule, of sizes and shapes that would take long to simulate. */
#pragma once

#include "run/recording.h"

typedef struct {
    const char *name;
    uint32_t sms, channels, launches;
    ws_dim3 grid;
    uint32_t samples; /* of each launch; 0 for totals alone */
    uint64_t cycles;  /* of each launch */
    uint32_t merged;  /* CTAs in a row; 0 means 1 */
    uint32_t buffers;
    bool live;              /* the last launch still runs */
    const char *kernel;     /* may be null */
    uint32_t launch_cycles; /* for the layout alone: the counters ignore it */
    /* If not 0, later launches run beside the first, in the upper 32 warp slots: each starts this
     * many cycles after the one before, and lasts half as many. */
    uint64_t stagger;
    /* If set, the kernel is a pipeline too: it has all warp states, SM `n` copies for `n % 4`
     * quarters of the time, and its tensor cores work for half. */
    ws_dim3 cluster;
} invention;

enum { INVENTED_WARPS_PER_CTA = 8, INVENTED_CTAS_PER_SM = 4, INVENTED_GAP = 1000000 };

/* Launches lie INVENTED_GAP cycles apart. Throughout each, SM `n` has `n % 4 + 1` CTAs, channel
 * `n` reads `n` bytes a cycle, and one warp in eight issues. */
ws_recording *invent_recording(const invention *wanted);
