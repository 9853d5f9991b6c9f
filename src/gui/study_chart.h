/* A study's chart in the window. Hovering gives a value, and a click the point that it is of. */
#pragma once

#include "gui/widgets.h"
#include "views/chart/chart.h"

typedef void ws_point_opener(void *context, uint32_t point);

GtkWidget *ws_study_chart_new(ws_point_opener *open, void *context);
/* Takes `chart`, which may be null. */
void ws_study_chart_show(GtkWidget *area, ws_chart *chart);
/* Null if it shows none. */
const ws_chart *ws_study_chart_get(GtkWidget *area);
