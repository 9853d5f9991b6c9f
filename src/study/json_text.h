/* JSON in the manner of the statistics: short reals, and a line for each row of a list. */
#pragma once

#include <json-glib/json-glib.h>

/* Always with a point or an exponent, so that a column has one type for those who read it. */
void ws_append_real_digits(GString *text, const char *digits);
void ws_append_json_text(GString *text, const char *value);

/* `indent` is that of the line on which the value starts. */
void ws_append_json(GString *text, JsonNode *node, int indent);
/* All in one line. */
void ws_append_json_line(GString *text, JsonObject *object);
/* With a line for each member. */
void ws_append_json_object(GString *text, JsonObject *object, int indent);
