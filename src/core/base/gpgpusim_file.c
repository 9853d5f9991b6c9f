#include "core/base/gpgpusim_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/file.h"

#define LINE_ENDS "\r\n"
#define BLANKS " \t" LINE_ENDS
#define PREFIX "-gpgpu_"

enum { MOST_BYTES = 16 << 20 };

static char *first_word(char *text)
{
    text = (char *)ws_skip_byte_order_mark(text);
    while (*(text += strspn(text, BLANKS)) == '#')
        text += strcspn(text, LINE_ENDS);
    return text;
}

bool ws_is_gpgpusim_file(const char *path)
{
    struct stat status;
    ws_error unreadable;
    char *text = stat(path, &status) == 0 && S_ISREG(status.st_mode)
                     ? ws_file_read(path, MOST_BYTES, NULL, &unreadable)
                     : NULL;
    bool starts_with_dash = text && *first_word(text) == '-';

    free(text);
    return starts_with_dash;
}

/* A comment ends with its line even within quotation marks. */
static void blank_out_comments(char *text)
{
    while ((text = strchr(text, '#')))
        memset(text, ' ', strcspn(text, LINE_ENDS));
}

typedef struct {
    char *at;
    ws_loc place;
} cursor;

static void skip(cursor *in, size_t length)
{
    for (; length; length--)
        in->place.line += *in->at++ == '\n';
}

/* Ends the word where it lies, and moves to the next. Null if its quotation is not closed. */
static char *take_word(cursor *in)
{
    bool is_quoted = *in->at == '"';
    char *word = in->at + is_quoted, *end = word + strcspn(word, is_quoted ? "\"" : BLANKS);

    if (is_quoted && !*end)
        return NULL;
    skip(in, end - in->at + is_quoted);
    skip(in, strspn(in->at, BLANKS));
    *end = '\0';
    return word;
}

static bool is_name(const char *word)
{
    return word[0] == '-' && (word[1] | ('a' - 'A')) >= 'a' && (word[1] | ('a' - 'A')) <= 'z';
}

static bool take_option(cursor *in, ws_gpgpusim_option *option, ws_error *error)
{
    ws_loc place = in->place;

    if (!is_name(in->at))
        return ws_fail(error, place,
                       _("an option such as -gpgpu_n_clusters is expected, not '%.*s'"),
                       (int)strcspn(in->at, BLANKS), in->at);
    *option = (ws_gpgpusim_option){ .name = take_word(in), .line = place.line };
    /* A switch may stand alone. */
    option->value = !*in->at || is_name(in->at) ? "" : take_word(in);
    if (!option->value)
        return ws_fail(error, place, _("a quotation mark (%c) is not closed"), '"');
    return strcmp(option->name, "-config") != 0 ||
           ws_fail(error, place, _("-config is not supported; put that file's text in its place"));
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const ws_gpgpusim_option *)left)->name,
                  ((const ws_gpgpusim_option *)right)->name);
}

/* All names lie in one text, so their addresses tell which came later. */
static int by_name_latest_first(const void *left, const void *right)
{
    const ws_gpgpusim_option *a = left, *b = right;
    int order = by_name(a, b);

    return order ? order : (a->name < b->name) - (a->name > b->name);
}

static void keep_latest(ws_gpgpusim_file *file)
{
    size_t kept = 0;

    qsort(file->options, file->count, sizeof *file->options, by_name_latest_first);
    for (size_t i = 0; i < file->count; i++)
        if (!kept || by_name(&file->options[kept - 1], &file->options[i]) != 0)
            file->options[kept++] = file->options[i];
    file->count = kept;
}

bool ws_gpgpusim_file_read(ws_gpgpusim_file *file, const char *path, ws_error *error)
{
    size_t size = 0, dashes = 0;

    *file =
        (ws_gpgpusim_file){ .path = path, .text = ws_file_read(path, MOST_BYTES, &size, error) };
    if (!file->text)
        return false;
    if (strlen(file->text) < size)
        return ws_fail(error, (ws_loc){ .file = path },
                       _("the file has a zero byte; save it as UTF-8 text"));
    blank_out_comments(file->text);
    for (const char *at = file->text; (at = strchr(at, '-')); at++)
        dashes++;
    file->options = calloc(dashes + 1, sizeof *file->options);
    if (!file->options)
        return ws_fail_no_memory(error);

    cursor in = { file->text, { path, .line = 1 } };
    for (skip(&in, first_word(in.at) - in.at); *in.at; file->count++)
        if (!take_option(&in, &file->options[file->count], error))
            return false;
    keep_latest(file);
    return true;
}

void ws_gpgpusim_file_free(ws_gpgpusim_file *file)
{
    free(file->options);
    free(file->text);
}

static ws_gpgpusim_option *use(ws_gpgpusim_file *file, const char *name)
{
    ws_gpgpusim_option *found = bsearch(&(ws_gpgpusim_option){ .name = name }, file->options,
                                        file->count, sizeof *found, by_name);

    if (found)
        found->is_used = true;
    return found;
}

ws_gpgpusim_option ws_gpgpusim_find(ws_gpgpusim_file *file, const char *name, const char *fallback)
{
    const ws_gpgpusim_option *found = use(file, name);
    char older[64];

    if (strncmp(name, PREFIX, strlen(PREFIX)) == 0) {
        snprintf(older, sizeof older, "-%s", name + strlen(PREFIX));

        const ws_gpgpusim_option *other = use(file, older);
        if (other && (!found || other->name > found->name))
            found = other;
    }
    return found ? *found : (ws_gpgpusim_option){ .name = name, .value = fallback };
}

ws_gpgpusim_part ws_gpgpusim_part_of(const char *value, unsigned group, unsigned part)
{
    ws_gpgpusim_part found = { "" };

    for (; group; group--)
        if (!(value = strchr(value, ',')) || !*++value)
            return found;
    for (; part; part--)
        if (*(value += strcspn(value, ":,")) != ':' || !*++value)
            return found;
    value += strspn(value, BLANKS);

    size_t length = strcspn(value, ":,;" BLANKS);
    /* What is cut short must not pass for a number. */
    snprintf(found.text, sizeof found.text, length < sizeof found.text ? "%.*s" : "%.*s...",
             (int)(length < sizeof found.text ? length : sizeof found.text - sizeof "..."), value);
    return found;
}
