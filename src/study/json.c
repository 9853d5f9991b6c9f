#include "study/json.h"

#include <math.h>

#include "run/gpu_file.h"

static JsonNode *member_of_type(JsonObject *object, const char *member, JsonNodeType type)
{
    JsonNode *node = object ? json_object_get_member(object, member) : NULL;

    return node && JSON_NODE_TYPE(node) == type ? node : NULL;
}

JsonObject *ws_json_object_in(JsonObject *object, const char *member)
{
    JsonNode *node = member_of_type(object, member, JSON_NODE_OBJECT);

    return node ? json_node_get_object(node) : NULL;
}

JsonArray *ws_json_array_in(JsonObject *object, const char *member)
{
    JsonNode *node = member_of_type(object, member, JSON_NODE_ARRAY);

    return node ? json_node_get_array(node) : NULL;
}

static char *text_of(JsonNode *node)
{
    if (!node || !JSON_NODE_HOLDS_VALUE(node))
        return NULL;
    if (json_node_get_value_type(node) == G_TYPE_STRING)
        return json_node_dup_string(node);
    if (json_node_get_value_type(node) == G_TYPE_DOUBLE)
        return g_strdup(ws_gpu_exact_number(json_node_get_double(node)).text);
    return json_to_string(node, false);
}

char *ws_json_text_in(JsonObject *object, const char *member)
{
    return text_of(member_of_type(object, member, JSON_NODE_VALUE));
}

char **ws_json_words_in(JsonObject *object, const char *member)
{
    JsonArray *list = ws_json_array_in(object, member);
    guint count = list ? json_array_get_length(list) : 0;
    g_auto(GStrv) words = count ? g_new0(char *, count + 1) : NULL;

    for (guint i = 0; i < count; i++)
        if (!(words[i] = text_of(json_array_get_element(list, i))))
            return NULL;
    return g_steal_pointer(&words);
}

double ws_json_number_in(JsonObject *object, const char *member)
{
    JsonNode *node = member_of_type(object, member, JSON_NODE_VALUE);

    return node && json_node_get_value_type(node) != G_TYPE_STRING ? json_node_get_double(node)
                                                                   : NAN;
}

GPtrArray *ws_json_objects_in(JsonObject *object, const char *member)
{
    GPtrArray *objects = g_ptr_array_new();
    JsonArray *list = ws_json_array_in(object, member);

    for (guint i = 0; list && i < json_array_get_length(list); i++)
        if (JSON_NODE_HOLDS_OBJECT(json_array_get_element(list, i)))
            g_ptr_array_add(objects, json_array_get_object_element(list, i));
    return objects;
}

void ws_json_set_text(JsonObject *object, const char *member, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    json_object_set_string_member(object, member, valid);
}

void ws_json_set_words(JsonObject *object, const char *member, char *const *words)
{
    JsonArray *list = json_array_new();

    for (; *words; words++) {
        g_autofree char *valid = g_utf8_make_valid(*words, -1);

        json_array_add_string_element(list, valid);
    }
    json_object_set_array_member(object, member, list);
}

JsonObject *ws_json_parse_object(const char *text)
{
    g_autoptr(JsonNode) root = json_from_string(text, NULL);

    return root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_dup_object(root) : NULL;
}
