/* The report's lines on plugins: their settings, and their counters over the whole run. */
#pragma once

#include <stdio.h>

#include "run/recording.h"

void ws_print_plugins(const ws_recording *recording, FILE *stream, size_t width);
