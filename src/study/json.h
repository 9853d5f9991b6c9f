/* The members of JSON objects that may hold anything. */
#pragma once

#include <json-glib/json-glib.h>

/* Null unless all of `text` is one object. */
JsonObject *ws_json_parse_object(const char *text);

/* These take null for `object`, and give null if the member is missing or of another kind. */
JsonObject *ws_json_object_in(JsonObject *object, const char *member);
JsonArray *ws_json_array_in(JsonObject *object, const char *member);
/* A number, text or truth value, as a command line spells it. To be freed. */
char *ws_json_text_in(JsonObject *object, const char *member);
/* A list of those, if it is not empty. To be freed. */
char **ws_json_words_in(JsonObject *object, const char *member);
/* NAN in place of null. */
double ws_json_number_in(JsonObject *object, const char *member);
/* The objects in a list, which that still owns; empty in place of null. */
GPtrArray *ws_json_objects_in(JsonObject *object, const char *member);

/* Bytes that are not UTF-8 are replaced. */
void ws_json_set_text(JsonObject *object, const char *member, const char *text);
void ws_json_set_words(JsonObject *object, const char *member, char *const *words);
