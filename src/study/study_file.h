/* Reads a study file; docs/studies.md has the format. */
#pragma once

#include "study/study.h"

enum { WS_STUDY_FORMAT = 1 };

typedef struct {
    char *key;
    char **values; /* null-terminated */
} ws_sweep_axis;

/* What the command line adds to the file, or puts in the place of a part of it. */
typedef struct {
    char *const *words; /* options of the simulation; null-terminated, or null */
    const ws_sweep_axis *sweeps;
    uint32_t sweep_count;
} ws_study_changes;

/* Checks the programs, and the GPU of every point. Null on failure. */
ws_study *ws_study_read(const char *path, const ws_study_changes *changes, ws_error *error);

/* Where its results go unless the user says otherwise: beside it. To be freed. */
char *ws_study_results_of(const char *path);
