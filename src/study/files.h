/* Where a study keeps what, within its folder of results, and how those files are handled. */
#pragma once

#include <stdio.h>

#include "core/base/error.h"
#include "study/json.h"

#define WS_STUDY_LOCK ".lock"
#define WS_STUDY_INDEX "index.json"
#define WS_STUDY_TABLE "table.csv"
#define WS_STUDY_FIGURES "figures"
#define WS_STUDY_POINTS "points" /* a folder for each result, named by its fingerprint */
#define WS_STUDY_ORDERS "orders" /* a file for each point that has been started, likewise */
#define WS_STUDY_WORK "work"     /* the folders of running points, until they are moved */
#define WS_STUDY_SLURM "slurm"   /* scripts and logs of job arrays */

#define WS_POINT_RESULT "result.json"
#define WS_POINT_STATISTICS "stats.json"
#define WS_POINT_RECORDING "run.wsr"
#define WS_POINT_STDOUT "stdout.txt"
#define WS_POINT_STDERR "stderr.txt"

/* `name`, which starts from `folder` unless it is absolute. To be freed. */
char *ws_path_from(const char *folder, const char *name);

/* Says why, from errno. Returns false. */
bool ws_fail_storing(const char *path, ws_error *error);

/* Replaces the file only with all of the text. */
bool ws_write_text(const char *path, const char *text, ws_error *error);
bool ws_write_json(const char *path, JsonObject *object, ws_error *error);
/* Null on failure, and for a file that is not one object. */
JsonObject *ws_read_json(const char *path, ws_error *error);

/* Changes when the file is written or replaced; 0 if there is none. */
int64_t ws_file_stamp(const char *path);
/* With all that is in it; links are not followed. */
void ws_remove_tree(const char *path);
