/* Runs a few lines of PTX on the engine. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "parallel/engine.h"

enum { RIG_MAX_CTAS = 4096, RIG_MAX_LINES = 64 };

/* `body` finds ready: %t (the thread in its CTA), %c (the CTA), %g (the thread in the grid), %a (a
 * buffer), %own (%a plus 4 times %g), %n, and %s (the address of 8 KiB of shared memory). It may
 * use %r0 to %r15, %f0 to %f15, %d0 to %d7 (64 bits) and %p0 to %p3. `table` is 16 KiB of
 * constants. %row, %image and %surface show the start of the buffer as floats: a texture of 4,096
 * in a row, a filtered one of 64 x 64, and a surface like that. */
typedef struct {
    const char *body;
    uint32_t ctas, threads; /* 0 means 1 and 32 */
    uint32_t cluster;       /* its CTAs; 0 means that there is none */
    uint32_t n;
    uint32_t registers;    /* 0 means the allocator's */
    uint32_t shared_bytes; /* dynamic */
    uint64_t bytes;        /* of the buffer; 0 means 1 MiB */
    const char *settings;  /* KEY=VALUE, separated by spaces, over the H100 */
    ws_engine_options options;
    uint32_t rivals; /* launches like it that start first and run beside it, as far as they may */
    bool copied_in;  /* the buffer is copied from the host first */
    bool watched;    /* an observer takes a sample after each window */
    uint32_t stride; /* an observer stops every so many cycles, and traces SM 0 */
} rig_job;

typedef struct {
    ws_gpu gpu;
    ws_stats stats;
    ws_error error;
    uint64_t end_cycle;
    uint32_t words[1024]; /* the start of the buffer afterwards */
    uint64_t memory_hash; /* of all of it */
    ws_cta_record ctas[RIG_MAX_CTAS];
    uint64_t slice_busy_cycles; /* of all of L2 */
    ws_buffer_traffic traffic;  /* of the buffer */
    ws_line_row lines[RIG_MAX_LINES];
    size_t line_count;
    /* With a stride: the stops, and SM 0's cycles in each state by its trace and by its counters.
     */
    uint64_t stops, traced_cycles[WS_STATE_COUNT], counted_cycles[WS_STATE_COUNT];
    uint64_t traced_lanes; /* of the issues */
} rig_result;

/* The result lasts until the next run. */
const rig_result *rig_try(rig_job job);
/* Fails the test if the launch does. */
const rig_result *rig_run(rig_job job);

static inline uint64_t cycles_of(rig_job job)
{
    return rig_run(job)->stats.cycles;
}

/* `before`, then `line` `count` times, then `after`. The text lasts until the next call. */
const char *rig_repeat(const char *before, const char *line, unsigned count, const char *after);

void rig_assert_contains(const char *text, const char *part);

/* Runs `body` %n times, with the count so far in %r15. */
#define RIG_LOOP(body) \
    "mov.u32 %r15, 0; again: " body " add.u32 %r15, %r15, 1; setp.lt.u32 %p3, %r15, %n;" \
    "@%p3 bra again;"
