#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/batch.h"
#include "cli/gpgpusim.h"
#include "cli/help.h"
#include "cli/repeat.h"
#include "core/base/gpu_keys.h"
#include "core/base/paths.h"
#include "run/gpu_file.h"

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);

    return value && *value;
}

/* Returns only on failure. */
static void become_window(char **arguments, ws_error *error)
{
    char path[PATH_MAX];

    if (!ws_path(WS_DIR_PROGRAMS, "warpscope-gui", path, error))
        return;
    if (access(path, F_OK) != 0) {
        ws_fail(error, WS_NOWHERE,
                _("the window was not built or installed; add --batch to run without it"));
    } else if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("BROADWAY_DISPLAY")) {
        ws_fail(error, WS_NOWHERE,
                _("there is no display for the window; add --batch to run without one"));
    } else {
        arguments[0] = path;
        execv(path, arguments);
        ws_fail(error, (ws_loc){ .file = path }, "%s", g_strerror(errno));
    }
}

static bool answer_question(const ws_request *request, ws_error *error)
{
    ws_gpu gpu;

    if (request->help)
        ws_print_help();
    else if (request->version)
        puts(PACKAGE_STRING);
    else if (request->list_statistics)
        ws_print_statistics_keys();
    else if (ws_options_load_gpu(&request->options, &gpu, error))
        ws_print_settings(&gpu);
    else
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           ws_fail(error, WS_NOWHERE, _("cannot write to stdout: %s"), g_strerror(errno));
}

static bool save_gpu(const ws_request *request, ws_error *error)
{
    const char *path = request->save_gpu;
    ws_gpu gpu, origin;

    if (request->command || request->repeat)
        return ws_fail(error, WS_NOWHERE, _("--save-gpu runs nothing; leave out the target"));
    if (!g_str_has_suffix(path, WS_GPU_EXTENSION))
        return ws_fail(error, (ws_loc){ .file = path },
                       _("the name of a GPU description must end in .cfg"));
    if (!ws_gpu_load(&origin, request->options.gpu ? request->options.gpu : WS_DEFAULT_GPU,
                     error) ||
        !ws_options_load_gpu(&request->options, &gpu, error))
        return false;
    /* Without a name of its own it is named after its file, and cannot pass for its origin. */
    if (strcmp(gpu.name, origin.name) == 0)
        *gpu.name = '\0';
    return ws_gpu_save(&gpu, &origin, path, error);
}

static int carry_out(ws_request *request, char **arguments)
{
    ws_error error;

    if (!request->quiet)
        ws_print_gpgpusim_gaps(request->options.gpu, stderr);
    if (request->save_gpu)
        return save_gpu(request, &error) ? 0 : ws_complain(&error);
    if (request->help || request->version || request->list_settings || request->list_statistics)
        return answer_question(request, &error) ? 0 : ws_complain(&error);
    if (request->repeat)
        return ws_repeat(request);
    if (!ws_request_check(request, &error))
        return ws_complain(&error);
    if (request->batch)
        return ws_run_batch(request);
    become_window(arguments, &error);
    return ws_complain(&error);
}

int main(int count, char **arguments)
{
    ws_request request;
    ws_error error;

    setlocale(LC_ALL, "");

    int status = ws_request_parse(&request, arguments + (count > 0), &error)
                     ? carry_out(&request, arguments)
                     : ws_complain(&error);
    ws_request_free(&request);
    return status;
}
