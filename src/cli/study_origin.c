#include "cli/study_origin.h"

#include "cli/statistics.h"
#include "core/base/gpu_keys.h"

/* From the order and not from the result, since a point may fail before it has one. */
static JsonObject *origin_of(const ws_order *order, ws_error *error)
{
    g_auto(ws_options) options = { 0 };
    ws_gpu gpu;

    if (!ws_order_options(order, &options, error) || !ws_options_load_gpu(&options, &gpu, error))
        return NULL;

    g_autoptr(ws_recording) recording = ws_recording_for_run(order->command, &options, &gpu);
    g_autofree char *text = ws_statistics_origin(recording);
    return ws_json_parse_object(text);
}

/* The members of `other` that differ, with null for those that it lacks. */
static JsonObject *difference(JsonObject *first, JsonObject *other)
{
    g_autoptr(GList) theirs = json_object_get_members(other), ours = json_object_get_members(first);
    JsonObject *changes = json_object_new();

    for (const GList *name = theirs; name; name = name->next) {
        JsonNode *was = json_object_get_member(first, name->data);
        JsonNode *is = json_object_get_member(other, name->data);

        if (was && json_node_equal(was, is))
            continue;
        if (was && JSON_NODE_HOLDS_OBJECT(was) && JSON_NODE_HOLDS_OBJECT(is))
            json_object_set_object_member(
                changes, name->data,
                difference(json_node_get_object(was), json_node_get_object(is)));
        else
            json_object_set_member(changes, name->data, json_node_copy(is));
    }
    for (const GList *name = ours; name; name = name->next)
        if (!json_object_has_member(other, name->data))
            json_object_set_null_member(changes, name->data);
    return changes;
}

/* The reverse. */
static JsonObject *apply(JsonObject *first, JsonObject *changes)
{
    g_autoptr(GList) ours = json_object_get_members(first),
                     theirs = json_object_get_members(changes);
    JsonObject *other = json_object_new();

    for (const GList *name = ours; name; name = name->next)
        json_object_set_member(other, name->data, json_object_dup_member(first, name->data));
    for (const GList *name = theirs; name; name = name->next) {
        JsonObject *was = ws_json_object_in(first, name->data);
        JsonObject *inner = ws_json_object_in(changes, name->data);

        if (JSON_NODE_HOLDS_NULL(json_object_get_member(changes, name->data)))
            json_object_remove_member(other, name->data);
        else if (was && inner)
            json_object_set_object_member(other, name->data, apply(was, inner));
        else
            json_object_set_member(other, name->data, json_object_dup_member(changes, name->data));
    }
    return other;
}

JsonObject *ws_origin_of_setup(JsonObject *origin, guint index)
{
    JsonObject *study = ws_json_object_in(origin, "study");
    g_auto(GStrv) places = ws_json_words_in(study, "setup_of");
    g_autoptr(GPtrArray) setups = ws_json_objects_in(study, "setups");
    guint64 place;

    return places && index < g_strv_length(places) && setups->len &&
                   g_ascii_string_to_unsigned(places[index], 10, 0, setups->len - 1, &place, NULL)
               ? apply(origin, setups->pdata[place])
               : NULL;
}

/* Takes `setup`. Equal ones are listed once, so that all fits a spreadsheet's cell. */
static guint find_or_add(JsonArray *setups, JsonObject *setup)
{
    guint count = json_array_get_length(setups);

    for (guint i = 0; i < count; i++) {
        if (json_object_equal(json_array_get_object_element(setups, i), setup)) {
            json_object_unref(setup);
            return i;
        }
    }
    json_array_add_object_element(setups, setup);
    return count;
}

static JsonObject *describe_study(const ws_study *study, JsonObject *first, ws_error *error)
{
    uint32_t stride = ws_study_stride(study, ws_study_first_swept(study) - 1);
    g_autoptr(JsonObject) whole = json_object_new();
    JsonArray *setups = json_array_new(), *places = json_array_new();
    JsonObject *baseline = json_object_new();

    ws_json_set_text(whole, "title", study->title);
    json_object_set_object_member(whole, "baseline", baseline);
    json_object_set_array_member(whole, "setups", setups);
    json_object_set_array_member(whole, "setup_of", places);
    for (const ws_study_axis *axis = study->axes.items + 1;
         axis < study->axes.items + study->axes.count; axis++)
        ws_json_set_text(baseline, axis->key, axis->values[axis->baseline]);
    for (uint32_t point = 0; point < study->points.count; point += stride) {
        g_autoptr(JsonObject) own = origin_of(&study->points.items[point].order, error);

        if (!own)
            return NULL;
        json_array_add_int_element(places, find_or_add(setups, difference(first, own)));
    }
    return g_steal_pointer(&whole);
}

JsonObject *ws_study_origin(const ws_study *study, ws_error *error)
{
    g_autoptr(JsonObject) origin = origin_of(&study->points.items[0].order, error);
    JsonObject *whole = origin && !study->is_sweep ? describe_study(study, origin, error) : NULL;

    if (!origin || (!study->is_sweep && !whole))
        return NULL;

    JsonObject *swept = json_object_new();
    for (uint32_t i = study->is_sweep; i < study->axes.count; i++)
        ws_json_set_words(swept, study->axes.items[i].key, study->axes.items[i].values);
    json_object_set_object_member(origin, "swept", swept);
    if (whole)
        json_object_set_object_member(origin, "study", whole);
    return g_steal_pointer(&origin);
}

static JsonObject *describe_program(const ws_order *order)
{
    JsonObject *program = json_object_new();

    ws_json_set_words(program, "command", order->command);
    ws_json_set_text(program, "folder", order->place);
    if (*order->input)
        ws_json_set_text(program, "input", order->input);
    return program;
}

static void add_plugin_files(JsonObject *host, const ws_order *order)
{
    g_auto(ws_options) options = { 0 };
    ws_gpu_entry entry;
    ws_error error;
    ws_gpu gpu;

    if (ws_order_options(order, &options, &error) && ws_options_load_gpu(&options, &gpu, &error))
        for (size_t i = ws_gpu_key_count; ws_gpu_entry_at(&gpu, i, &entry); i++)
            if (entry.is_path)
                ws_json_set_text(host, entry.key, entry.value);
}

JsonObject *ws_study_host_origin(const ws_study *study, const ws_options *options)
{
    JsonObject *host = json_object_new();

    if (study->is_sweep) {
        ws_json_set_words(host, "command", study->points.items[0].order.command);
    } else {
        JsonArray *programs = json_array_new();

        for (uint32_t i = 0; i < study->points.count; i += ws_study_stride(study, 0))
            json_array_add_object_element(programs,
                                          describe_program(&study->points.items[i].order));
        json_object_set_array_member(host, "programs", programs);
    }
    for (uint32_t point = 0; point < study->points.count;
         point += ws_study_stride(study, ws_study_first_swept(study) - 1))
        add_plugin_files(host, &study->points.items[point].order);
    if (options->substitute)
        ws_json_set_text(host, "substitute", options->substitute);
    return host;
}
