#include "core/base/excerpt.h"

#include <string.h>
#include <wchar.h>

void ws_excerpt_find(const char *text, unsigned line, char excerpt[WS_EXCERPT_BYTES])
{
    excerpt[0] = '\0';
    for (unsigned at = 1; text && at < line; at++) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    if (!text || !line)
        return;

    size_t length = strcspn(text, "\r\n");
    if (length >= WS_EXCERPT_BYTES)
        return;
    /* Control characters would command the terminal. */
    for (size_t i = 0; i < length; i++)
        excerpt[i] = (char)((unsigned char)text[i] < ' ' && text[i] != '\t' ? '?' : text[i]);
    excerpt[length] = '\0';
}

/* As far as the locale knows the character. */
static bool is_wide(const char *at)
{
    wchar_t character = 0;

    mbrtowc(&character, at, strlen(at), &(mbstate_t){ 0 });
    return wcwidth(character) == 2;
}

static void write_excerpt(FILE *stream, const char *excerpt, unsigned line, unsigned column)
{
    if (!*excerpt)
        return;

    int margin = fprintf(stream, "\n%5u | ", line);
    fputs(excerpt, stream);
    if (!column || column > strlen(excerpt) + 1)
        return;
    fprintf(stream, "\n%*s", margin - 1, "| ");
    for (const char *at = excerpt; at < excerpt + column - 1; at++) {
        bool continues_character = (*at & 0xc0) == 0x80;

        if (!continues_character)
            fputs(*at == '\t' ? "\t" : is_wide(at) ? "  " : " ", stream);
    }
    fputc('^', stream);
}

void ws_error_write(FILE *stream, const ws_error *error, const char *excerpt)
{
    char text[sizeof(ws_error) + sizeof ":4294967295:4294967295: "];

    ws_error_format(error, text, sizeof text);

    size_t first_line = strcspn(text, "\n");
    fwrite(text, 1, first_line, stream);
    write_excerpt(stream, excerpt, error->line, error->column);
    fputs(text + first_line, stream);
}
