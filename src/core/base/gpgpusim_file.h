/* The text of a gpgpusim.config: "-name value" pairs and # comments. */
#pragma once

#include "core/base/error.h"

typedef struct {
    const char *name; /* with its dash */
    const char *value;
    unsigned line; /* 0 if the file leaves it out */
    bool is_used;
} ws_gpgpusim_option;

typedef struct {
    const char *path;
    char *text;
    ws_gpgpusim_option *options; /* by name, and of each name only the last */
    size_t count;
} ws_gpgpusim_file;

/* Whether it is a regular file whose first word starts with a dash, as no libconfig text does. */
bool ws_is_gpgpusim_file(const char *path);

/* Free `file` on failure too. */
bool ws_gpgpusim_file_read(ws_gpgpusim_file *file, const char *path, ws_error *error);
void ws_gpgpusim_file_free(ws_gpgpusim_file *file);

/* Marks the option as used. A name is also found without "gpgpu_", as older releases spell some. */
ws_gpgpusim_option ws_gpgpusim_find(ws_gpgpusim_file *file, const char *name, const char *fallback);

typedef struct {
    char text[32];
} ws_gpgpusim_part;

/* Commas divide a value into groups, and colons a group into parts. Empty if there is none. */
ws_gpgpusim_part ws_gpgpusim_part_of(const char *value, unsigned group, unsigned part);
