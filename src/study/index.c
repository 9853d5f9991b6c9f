#include "study/index.h"

#include "study/files.h"

static JsonObject *describe_axis(const ws_study_axis *axis)
{
    JsonObject *object = json_object_new();

    ws_json_set_text(object, "key", axis->key);
    ws_json_set_words(object, "values", axis->values);
    ws_json_set_text(object, "baseline", axis->values[axis->baseline]);
    return object;
}

static JsonObject *describe_point(const ws_study *study, uint32_t index)
{
    const ws_study_point *point = &study->points.items[index];
    g_autofree char *name = ws_study_name_point(study, index, 0, " ");
    JsonObject *object = json_object_new();

    ws_json_set_text(object, "name", name);
    ws_json_set_text(object, "result", point->job->fingerprint);
    ws_json_set_text(object, "options", point->order.options);
    return object;
}

bool ws_index_write(const ws_study *study, ws_error *error)
{
    g_autofree char *path = g_build_filename(study->results, WS_STUDY_INDEX, NULL);
    g_autoptr(JsonObject) root = json_object_new();
    JsonArray *axes = json_array_new(), *points = json_array_new();

    for (uint32_t i = 0; i < study->axes.count; i++)
        json_array_add_object_element(axes, describe_axis(&study->axes.items[i]));
    for (uint32_t i = 0; i < study->points.count; i++)
        json_array_add_object_element(points, describe_point(study, i));
    json_object_set_int_member(root, "format", WS_INDEX_FORMAT);
    ws_json_set_text(root, "version", PACKAGE_VERSION);
    ws_json_set_text(root, "title", study->title);
    json_object_set_array_member(root, "axes", axes);
    json_object_set_array_member(root, "points", points);
    return ws_write_json(path, root, error);
}

static bool read_axis(ws_study *study, JsonObject *object)
{
    g_autofree char *key = ws_json_text_in(object, "key");
    g_autofree char *baseline = ws_json_text_in(object, "baseline");
    g_auto(GStrv) values = ws_json_words_in(object, "values");

    if (!key || !baseline || !values ||
        !ws_study_add_axis(study, key, values, WS_NOWHERE, &(ws_error){ 0 }))
        return false;

    ws_study_axis *axis = &study->axes.items[study->axes.count - 1];
    axis->baseline = MAX(ws_axis_find_value(axis, baseline), 0);
    return true;
}

static bool read_point(ws_study *study, JsonObject *object, GHashTable *known)
{
    g_autofree char *fingerprint = ws_json_text_in(object, "result");

    if (!fingerprint || !*fingerprint || strpbrk(fingerprint, "/."))
        return false;
    WS_APPEND(&study->points)->order = ws_order_copy(&(ws_order){ 0 });
    ws_study_give_job(study, study->points.count - 1, fingerprint, known);
    return true;
}

static bool read_lists(ws_study *study, JsonObject *root)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) axes = ws_json_objects_in(root, "axes");
    g_autoptr(GPtrArray) points = ws_json_objects_in(root, "points");
    bool ok = axes->len;

    for (guint i = 0; ok && i < axes->len; i++)
        ok = read_axis(study, axes->pdata[i]);
    ok = ok && points->len == study->axes.items[0].count * ws_study_stride(study, 0);
    for (guint i = 0; ok && i < points->len; i++)
        ok = read_point(study, points->pdata[i], known);
    return ok;
}

ws_study *ws_index_read(const char *results, ws_error *error)
{
    g_autofree char *path = g_build_filename(results, WS_STUDY_INDEX, NULL);
    g_autoptr(JsonObject) root = ws_read_json(path, error);
    g_autofree char *title = ws_json_text_in(root, "title");
    g_autoptr(ws_study) study = ws_study_new(title ? title : "");

    study->results = g_canonicalize_filename(results, NULL);
    if (ws_json_number_in(root, "format") == WS_INDEX_FORMAT && read_lists(study, root))
        return g_steal_pointer(&study);
    if (root)
        ws_fail(error, (ws_loc){ .file = path },
                _("this file is damaged, or of a later version; run the study again"));
    return NULL;
}

bool ws_index_refresh(ws_study *study)
{
    bool has_changed = false;

    for (guint i = 0; i < study->jobs->len; i++) {
        ws_job *job = study->jobs->pdata[i];
        g_autofree char *folder = ws_job_path(study, job, NULL);
        int64_t stamp = ws_file_stamp(folder);

        if (stamp == job->stamp)
            continue;
        ws_result_free(job->result);
        job->result = ws_result_read(folder);
        job->stamp = stamp;
        has_changed = true;
    }
    return has_changed;
}
