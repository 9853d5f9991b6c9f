/* Problems and errors as people read them. */
#include <stdlib.h>

#include "core/base/excerpt.h"
#include "core/base/file.h"
#include "run/demangle.h"
#include "run/recording.h"

enum { MOST_EXCERPTED_FILE_BYTES = 16 << 20 };

static char *describe(const ws_error *error, const char *excerpt)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);

    if (!stream)
        return g_strdup(error->message);
    ws_error_write(stream, error, excerpt);
    fclose(stream);
    return text;
}

/* Only a plain file can be read again. */
static void read_excerpt(const ws_error *error, char excerpt[WS_EXCERPT_BYTES])
{
    g_autofree char *text = NULL;
    ws_error unreadable;

    if (error->line && g_file_test(error->file, G_FILE_TEST_IS_REGULAR))
        text = ws_file_read(error->file, MOST_EXCERPTED_FILE_BYTES, NULL, &unreadable);
    ws_excerpt_find(text, error->line, excerpt);
}

/* Translations have quotation marks of their own, which are outside ASCII. */
static bool is_quote(char byte)
{
    return byte == '\'' || (byte & 0x80);
}

/* The first mangled name in quotation marks, or null. */
static const char *find_mangled(const char *text, size_t *length)
{
    for (const char *name = text; (name = strstr(name, "_Z")); name++) {
        if (name == text || !is_quote(name[-1]))
            continue;
        for (*length = 0; name[*length] && !is_quote(name[*length]);)
            ++*length;
        return name;
    }
    return NULL;
}

/* The target's process has no demangler. A mistake in a file keeps the name that the file needs. */
static GString *with_readable_names(const ws_problem *problem)
{
    GString *message = g_string_new(NULL);
    const char *rest = problem->message;
    bool keeps_names = ws_exit_status(problem->cause) == WS_EXIT_BAD_INPUT;
    size_t length;

    for (const char *found; !keeps_names && (found = find_mangled(rest, &length));) {
        g_autofree char *name = g_strndup(found, length);
        g_autofree char *demangled = ws_demangle(name);
        g_autofree char *readable = ws_shorten_name(demangled);
        /* A variable of a function has that function's whole name before its own. */
        const char *scope = g_str_has_prefix(name, "_ZZ") ? g_strrstr(readable, "::") : NULL;

        g_string_append_len(message, rest, found - rest);
        g_string_append(message, scope ? scope + strlen("::") : readable);
        rest = found + length;
    }
    return g_string_append(message, rest);
}

char *ws_problem_format(const ws_problem *problem)
{
    g_autoptr(GString) message = with_readable_names(problem);
    ws_error error;

    ws_fail_as(&error, problem->cause, (ws_loc){ problem->file, problem->line, problem->column },
               "%s", message->str);
    return describe(&error, problem->source_line);
}

char *ws_error_describe(const ws_error *error)
{
    char excerpt[WS_EXCERPT_BYTES];

    read_excerpt(error, excerpt);
    return describe(error, excerpt);
}
