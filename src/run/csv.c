#include "run/csv.h"

#include <stdbool.h>

/* What a spreadsheet takes for the start of a formula. */
#define FORMULA_STARTS "=+-@\t\r"

void ws_append_csv_text(GString *line, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) cell = g_string_new(valid);

    if (*text && strchr(FORMULA_STARTS, *text))
        g_string_prepend_c(cell, '\'');
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(line, strpbrk(text, ",\"\r\n") ? "\"%s\"" : "%s", cell->str);
}

static bool take_cell(const char **text, GString *cell)
{
    const char *at = *text;
    bool is_quoted = false;

    g_string_truncate(cell, 0);
    for (; *at && (is_quoted || !strchr(",\r\n", *at)); at++) {
        if (*at != '"' || (is_quoted && at[1] == '"' && at++))
            g_string_append_c(cell, *at);
        else
            is_quoted = !is_quoted;
    }
    if (cell->len > 1 && cell->str[0] == '\'' && strchr(FORMULA_STARTS, cell->str[1]))
        g_string_erase(cell, 0, 1);
    *text = at;
    return !is_quoted;
}

GPtrArray *ws_take_csv_row(const char **text, GStringChunk *strings)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_autoptr(GString) cell = g_string_new(NULL);

    for (;; ++*text) {
        if (!take_cell(text, cell))
            return NULL;
        g_ptr_array_add(cells, g_string_chunk_insert_len(strings, cell->str, (gssize)cell->len));
        if (**text != ',')
            break;
    }
    *text += strspn(*text, "\r\n");
    return g_steal_pointer(&cells);
}
