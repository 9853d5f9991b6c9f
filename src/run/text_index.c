#include "run/text_index.h"

#include <string.h>

#include "core/base/file.h"

enum { TAB_WIDTH = 4, LONGEST_LINE = 400 };

void ws_text_index_clear(ws_text_index *index)
{
    g_clear_pointer(&index->starts, g_hash_table_unref);
}

static GPtrArray *starts_of(ws_text_index *index, const char *text)
{
    if (!index->starts)
        index->starts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

    GPtrArray *starts = g_hash_table_lookup(index->starts, text);

    if (!starts) {
        starts = g_ptr_array_new();
        g_ptr_array_add(starts, (char *)ws_skip_byte_order_mark(text));
        g_hash_table_insert(index->starts, (char *)text, starts);
    }
    return starts;
}

static const char *find_line(ws_text_index *index, const char *text, uint32_t line)
{
    GPtrArray *starts = starts_of(index, text);

    while (starts->len < line) {
        char *end = strchr(starts->pdata[starts->len - 1], '\n');

        if (!end)
            return NULL;
        g_ptr_array_add(starts, end + 1);
    }
    return line && *(char *)starts->pdata[line - 1] ? starts->pdata[line - 1] : NULL;
}

char *ws_text_line(ws_text_index *index, const char *text, uint32_t line)
{
    const char *at = find_line(index, text, line);

    if (!at)
        return NULL;

    g_autoptr(GString) shown = g_string_new(NULL);

    for (; *at && *at != '\n' && shown->len < LONGEST_LINE; at++) {
        g_string_append_c(shown, g_ascii_iscntrl(*at) ? ' ' : *at);
        while (*at == '\t' && shown->len % TAB_WIDTH)
            g_string_append_c(shown, ' ');
    }
    return g_utf8_make_valid(g_strchomp(shown->str), -1);
}

char *ws_text_line_compact(ws_text_index *index, const char *text, uint32_t line)
{
    char *shown = ws_text_line(index, text, line), *to = shown;

    if (!shown)
        return g_strdup("");
    for (const char *from = shown; *from; from++)
        if (*from != ' ' || (to > shown && to[-1] != ' '))
            *to++ = *from;
    *to = '\0';
    return shown;
}
