#include "core/base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { FIRST_ROOM = 16 * 1024 };

static bool fail_unreadable(const char *path, ws_error *error)
{
    const char *reason = strerror(errno);

    return ws_fail(error, (ws_loc){ .file = path }, _("cannot read the file: %s"), reason);
}

static bool fail_too_large(const char *path, size_t limit, ws_error *error)
{
    return ws_fail(error, (ws_loc){ .file = path },
                   _("the file is larger than the limit of %zu bytes"), limit);
}

/* A pipe has no size to ask for, so this reads until the end or just past the limit. */
static bool read_stream(FILE *stream, const char *path, size_t limit, char **bytes, size_t *size,
                        ws_error *error)
{
    struct stat status;

    if (fstat(fileno(stream), &status) != 0)
        return fail_unreadable(path, error);

    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (expected > limit)
        return fail_too_large(path, limit, error);
    for (size_t room = ws_max(expected + 1, FIRST_ROOM);; room *= 2) {
        char *grown = realloc(*bytes, room);

        if (!grown)
            return ws_fail_no_memory(error);
        *bytes = grown;
        *size += fread(grown + *size, 1, room - *size, stream);
        if (ferror(stream))
            return fail_unreadable(path, error);
        if (*size > limit)
            return fail_too_large(path, limit, error);
        if (*size < room) {
            grown[*size] = '\0';
            return true;
        }
    }
}

char *ws_file_read(const char *path, size_t limit, size_t *size, ws_error *error)
{
    FILE *stream = fopen(path, "rbe");
    char *bytes = NULL;
    size_t length = 0;

    if (!stream) {
        fail_unreadable(path, error);
        return NULL;
    }
    if (!read_stream(stream, path, limit, &bytes, &length, error)) {
        free(bytes);
        bytes = NULL;
    } else if (size) {
        *size = length;
    }
    fclose(stream);
    return bytes;
}

bool ws_file_replace(const char *path, const char *temporary, ws_file_writer *write,
                     const void *context)
{
    FILE *file = fopen(temporary, "we");

    if (!file)
        return false;
    write(file, context);

    bool is_whole = !ferror(file);

    if (fclose(file) == 0 && is_whole && rename(temporary, path) == 0)
        return true;

    int cause = errno;

    remove(temporary);
    errno = cause;
    return false;
}

bool ws_file_beside(const char *file, const char *name, char *path, size_t size, ws_error *error)
{
    const char *slash = strrchr(file, '/');
    int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - file) : 0;

    if ((size_t)snprintf(path, size, "%.*s%s", folder_length, file, name) >= size)
        return ws_fail(error, (ws_loc){ .file = file }, _("a path is too long: %s"), name);
    return true;
}

bool ws_file_locate(const char *file, const char *name, char found[PATH_MAX])
{
    char beside[PATH_MAX];
    struct stat status;
    ws_error too_long;

    return ((ws_file_beside(file, name, beside, sizeof beside, &too_long) &&
             realpath(beside, found)) ||
            realpath(name, found)) &&
           stat(found, &status) == 0 && S_ISREG(status.st_mode);
}

const char *ws_skip_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";

    return text + (strncmp(text, mark, strlen(mark)) ? 0 : strlen(mark));
}
