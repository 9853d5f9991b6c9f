/* --check race: races in shared memory, and uses of memory that nothing has written.
 *
 * A checked CTA has a ledger. The calls below that take a warp are for CTAs that have one. */
#pragma once

#include "core/exec/lanes/region.h"
#include "core/exec/warp.h"

typedef struct ws_ledger ws_ledger;

/* Gives the CTA a ledger if its launch is checked, and none if not. */
void ws_race_start_cta(ws_core *core, ws_cta *cta);
void ws_ledger_free(ws_ledger *ledger);

/* Whether the kernel may learn from a flag what another warp has done. */
bool ws_race_reads_flags(const ws_kernel *kernel);

/* Executes a step, and looks at what it does. */
ws_flow ws_race_step(ws_exec *exec, const ws_step *step, uint32_t mask);

/* As ws_inspect_access. */
bool ws_race_access(ws_exec *exec, const ws_op *op, const ws_region *region, unsigned bytes,
                    ws_use use, const uint32_t *const *words);

/* The warp as a whole reads these bytes of its shared memory. */
void ws_race_read(ws_exec *exec, const ws_op *op, uint32_t offset, unsigned bytes);

/* The lanes of `mask` are about to do a collective operation together. */
void ws_race_meet(const ws_exec *exec, const ws_step *step, const ws_op *op, uint32_t mask);

void ws_race_arrive(const ws_warp *warp, unsigned barrier);
/* The barrier is complete, and still names the warps that wait. */
void ws_race_release(const ws_core *core, const ws_cta *cta, unsigned barrier);

/* The warp has passed the cluster's barrier, or has read a flag in another CTA. */
void ws_race_hear_from_cluster(const ws_warp *warp);

/* A lane has updated the mbarrier at `offset`, or has found its phase complete. */
void ws_race_signal(const ws_exec *exec, const ws_op *op, unsigned lane, uint32_t offset,
                    bool completes);
void ws_race_pass(const ws_warp *warp, unsigned lane, uint32_t offset);
