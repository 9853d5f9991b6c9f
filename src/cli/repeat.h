/* --repeat: makes a stored run again, and says whether it came out the same. */
#pragma once

#include "cli/request.h"

/* Adds the file's options and command to `request`, and runs that. Gives the exit status. */
int ws_repeat(ws_request *request);
