/* Reads a recording's file. People pass these on and edit them, so every index is checked. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/gpu_keys.h"
#include "run/line_tables.h"
#include "run/recording_edit.h"
#include "run/schema.h"
#include "run/snapshots.h"
#include "run/traces.h"

typedef struct {
    ws_loc place;
    ws_error *error;
    sqlite3 *database;
    ws_recording *recording;
    GStrvBuilder *command;
    bool *has_setting; /* for each GPU key */
    uint64_t keys[WS_MOST_KEYS];
} reader;

typedef union {
    ws_recording run;
    ws_word_row word;
    ws_setting_row setting;
    ws_stat_info counter;
    ws_count_row count;
    ws_recorded_module module;
    ws_recorded_launch launch;
    ws_sample sample;
    ws_sm_sample sm;
    ws_partition_sample partition;
    ws_cta_row cta;
    ws_buffer_traffic traffic;
    ws_recorded_source source;
    ws_line_row line;
    ws_sharing_row sharing;
    ws_warp_trace trace;
    ws_warp_span span;
    ws_copy_event copy;
    ws_problem problem;
} any_row;

/* The start of every SQLite file, as its file format document lays it out. Numbers are big-endian.
 */
typedef struct {
    char magic[16];
    uint16_t page_bytes; /* 1 stands for 65536 */
    uint8_t unused_18[10];
    uint32_t pages;
    uint8_t unused_32[28];
    uint32_t user_version, unused_64, application_id;
} file_header;

static bool check_header(const char *path, ws_error *error)
{
    ws_loc place = { .file = path };
    file_header header = { 0 };
    struct stat status;

    if (stat(path, &status) != 0)
        return ws_fail(error, place, "%s", g_strerror(errno));
    if (!S_ISREG(status.st_mode) || !status.st_size)
        return ws_fail(error, place, _("this is not a warpscope recording: it holds no data"));

    FILE *file = fopen(path, "rbe");
    if (!file)
        return ws_fail(error, place, "%s", g_strerror(errno));
    bool is_whole = fread(&header, 1, sizeof header, file) == sizeof header;
    fclose(file);

    uint64_t page_bytes = GUINT16_FROM_BE(header.page_bytes);
    uint64_t bytes = (page_bytes == 1 ? 65536 : page_bytes) * GUINT32_FROM_BE(header.pages);
    uint32_t format = GUINT32_FROM_BE(header.user_version);
    if (memcmp(header.magic, "SQLite format 3", sizeof header.magic) != 0 ||
        (is_whole && GUINT32_FROM_BE(header.application_id) != WS_RECORDING_APPLICATION))
        return ws_fail(error, place, _("this is not a warpscope recording"));
    if (!is_whole || (uint64_t)status.st_size < bytes)
        return ws_fail(error, place, _("the recording is cut off; copy it again"));
    if (format > WS_RECORDING_FORMAT)
        return ws_fail(error, place,
                       _("the recording has format %u and needs a newer warpscope; this one reads "
                         "format %d"),
                       format, WS_RECORDING_FORMAT);
    return true;
}

static bool add_run(reader *in, const any_row *row)
{
    ws_recording *recording = in->recording;

    g_free(recording->version);
    recording->version = g_utf8_make_valid(row->run.version, -1);
    recording->functional = row->run.functional;
    recording->cold = row->run.cold;
    recording->check_races = row->run.check_races;
    recording->allow_overruns = row->run.allow_overruns;
    recording->max_cycles = row->run.max_cycles;
    recording->end = row->run.end;
    recording->finished = row->run.finished;
    recording->exit_status = row->run.exit_status;
    recording->timed = ws_recording_intern(recording, row->run.timed);
    recording->samples = row->run.samples;
    recording->max_arch = row->run.max_arch;
    recording->host = row->run.host;
    recording->host.folder = ws_recording_intern(recording, row->run.host.folder);
    recording->host.substitute = ws_recording_intern(recording, row->run.host.substitute);
    return in->keys[0] == 0;
}

static bool add_word(reader *in, const any_row *row)
{
    g_strv_builder_add(in->command, ws_recording_intern(in->recording, row->word.word));
    return true;
}

static bool add_setting(reader *in, const any_row *row)
{
    if (ws_is_plugin_key(row->setting.key))
        return ws_plugin_list_put(&in->recording->gpu.plugins, row->setting.key,
                                  ws_recording_intern(in->recording, row->setting.value), in->place,
                                  in->error);

    const ws_gpu_key *key = ws_gpu_key_find(row->setting.key, in->place, in->error);

    if (!key)
        return false;
    in->has_setting[key - ws_gpu_keys] = true;
    return ws_gpu_put(&in->recording->gpu, key, row->setting.value, in->place, in->error);
}

static bool add_plugin_counter(reader *in, const any_row *row)
{
    ws_plugin_list *plugins = &in->recording->gpu.plugins;
    g_auto(GStrv) names = g_strsplit(row->counter.key, ".", 2);

    return in->keys[0] == plugins->counter_count && g_strv_length(names) == 2 &&
           ws_is_plugin_name(names[0]) && ws_is_plugin_name(names[1]) &&
           ws_plugin_list_add_counter(
               plugins, names[0],
               &(warpscope_counter){ names[1], row->counter.unit, row->counter.help });
}

static bool add_module(reader *in, const any_row *row)
{
    return ws_recording_add_module(in->recording, row->module.name, row->module.text) ==
           in->keys[0];
}

static bool add_copy(reader *in, const any_row *row)
{
    *WS_APPEND(&in->recording->copies) = row->copy;
    return row->copy.start <= row->copy.end;
}

static bool add_problem(reader *in, const any_row *row)
{
    ws_recording_add_problem(in->recording, &row->problem);
    return true;
}

static bool has_sound_cluster(const ws_recorded_launch *launch)
{
    ws_dim3 size = launch->cluster, grid = launch->grid;

    if (!size.x || !size.y || !size.z)
        return !size.x && !size.y && !size.z;
    return !(grid.x % size.x || grid.y % size.y || grid.z % size.z);
}

static bool add_launch(reader *in, const any_row *row)
{
    ws_recording *recording = in->recording;
    uint32_t before = recording->launches.count;
    ws_recorded_launch *launch = ws_recording_add_launch(recording, row->launch.name);
    ws_recorded_launch named = *launch;

    *launch = row->launch;
    launch->number = named.number;
    launch->name = named.name;
    launch->demangled = named.demangled;
    launch->short_name = named.short_name;
    return in->keys[0] == before + 1 && launch->module < recording->modules.count &&
           launch->parent <= before && launch->start <= launch->end &&
           launch->end <= recording->end &&
           (!before || recording->launches.items[before - 1]->start <= launch->start) &&
           ws_volume(launch->grid) && ws_volume(launch->block) && has_sound_cluster(launch) &&
           launch->occupancy.ctas_per_sm && launch->occupancy.ctas_per_sm <= WS_MAX_SM_WARPS;
}

static ws_recorded_launch *launch_of_row(const reader *in)
{
    uint64_t place = in->keys[0] - 1;

    return place < in->recording->launches.count ? in->recording->launches.items[place] : NULL;
}

static bool add_traffic(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);
    ws_buffer_traffic traffic = row->traffic;

    traffic.name = ws_recording_intern(in->recording, traffic.name);
    if (launch)
        *WS_APPEND(&launch->traffic) = traffic;
    return launch;
}

static bool add_cta(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);

    if (!launch || !ws_cta_row_fits(&row->cta, launch, &in->recording->gpu))
        return false;
    *WS_APPEND(&launch->ctas) = row->cta;
    return true;
}

static bool add_source(reader *in, const any_row *row)
{
    if (in->keys[0] >= in->recording->modules.count)
        return false;
    ws_recording_add_source(in->recording, in->keys[0], &row->source);
    return true;
}

static bool add_line(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);
    ws_line_row line = row->line;

    if (!launch || !in->keys[1] || in->keys[1] > UINT32_MAX)
        return false;
    if (!launch->lines)
        ws_launch_add_lines(in->recording, launch);
    line.ptx_line = in->keys[1];
    *WS_APPEND(&launch->lines->rows) = line;
    return true;
}

static bool add_sharing(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);
    uint32_t first = row->sharing.first_launch - 1;

    if (!launch || launch->lines || first >= launch->number)
        return false;

    const ws_recorded_launch *owner = in->recording->launches.items[first];
    if (!owner->lines || owner->module != launch->module)
        return false;
    launch->lines = owner->lines;
    launch->lines->launches++;
    return true;
}

static bool add_trace(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);

    if (launch)
        launch->trace = row->trace;
    return launch && row->trace.sm < in->recording->gpu.sm_count &&
           launch->start <= row->trace.start && row->trace.start <= row->trace.end;
}

static bool add_span(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);

    if (!launch || !ws_span_fits(&row->span, launch->trace.start, launch->trace.end))
        return false;
    *WS_APPEND(ws_trace_list_for(&launch->trace, &row->span)) = row->span;
    return true;
}

static bool add_sample(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);
    uint64_t cycle = in->keys[1];

    if (!launch || cycle < launch->start || cycle > launch->end)
        return false;

    ws_sample *sample = ws_launch_add_sample(launch, &in->recording->gpu);
    sample->cycle = cycle;
    sample->stats = row->sample.stats;
    return true;
}

static const ws_sample *sample_of_row(const reader *in, uint32_t units)
{
    const ws_recorded_launch *launch = launch_of_row(in);
    const ws_sample *sample = launch ? ws_launch_sample_at(launch, in->keys[1]) : NULL;

    return sample && sample->cycle == in->keys[1] && in->keys[2] < units ? sample : NULL;
}

static bool add_sm(reader *in, const any_row *row)
{
    const ws_sample *sample = sample_of_row(in, in->recording->gpu.sm_count);

    if (sample)
        sample->sms[in->keys[2]] = row->sm;
    return sample;
}

static bool add_plugin_count(reader *in, const any_row *row)
{
    ws_recorded_launch *launch = launch_of_row(in);

    if (!launch || in->keys[1] >= in->recording->gpu.plugins.counter_count)
        return false;
    launch->stats.plugin_counters[in->keys[1]] = row->count.value;
    return true;
}

static bool add_partition(reader *in, const any_row *row)
{
    const ws_sample *sample = sample_of_row(in, in->recording->gpu.dram_channels);

    if (sample)
        sample->partitions[in->keys[2]] = row->partition;
    return sample;
}

static bool read_row(reader *in, const ws_table *table, sqlite3_stmt *select, any_row *row)
{
    int place = 0;

    for (int i = 0; i < ws_table_key_count(table); i++)
        in->keys[i] = (uint64_t)sqlite3_column_int64(select, place++);
    for (int i = 0; i < ws_table_column_count(table); i++) {
        ws_column column = ws_table_column(table, i);

        if (!ws_column_read(&column, row, select, place++))
            return false;
    }
    return true;
}

static bool read_table(reader *in, const ws_table *table, bool (*add)(reader *, const any_row *))
{
    if (table->is_optional &&
        sqlite3_table_column_metadata(in->database, NULL, table->name, NULL, NULL, NULL, NULL, NULL,
                                      NULL) != SQLITE_OK)
        return true;

    g_autofree char *sql = ws_table_select_sql(table, in->database);
    sqlite3_stmt *select = NULL;
    any_row row;

    memset(&row, 0, sizeof row);
    int result = sqlite3_prepare_v2(in->database, sql, -1, &select, NULL);
    if (result == SQLITE_OK)
        while ((result = sqlite3_step(select)) == SQLITE_ROW && read_row(in, table, select, &row) &&
               add(in, &row))
            continue;

    if (result == SQLITE_ROW)
        ws_fail(in->error, in->place,
                _("the recording is damaged: table '%s' has an impossible row"), table->name);
    else if (result != SQLITE_DONE)
        ws_fail(in->error, in->place, _("the recording is damaged: %s"),
                sqlite3_errmsg(in->database));
    sqlite3_finalize(select);
    return result == SQLITE_DONE;
}

static bool check_gpu(reader *in)
{
    ws_error broken;

    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++) {
        if (in->has_setting[key - ws_gpu_keys])
            continue;
        if (!ws_gpu_default(key))
            return ws_fail(in->error, in->place, _("the recording is damaged: its GPU lacks '%s'"),
                           key->key);
        if (!ws_gpu_put(&in->recording->gpu, key, ws_gpu_default(key), in->place, in->error))
            return false;
    }
    return ws_gpu_validate(&in->recording->gpu, &broken) ||
           ws_fail(in->error, in->place, _("the recording is damaged: %s"), broken.message);
}

static bool read_recording(reader *in)
{
    if (ws_database_open(in->place.file, SQLITE_OPEN_READONLY, &in->database) != SQLITE_OK)
        return ws_fail(in->error, in->place, "%s", sqlite3_errmsg(in->database));
    /* A view in a table's place could run for ever. */
    sqlite3_db_config(in->database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return read_table(in, &ws_run_table, add_run) && read_table(in, &ws_command_table, add_word) &&
           read_table(in, &ws_gpu_table, add_setting) && check_gpu(in) &&
           read_table(in, &ws_module_table, add_module) &&
           read_table(in, &ws_copy_table, add_copy) &&
           read_table(in, &ws_problem_table, add_problem) &&
           read_table(in, &ws_launch_table, add_launch) &&
           (!in->recording->gpu.plugins.count ||
            (read_table(in, &ws_plugin_counter_table, add_plugin_counter) &&
             read_table(in, &ws_plugin_count_table, add_plugin_count))) &&
           read_table(in, &ws_source_table, add_source) &&
           read_table(in, &ws_line_row_table, add_line) &&
           read_table(in, &ws_sharing_table, add_sharing) &&
           read_table(in, &ws_trace_table, add_trace) && read_table(in, &ws_span_table, add_span) &&
           read_table(in, &ws_unit_span_table, add_span) &&
           read_table(in, &ws_traffic_table, add_traffic) &&
           read_table(in, &ws_cta_table, add_cta) && read_table(in, &ws_sample_table, add_sample) &&
           read_table(in, &ws_sm_table, add_sm) &&
           read_table(in, &ws_partition_table, add_partition);
}

ws_recording *ws_recording_load(const char *path, ws_error *error)
{
    if (!check_header(path, error))
        return NULL;

    g_autoptr(ws_recording) recording = ws_recording_new(&(ws_gpu){ 0 }, NULL);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_autofree bool *has_setting = g_new0(bool, ws_gpu_key_count);
    reader in = {
        .place = { .file = path },
        .error = error,
        .recording = recording,
        .command = command,
        .has_setting = has_setting,
    };
    bool ok = read_recording(&in);

    ws_snapshots_attach(recording, in.database);
    g_strfreev(recording->command);
    recording->command = g_strv_builder_end(command);
    if (ok && !recording->command[0])
        ok = ws_fail(error, in.place, _("the recording is damaged: it names no target"));
    return ok ? g_steal_pointer(&recording) : NULL;
}
