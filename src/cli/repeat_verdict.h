/* Holds a repeated run against the stored one. */
#pragma once

#include "cli/stored_run.h"

/* Says on stderr that they are the same, and gives true; or what differs. `exit_status` is that of
 * the run made `again`. */
bool ws_print_verdict(const char *path, const ws_stored_run *stored, const ws_stored_run *again,
                      int exit_status);
