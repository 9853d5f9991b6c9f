/* Where warpscope's own files are. The answer follows the running code: a build tree uses its own
 * files, and an installation may be moved as a whole. */
#pragma once

#include <limits.h>

#include "core/base/error.h"

typedef enum {
    /*                  installed            in a build tree */
    WS_DIR_DATA,     /* $(pkgdatadir)        $(top_srcdir)/data */
    WS_DIR_ADAPTERS, /* $(pkglibdir)         $(top_builddir)/.libs */
    WS_DIR_HELPERS,  /* $(pkglibexecdir)     $(top_builddir) */
    WS_DIR_PROGRAMS, /* $(bindir)            $(top_builddir) */
    WS_DIR_LOCALE,   /* $(localedir)         $(top_builddir)/locale */
} ws_dir;

/* Writes the absolute path of `name` in one of the folders, or of the folder if `name` is null.
 * It fails only if that is too long; the file need not exist. */
bool ws_path(ws_dir dir, const char *name, char path[PATH_MAX], ws_error *error);

/* Tells gettext where our translations are. The first message does so. */
void ws_bind_translations(void);
