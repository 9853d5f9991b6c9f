#include "core/base/paths.h"

#include <dlfcn.h>
#include <libintl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/configured_dirs.h"

static const struct {
    const char *installed, *uninstalled;
} dirs[] = {
    [WS_DIR_DATA] = { WS_PKGDATADIR, WS_SOURCEDIR "/data" },
    [WS_DIR_ADAPTERS] = { WS_PKGLIBDIR, WS_BUILDDIR "/.libs" },
    [WS_DIR_HELPERS] = { WS_PKGLIBEXECDIR, WS_BUILDDIR },
    [WS_DIR_PROGRAMS] = { WS_BINDIR, WS_BUILDDIR },
    [WS_DIR_LOCALE] = { WS_LOCALEDIR, WS_BUILDDIR "/locale" },
};

/* Where `make install` puts programs and libraries. */
static const char *const code_dirs[] = { WS_PKGLIBEXECDIR, WS_PKGLIBDIR, WS_LIBDIR, WS_BINDIR };

/* What follows `folder` in `path`, or null if `path` is not in it. */
static const char *below(const char *path, const char *folder)
{
    size_t length = strlen(folder);

    while (length && folder[length - 1] == '/')
        length--;
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length;
}

/* The folder of the program or library that this code is linked into. */
static bool find_own_folder(char folder[PATH_MAX])
{
    Dl_info symbol;
    struct link_map *object;

    if (!dladdr1(code_dirs, &symbol, (void **)&object, RTLD_DL_LINKMAP))
        return false;
    /* The loader leaves the name of the main program empty. */
    if (!realpath(object->l_name[0] ? object->l_name : "/proc/self/exe", folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

static bool holds_installation(const char *prefix)
{
    const char *data = below(WS_PKGDATADIR, WS_PREFIX);
    char path[PATH_MAX];

    return data && (size_t)snprintf(path, sizeof path, "%s%s/gpus", prefix, data) < sizeof path &&
           access(path, F_OK) == 0;
}

/* The prefix of the installation that has code in `folder`, wherever it has been moved. */
static bool find_prefix(const char *folder, char prefix[PATH_MAX])
{
    for (size_t i = 0; i < WS_COUNT(code_dirs); i++) {
        const char *tail = below(code_dirs[i], WS_PREFIX);

        if (!tail || strlen(tail) > strlen(folder))
            continue;
        size_t length = strlen(folder) - strlen(tail);
        snprintf(prefix, PATH_MAX, "%.*s", (int)length, folder);
        if (strcmp(folder + length, tail) == 0 && holds_installation(prefix))
            return true;
    }
    return false;
}

/* False if the path is too long. */
static bool locate(ws_dir dir, const char *name, char path[PATH_MAX])
{
    char own[PATH_MAX], prefix[PATH_MAX];
    const char *head = dirs[dir].installed, *tail = "";

    if (find_own_folder(own)) {
        /* An installation is looked for first, since a prefix may lie inside the build tree. */
        if (below(head, WS_PREFIX) && find_prefix(own, prefix)) {
            tail = below(head, WS_PREFIX);
            head = prefix;
        } else if (below(own, WS_BUILDDIR)) {
            head = dirs[dir].uninstalled;
        }
    }
    return snprintf(path, PATH_MAX, "%s%s%s%s", head, tail, name ? "/" : "", name ? name : "") <
           PATH_MAX;
}

bool ws_path(ws_dir dir, const char *name, char path[PATH_MAX], ws_error *error)
{
    return locate(dir, name, path) || ws_fail(error, WS_NOWHERE, _("a path is too long: %s"), path);
}

void ws_bind_translations(void)
{
    char folder[PATH_MAX];

    if (locate(WS_DIR_LOCALE, NULL, folder))
        bindtextdomain(PACKAGE, folder);
    /* Figures, recordings and the window take all text for UTF-8, whatever the locale's is. */
    bind_textdomain_codeset(PACKAGE, "UTF-8");
}
