/* Finds many lines of texts without reading them again for each. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Start from { 0 }. It knows a text by its address, so each must stay as it is. */
typedef struct {
    GHashTable *starts;
} ws_text_index;

void ws_text_index_clear(ws_text_index *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_text_index, ws_text_index_clear)

/* A line, counted from 1, as it is shown: valid UTF-8 of a few hundred characters at most, with
 * spaces for tabs and control characters and none at its end. Null if there is no such line.
 * To be freed. */
char *ws_text_line(ws_text_index *index, const char *text, uint32_t line);
/* The same with no indentation and no run of spaces, and empty if there is no such line. */
char *ws_text_line_compact(ws_text_index *index, const char *text, uint32_t line);
