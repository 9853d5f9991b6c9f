/* The tables of a recording's file. Each column is declared once, for writing and for reading. */
#pragma once

#include <sqlite3.h>

#include "run/recording.h"

enum {
    WS_RECORDING_FORMAT = 1,
    WS_RECORDING_APPLICATION = 0x57535052, /* "WSPR" */
    WS_MOST_KEYS = 3,
};

typedef enum {
    WS_COLUMN_UNSIGNED,
    WS_COLUMN_FLAG,
    WS_COLUMN_REAL,
    WS_COLUMN_TEXT,
    WS_COLUMN_TERM,  /* an enum, written as its key */
    WS_COLUMN_SLOTS, /* warp states, written as a letter each */
} ws_column_type;

/* A member of the struct that a row stands for. */
typedef struct {
    const char *name;
    ws_column_type type;
    size_t offset, size;
    const ws_term *terms;
    size_t term_count;
    bool is_optional; /* later releases may add such columns within a format */
} ws_column;

typedef struct {
    const char *name;
    /* The leading integer columns, which say where a row belongs and give the rows' order. */
    const char *keys[WS_MOST_KEYS];
    const ws_column *columns;
    size_t column_count;
    /* Each of these counters is a column too. Their struct lies at `counters_offset`. */
    const ws_stat_info *counters;
    size_t counter_count, counters_offset;
    bool is_optional; /* the files of earlier releases lack it */
} ws_table;

typedef struct {
    const char *key, *value;
} ws_setting_row;

typedef struct {
    const char *word;
} ws_word_row;

/* Which table of lines a launch has, by that table's first launch. */
typedef struct {
    uint32_t first_launch;
} ws_sharing_row;

typedef struct {
    uint64_t value;
} ws_count_row;

extern const ws_table ws_plugin_counter_table, ws_plugin_count_table;
extern const ws_table ws_source_table, ws_line_row_table, ws_sharing_table, ws_trace_table,
    ws_span_table, ws_unit_span_table;
extern const ws_table ws_run_table, ws_command_table, ws_gpu_table, ws_module_table,
    ws_launch_table, ws_sample_table, ws_sm_table, ws_partition_table, ws_cta_table,
    ws_traffic_table, ws_copy_table, ws_problem_table, ws_snapshot_table;

int ws_table_key_count(const ws_table *table);
int ws_table_column_count(const ws_table *table);
ws_column ws_table_column(const ws_table *table, int index);

/* SQL, to be freed. */
char *ws_table_create_sql(const ws_table *table);
char *ws_table_insert_sql(const ws_table *table);
/* An optional column that the file lacks reads as 0, or as an empty text. */
char *ws_table_select_sql(const ws_table *table, sqlite3 *database);

void ws_column_bind(const ws_column *column, const void *row, sqlite3_stmt *statement, int place);
/* False if the value does not fit the member. A text lasts until the statement's next step. */
bool ws_column_read(const ws_column *column, void *row, sqlite3_stmt *statement, int place);

/* `path` is a file name, never a URI. The database must be closed on failure too. */
int ws_database_open(const char *path, int flags, sqlite3 **database);
