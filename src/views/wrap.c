#include "views/wrap.h"

#include <pango/pango.h>
#include <stdbool.h>

/* Pango would also break at hyphens and slashes, which tears options and paths apart. */
static bool may_break_before(const char *at, const PangoLogAttr *rules)
{
    gunichar before = g_utf8_get_char(g_utf8_prev_char(at)), after = g_utf8_get_char(at);

    return !after || after == ' ' ||
           (rules->is_line_break && before != ' ' &&
            (g_unichar_iswide(before) || g_unichar_iswide(after)));
}

GPtrArray *ws_wrap(const char *text, double width, ws_text_measure *measure, void *context)
{
    int length = (int)g_utf8_strlen(text, -1);
    g_autofree PangoLogAttr *rules = g_new0(PangoLogAttr, length + 1);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    const char *start = text, *end = text, *at = text;

    pango_get_log_attrs(text, -1, -1, pango_language_get_default(), rules, length + 1);
    for (int i = 1; i <= length; i++) {
        at = g_utf8_next_char(at);
        if (!may_break_before(at, &rules[i]))
            continue;

        g_autofree char *longer = g_strndup(start, (gsize)(at - start));
        if (end > start && measure(context, longer) > width) {
            g_ptr_array_add(lines, g_strndup(start, (gsize)(end - start)));
            start = end + (*end == ' ');
        }
        end = at;
    }
    if (*start)
        g_ptr_array_add(lines, g_strdup(start));
    return lines;
}
