#include "study/result.h"

#include <math.h>

#include "study/files.h"

ws_result *ws_result_new(int exit_status)
{
    ws_result *result = g_new(ws_result, 1);

    *result = (ws_result){ .exit_status = exit_status, .keys = g_ptr_array_new() };
    return result;
}

void ws_result_free(ws_result *result)
{
    if (!result)
        return;
    g_strfreev(result->arguments);
    g_ptr_array_unref(result->keys);
    g_free(result->totals.items);
    g_free(result);
}

bool ws_result_write(const ws_result *result, const char *folder, ws_error *error)
{
    g_autofree char *path = g_build_filename(folder, WS_POINT_RESULT, NULL);
    g_autoptr(JsonObject) root = json_object_new();
    JsonObject *totals = json_object_new();
    JsonArray *keys = json_array_new();

    for (guint i = 0; i < result->keys->len; i++)
        json_array_add_string_element(keys, result->keys->pdata[i]);
    for (const ws_total *total = result->totals.items;
         total < result->totals.items + result->totals.count; total++) {
        if (total->value == floor(total->value) && fabs(total->value) < 0x1p62)
            json_object_set_int_member(totals, total->key, (gint64)total->value);
        else
            json_object_set_double_member(totals, total->key, total->value);
    }
    json_object_set_int_member(root, "format", WS_RESULT_FORMAT);
    json_object_set_int_member(root, "exit_status", result->exit_status);
    json_object_set_boolean_member(root, "final", result->is_final);
    json_object_set_boolean_member(root, "statistics", result->has_statistics);
    ws_json_set_words(root, "arguments", result->arguments);
    json_object_set_array_member(root, "keys", keys);
    json_object_set_object_member(root, "totals", totals);
    return ws_write_json(path, root, error);
}

ws_result *ws_result_read(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, WS_POINT_RESULT, NULL);
    g_autofree char *statistics = g_build_filename(folder, WS_POINT_STATISTICS, NULL);
    g_autoptr(JsonObject) root = ws_read_json(path, &(ws_error){ 0 });
    double exit_status = ws_json_number_in(root, "exit_status");
    bool has_statistics = ws_json_number_in(root, "statistics") == 1;
    JsonObject *totals = ws_json_object_in(root, "totals");

    if (ws_json_number_in(root, "format") != WS_RESULT_FORMAT || !totals ||
        !(exit_status >= 0 && exit_status <= UINT8_MAX) ||
        (has_statistics && access(statistics, F_OK) != 0))
        return NULL;

    ws_result *result = ws_result_new((int)exit_status);
    g_autoptr(GList) names = json_object_get_members(totals);
    g_auto(GStrv) keys = ws_json_words_in(root, "keys");

    result->is_final = ws_json_number_in(root, "final") == 1;
    result->has_statistics = has_statistics;
    result->arguments = ws_json_words_in(root, "arguments");
    for (char **key = keys; key && *key; key++)
        g_ptr_array_add(result->keys, (char *)g_intern_string(*key));
    for (const GList *name = names; name; name = name->next)
        *WS_APPEND(&result->totals) =
            (ws_total){ g_intern_string(name->data), ws_json_number_in(totals, name->data) };
    return result;
}

bool ws_result_is_current(const ws_result *result, ws_hasher *hasher, const ws_order *order)
{
    for (size_t i = 0; result->arguments && result->arguments[i] && order->command[i]; i++) {
        g_autofree char *hash =
            *result->arguments[i] ? ws_argument_hash(hasher, order, order->command[i]) : NULL;

        if (hash && strcmp(hash, result->arguments[i]) != 0)
            return false;
    }
    for (char **name = order->outputs; !result->exit_status && *name; name++) {
        g_autofree char *path = ws_order_path(order, *name);

        if (access(path, F_OK) != 0)
            return false;
    }
    return true;
}

double ws_result_total(const ws_result *result, const char *key)
{
    for (uint32_t i = 0; result && !result->exit_status && i < result->totals.count; i++)
        if (strcmp(result->totals.items[i].key, key) == 0)
            return result->totals.items[i].value;
    return NAN;
}
