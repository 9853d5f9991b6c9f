/* Writing GPU descriptions, and finding those that come with warpscope. */
#pragma once

#include <glib.h>

#include "core/base/gpu_keys.h"

/* The shortest text that reads back as `number`. */
ws_gpu_value ws_gpu_exact_number(double number);
/* ws_gpu_get, but with as many digits as a real needs. */
ws_gpu_value ws_gpu_get_exactly(const ws_gpu *gpu, const ws_gpu_key *key);

/* Sorted; freed with g_strfreev. */
char **ws_gpu_shipped_names(void);

/* Writes every key, with a comment where it differs from `origin`; an empty name is left out. The
 * folder of the shipped descriptions is refused. */
bool ws_gpu_save(const ws_gpu *gpu, const ws_gpu *origin, const char *path, ws_error *error);
