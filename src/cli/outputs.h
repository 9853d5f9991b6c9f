/* The files that a run leaves. */
#pragma once

#include "cli/request.h"

/* False for a run that was refused before its first launch, or that a full disk cut short. What it
 * has must not take the place of earlier results. */
bool ws_has_results(const ws_recording *recording);

/* Gives the path of a new temporary file, to be removed and freed; null on failure. */
char *ws_save_temporary(const ws_recording *recording, ws_error *error);
/* The path of a new, empty file in TMPDIR, named after a pattern with XXXXXX; likewise. */
char *ws_make_temporary(const char *pattern, ws_error *error);
