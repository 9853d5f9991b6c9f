/* Runs a study's points as the tasks of Slurm job arrays. The nodes must see the programs, the
 * results and warpscope under the paths that they have here. */
#pragma once

#include "study/store.h"

/* Checks KEY=VALUE or KEY, and adds it to `options` as sbatch takes it. */
bool ws_slurm_add_option(GPtrArray *options, const char *pair, ws_error *error);

/* Submits the jobs that are neither over nor queued already, and waits for all. At a signal it
 * returns, and leaves them to the cluster. */
bool ws_run_on_slurm(const ws_sitting *sitting, ws_error *error);

/* Fails if the cluster still has tasks of this study. */
bool ws_slurm_check_idle(const ws_study *study, ws_error *error);
