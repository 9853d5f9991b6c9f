/* A study's charts as files. */
#pragma once

#include "cli/request.h"

/* Finds what can be known to fail before there are results. */
bool ws_check_charts(const ws_study *study, const ws_request *request, ws_error *error);
/* Does nothing for the view of a single run. */
bool ws_write_chart(const ws_study *study, const ws_figure_request *figure, ws_error *error);
/* Each view that suits the study and fits a page, into its results. */
bool ws_write_usual_charts(const ws_study *study, ws_error *error);
