/* What warpscope prints for those who come from GPGPU-Sim. */
#pragma once

#include <stdio.h>

#include "run/recording.h"

/* If `path` is a configuration of GPGPU-Sim, lists what of it is not met, or has no counterpart. */
void ws_print_gpgpusim_gaps(const char *path, FILE *stream);

/* The lines that scripts look for in its output. They are not translated. */
void ws_print_gpgpusim_report(const ws_recording *recording, FILE *stream);
