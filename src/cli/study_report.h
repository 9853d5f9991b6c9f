/* What a study or a sweep says while it runs, and at its end. A sweep passes on each point's output
 * and report, in the points' order; a study has a line for each point as it ends. */
#pragma once

#include "cli/progress.h"
#include "cli/request.h"

/* Start with the first two. */
typedef struct {
    const ws_request *request;
    const ws_study *study;
    ws_progress progress;
    gint64 start;     /* 0 until ws_report_start */
    guint kept, over; /* jobs that were over at the start, and are now */
    uint32_t passed;  /* points of a sweep whose output has been passed on */
} ws_study_report;

void ws_report_start(ws_study_report *report);
/* For ws_sitting, with the report as the context. */
void ws_report_ended(void *context, const ws_job *job);
void ws_report_progress(void *context, unsigned running);
void ws_report_remark(void *context, const char *text);
/* No more points will end. */
void ws_report_stop(ws_study_report *report);
void ws_report_outcome(const ws_study_report *report, bool has_table, bool can_go_on);
