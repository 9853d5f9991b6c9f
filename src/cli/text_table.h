/* Text in aligned columns, for a terminal. */
#pragma once

#include <glib.h>
#include <stdio.h>

#include "core/base/util.h"

typedef struct {
    const char *alignment; /* a letter a column: l, r, or e for one that may be cut short */
    GPtrArray *cells;      /* row by row */
} ws_text_table;

ws_text_table ws_text_table_new(const char *alignment);
void ws_text_table_clear(ws_text_table *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_text_table, ws_text_table_clear)

void ws_add_cell(ws_text_table *table, const char *format, ...) WS_PRINTF(2, 3);
/* Takes the text over. */
void ws_take_cell(ws_text_table *table, char *text);

/* Keeps within `width` as far as cutting short allows. */
void ws_text_table_print(const ws_text_table *table, FILE *stream, size_t width);

/* The columns that `text` takes in a terminal: two for a wide character. */
size_t ws_text_columns(const char *text);

/* The blanks that fill `text` up to `width` columns. A width in printf would count bytes. */
int ws_padding(const char *text, size_t width);

/* `text`, with dots in place of what does not fit `width`. To be freed. */
char *ws_cut_short(const char *text, size_t width);

/* `text` from a file, with escapes for what a terminal would obey or hide. To be freed. */
char *ws_make_visible(const char *text);

/* Prints `text` and a newline, broken by ws_wrap. The first line is already `indent` columns in. */
void ws_print_wrapped(const char *text, size_t indent, FILE *stream, size_t width);
