/* The barriers that live in shared memory. */
#pragma once

#include "core/exec/core.h"

/* Null if `op` is not one of their instructions. */
ws_lane_fn *ws_find_mbarrier(const ws_op *op);

/* Tells mbarriers that the bytes of the bulk copy `op` have arrived. */
void ws_mbarrier_report(ws_exec *exec, const ws_op *op, ws_report report);
