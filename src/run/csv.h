/* Text as a cell of a CSV file. */
#pragma once

#include <glib.h>

/* What a spreadsheet would take for a formula gets an apostrophe before it. */
void ws_append_csv_text(GString *line, const char *text);

/* Reads the row at `*text`, and moves past it and any empty lines. The cells lie in `strings`, as
 * they were before ws_append_csv_text. Null if a quotation mark is not closed. */
GPtrArray *ws_take_csv_row(const char **text, GStringChunk *strings);
