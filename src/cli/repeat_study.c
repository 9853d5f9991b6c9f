#include "cli/repeat_study.h"

#include "cli/study_origin.h"
#include "study/files.h"
#include "study/layer.h"

static bool fail_incomplete(ws_error *error)
{
    return ws_fail(error, WS_NOWHERE, _("it does not say all of how the study was made"));
}

static bool take_axes(ws_study *study, JsonObject *origin, ws_error *error)
{
    JsonObject *swept = ws_json_object_in(origin, "swept");
    JsonObject *baseline = ws_json_object_in(ws_json_object_in(origin, "study"), "baseline");
    g_autoptr(GList) keys = swept ? json_object_get_members(swept) : NULL;

    if (!keys || strcmp(keys->data, WS_PROGRAM_AXIS) != 0)
        return fail_incomplete(error);
    for (const GList *key = keys; key; key = key->next) {
        g_auto(GStrv) values = ws_json_words_in(swept, key->data);
        g_autofree char *first = ws_json_text_in(baseline, key->data);

        if (!values)
            return fail_incomplete(error);
        if (!ws_study_add_axis(study, key->data, values, WS_NOWHERE, error))
            return false;

        ws_study_axis *axis = &study->axes.items[study->axes.count - 1];
        axis->baseline = first ? MAX(ws_axis_find_value(axis, first), 0) : 0;
    }
    return true;
}

static bool take_order(ws_order *order, JsonObject *program, const char *folder, ws_error *error)
{
    *order = (ws_order){ .place = ws_json_text_in(program, "folder"),
                         .command = ws_json_words_in(program, "command"),
                         .input = ws_json_text_in(program, "input"),
                         .words = g_strdupv((char *[]){ "--quiet", NULL }) };
    if (!order->place || !order->command)
        return fail_incomplete(error);
    order->folder = ws_path_from(folder, order->place);
    if (ws_order_check(order, error))
        return true;
    ws_error_append(error, _("; change to the folder of the study file"));
    return false;
}

ws_study *ws_study_of_origin(JsonObject *origin, const char *folder, char *const *words,
                             ws_origin_taker *take, ws_error *error)
{
    JsonObject *host = ws_json_object_in(origin, "host");
    g_autoptr(GPtrArray) programs = ws_json_objects_in(host, "programs");
    g_autofree char *title = ws_json_text_in(ws_json_object_in(origin, "study"), "title");
    g_autofree char *substitute = ws_json_text_in(host, "substitute");
    g_autoptr(ws_study) study = ws_study_new(title ? title : "");

    if (!take_axes(study, origin, error) ||
        !(programs->len == study->axes.items[0].count || fail_incomplete(error)))
        return NULL;

    guint designs = ws_study_first_swept(study) > 1 ? study->axes.items[1].count : 1;
    char *substituting[] = { substitute ? "--substitute" : NULL, substitute, NULL };
    for (guint i = 0; i < programs->len * designs; i++) {
        g_autoptr(JsonObject) setup = ws_origin_of_setup(origin, i);
        g_auto(ws_order) order = { 0 };
        g_auto(ws_layers) layers;

        ws_layers_init(&layers);
        if (!(setup || fail_incomplete(error)) ||
            !take_order(&order, programs->pdata[i / designs], folder, error) ||
            !ws_layers_add_words(&layers, words, error) ||
            !(layers.options.substitute || ws_layers_add_words(&layers, substituting, error)) ||
            !take(&layers.options, setup, error) ||
            !ws_study_add_points(study, &order, &layers.options, &(int){ 0 }, error))
            return NULL;
    }
    return g_steal_pointer(&study);
}
