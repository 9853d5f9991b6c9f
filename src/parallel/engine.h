/* One simulated GPU on a pool of threads: it runs launches side by side, window by window. */
#pragma once

#include <stdio.h>

#include "core/base/bytes.h"
#include "core/base/line_stats.h"
#include "core/base/plugin_code.h"
#include "core/base/projection.h"
#include "core/exec/core.h"
#include "core/exec/kernel.h"
#include "core/exec/memory.h"
#include "core/timing/clock.h"

typedef struct ws_engine ws_engine;

/* The model packs cycles into 46 bits in places. */
#define WS_LATEST_CYCLE (UINT64_C(1) << 45)

/* The caches number lines in 32 bits. */
#define WS_PHYSICAL_END ((uint64_t)WS_LINE_BYTES << 32)

typedef struct {
    bool functional, cold, projects;
    unsigned threads;          /* at least 1; started at the first launch */
    uint64_t max_cycles;       /* in which any launch runs; 0 for no limit */
    FILE *output;              /* for kernels that call printf */
    const ws_plugins *plugins; /* may be null */
} ws_engine_options;

/* Called on the thread that advances the engine, while the workers rest; any may be null, and
 * nothing that they do changes a result. */
typedef struct {
    void *context;
    /* Before each window. May block, and may look at the engine. False stops the run. */
    bool (*window)(void *context, ws_engine *engine);
    /* Timing mode only: once when a CTA is placed, and once when it has ended. */
    void (*cta)(void *context, const ws_cta_record *record);
    /* Timing mode only: like `window`, at the cycle that ws_engine_call_at asked for. False stops
     * the run once the window is over. */
    bool (*cycle)(void *context, ws_engine *engine);
} ws_observer;

/* `gpu` and `memory` must outlive the engine. Null on failure. */
ws_engine *ws_engine_create(const ws_gpu *gpu, ws_memory *memory, ws_engine_options options,
                            ws_error *error);
void ws_engine_free(ws_engine *engine);

/* How many launches may run at once. */
uint32_t ws_engine_capacity(const ws_engine *engine);
bool ws_engine_is_idle(const ws_engine *engine);
/* Whether the latest launches are untimed ones in timing mode. Those take no time, but warm the
 * caches. Launches that run together must all be timed, or all untimed. */
bool ws_engine_is_untimed(const ws_engine *engine);

/* Adds a launch that starts at `cycle`, if there is capacity left. That may be up to a window
 * before ws_engine_cycle, or as late as the last advance has reached. `launch` must outlive the
 * run. The result can be asked about until it has ended and another launch starts. Null on failure.
 */
const ws_grid *ws_engine_start(ws_engine *engine, const ws_launch *launch, uint64_t cycle,
                               ws_error *error);

typedef enum {
    WS_HAS_NEWS, /* a launch has ended, or the device runtime has news */
    WS_REACHED,  /* none ends before the cycle that was given */
    WS_STUCK,    /* the error is a deadlock, unless the host yet changes something */
    WS_FAILED,   /* by a fault, the limit or a stop; the engine can run nothing more */
} ws_outcome;

/* Runs the launches, of which there is one at least, in whole windows. `until` may be WS_NEVER. */
ws_outcome ws_engine_advance(ws_engine *engine, uint64_t until, const ws_observer *observer,
                             ws_error *error);
/* Whether it is known that no launch ends before `cycle`, but for those that have. */
bool ws_engine_has_reached(const ws_engine *engine, uint64_t cycle);
/* The launch that the error of the last advance points into, or null. */
const ws_grid *ws_engine_culprit(const ws_engine *engine);
bool ws_engine_has_ended(const ws_engine *engine, const ws_grid *grid);

/* Gives the time of a copy or fill that can start at `cycle`, and passes it through L2; the caller
 * moves the bytes. An address of 0 is the host, and a fill has `from` equal to `to`. Those to the
 * device take turns, and so do those from it and those within it. */
ws_window ws_engine_copy(ws_engine *engine, uint64_t to, uint64_t from, uint64_t size,
                         uint64_t cycle);

/* While it is idle, what the next launch depends on besides memory: the cycle, the cycle of the
 * limit, and then each SM's clock in functional mode, or else what core/timing/lasting.h says. */
void ws_engine_save(const ws_engine *engine, ws_byte_writer *out);
/* For an engine of the same GPU and mode that has run nothing. */
void ws_engine_restore(ws_engine *engine, ws_byte_reader *in);
/* The first physical address from `from` on whose page the TLB knows, or UINT64_MAX. */
uint64_t ws_engine_next_translated(const ws_engine *engine, uint64_t from);
/* Tells the TLB of the page of an address below WS_PHYSICAL_END, while the engine is idle. */
void ws_engine_translate(ws_engine *engine, uint64_t physical);
void ws_engine_set_output(ws_engine *engine, FILE *output);

/* Simulated time since the engine was made. In functional mode it only keeps clocks moving. */
uint64_t ws_engine_cycle(const ws_engine *engine);
/* The same, but between a launch's start and its end. */
uint64_t ws_engine_cycle_of(const ws_engine *engine, const ws_grid *grid);
/* From an observer: false if the launch has done all its work earlier in this window. */
bool ws_engine_has_work(const ws_engine *engine, const ws_grid *grid);

/* From an observer: asks for one call of its `cycle` when ws_engine_cycle has reached `cycle`, if
 * a launch lasts that long. Of several requests the earliest holds, and the others lapse. Every
 * SM has then run all cycles before that one, but the window's writes are not yet committed. */
void ws_engine_call_at(ws_engine *engine, uint64_t cycle);

/* From an observer: has `probe`, or none, execute the instructions until the engine is idle. It is
 * called on the observer's thread in functional mode, and in a window with a call at a cycle. */
void ws_engine_probe(ws_engine *engine, struct ws_probe *probe);

/* For an observer: an SM's warps, registers, shared memory and pending writes. */
const ws_core *ws_engine_core(const ws_engine *engine, uint32_t sm);
/* For an observer, in timing mode: the SM's timing state, of core/timing/sm.h. */
const struct ws_sm *ws_engine_sm(const ws_engine *engine, uint32_t sm);

/* Timing mode, from an observer: whether to keep what each warp of `sm` does in each
 * cycle from now on. An engine that has been idle traces no SM. */
void ws_engine_trace(ws_engine *engine, uint32_t sm, bool traced);
/* A traced SM's spans since the last call, up to now. They last until the engine goes on. */
const ws_warp_span *ws_engine_take_spans(ws_engine *engine, uint32_t sm, size_t *count);

/* What `projects` has measured since the last call. */
ws_phase_times ws_engine_take_phase_times(ws_engine *engine);

/* These describe one launch, so far. */
void ws_engine_sample(const ws_engine *engine, const ws_grid *grid, ws_sample *sample);

/* By rising line. None in functional mode. They last until the next call. */
const ws_line_row *ws_engine_lines(ws_engine *engine, const ws_grid *grid, size_t *count);

enum { WS_MAX_TRAFFIC_ROWS = 256 };
/* Fills a row for each buffer that was touched and is still there, and gives their count. */
size_t ws_engine_traffic(const ws_engine *engine, const ws_grid *grid,
                         ws_buffer_traffic rows[WS_MAX_TRAFFIC_ROWS]);
