/* The charts of a study. A view is "bars", "bars:KEY", "line", "line:KEY" or "line:KEY,KEY"; what
 * it does not name stays at the baseline. */
#pragma once

#include "study/study.h"
#include "views/chart/chart.h"

bool ws_is_chart_view(const char *view);
/* Those that suit the study: "bars", and more for each axis. To be freed. */
GStrv ws_study_views(const ws_study *study);

/* Of the results so far. `metric` is a key of their totals, or null for the speed-up. Null on
 * failure. */
ws_chart *ws_study_chart(const ws_study *study, const char *view, const char *metric,
                         ws_error *error);
/* The keys that any point has a total of, interned. */
GPtrArray *ws_study_metrics(const ws_study *study);
