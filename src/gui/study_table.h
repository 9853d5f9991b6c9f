/* A study's points as a table that can be sorted. Activating a row opens its point. */
#pragma once

#include "gui/study_chart.h"
#include "study/study.h"

/* `study` must outlive it. */
GtkWidget *ws_study_table_new(const ws_study *study, ws_point_opener *open, void *context);
/* The results have changed. */
void ws_study_table_update(GtkWidget *widget);
