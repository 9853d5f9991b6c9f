#include "study/json_text.h"

#include "run/gpu_file.h"

enum { STEP = 2, NO_LINES = 1 << 20 /* an indent at which nothing gets lines */ };

void ws_append_real_digits(GString *text, const char *digits)
{
    g_string_append(text, digits);
    if (!strpbrk(digits, ".e"))
        g_string_append(text, ".0");
}

static void append_plainly(GString *text, JsonNode *node)
{
    g_autofree char *written = json_to_string(node, false);

    g_string_append(text, written);
}

void ws_append_json_text(GString *text, const char *value)
{
    g_autofree char *valid = g_utf8_make_valid(value, -1);
    g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), valid);

    append_plainly(text, node);
}

static void start_item(GString *text, bool is_first, bool has_line, int indent)
{
    if (has_line)
        g_string_append_printf(text, "%s\n%*s", is_first ? "" : ",", indent, "");
    else if (!is_first)
        g_string_append(text, ", ");
}

static void append_members(GString *text, JsonObject *object, bool has_lines, int indent)
{
    g_autoptr(GList) names = json_object_get_members(object);

    g_string_append(text, has_lines ? "{" : "{ ");
    for (const GList *name = names; name; name = name->next) {
        start_item(text, name == names, has_lines, indent + STEP);
        ws_append_json_text(text, name->data);
        g_string_append(text, ": ");
        ws_append_json(text, json_object_get_member(object, name->data), indent + has_lines * STEP);
    }
    start_item(text, true, has_lines, indent);
    g_string_append(text, has_lines ? "}" : " }");
}

static void append_list(GString *text, JsonArray *list, int indent)
{
    guint length = json_array_get_length(list);
    bool has_lines =
        length && indent < NO_LINES && JSON_NODE_HOLDS_OBJECT(json_array_get_element(list, 0));

    g_string_append_c(text, '[');
    for (guint i = 0; i < length; i++) {
        start_item(text, i == 0, has_lines, indent + STEP);
        ws_append_json(text, json_array_get_element(list, i), indent + STEP);
    }
    start_item(text, true, has_lines, indent);
    g_string_append_c(text, ']');
}

void ws_append_json(GString *text, JsonNode *node, int indent)
{
    if (JSON_NODE_HOLDS_OBJECT(node))
        append_members(text, json_node_get_object(node), indent <= STEP, indent);
    else if (JSON_NODE_HOLDS_ARRAY(node))
        append_list(text, json_node_get_array(node), indent);
    else if (json_node_get_value_type(node) == G_TYPE_DOUBLE)
        ws_append_real_digits(text, ws_gpu_exact_number(json_node_get_double(node)).text);
    else
        append_plainly(text, node);
}

void ws_append_json_object(GString *text, JsonObject *object, int indent)
{
    append_members(text, object, true, indent);
}

void ws_append_json_line(GString *text, JsonObject *object)
{
    append_members(text, object, false, NO_LINES);
}
