#include "run/command.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/paths.h"
#include "run/gpu_file.h"

ws_target_kind ws_target_kind_of(const char *name)
{
    if (g_str_has_suffix(name, ".launch"))
        return WS_TARGET_LAUNCH_FILE;
    if (g_str_has_suffix(name, ".study"))
        return WS_TARGET_STUDY;
    return g_str_has_suffix(name, ".wsr") ? WS_TARGET_RECORDING : WS_TARGET_PROGRAM;
}

static const char *advice_for_source(const char *name)
{
    if (g_str_has_suffix(name, ".ptx"))
        return _("PTX cannot run by itself; name it in a launch file (*.launch), with its buffers "
                 "and launches, and give that as the target");
    if (g_str_has_suffix(name, ".cl"))
        return _("OpenCL C cannot run by itself; name it as 'source' in a launch file (*.launch), "
                 "with its buffers and launches, and give that as the target");
    if (g_str_has_suffix(name, ".cu"))
        return _("this is source code; compile it with 'nvcc -arch=sm_90', and give the program as "
                 "the target");
    return NULL;
}

static bool check_file(const char *name, int permission, ws_error *error)
{
    ws_loc place = { .file = name };
    struct stat file;

    if (stat(name, &file) != 0)
        return ws_fail(error, place, "%s", g_strerror(errno));
    if (S_ISDIR(file.st_mode))
        return ws_fail(error, place, _("this is a folder, not a target"));
    if (access(name, permission) == 0)
        return true;
    if (permission == R_OK)
        return ws_fail(error, place, "%s", g_strerror(errno));
    return ws_fail(error, place,
                   _("this file is not executable; a target is a program, a launch file "
                     "(*.launch) or a recording (*.wsr)"));
}

static bool check_program(const char *name, ws_error *error)
{
    g_autofree char *path = g_find_program_in_path(name);
    const char *advice = advice_for_source(name);
    ws_loc place = { .file = name };

    if (advice && access(name, F_OK) == 0)
        return ws_fail(error, place, "%s", advice);
    if (strchr(name, '/'))
        return check_file(name, X_OK, error);
    if (path)
        return true;
    if (access(name, F_OK) != 0)
        return ws_fail(error, place, _("no such file, and no such program in PATH"));
    return check_file(name, X_OK, error) &&
           ws_fail(error, place, _("no such program in PATH; did you mean './%s'?"), name);
}

bool ws_target_check(char *const *command, ws_error *error)
{
    if (!*command[0])
        return ws_fail(error, WS_NOWHERE, _("the name of the target is empty"));
    if (ws_target_kind_of(command[0]) == WS_TARGET_PROGRAM)
        return check_program(command[0], error);
    if (command[1])
        return ws_fail(error, (ws_loc){ .file = command[0] },
                       _("this target takes no arguments, but '%s' follows it; options come before "
                         "the target"),
                       command[1]);
    return check_file(command[0], R_OK, error);
}

char **ws_command_words(char *const *command, ws_error *error)
{
    char helper[PATH_MAX];

    switch (ws_target_kind_of(command[0])) {
    case WS_TARGET_PROGRAM:
        return g_strdupv((char **)command);
    case WS_TARGET_LAUNCH_FILE:
        if (!ws_path(WS_DIR_HELPERS, "warpscope-launch", helper, error))
            return NULL;
        return g_strdupv((char *[]){ helper, command[0], NULL });
    case WS_TARGET_RECORDING:
    case WS_TARGET_STUDY:
        break;
    }
    ws_fail(error, (ws_loc){ .file = command[0] },
            _("this is neither a program nor a launch file"));
    return NULL;
}

/* A script may change its folder before it starts the program. */
static char *format_for_any_folder(const ws_options *options)
{
    g_auto(GStrv) shipped = ws_gpu_shipped_names();
    const char *gpu = options->gpu;

    if (!gpu || g_path_is_absolute(gpu) || g_strv_contains((const char **)shipped, gpu))
        return ws_options_format(options);

    g_autofree char *folder = g_get_current_dir();
    g_autofree char *path = g_build_filename(folder, gpu, NULL);
    ws_options moved = *options;
    moved.gpu = path;
    return ws_options_format(&moved);
}

/* The library that takes over a runtime of NVIDIA's. It follows the user's own, some of which must
 * be first. The loader splits this list at spaces too; it finds a bare name in LD_LIBRARY_PATH. */
static char *list_preloads(const char *adapters)
{
    static const char name[] = "libwarpscope-preload.so";
    const char *inherited = g_getenv("LD_PRELOAD");
    g_autofree char *ours =
        strchr(adapters, ' ') ? g_strdup(name) : g_build_filename(adapters, name, NULL);

    return inherited && *inherited ? g_strjoin(":", inherited, ours, NULL) : g_steal_pointer(&ours);
}

/* Every OpenCL loader takes a folder, and loads the libraries that its *.icd files name. */
static bool offer_opencl(const char *adapters, const char *run_directory, ws_error *error)
{
    g_autofree char *path = g_build_filename(run_directory, "warpscope.icd", NULL);
    g_autofree char *line = g_strdup_printf("%s/libwarpscope-opencl.so\n", adapters);
    g_autoptr(GError) failure = NULL;

    return g_file_set_contents(path, line, -1, &failure) ||
           ws_fail(error, WS_NOWHERE, "%s", failure->message);
}

char **ws_command_environment(const ws_options *options, const char *run_directory, ws_error *error)
{
    g_autofree char *text = format_for_any_folder(options);
    const char *inherited = g_getenv("LD_LIBRARY_PATH");
    const char *modules = g_getenv("PYTHONPATH");
    char adapters[PATH_MAX], python[PATH_MAX];

    if (!text) {
        ws_fail_no_memory(error);
        return NULL;
    }
    if (!ws_path(WS_DIR_ADAPTERS, NULL, adapters, error) ||
        !ws_path(WS_DIR_DATA, "python", python, error) ||
        !offer_opencl(adapters, run_directory, error))
        return NULL;

    g_autofree char *libraries =
        g_strjoin(":", adapters, inherited && *inherited ? inherited : NULL, NULL);
    g_autofree char *python_path =
        g_strjoin(":", python, modules && *modules ? modules : NULL, NULL);
    g_autofree char *preloads = list_preloads(adapters);
    char **environment = g_get_environ();
    environment = g_environ_setenv(environment, "LD_PRELOAD", preloads, true);
    environment = g_environ_setenv(environment, "LD_LIBRARY_PATH", libraries, true);
    environment = g_environ_setenv(environment, "PYTHONPATH", python_path, true);
    environment = g_environ_setenv(environment, "OCL_ICD_VENDORS", run_directory, true);
    environment = g_environ_unsetenv(environment, "OCL_ICD_FILENAMES");
    environment = g_environ_unsetenv(environment, "OCL_ICD_DEFAULT_PLATFORM");
    environment = g_environ_setenv(environment, WS_OPTIONS_VARIABLE, text, true);
    return g_environ_setenv(environment, WS_RUN_DIRECTORY_VARIABLE, run_directory, true);
}
