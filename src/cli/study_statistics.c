#include "cli/study_statistics.h"

#include <math.h>

#include "cli/fields.h"
#include "cli/study_origin.h"
#include "core/base/real_text.h"
#include "run/csv.h"
#include "run/output.h"
#include "study/files.h"
#include "study/json_text.h"

typedef struct {
    const char *key; /* interned */
    int part;        /* of a shape, or -1 */
} column;

typedef struct {
    const ws_study *study;
    const ws_request *request;
    JsonObject *origin, *host;
    FILE *stream;
    GString *text; /* not written yet */
    uint64_t rows;

    WS_LIST(column) columns; /* of a table's launches */
    JsonArray *points;       /* for the end of JSON, like what follows */
    double seconds, serial_seconds;
    JsonObject *projected_seconds; /* by the number of cores */
} writer;

static void write_out(writer *writer)
{
    fputs(writer->text->str, writer->stream);
    g_string_truncate(writer->text, 0);
}

/* Its place on each axis. A sweep has but one program, which it leaves out. */
static JsonObject *new_point(const ws_study *study, uint32_t point)
{
    JsonObject *object = json_object_new();

    for (uint32_t i = study->is_sweep; i < study->axes.count; i++) {
        const ws_study_axis *axis = &study->axes.items[i];
        const char *value = ws_study_value(study, point, i);
        double number;

        if (axis->type == WS_KEY_TEXT || !ws_real_parse(value, &number))
            ws_json_set_text(object, axis->key, value);
        else if (axis->type == WS_KEY_INT)
            json_object_set_int_member(object, axis->key, (gint64)number);
        else
            json_object_set_double_member(object, axis->key, number);
    }
    return object;
}

static void add_column(void *context, const ws_field *field)
{
    writer *writer = context;
    bool is_shape = field->type == WS_FIELD_SHAPE;

    for (int part = is_shape ? 0 : -1; part < (is_shape ? 3 : 0); part++)
        *WS_APPEND(&writer->columns) = (column){ g_intern_string(field->key), part };
}

/* Those of a single run, which has a cell for a key even if no launch knows its value; then any
 * others that a point has. */
static void choose_columns(writer *writer)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    g_autofree char *mode = ws_json_text_in(writer->origin, "mode");
    const GPtrArray *jobs = writer->study->jobs;

    ws_visit_field_keys(NULL, g_strcmp0(mode, "functional") == 0, add_column, writer);
    for (uint32_t i = 0; i < writer->columns.count; i++)
        g_hash_table_add(known, (char *)writer->columns.items[i].key);
    for (guint i = 0; i < jobs->len; i++) {
        const ws_result *result = ((ws_job *)jobs->pdata[i])->result;

        for (guint j = 0; result && j < result->keys->len; j++)
            if (g_hash_table_add(known, result->keys->pdata[j]))
                add_column(writer, &(ws_field){ .key = result->keys->pdata[j] });
    }
}

static void append_csv_head(writer *writer)
{
    const ws_study *study = writer->study;

    choose_columns(writer);
    for (uint32_t i = study->is_sweep; i < study->axes.count; i++) {
        ws_append_csv_text(writer->text, study->axes.items[i].key);
        g_string_append_c(writer->text, ',');
    }
    if (!study->is_sweep)
        g_string_append(writer->text, "exit_status,");
    for (const column *column = writer->columns.items;
         column < writer->columns.items + writer->columns.count; column++) {
        ws_append_csv_text(writer->text, column->key);
        if (column->part >= 0)
            g_string_append_printf(writer->text, "_%c", "xyz"[column->part]);
        g_string_append_c(writer->text, ',');
    }
    g_string_append(writer->text, "origin,host\n");
}

/* With the comma after it. `node` may be null. */
static void append_cell(GString *text, JsonNode *node)
{
    if (node && json_node_get_value_type(node) == G_TYPE_STRING)
        ws_append_csv_text(text, json_node_get_string(node));
    else if (node && JSON_NODE_HOLDS_VALUE(node))
        ws_append_json(text, node, 0);
    g_string_append_c(text, ',');
}

static void append_object_cell(GString *text, JsonObject *object)
{
    g_autoptr(GString) cell = g_string_new(NULL);

    ws_append_json_line(cell, object);
    ws_append_csv_text(text, cell->str);
}

static JsonNode *cell_of(JsonObject *launch, const column *column)
{
    JsonArray *shape = ws_json_array_in(launch, column->key);

    if (column->part < 0)
        return launch ? json_object_get_member(launch, column->key) : NULL;
    return shape && json_array_get_length(shape) == 3 ? json_array_get_element(shape, column->part)
                                                      : NULL;
}

/* `launch` may be null. */
static void append_row(writer *writer, const char *start, JsonObject *launch)
{
    g_string_append(writer->text, start);
    for (uint32_t i = 0; i < writer->columns.count; i++)
        append_cell(writer->text, cell_of(launch, &writer->columns.items[i]));
    if (!writer->rows)
        append_object_cell(writer->text, writer->origin);
    g_string_append_c(writer->text, ',');
    if (!writer->rows++)
        append_object_cell(writer->text, writer->host);
    g_string_append_c(writer->text, '\n');
    write_out(writer);
}

/* In a study's table every point has a row, even with no launch. */
static void append_csv_point(writer *writer, uint32_t index, JsonObject *statistics)
{
    const ws_study *study = writer->study;
    const ws_result *result = ws_study_result(study, index);
    g_autoptr(JsonObject) point = new_point(study, index);
    g_autoptr(GList) values = json_object_get_values(point);
    g_autoptr(GPtrArray) launches = ws_json_objects_in(statistics, "kernels");
    g_autoptr(GString) start = g_string_new(NULL);

    for (const GList *value = values; value; value = value->next)
        append_cell(start, value->data);
    if (!study->is_sweep && result)
        g_string_append_printf(start, "%d", result->exit_status);
    if (!study->is_sweep)
        g_string_append_c(start, ',');
    if (!study->is_sweep && !launches->len)
        append_row(writer, start->str, NULL);
    for (guint i = 0; i < launches->len; i++)
        append_row(writer, start->str, launches->pdata[i]);
}

static void append_member(GString *text, const char *name, JsonNode *node)
{
    g_string_append_printf(text, "\n  \"%s\": ", name);
    ws_append_json(text, node, 2);
}

static void copy_member(JsonObject *from, const char *name, JsonNode *node, void *to)
{
    (void)from;
    json_object_set_member(to, name, json_node_copy(node));
}

static JsonNode *findings_of(const writer *writer, JsonObject *statistics)
{
    g_autofree char *mode = ws_json_text_in(statistics ? statistics : writer->origin, "mode");

    if (ws_json_array_in(statistics, "findings"))
        return json_object_dup_member(statistics, "findings");
    return g_strcmp0(mode, "functional") == 0 ? NULL : json_from_string("[]", NULL);
}

static void append_json_head(writer *writer, JsonObject *first)
{
    g_autoptr(GList) names = json_object_get_members(writer->origin);
    g_autoptr(JsonNode) findings = findings_of(writer, first);

    g_string_append_c(writer->text, '{');
    for (const GList *name = names; name; name = name->next) {
        append_member(writer->text, name->data, json_object_get_member(writer->origin, name->data));
        g_string_append_c(writer->text, ',');
    }
    if (findings)
        append_member(writer->text, "findings", findings);
    g_string_append_printf(writer->text, "%s\n  \"kernels\": [", findings ? "," : "");
}

static void add_host_times(writer *writer, JsonObject *host)
{
    JsonObject *projection = ws_json_object_in(host, "projection");
    JsonObject *speed_ups = ws_json_object_in(projection, "speed_up");
    g_autoptr(GList) counts = speed_ups ? json_object_get_members(speed_ups) : NULL;
    double seconds = fmax(0, ws_json_number_in(host, "simulation_seconds"));

    writer->seconds += seconds;
    writer->serial_seconds += fmax(0, seconds * ws_json_number_in(projection, "serial_share"));
    for (const GList *cores = counts; cores; cores = cores->next)
        json_object_set_double_member(
            writer->projected_seconds, cores->data,
            fmax(0, ws_json_number_in(writer->projected_seconds, cores->data)) +
                fmax(0, seconds / ws_json_number_in(speed_ups, cores->data)));
}

static void append_json_point(writer *writer, uint32_t index, JsonObject *statistics)
{
    const ws_result *result = ws_study_result(writer->study, index);
    g_autoptr(GPtrArray) launches = ws_json_objects_in(statistics, "kernels");

    if (!index)
        append_json_head(writer, statistics);
    if (!result)
        return;
    for (guint i = 0; i < launches->len; i++) {
        g_autoptr(JsonObject) launch = new_point(writer->study, index);

        json_object_foreach_member(launches->pdata[i], copy_member, launch);
        g_string_append(writer->text, writer->rows++ ? ",\n    " : "\n    ");
        ws_append_json_object(writer->text, launch, 4);
        write_out(writer);
    }

    JsonObject *point = new_point(writer->study, index);
    JsonNode *findings = findings_of(writer, statistics);
    if (findings)
        json_object_set_member(point, "findings", findings);
    json_object_set_int_member(point, "exit_status", result->exit_status);
    json_array_add_object_element(writer->points, point);
    add_host_times(writer, ws_json_object_in(statistics, "host"));
}

static JsonObject *new_projection(const writer *writer)
{
    g_autoptr(GList) counts = json_object_get_members(writer->projected_seconds);
    JsonObject *projection = json_object_new(), *speed_ups = json_object_new();

    for (const GList *cores = counts; cores; cores = cores->next)
        json_object_set_double_member(
            speed_ups, cores->data,
            fmax(0, writer->seconds / ws_json_number_in(writer->projected_seconds, cores->data)));
    json_object_set_double_member(projection, "serial_share",
                                  fmax(0, writer->serial_seconds / writer->seconds));
    json_object_set_object_member(projection, "speed_up", speed_ups);
    return projection;
}

static void append_json_tail(writer *writer)
{
    g_autoptr(JsonNode) points = json_node_init_array(json_node_alloc(), writer->points);
    g_autoptr(JsonObject) host = json_object_new();
    g_autofree char *folder = g_get_current_dir();

    json_object_set_int_member(host, "threads", writer->request->options.threads);
    json_object_set_double_member(host, "simulation_seconds", writer->seconds);
    if (writer->request->options.projects)
        json_object_set_object_member(host, "projection", new_projection(writer));
    json_object_foreach_member(writer->host, copy_member, host);
    ws_json_set_text(host, "folder", folder);
    g_string_append(writer->text, writer->rows ? "\n  ]," : "],");
    append_member(writer->text, "sweep", points);
    g_string_append_printf(writer->text, ",\n  \"exit_status\": %d,\n  \"host\": ",
                           ws_study_exit_status(writer->study));
    ws_append_json_object(writer->text, host, 2);
    g_string_append(writer->text, "\n}\n");
}

static bool write_points(writer *writer, bool is_csv, ws_error *error)
{
    const ws_study *study = writer->study;

    if (is_csv)
        append_csv_head(writer);
    for (uint32_t i = 0; i < study->points.count; i++) {
        const ws_job *job = study->points.items[i].job;
        g_autofree char *path = ws_job_path(study, job, WS_POINT_STATISTICS);
        g_autoptr(JsonObject) statistics = NULL;

        if (job->result && job->result->has_statistics &&
            !(statistics = ws_read_json(path, error))) {
            ws_error_append(error, _("; remove it, and its point is run again"));
            return false;
        }
        (is_csv ? append_csv_point : append_json_point)(writer, i, statistics);
    }
    if (!is_csv)
        append_json_tail(writer);
    write_out(writer);
    return true;
}

bool ws_write_study_statistics(const ws_study *study, const ws_request *request, const char *path,
                               ws_error *error)
{
    g_autoptr(JsonObject) origin = ws_study_origin(study, error);
    g_autoptr(JsonObject) host = ws_study_host_origin(study, &request->options);
    g_autoptr(JsonObject) projected = json_object_new();
    g_autoptr(JsonArray) points = json_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    g_auto(ws_output) output = { 0 };

    if (!origin || !ws_output_open(&output, path, error))
        return false;

    writer writer = { study,         request, origin,           host,
                      output.stream, text,    .points = points, .projected_seconds = projected };
    bool ok = write_points(&writer, g_str_has_suffix(path, ".csv"), error);
    g_free(writer.columns.items);
    return ok && ws_output_commit(&output, error);
}
