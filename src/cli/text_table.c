#include "cli/text_table.h"

#include <string.h>

#include "views/wrap.h"

#define DOTS "..."

enum { GAP = 2, NARROWEST_CUT = 12 };

ws_text_table ws_text_table_new(const char *alignment)
{
    return (ws_text_table){ alignment, g_ptr_array_new_with_free_func(g_free) };
}

void ws_text_table_clear(ws_text_table *table)
{
    g_ptr_array_unref(table->cells);
}

void ws_take_cell(ws_text_table *table, char *text)
{
    g_ptr_array_add(table->cells, g_utf8_make_valid(text, -1));
    g_free(text);
}

void ws_add_cell(ws_text_table *table, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    ws_take_cell(table, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static size_t character_width(const char *at)
{
    gunichar character = g_utf8_get_char(at);

    return g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
}

size_t ws_text_columns(const char *text)
{
    size_t width = 0;

    for (; *text; text = g_utf8_next_char(text))
        width += character_width(text);
    return width;
}

int ws_padding(const char *text, size_t width)
{
    return (int)(width - ws_min(width, ws_text_columns(text)));
}

char *ws_cut_short(const char *text, size_t width)
{
    const char *end = text;

    if (ws_text_columns(text) <= width)
        return g_strdup(text);
    for (size_t used = strlen(DOTS); *end && (used += character_width(end)) <= width;)
        end = g_utf8_next_char(end);
    return g_strdup_printf("%.*s" DOTS, (int)(end - text), text);
}

static size_t *column_widths(const ws_text_table *table, size_t width)
{
    size_t columns = strlen(table->alignment), total = GAP * (columns - 1);
    size_t *widths = g_new0(size_t, columns);
    const char *elastic = strchr(table->alignment, 'e');

    for (guint i = 0; i < table->cells->len; i++)
        widths[i % columns] = ws_max(widths[i % columns], ws_text_columns(table->cells->pdata[i]));
    for (size_t i = 0; i < columns; i++)
        total += widths[i];
    if (elastic && total > width) {
        size_t *cut = &widths[elastic - table->alignment];

        *cut -= ws_min(total - width, *cut - ws_min(*cut, NARROWEST_CUT));
    }
    return widths;
}

void ws_text_table_print(const ws_text_table *table, FILE *stream, size_t width)
{
    size_t columns = strlen(table->alignment);
    size_t *widths = column_widths(table, width);
    g_autoptr(GString) line = g_string_new(NULL);

    for (guint i = 0; i < table->cells->len; i++) {
        size_t column = i % columns;
        g_autofree char *cell = ws_cut_short(table->cells->pdata[i], widths[column]);
        int spare = ws_padding(cell, widths[column]);
        int before = table->alignment[column] == 'r' ? spare : 0;

        g_string_append_printf(line, "%*s%s%*s", before, "", cell, spare - before + GAP, "");
        if (column == columns - 1) {
            fprintf(stream, "%s\n", g_strchomp(line->str));
            g_string_truncate(line, 0);
        }
    }
    g_free(widths);
}

static double measure(G_GNUC_UNUSED void *context, const char *text)
{
    return (double)ws_text_columns(text);
}

void ws_print_wrapped(const char *text, size_t indent, FILE *stream, size_t width)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GPtrArray) lines = ws_wrap(valid, (double)width - (double)indent, measure, NULL);

    for (guint i = 0; i < lines->len; i++)
        fprintf(stream, "%s%*s%s", i ? "\n" : "", i ? (int)indent : 0, "", (char *)lines->pdata[i]);
    fputc('\n', stream);
}

char *ws_make_visible(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *visible = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (g_unichar_isprint(character))
            g_string_append_unichar(visible, character);
        else
            g_string_append_printf(visible, "\\u%04x", character);
    }
    return g_string_free(visible, false);
}
