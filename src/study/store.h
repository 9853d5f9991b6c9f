/* A study's folder of results. One warpscope at a time works on it, and any may read it. */
#pragma once

#include "run/signals.h"
#include "study/study.h"

/* One go at a study's points. */
typedef struct {
    ws_study *study;
    unsigned threads; /* of all points together, but of each on a cluster; 0 for the default */
    unsigned jobs;    /* the most points at once; 0 for the default */
    bool retries;     /* run again those that failed */
    bool lends_stdin; /* to the first point that has no input of its own */
    const ws_signals *signals;
    int lock; /* set by ws_store_open */

    void *context;
    void (*ended)(void *context, const ws_job *job); /* it is over, and was not so before */
    void (*progressed)(void *context, unsigned running);
    void (*say)(void *context, const char *text);
} ws_sitting;

/* Makes the folder, or waits until no other warpscope works on it; then marks as over the jobs that
 * need not be run again. Close it on failure too. */
bool ws_store_open(ws_sitting *sitting, ws_error *error);
void ws_store_close(ws_sitting *sitting);

/* Whether it would be marked as over if the folder were opened now. */
bool ws_store_has_result(const ws_sitting *sitting, const ws_job *job);
/* Removes what killed points have left. None may be running. */
void ws_store_tidy(const ws_study *study);
/* Leaves the job's order where its task will look. */
bool ws_store_order(const ws_sitting *sitting, const ws_job *job, ws_error *error);
/* Once its task has ended: reads its result, if it left one, and tells of that. */
void ws_store_collect(const ws_sitting *sitting, ws_job *job);

void ws_sitting_say(const ws_sitting *sitting, const char *format, ...) WS_PRINTF(2, 3);
