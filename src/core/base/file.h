/* Reading and writing whole files. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "core/base/error.h"

/* Gives the bytes of a file or pipe, followed by a zero byte that `*size` does not count; the
 * caller frees them. Null on failure, and for a file of more than `limit` bytes. `size` may be
 * null. */
char *ws_file_read(const char *path, size_t limit, size_t *size, ws_error *error);

const char *ws_skip_byte_order_mark(const char *text);

typedef void ws_file_writer(FILE *file, const void *context);

/* Writes the file `temporary`, then renames it to `path`. On failure errno says why. */
bool ws_file_replace(const char *path, const char *temporary, ws_file_writer *write,
                     const void *context);

/* Writes where `name` is, if a relative one starts from the folder that holds `file`. */
bool ws_file_beside(const char *file, const char *name, char *path, size_t size, ws_error *error);
/* Finds the regular file that `file` names as `name`: beside it, or else from the working folder.
 */
bool ws_file_locate(const char *file, const char *name, char found[PATH_MAX]);
