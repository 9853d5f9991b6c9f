#include "cli/statistics.h"

#include <inttypes.h>
#include <string.h>

#include "cli/finding_fields.h"
#include "cli/line_groups.h"
#include "core/base/real_text.h"
#include "run/csv.h"
#include "run/gpu_file.h"
#include "run/untranslated.h"
#include "study/json_text.h"

/* A JSON object or a CSV line, as far as it has come. */
typedef struct {
    GString *text;
    const char *separator;
    bool started;
} row;

static bool is_csv(const char *path)
{
    return g_str_has_suffix(path, ".csv");
}

bool ws_statistics_check_path(const char *path, ws_error *error)
{
    return is_csv(path) || g_str_has_suffix(path, ".json") ||
           ws_fail(error, (ws_loc){ .file = path },
                   _("the name of a statistics file must end in .json or .csv"));
}

static GString *next_cell(row *line)
{
    if (line->started)
        g_string_append(line->text, line->separator);
    line->started = true;
    return line->text;
}

static void append_real(GString *text, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    ws_append_real_digits(text, g_ascii_formatd(digits, sizeof digits, "%.12g", value));
}

/* Our keys need no escapes. */
static GString *next_member(row *object, const char *key)
{
    g_string_append_printf(next_cell(object), "\"%s\": ", key);
    return object->text;
}

static void put_json_field(void *context, const ws_field *field)
{
    if (field->type == WS_FIELD_UNKNOWN)
        return;

    GString *text = next_member(context, field->key);

    if (field->type == WS_FIELD_COUNT)
        g_string_append_printf(text, "%" PRIu64, field->count);
    else if (field->type == WS_FIELD_REAL)
        append_real(text, field->real);
    else if (field->type == WS_FIELD_TEXT)
        ws_append_json_text(text, field->text);
    else
        g_string_append_printf(text, "[%u, %u, %u]", field->shape.x, field->shape.y,
                               field->shape.z);
}

static void put_csv_field(void *context, const ws_field *field)
{
    GString *text = next_cell(context);

    if (field->type == WS_FIELD_COUNT)
        g_string_append_printf(text, "%" PRIu64, field->count);
    else if (field->type == WS_FIELD_REAL)
        append_real(text, field->real);
    else if (field->type == WS_FIELD_TEXT)
        ws_append_csv_text(text, field->text);
    else if (field->type == WS_FIELD_SHAPE)
        g_string_append_printf(text, "%u,%u,%u", field->shape.x, field->shape.y, field->shape.z);
}

static void put_csv_heading(void *context, const ws_field *field)
{
    const char *key = field->key;

    if (field->type == WS_FIELD_SHAPE)
        g_string_append_printf(next_cell(context), "%s_x,%s_y,%s_z", key, key, key);
    else
        g_string_append(next_cell(context), key);
}

static void visit_setting(const ws_gpu *gpu, const char *key, ws_field_visitor *visit, row *line)
{
    ws_gpu_entry entry;
    ws_field field = { .key = key, .type = WS_FIELD_TEXT, .text = entry.value };
    double number;

    if (ws_gpu_entry_named(gpu, key, &entry) && entry.is_number &&
        ws_real_parse(entry.value, &number))
        field = entry.is_whole
                    ? (ws_field){ key, .type = WS_FIELD_COUNT, .count = (uint64_t)number }
                    : (ws_field){ key, .type = WS_FIELD_REAL, .real = number };
    visit(line, &field);
}

static void append_csv_head(GString *text, const ws_recording *recording)
{
    row line = { text, .separator = "," };

    ws_visit_field_keys(&recording->gpu, recording->functional, put_csv_heading, &line);
    g_string_append(text, ",origin,host\n");
}

static void append_findings(GString *text, const ws_findings *findings,
                            const ws_recorded_module *module, int indent)
{
    row list = { text, .separator = "," };

    g_string_append_c(text, '[');
    for (uint32_t i = 0; i < findings->count; i++) {
        g_string_append_printf(next_cell(&list), "\n%*s{ ", indent + 2, "");
        ws_visit_finding(&findings->items[i], module, put_json_field,
                         &(row){ text, .separator = ", " });
        g_string_append(text, " }");
    }
    g_string_append_printf(text, "%s%*s]", list.started ? "\n" : "", list.started * indent, "");
}

static void append_run_findings(row *object, const ws_recording *recording, int indent)
{
    WS_UNTRANSLATED;
    g_auto(ws_findings) findings = ws_run_findings(recording);

    if (!recording->functional)
        append_findings(next_member(object, "findings"), &findings, NULL, indent);
}

static void append_json_words(GString *text, char *const *words)
{
    row list = { text, .separator = ", " };

    g_string_append_c(text, '[');
    for (; *words; words++)
        ws_append_json_text(next_cell(&list), *words);
    g_string_append_c(text, ']');
}

static void append_options(row *top, const ws_recording *recording)
{
    ws_append_json_text(next_member(top, "mode"), recording->functional ? "functional" : "timing");
    g_string_append(next_member(top, "cold"), recording->cold ? "true" : "false");
    if (recording->max_cycles)
        g_string_append_printf(next_member(top, "max_cycles"), "%" PRIu64, recording->max_cycles);
    if (*recording->timed)
        ws_append_json_text(next_member(top, "time"), recording->timed);
    if (recording->samples)
        g_string_append(next_member(top, "sample"), "true");
    if (recording->max_arch)
        g_string_append_printf(next_member(top, "max_arch"), "%u", recording->max_arch);
    if (recording->check_races)
        ws_append_json_text(next_member(top, "check"), "race");
    if (recording->allow_overruns)
        g_string_append(next_member(top, "allow_overruns"), "true");
}

/* Reals have all their digits here, so that a repeated run gets the very same GPU. */
static void append_gpu_keys(row *object, const ws_gpu *gpu)
{
    ws_gpu_entry entry;

    for (const ws_gpu_key *key = ws_gpu_keys; key < ws_gpu_keys + ws_gpu_key_count; key++)
        if (key->type == WS_KEY_REAL)
            ws_append_real_digits(next_member(object, key->key), ws_gpu_get_exactly(gpu, key).text);
        else
            visit_setting(gpu, key->key, put_json_field, object);
    for (size_t i = ws_gpu_key_count; ws_gpu_entry_at(gpu, i, &entry); i++)
        if (!entry.is_path)
            visit_setting(gpu, entry.key, put_json_field, object);
}

/* How the run was made, but for what depends on the host. `inner_gap` precedes each key of the GPU.
 */
static void append_origin(row *top, const ws_recording *recording, const char *inner_gap)
{
    g_autofree char *separator = g_strconcat(",", inner_gap, NULL);

    g_string_append_printf(next_member(top, "format"), "%d", WS_STATISTICS_FORMAT);
    ws_append_json_text(next_member(top, "version"), recording->version);
    append_options(top, recording);
    g_string_append_printf(next_member(top, "gpu"), "{%s", inner_gap);
    append_gpu_keys(&(row){ top->text, .separator = separator }, &recording->gpu);
    g_string_append_printf(top->text, "%s}", top->separator + strlen(","));
}

char *ws_statistics_origin(const ws_recording *recording)
{
    GString *text = g_string_new("{ ");

    append_origin(&(row){ text, .separator = ", " }, recording, " ");
    return g_string_free(g_string_append(text, " }"), false);
}

static void append_host_origin(row *host, const ws_recording *recording)
{
    ws_gpu_entry entry;

    append_json_words(next_member(host, "command"), recording->command);
    for (size_t i = ws_gpu_key_count; ws_gpu_entry_at(&recording->gpu, i, &entry); i++)
        if (entry.is_path)
            ws_append_json_text(next_member(host, entry.key), entry.value);
    if (*recording->host.substitute)
        ws_append_json_text(next_member(host, "substitute"), recording->host.substitute);
}

/* The last two cells of the first row. They leave out the folder, threads and times, so that one
 * command always gives the same table. */
static void append_csv_origin(row *line, const ws_recording *recording)
{
    g_autofree char *origin = ws_statistics_origin(recording);
    g_autoptr(GString) cell = g_string_new("{ ");

    ws_append_csv_text(next_cell(line), origin);
    append_host_origin(&(row){ cell, .separator = ", " }, recording);
    ws_append_csv_text(next_cell(line), g_string_append(cell, " }")->str);
}

static void append_json_head(GString *text, const ws_recording *recording)
{
    row top = { text, .separator = ",\n  " };

    g_string_append(text, "{\n  ");
    append_origin(&top, recording, "\n    ");
    append_run_findings(&top, recording, 2);
    g_string_append(next_member(&top, "kernels"), "[");
}

static void append_rows(GString *text, const ws_lines *lines, bool is_ptx, ws_text_index *index)
{
    ws_line_rows rows = is_ptx ? lines->ptx : lines->source;
    row list = { text, .separator = "," };

    g_string_append_c(text, '[');
    for (uint32_t i = 0; i < rows.count; i++) {
        row object = { text, .separator = ", " };

        if (!is_ptx && !rows.items[i].source_line)
            continue;
        g_string_append(next_cell(&list), "\n        { ");
        ws_visit_row_fields(lines, &rows.items[i], is_ptx, index, put_json_field, &object);
        g_string_append(text, " }");
    }
    g_string_append(text, list.started ? "\n      ]" : "]");
}

/* The first launch of a group holds the lists of all. */
static void append_lines(GString *text, const ws_recording *recording,
                         const ws_recorded_launch *launch, const GPtrArray *group,
                         ws_text_index *index)
{
    const ws_recorded_launch *const *launches = (const ws_recorded_launch *const *)group->pdata;
    row object = { text, .separator = ", " };

    g_string_append(text, "{ ");
    ws_visit_lines_fields(launches[0]->number, group->len, put_json_field, &object);
    if (launch == launches[0]) {
        g_auto(ws_lines) lines = ws_lines_sum(recording, launches, group->len);

        append_rows(next_member(&object, "source"), &lines, false, index);
        append_rows(next_member(&object, "ptx"), &lines, true, index);
    }
    g_string_append(text, " }");
}

static void append_launch(GString *text, bool csv, bool is_first, const ws_recording *recording,
                          const ws_recorded_launch *launch, const GPtrArray *group,
                          ws_text_index *index)
{
    ws_field_visitor *put = csv ? put_csv_field : put_json_field;
    row line = { text, .separator = csv ? "," : ",\n      " };
    WS_UNTRANSLATED;
    g_auto(ws_findings) findings = ws_launch_findings(recording, launch);

    if (!csv)
        g_string_append(text, is_first ? "\n    {\n      " : ",\n    {\n      ");
    ws_visit_fields(launch, &recording->gpu, recording->functional, put, &line);
    if (!recording->functional)
        ws_visit_first_finding(&findings, put, &line);
    ws_visit_hash(&recording->modules.items[launch->module], put, &line);
    if (csv && !is_first)
        g_string_append(text, ",,");
    else if (csv)
        append_csv_origin(&line, recording);
    if (!csv && !recording->functional)
        append_findings(next_member(&line, "findings"), &findings,
                        &recording->modules.items[launch->module], 6);
    if (!csv && group)
        append_lines(next_member(&line, "lines"), recording, launch, group, index);
    g_string_append(text, csv ? "\n" : "\n    }");
}

static void write_out(FILE *stream, GString *text)
{
    fputs(text->str, stream);
    g_string_truncate(text, 0);
}

static int by_submission(const void *left, const void *right)
{
    const ws_recorded_launch *a = *(void *const *)left, *b = *(void *const *)right;

    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Launches of different streams need not start in the order in which the program made them. */
static GPtrArray *launches_as_submitted(const ws_recording *recording)
{
    GPtrArray *launches = g_ptr_array_sized_new(recording->launches.count);

    for (uint32_t i = 0; i < recording->launches.count; i++)
        g_ptr_array_add(launches, recording->launches.items[i]);
    g_ptr_array_sort(launches, by_submission);
    return launches;
}

static void append_projection(GString *text, const ws_phase_times *phases, double seconds)
{
    row projection = { text, .separator = ", " }, speed_ups = projection;

    g_string_append(text, "{ ");
    append_real(next_member(&projection, "serial_share"), ws_serial_share(phases, seconds));
    g_string_append(next_member(&projection, "speed_up"), "{ ");
    for (unsigned i = 0; i < WS_PROJECTED_COUNTS; i++) {
        g_string_append_printf(next_cell(&speed_ups), "\"%u\": ", ws_projected_cores(i));
        append_real(text, ws_projected_speed_up(phases, seconds, i));
    }
    g_string_append(text, " } }");
}

static void append_json_tail(GString *text, const ws_recording *recording, bool projects)
{
    row top = { text, ",\n  ", true }, host = { text, .separator = ",\n    " };

    g_string_append(text, recording->launches.count ? "\n  ]" : "]");
    g_string_append_printf(next_member(&top, "exit_status"), "%d", recording->exit_status);
    g_string_append(next_member(&top, "host"), "{\n    ");
    g_string_append_printf(next_member(&host, "threads"), "%u", recording->host.threads);
    append_real(next_member(&host, "simulation_seconds"), recording->host.simulation_seconds);
    if (projects)
        append_projection(next_member(&host, "projection"), &recording->host.phases,
                          recording->host.simulation_seconds);
    append_host_origin(&host, recording);
    if (*recording->host.folder)
        ws_append_json_text(next_member(&host, "folder"), recording->host.folder);
    g_string_append(text, "\n  }\n}\n");
}

bool ws_write_statistics(const ws_request *request, const ws_recording *recording, ws_error *error)
{
    g_auto(ws_output) output = { 0 };

    if (!request->stats)
        return true;
    if (!ws_output_open(&output, request->stats, error))
        return false;

    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) groups = ws_line_groups(recording);
    g_autoptr(GPtrArray) launches = launches_as_submitted(recording);
    g_auto(ws_text_index) index = { 0 };
    bool csv = is_csv(request->stats);

    (csv ? append_csv_head : append_json_head)(text, recording);
    for (uint32_t i = 0; i < launches->len; i++) {
        const ws_recorded_launch *launch = launches->pdata[i];

        append_launch(text, csv, i == 0, recording, launch, groups->pdata[launch->number], &index);
        write_out(output.stream, text);
    }
    if (!csv)
        append_json_tail(text, recording, request->options.projects);
    write_out(output.stream, text);
    return ws_output_commit(&output, error);
}
