/* A study: programs by designs by the values of swept keys. Each combination is a point, and the
 * last axis changes fastest. A sweep is a study of one program, with no designs. */
#pragma once

#include "study/result.h"

#define WS_PROGRAM_AXIS "program"
#define WS_DESIGN_AXIS "design"

enum { WS_MOST_POINTS = 10000 };

typedef struct {
    char *key;
    GStrv values; /* as they were typed */
    uint32_t count, baseline;
    ws_key_type type;
} ws_study_axis;

/* What is run for a point. Points that come to the same share one. */
typedef struct {
    char *fingerprint;
    uint32_t point;    /* the first that has it */
    ws_result *result; /* null until it has ended */
    bool is_over;      /* nothing more will come of it this time, though it may have no result */
    int64_t stamp;     /* of its folder, when ws_index_refresh last read that */
} ws_job;

typedef struct {
    ws_order order;
    ws_job *job; /* null until ws_study_identify */
} ws_study_point;

typedef struct {
    char *title;
    char *results; /* the absolute path of its folder of results */
    bool is_sweep;
    /* The programs, then the designs if there are any, then the swept keys. */
    WS_LIST(ws_study_axis) axes;
    WS_LIST(ws_study_point) points;
    GPtrArray *jobs;
    GPtrArray *sbatch; /* options, each KEY=VALUE */
} ws_study;

ws_study *ws_study_new(const char *title);
void ws_study_free(ws_study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ws_study, ws_study_free)

/* All axes come before any point. This copies the values, and checks them against each other. */
bool ws_study_add_axis(ws_study *study, const char *key, char *const *values, ws_loc loc,
                       ws_error *error);
/* The same, for a key that the user asks to sweep. */
bool ws_study_add_swept(ws_study *study, const char *key, char *const *values, ws_loc loc,
                        ws_error *error);
/* The place of the axis, or -1. */
int ws_study_find_axis(const ws_study *study, const char *key);
/* The place of the value on the axis, or -1. Numbers match however they are spelled. */
int ws_axis_find_value(const ws_study_axis *axis, const char *value);

/* Adds the points of the next program and design: one for each combination of the swept values.
 * Each has a copy of `order`, with `options` and its own settings. If a setting is at fault,
 * `*culprit` is its place among those, and otherwise -1. */
bool ws_study_add_points(ws_study *study, const ws_order *order, const ws_options *options,
                         int *culprit, ws_error *error);

/* The points that lie between two neighbouring values of an axis. */
uint32_t ws_study_stride(const ws_study *study, uint32_t axis);
uint32_t ws_study_first_swept(const ws_study *study);
/* Where a point lies on an axis, and the point that lies elsewhere on that axis alone. */
uint32_t ws_study_place(const ws_study *study, uint32_t point, uint32_t axis);
uint32_t ws_study_move(const ws_study *study, uint32_t point, uint32_t axis, uint32_t place);
const char *ws_study_value(const ws_study *study, uint32_t point, uint32_t axis);
/* The point of the same program that the others are compared with. */
uint32_t ws_study_baseline(const ws_study *study, uint32_t point);
/* Such as "sgemm ccws sm.count=66", from an axis on. To be freed. */
char *ws_study_name_point(const ws_study *study, uint32_t point, uint32_t first_axis,
                          const char *separator);

/* Gives each point its job. */
bool ws_study_identify(ws_study *study, ws_error *error);
/* `known` maps fingerprints to jobs, and starts empty. */
void ws_study_give_job(ws_study *study, uint32_t point, const char *fingerprint, GHashTable *known);

/* Null if it has none yet. */
const ws_result *ws_study_result(const ws_study *study, uint32_t point);
/* The baseline's time over the point's; NAN if either has none. */
double ws_study_speed_up(const ws_study *study, uint32_t point);
/* Of the first point that failed, or 0. */
int ws_study_exit_status(const ws_study *study);

/* The path of a file of a job's result or, for null, of its folder. To be freed. */
char *ws_job_path(const ws_study *study, const ws_job *job, const char *name);
