/* Tells whether a point has been run as it now stands. It goes by contents, not by times or
 * places, so a study and its results may be moved or copied. */
#pragma once

#include "study/order.h"

/* Remembers each file as it first found it. */
typedef GHashTable ws_hasher;

ws_hasher *ws_hasher_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ws_hasher, g_hash_table_unref)

/* Of the simulator, its options, the GPU, the command, and the files that the order and its target
 * name. To be freed; null if the options or the GPU are wrong. */
char *ws_fingerprint(ws_hasher *hasher, const ws_order *order, ws_error *error);

/* The hash of the file that a word of the command names, alone or after '='; empty if it names
 * none. Only a run shows whether that is an input, so these are not part of the fingerprint. To be
 * freed. */
char *ws_argument_hash(ws_hasher *hasher, const ws_order *order, const char *word);
/* Text that changes when that file is written, even with what it held. To be freed. */
char *ws_argument_stamp(const ws_order *order, const char *word);
