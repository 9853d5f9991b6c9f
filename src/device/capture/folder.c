/* The files of a capture: NAME.launch, and all else in the folder NAME.capture. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "device/capture/parts.h"

static bool fail_on(const char *path, ws_error *error)
{
    return ws_fail(error, (ws_loc){ .file = path }, _("cannot write the capture: %s"),
                   strerror(errno));
}

/* With `suffix` and, if `is_temporary`, this process's number in place of the launch file's own
 * extension. The option has left room for them. */
static void name_beside(const ws_capture *capture, const char *suffix, bool is_temporary,
                        char path[PATH_MAX])
{
    int stem = (int)(strrchr(capture->path, '.') - capture->path);

    snprintf(path, PATH_MAX, "%.*s.%s%.*d", stem, capture->path, suffix, 0,
             is_temporary ? getpid() : 0);
}

void ws_capture_folder_name(const ws_capture *capture, char name[PATH_MAX])
{
    name_beside(capture, "capture", false, name);

    const char *last = strrchr(name, '/') + 1;

    memmove(name, last, strlen(last) + 1);
}

void ws_capture_remove_folder(const char *folder)
{
    DIR *listing = opendir(folder);

    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

bool ws_capture_open_folder(ws_capture *capture, ws_error *error)
{
    name_beside(capture, "capture-new-", true, capture->folder);
    return mkdir(capture->folder, 0777) == 0 || fail_on(capture->path, error);
}

static bool holds_capture(const char *folder)
{
    char path[PATH_MAX + sizeof WS_CAPTURED_PTX];

    snprintf(path, sizeof path, "%s/%s", folder, WS_CAPTURED_PTX);
    return access(path, F_OK) == 0;
}

/* Anything else of that name stays, and makes the renaming fail. */
bool ws_capture_commit_folder(ws_capture *capture, ws_error *error)
{
    static const char waiting[] = ".launch";
    char place[PATH_MAX], old[PATH_MAX], text[PATH_MAX + sizeof waiting];

    /* All is written before anything is replaced, since the disk may be full. */
    if (!ws_capture_write(capture, waiting, ws_capture_put_text, capture, error))
        return false;
    name_beside(capture, "capture", false, place);
    name_beside(capture, "capture-old-", true, old);
    if ((holds_capture(place) && rename(place, old) != 0) || rename(capture->folder, place) != 0)
        return fail_on(place, error);
    ws_capture_remove_folder(old);
    memcpy(capture->folder, place, sizeof place);
    snprintf(text, sizeof text, "%s/%s", place, waiting);
    return rename(text, capture->path) == 0 || fail_on(capture->path, error);
}

bool ws_capture_write(const ws_capture *capture, const char *name, ws_file_writer *write,
                      const void *context, ws_error *error)
{
    char temporary[2 * PATH_MAX], in_folder[2 * PATH_MAX];
    const char *path = name ? in_folder : capture->path;

    snprintf(temporary, sizeof temporary, "%s/.unfinished", capture->folder);
    snprintf(in_folder, sizeof in_folder, "%s/%s", capture->folder, name ? name : "");
    return ws_file_replace(path, temporary, write, context) || fail_on(path, error);
}
