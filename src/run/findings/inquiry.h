/* What the rules know of a launch, and how they report on it. */
#pragma once

#include <math.h>

#include "run/findings/estimate.h"
#include "run/findings/findings.h"
#include "run/lines.h"
#include "run/metrics.h"
#include "run/number.h"

/* A cause that would save less of a launch's time is not reported. */
#define WS_LEAST_COST 0.05

typedef struct {
    const ws_gpu *gpu;
    const ws_recorded_launch *launch;
    const ws_stats *stats; /* these two are as ws_excuse_roles leaves them */
    ws_lines lines;
    bool is_pipelined;      /* it hides its waits by working ahead, not with many warps */
    bool has_idle_roles;    /* waits were left out */
    double useful_waits;    /* warp cycles of waiting for tensor cores that were at work */
    double cycles, working; /* with and without the fixed cost */
    ws_loads loads;

    /* What the causes so far would change: the least of each load, and the most that one saves. */
    ws_loads cured;
    double explained;

    const char *key; /* of the rule at work */
    ws_findings findings;
} ws_inquiry;

/* X(key), each defined as ws_find_key. Causes come first, since limits are what they leave. */
#define WS_RULES(X) \
    X(uncoalesced) \
    X(bank_conflicts) \
    X(atomics) \
    X(hot_channel) \
    X(spills) \
    X(local_memory) \
    X(divergence) \
    X(partial_warps) \
    X(stages) \
    X(small_grid) \
    X(occupancy) \
    X(tail) \
    X(imbalance) \
    X(unit_peak) \
    X(bandwidth_peak) \
    X(launch_cost) \
    X(latency)

#define X(key) void ws_find_##key(ws_inquiry *q);
WS_RULES(X)
#undef X

/* Takes out of `stats` and the lines what a kernel with bulk copies or wgmma does by design: a
 * producer's waits for a free stage, warps that sit out a CTA, and lanes beside an elected one. */
void ws_excuse_roles(ws_inquiry *q, ws_stats *stats);

/* The CTAs that the GPU holds at once. */
double ws_room_for_ctas(const ws_inquiry *q);

/* The cycles of one thread that loads a value and stores it. No cure gets below that. */
double ws_shortest_kernel(const ws_inquiry *q);

ws_finding *ws_report(ws_inquiry *q, double cost);
/* Reports a cause if the loads after its cure save enough, counting `most_cycles` at most; else
 * gives null. */
ws_finding *ws_report_cause(ws_inquiry *q, const ws_loads *cured, double most_cycles);

ws_findings ws_ranked(ws_findings findings);

/* The untranslated words for one subject of a kind of finding. */
typedef struct {
    const char *subject, *title, *advice;
} ws_wording;

void ws_word(ws_finding *finding, const ws_wording *wording);
/* Adds a sentence of evidence. */
void ws_cite(ws_finding *finding, const char *format, ...) WS_PRINTF(2, 3);
/* Adds a sentence with the share of the warps' time in some states; `format` takes a percentage. */
void ws_cite_waits(const ws_inquiry *q, ws_finding *finding, const char *format, unsigned states);
/* Adds which part a cure would relieve most, if that is hard pressed. */
void ws_cite_relief(const ws_inquiry *q, ws_finding *finding, const ws_loads *cured);

/* How much of something a line has. */
typedef double ws_weight(const ws_line_stats *line, const void *context);

/* The launch's part of it, if the table is the sum of several. */
double ws_weigh_lines(const ws_inquiry *q, ws_weight *weight, const void *context);
/* Points the finding at the heaviest PTX line of the heaviest source line. Gives the sum of that
 * source line's PTX lines that weigh anything. */
ws_line_stats ws_blame(const ws_inquiry *q, ws_finding *finding, ws_weight *weight,
                       const void *context);
void ws_point_at(const ws_inquiry *q, ws_finding *finding, const ws_line_row *row);

/* A set of warp states. */
#define WS_STATE(NAME) (1U << WS_STATE_##NAME)
double ws_cycles_in(const uint64_t state_cycles[WS_STATE_COUNT], unsigned states);
/* The same as a ws_weight, whose context points to the set. */
double ws_line_cycles_in(const ws_line_stats *line, const void *states);
/* Takes warp cycles out of the launch's waiting. */
void ws_spare(const ws_inquiry *q, ws_loads *loads, double warp_cycles);
