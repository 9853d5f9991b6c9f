/* The timing model as a whole. A window is opened, its SMs are run, then its partitions, and it is
 * closed. The SMs of a window may run side by side, and so may its partitions. */
#pragma once

#include "core/timing/dispatcher.h"
#include "core/timing/hooks/chip_hooks.h"
#include "core/timing/lines.h"
#include "core/timing/partition.h"
#include "core/timing/tracer.h"

typedef struct {
    void *context;
    void (*cta)(void *context, const ws_cta_record *record); /* may be null */
} ws_cta_listener;

/* A launch on the chip. Its memory is kept for the next one that has its id. */
typedef struct {
    const ws_grid *grid;
    ws_timed_program program;
    ws_lines lines;
    ws_mapping scoreboards, units;
    ws_tenant *tenants;             /* in `units`: one for each SM */
    ws_partition_account *accounts; /* likewise, for each partition */
    uint64_t unfinished_ctas;
    uint64_t cta_cycles, longest_cta_cycles, last_cta_start;
    uint64_t end; /* the last cycle in which a CTA ended or a reply arrived */
    bool awaits_replies;
    ws_stats dispatched; /* what plugins have counted in the dispatcher */
} ws_timed_grid;

typedef struct ws_chip {
    const ws_gpu *gpu;
    bool has_plugins;
    ws_crossbar crossbar;
    ws_dispatcher dispatcher;
    ws_sm *sms;
    ws_partition *partitions;
    uint32_t window_cycles;
    ws_tracer **tracers; /* for each SM, or null */
    ws_window window;
    bool is_cold;    /* its caches were emptied for what runs */
    bool is_open;    /* the window */
    uint64_t *due;   /* for each SM, its next_event */
    bool progressed; /* a CTA ended in the last window, or one is about to start */
    ws_timed_grid grids[WS_MAX_GRIDS]; /* by id */
    uint32_t used_ids;
} ws_chip;

/* A chip starts as zeros, and is destroyed even if this fails. */
bool ws_chip_init(ws_chip *chip, ws_pages *pages, const ws_gpu *gpu, ws_core *cores,
                  uint32_t workers);
void ws_chip_destroy(ws_chip *chip);

/* For a chip on which nothing runs: its next window starts at `cycle`. */
void ws_chip_wake(ws_chip *chip, uint64_t cycle, bool cold);
/* The CTAs may start from `ready` on, which is not before the last window's end. */
bool ws_chip_begin_launch(ws_chip *chip, const ws_grid *grid, uint64_t ready);

/* The start of the next window in which anything happens. */
uint64_t ws_chip_next_window(const ws_chip *chip);
/* Opens that window, ending by `limit`. Lists the SMs that have work in it and gives their count.
 */
uint32_t ws_chip_open_window(ws_chip *chip, uint64_t limit, ws_cta_listener listener,
                             uint32_t *busy);
/* Runs an SM through the next piece of the window. One worker runs all of its pieces. */
void ws_chip_run_sm(ws_chip *chip, uint32_t sm, ws_window piece, uint32_t worker);
/* Within a window: whether a launch has anything left to do. */
bool ws_chip_has_work(const ws_chip *chip, const ws_grid *grid, const uint32_t *busy,
                      uint32_t count);
void ws_chip_run_partition(ws_chip *chip, uint32_t partition, uint32_t worker);
void ws_chip_close_window(ws_chip *chip, ws_cta_listener listener, const uint32_t *busy,
                          uint32_t count);

/* Between windows: whether every CTA of a launch is done and every credit is back. */
static inline bool ws_timed_grid_is_done(const ws_timed_grid *timed)
{
    return !timed->unfinished_ctas && !timed->awaits_replies;
}

/* For a launch that is done. `is_last` says that no other goes on. */
void ws_chip_end_launch(ws_chip *chip, const ws_grid *grid, bool is_last);

bool ws_chip_out_of_memory(const ws_chip *chip);

/* Starts or ends the trace of an SM, which has run up to `cycle`. */
void ws_chip_trace(ws_chip *chip, uint32_t sm, bool traced, uint64_t cycle);

/* Leaves in L2 what a copy to these physical bytes would. */
void ws_chip_install(ws_chip *chip, uint64_t physical, uint64_t size);
