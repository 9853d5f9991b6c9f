/* Which GPUs have an instruction. */
#pragma once

#include "core/ir/module.h"

/* The lowest architecture that has it, such as 80 for sm_80; 0 if every one since sm_50 does. */
unsigned ws_least_architecture(const ws_instruction *instruction);

/* Whether it is of clusters, warpgroups, bulk copies or dependent launches. Unlike the others,
 * these are refused under a .target that lacks them. */
bool ws_came_with_clusters(const ws_instruction *instruction);
