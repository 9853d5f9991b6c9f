#include "cli/stored_run.h"

#include <glib/gstdio.h>

#include "cli/outputs.h"
#include "cli/statistics.h"
#include "core/base/file.h"
#include "run/csv.h"

enum { MOST_BYTES = INT_MAX };

static guint add_key(ws_stored_run *run, const char *key)
{
    char *kept = g_string_chunk_insert(run->strings, key);

    g_ptr_array_add(run->keys, kept);
    g_hash_table_insert(run->places, kept, GUINT_TO_POINTER(run->keys->len));
    return run->keys->len;
}

const char *ws_stored_value(const ws_stored_run *run, guint launch, const char *key)
{
    const GPtrArray *values = run->launches->pdata[launch];
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(run->places, key));

    return place && place <= values->len && values->pdata[place - 1] ? values->pdata[place - 1]
                                                                     : "";
}

static void put_value(ws_stored_run *run, GPtrArray *values, const char *key, const char *value)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(run->places, key));

    if (!place)
        place = add_key(run, key);
    g_ptr_array_set_size(values, (int)MAX(values->len, place));
    values->pdata[place - 1] = g_string_chunk_insert(run->strings, value);
}

/* Like a table, it leaves out the lists of findings and lines, and has a key for each axis. */
static void add_json_launch(ws_stored_run *run, JsonObject *launch)
{
    static const char axes[] = "xyz";
    g_autoptr(GList) members = json_object_get_members(launch);
    GPtrArray *values = g_ptr_array_new();

    g_ptr_array_add(run->launches, values);
    for (const GList *member = members; member; member = member->next) {
        g_autofree char *value = ws_json_text_in(launch, member->data);
        g_auto(GStrv) shape = ws_json_words_in(launch, member->data);

        if (value)
            put_value(run, values, member->data, value);
        for (size_t i = 0; shape && shape[i] && axes[i]; i++) {
            g_autofree char *key = g_strdup_printf("%s_%c", (char *)member->data, axes[i]);

            put_value(run, values, key, shape[i]);
        }
    }
}

static bool read_json(ws_stored_run *run, const char *text, ws_loc place, ws_error *error)
{
    run->origin = ws_json_parse_object(text);

    JsonArray *launches = ws_json_array_in(run->origin, "kernels");
    guint count = launches ? json_array_get_length(launches) : 0;

    for (guint i = 0; i < count && JSON_NODE_HOLDS_OBJECT(json_array_get_element(launches, i)); i++)
        add_json_launch(run, json_array_get_object_element(launches, i));
    if (!launches || run->launches->len < count)
        return ws_fail(error, place,
                       _("these are not warpscope's statistics, or they are cut off"));
    json_object_remove_member(run->origin, "kernels");
    return true;
}

/* The two columns leave `keys`, since they are not about a launch. */
static bool take_csv_origin(ws_stored_run *run, ws_loc place, ws_error *error)
{
    JsonObject *host = NULL;

    run->origin = ws_json_parse_object(ws_stored_value(run, 0, "origin"));
    if (!run->origin || !(host = ws_json_parse_object(ws_stored_value(run, 0, "host"))))
        return ws_fail(error, place,
                       _("this table does not say how it was made: its first row lacks the cells "
                         "'origin' and 'host', as --stats writes them"));
    json_object_set_object_member(run->origin, "host", host);
    for (guint i = run->keys->len; i--;)
        if (g_strv_contains((const char *[]){ "origin", "host", NULL }, run->keys->pdata[i]))
            g_ptr_array_remove_index(run->keys, i);
    return true;
}

static bool is_blank(const GPtrArray *cells)
{
    for (guint i = 0; i < cells->len; i++)
        if (strspn(cells->pdata[i], " \t") < strlen(cells->pdata[i]))
            return false;
    return true;
}

static bool read_csv(ws_stored_run *run, const char *text, ws_loc place, ws_error *error)
{
    g_autoptr(GPtrArray) header = ws_take_csv_row(&text, run->strings);

    for (guint i = 0; header && i < header->len; i++)
        add_key(run, header->pdata[i]);
    while (header && *text) {
        g_autoptr(GPtrArray) cells = ws_take_csv_row(&text, run->strings);

        if (cells && is_blank(cells))
            continue;
        if (!cells || cells->len != header->len)
            return ws_fail(error, place,
                           _("row %u does not have the %u cells of the header; is the file cut "
                             "off, or not separated by commas?"),
                           run->launches->len + 2, header->len);
        g_ptr_array_add(run->launches, g_steal_pointer(&cells));
    }
    return !run->launches->len || take_csv_origin(run, place, error);
}

static bool read_statistics(ws_stored_run *run, const char *path, ws_error *error)
{
    g_autofree char *bytes = ws_file_read(path, MOST_BYTES, NULL, error);
    ws_loc place = { .file = path };

    if (!bytes)
        return false;

    const char *text = ws_skip_byte_order_mark(bytes);
    if (!(g_str_has_suffix(path, ".csv") ? read_csv : read_json)(run, text, place, error))
        return false;

    g_autofree char *format = ws_json_text_in(run->origin, "format");
    return !run->origin || (format && g_ascii_strtod(format, NULL) == WS_STATISTICS_FORMAT) ||
           ws_fail(error, place,
                   _("these statistics are not of format %d, which this warpscope reads"),
                   WS_STATISTICS_FORMAT);
}

/* By way of its table, so that it has just the keys that a run writes. */
static bool read_recording(ws_stored_run *run, const char *path, ws_error *error)
{
    g_autoptr(ws_recording) recording = ws_recording_load(path, error);
    g_autofree char *table = recording ? ws_make_temporary("warpscope-XXXXXX.csv", error) : NULL;

    if (!table)
        return false;

    bool ok = ws_write_statistics(&(ws_request){ .stats = table }, recording, error) &&
              read_statistics(run, table, error);
    g_unlink(table);
    if (ok && run->origin) {
        json_object_set_int_member(run->origin, "exit_status", recording->exit_status);
        json_object_set_string_member(ws_json_object_in(run->origin, "host"), "folder",
                                      recording->host.folder);
    }
    return ok;
}

bool ws_stored_run_read(ws_stored_run *run, const char *path, ws_error *error)
{
    *run = (ws_stored_run){
        .keys = g_ptr_array_new(),
        .launches = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .places = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(4096),
    };
    if (ws_target_kind_of(path) == WS_TARGET_RECORDING)
        return read_recording(run, path, error);
    if (ws_statistics_check_path(path, error))
        return read_statistics(run, path, error);
    return ws_fail(
        error, (ws_loc){ .file = path },
        _("a run is repeated from its statistics (.json, .csv) or its recording (.wsr)"));
}

void ws_stored_run_clear(ws_stored_run *run)
{
    g_clear_pointer(&run->origin, json_object_unref);
    g_clear_pointer(&run->keys, g_ptr_array_unref);
    g_clear_pointer(&run->launches, g_ptr_array_unref);
    g_clear_pointer(&run->places, g_hash_table_unref);
    g_clear_pointer(&run->strings, g_string_chunk_free);
}
