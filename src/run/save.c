/* Writes a recording as an SQLite file. */
#include "run/abridge.h"
#include "run/gpu_file.h"
#include "run/output.h"
#include "run/schema.h"
#include "run/snapshots.h"

/* After a failure the writer does nothing more, so that only the end need check. */
typedef struct {
    sqlite3 *database;
    char *failure;
    const ws_table *table;
    sqlite3_stmt *insert;
    const char *abridged; /* the note, if the run is cut short */
} writer;

static void check(writer *out, int result)
{
    if (result != SQLITE_OK && result != SQLITE_DONE && !out->failure)
        out->failure = g_strdup(sqlite3_errmsg(out->database));
}

static void execute(writer *out, const char *sql)
{
    if (!out->failure)
        check(out, sqlite3_exec(out->database, sql, NULL, NULL, NULL));
}

static void start_table(writer *out, const ws_table *table)
{
    g_autofree char *create = ws_table_create_sql(table), *insert = ws_table_insert_sql(table);

    g_clear_pointer(&out->insert, sqlite3_finalize);
    out->table = table;
    execute(out, create);
    if (!out->failure)
        check(out, sqlite3_prepare_v2(out->database, insert, -1, &out->insert, NULL));
}

#define PUT(out, row, ...) put(out, row, (uint64_t[WS_MOST_KEYS]){ __VA_ARGS__ })

static void put(writer *out, const void *row, const uint64_t *keys)
{
    int place = 1;

    if (out->failure)
        return;
    for (int i = 0; i < ws_table_key_count(out->table); i++)
        sqlite3_bind_int64(out->insert, place++, (sqlite3_int64)keys[i]);
    for (int i = 0; i < ws_table_column_count(out->table); i++) {
        ws_column column = ws_table_column(out->table, i);

        ws_column_bind(&column, row, out->insert, place++);
    }
    check(out, sqlite3_step(out->insert));
    sqlite3_reset(out->insert);
}

static void put_run(writer *out, const ws_recording *recording)
{
    ws_gpu_entry entry;

    start_table(out, &ws_run_table);
    PUT(out, recording, 0);
    start_table(out, &ws_command_table);
    for (size_t i = 0; recording->command[i]; i++)
        PUT(out, &(ws_word_row){ recording->command[i] }, i);
    start_table(out, &ws_gpu_table);
    for (size_t i = 0; i < ws_gpu_key_count; i++) {
        ws_gpu_value value = ws_gpu_get_exactly(&recording->gpu, &ws_gpu_keys[i]);
        ws_setting_row setting = { ws_gpu_keys[i].key, value.text };

        PUT(out, &setting, i);
    }
    for (size_t i = ws_gpu_key_count; ws_gpu_entry_at(&recording->gpu, i, &entry); i++)
        PUT(out, &((ws_setting_row){ entry.key, entry.value }), i);
    start_table(out, &ws_plugin_counter_table);
    for (uint32_t i = 0; i < recording->gpu.plugins.counter_count; i++) {
        ws_stat_info counter = ws_gpu_stat(&recording->gpu, WS_STAT_COUNT + i);

        PUT(out, &counter, i);
    }
    start_table(out, &ws_module_table);
    for (uint32_t i = 0; i < recording->modules.count; i++)
        PUT(out, &recording->modules.items[i], i);
    start_table(out, &ws_source_table);
    for (uint32_t i = 0; i < recording->modules.count; i++)
        for (uint32_t at = 0; at < recording->modules.items[i].sources.count; at++)
            PUT(out, &recording->modules.items[i].sources.items[at], i, at);
    start_table(out, &ws_copy_table);
    for (uint32_t i = 0; i < recording->copies.count; i++)
        PUT(out, &recording->copies.items[i], i);
    start_table(out, &ws_problem_table);
    for (uint32_t i = 0; i < recording->problems.count; i++)
        PUT(out, &recording->problems.items[i], i);
    if (out->abridged)
        PUT(out, &((ws_problem){ .file = "", .message = out->abridged, .source_line = "" }),
            recording->problems.count);
}

static void put_lines(writer *out, const ws_line_table *lines, uint64_t number)
{
    bool is_first = lines->first_launch + 1 == number;

    if (out->table == &ws_sharing_table && !is_first)
        PUT(out, &(ws_sharing_row){ lines->first_launch + 1 }, number);
    for (uint32_t i = 0; out->table == &ws_line_row_table && is_first && i < lines->rows.count; i++)
        PUT(out, &lines->rows.items[i], number, lines->rows.items[i].ptx_line);
}

/* Puts the launch's rows of the writer's table. Files count launches from 1, as people do. */
static void put_launch(writer *out, const ws_recorded_launch *launch, const ws_gpu *gpu)
{
    const ws_table *table = out->table;
    uint64_t number = launch->number + 1;

    if (table == &ws_launch_table)
        PUT(out, launch, number);
    for (uint32_t i = 0; table == &ws_plugin_count_table && i < gpu->plugins.counter_count; i++)
        PUT(out, &(ws_count_row){ launch->stats.plugin_counters[i] }, number, i);
    /* A shared table holds the sum of launches that an abridged file lacks. */
    if (launch->lines && (!out->abridged || launch->lines->launches == 1))
        put_lines(out, launch->lines, number);
    if (table == &ws_trace_table && launch->trace.spans.count)
        PUT(out, &launch->trace, number);
    for (uint32_t i = 0; table == &ws_span_table && i < launch->trace.spans.count; i++)
        PUT(out, &launch->trace.spans.items[i], number, i);
    for (uint32_t i = 0; table == &ws_unit_span_table && i < launch->trace.unit_spans.count; i++)
        PUT(out, &launch->trace.unit_spans.items[i], number, i);
    for (uint32_t i = 0; table == &ws_cta_table && i < launch->ctas.count; i++)
        PUT(out, &launch->ctas.items[i], number, i);
    for (uint32_t i = 0; table == &ws_traffic_table && i < launch->traffic.count; i++)
        PUT(out, &launch->traffic.items[i], number, i);
    for (uint32_t i = 0; i < launch->samples.count; i++) {
        const ws_sample *sample = &launch->samples.items[i];

        if (table == &ws_sample_table)
            PUT(out, sample, number, sample->cycle);
        for (uint32_t sm = 0; table == &ws_sm_table && sm < gpu->sm_count; sm++)
            PUT(out, &sample->sms[sm], number, sample->cycle, sm);
        for (uint32_t at = 0; table == &ws_partition_table && at < gpu->dram_channels; at++)
            PUT(out, &sample->partitions[at], number, sample->cycle, at);
    }
}

static void put_snapshots(writer *out, const ws_recording *recording)
{
    ws_error error;

    if (!out->failure && !ws_snapshots_save(recording, out->database, &error))
        out->failure = g_strdup(error.message);
}

static void put_recording(writer *out, const ws_recording *recording)
{
    static const ws_table *const launch_tables[] = {
        &ws_launch_table, &ws_traffic_table,   &ws_cta_table,       &ws_sample_table,
        &ws_sm_table,     &ws_partition_table, &ws_line_row_table,  &ws_sharing_table,
        &ws_trace_table,  &ws_span_table,      &ws_unit_span_table, &ws_plugin_count_table,
    };
    /* The file has no name until it is whole, so it needs no journal. */
    g_autofree char *start =
        g_strdup_printf("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; "
                        "PRAGMA application_id = %d; PRAGMA user_version = %d; "
                        "BEGIN",
                        WS_RECORDING_APPLICATION, WS_RECORDING_FORMAT);

    execute(out, start);
    put_run(out, recording);
    for (size_t table = 0; table < WS_COUNT(launch_tables); table++) {
        start_table(out, launch_tables[table]);
        for (uint32_t i = 0; i < recording->launches.count; i++)
            put_launch(out, recording->launches.items[i], &recording->gpu);
    }
    g_clear_pointer(&out->insert, sqlite3_finalize);
    put_snapshots(out, recording);
    execute(out, "COMMIT");
}

bool ws_recording_save(const ws_recording *recording, const char *path, ws_error *error)
{
    g_auto(ws_output) output = { 0 };
    ws_recording kept;
    g_autofree char *abridged = ws_abridge_for_saving(recording, &kept);
    writer out = { .abridged = abridged };

    if (!ws_output_open(&output, path, error))
        return false;
    check(&out, ws_database_open(output.temporary, SQLITE_OPEN_READWRITE, &out.database));
    put_recording(&out, &kept);
    sqlite3_close(out.database);

    g_autofree char *failure = out.failure;
    if (failure)
        return ws_fail(error, (ws_loc){ .file = path }, _("cannot write this file: %s"), failure);
    return ws_output_commit(&output, error);
}
