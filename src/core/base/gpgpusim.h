/* A configuration of GPGPU-Sim, put into our terms. */
#pragma once

#include "core/base/gpgpusim_file.h"
#include "core/base/gpu.h"

typedef struct {
    ws_gpu gpu;

    /* What the file says of the run, as our options would. */
    bool functional, cold;
    unsigned max_arch;
    uint64_t max_cycles;

    ws_gpgpusim_file file; /* its options that are not used have no counterpart */
    ws_error remarks;      /* its message has a line for each value that is not met exactly */
} ws_gpgpusim;

/* Keeps `path`. Free `config` on failure too. */
bool ws_gpgpusim_read(ws_gpgpusim *config, const char *path, ws_error *error);
void ws_gpgpusim_free(ws_gpgpusim *config);

/* Only its GPU. */
bool ws_gpgpusim_load_gpu(ws_gpu *gpu, const char *path, ws_error *error);
