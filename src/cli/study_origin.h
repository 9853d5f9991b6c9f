/* How a study or a sweep was made, as its statistics say it. docs/repeating.md has the members. */
#pragma once

#include "study/json.h"
#include "study/study.h"

/* Those of a single run for the first point, and what sets the others apart. Null on failure. */
JsonObject *ws_study_origin(const ws_study *study, ws_error *error);
/* What stands under "host" in a table too: the commands. */
JsonObject *ws_study_host_origin(const ws_study *study, const ws_options *options);

/* The origin of a single run, for the first point of a program and design, counted together. Null
 * if the study's origin has none. */
JsonObject *ws_origin_of_setup(JsonObject *origin, guint index);
