#include "views/svg.h"

static void append_number(GString *svg, const char *before, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf(svg, "%s%s", before,
                           g_ascii_formatd(digits, sizeof digits, "%.6g", value));
}

/* XML cannot hold most control characters, nor U+FFFE and U+FFFF, even as references. */
static char *escape(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) allowed = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool is_allowed = character < ' ' ? g_ascii_isspace(*at) && *at != '\f'
                                          : character != 0xfffe && character != 0xffff;

        g_string_append_unichar(allowed, is_allowed ? character : 0xfffd);
    }
    return g_markup_escape_text(allowed->str, -1);
}

void ws_svg_take_label(void *context, const ws_label *label)
{
    static const char *const anchors[] = { "start", "middle", "end" };
    g_autofree char *text = escape(label->text);
    GString *svg = context;

    append_number(svg, label->turned ? "<text transform=\"rotate(-90)\" x=\"" : "<text x=\"",
                  label->turned ? -label->y : label->x);
    append_number(svg, "\" y=\"", label->turned ? label->x : label->y);
    append_number(svg, "\" font-size=\"", label->size);
    g_string_append_printf(svg, "\" text-anchor=\"%s\" fill=\"#%06x\"%s%s>%s</text>\n",
                           anchors[label->align], label->color,
                           label->bold ? " font-weight=\"bold\"" : "",
                           label->mono ? " font-family=\"" WS_MONO_FONT "\"" : "", text);
}

/* cairo numbers its surfaces through the whole process; this counts them from 1 in each file. */
static gboolean renumber(const GMatchInfo *match, GString *result, void *seen)
{
    g_autofree char *kind = g_match_info_fetch(match, 1);
    char *name = g_match_info_fetch(match, 0);
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(seen, name));

    if (!number)
        number = g_hash_table_size(seen) + 1;
    g_hash_table_insert(seen, name, GUINT_TO_POINTER(number));
    g_string_append_printf(result, "%s%u", kind, number);
    return false;
}

char *ws_svg_finish(const char *drawing, const char *labels)
{
    g_autoptr(GRegex) ids =
        g_regex_new("(?<=id=\"|#)(surface|image|source-)[0-9]+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *svg = g_regex_replace_eval(ids, drawing, -1, 0, 0, renumber, seen, NULL);
    const char *end = g_strrstr(svg, "</svg>");

    return g_strdup_printf("%.*s<style>image, use { image-rendering: pixelated }</style>\n"
                           "<g font-family=\"'DejaVu Sans', Verdana, sans-serif\">\n%s</g>\n%s",
                           (int)(end - svg), svg, labels, end);
}
