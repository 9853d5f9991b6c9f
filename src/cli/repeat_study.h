/* Makes a study again from its statistics. */
#pragma once

#include "study/json.h"
#include "study/study.h"

/* Applies the origin of a single run to `options`. */
typedef bool ws_origin_taker(ws_options *options, JsonObject *origin, ws_error *error);

/* The programs' folders start from `folder`. `words` are options of the simulation from the command
 * line. Nothing runs yet. Null on failure. */
ws_study *ws_study_of_origin(JsonObject *origin, const char *folder, char *const *words,
                             ws_origin_taker *take, ws_error *error);
