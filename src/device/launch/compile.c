#include "device/launch/compile.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clc/clc.h"
#include "core/base/paths.h"
#include "core/base/subprocess.h"

enum { MOST_ERRORS = 10 };

static const char digits[] = "0123456789";

/* Gives the name of the one that ran, or null. */
static const char *run_compiler(const char *path, ws_finished *finished, ws_error *error)
{
    char headers[PATH_MAX], text[PATH_MAX + sizeof "#include \"\"\n"];
    /* nvcc passes the names of files through a shell, so it is only told of this one in its input.
     */
    const ws_input input = { text, (size_t)sprintf(text, "#include \"%s\"\n", path) };

    if (!ws_path(WS_DIR_DATA, "clang", headers, error))
        return NULL;

    /* clang-format off */
    const char *const nvcc[] = {
        "nvcc", "-x", "cu", "-O2", "-arch=sm_90a", "-lineinfo", "-ptx", "-o", "-", "-", NULL };
    /* sm_80 is the newest that clang 14 knows well; the path keeps it from looking at a toolkit. */
    const char *const clang[] = {
        "clang", "-x", "cuda", "-std=c++17", "-O3", "--cuda-device-only", "--cuda-gpu-arch=sm_80",
        "-Xclang", "-target-feature", "-Xclang", "+ptx70", "--cuda-path=/nonexistent",
        "-fdeclspec", "-nocudainc", "-nocudalib", "-isystem", headers, "-include", "cuda_runtime.h",
        "-gline-directives-only", "-S", "-o", "-", "-", NULL };
    /* clang-format on */
    const char *const *const commands[] = { nvcc, clang };

    for (size_t i = 0; i < WS_COUNT(commands); i++) {
        int failure = ws_run_program(commands[i], &input, 1, WS_MAX_CODE_BYTES, finished);

        if (!failure)
            return commands[i] == nvcc ? "nvcc" : "clang";
        if (failure != ENOENT && failure != EACCES) {
            ws_fail(error, (ws_loc){ .file = path }, _("cannot start %s: %s"), commands[i][0],
                    strerror(failure));
            return NULL;
        }
    }
    ws_fail(error, (ws_loc){ .file = path },
            _("there is no compiler for it: install clang (Debian package: clang), or put nvcc of "
              "NVIDIA's toolkit in PATH"));
    return NULL;
}

/* Takes a number that follows `opening` off the end of `text`; 0 if there is none. */
static unsigned take_number(char *text, char opening, const char *closing)
{
    char *at = strrchr(text, opening);
    size_t length = at ? strspn(at + 1, digits) : 0;

    if (!length || strcmp(at + 1 + length, closing) != 0)
        return 0;
    *at = '\0';
    return (unsigned)strtoul(at + 1, NULL, 10);
}

/* Cuts up "file(line): error: cause", as nvcc writes it, or "file:line:column: error: cause", and
 * gives the cause; null for any other line. */
static const char *parse_error(char *line, ws_loc *loc)
{
    static const char *const kinds[] = { ": error", ": fatal error", ": catastrophic error" };
    char *kind = NULL;

    for (size_t i = 0; !kind && i < WS_COUNT(kinds); i++)
        kind = strstr(line, kinds[i]);

    const char *cause = kind ? strstr(kind + 1, ": ") : NULL;

    if (!cause || line[0] != '/')
        return NULL;
    *kind = '\0';
    *loc = (ws_loc){ .file = line, .line = take_number(line, '(', ")") };
    if (!loc->line) {
        unsigned last = take_number(line, ':', ""), first = take_number(line, ':', "");

        *loc = (ws_loc){ line, first ? first : last, first ? last : 0 };
    }
    return loc->line ? cause + 2 : NULL;
}

/* Leaves `error` alone if no line of the log has a place. */
static void take_errors(char *log, ws_error *error)
{
    unsigned count = 0;

    for (char *line; count < MOST_ERRORS && (line = strsep(&log, "\n"));) {
        ws_loc loc;
        const char *cause = parse_error(line, &loc);

        if (cause && !count++)
            ws_fail(error, loc, "%s", cause);
        else if (cause)
            ws_error_append(error, "\n%s:%u: %s", loc.file, loc.line, cause);
    }
}

static void explain_failure(const char *path, const char *compiler, char *log, ws_error *error)
{
    size_t size = log ? strlen(log) : 0;

    ws_fail(error, (ws_loc){ .file = path }, _("%s could not compile it"), compiler);
    while (size && log[size - 1] == '\n')
        log[--size] = '\0';
    if (size) {
        ws_error_append(error, "\n%s", log);
        take_errors(log, error);
    }
}

static bool resolve(const char *path, char whole[PATH_MAX], ws_error *error)
{
    return realpath(path, whole) || ws_fail(error, (ws_loc){ .file = path }, "%s", strerror(errno));
}

char *ws_compile_opencl(const char *path, const char *text, size_t *size, ws_error *error)
{
    char whole[PATH_MAX], *ptx = NULL;

    if (!resolve(path, whole, error))
        return NULL;

    ws_clc_result built = ws_clc_build(&(ws_clc_source){ .text = text, .path = whole }, NULL);

    if (!built.program)
        explain_failure(whole, "clang", built.log, error);
    else if ((ptx = strdup(built.program->code)))
        *size = strlen(ptx);
    else
        ws_fail_no_memory(error);
    ws_clc_free(built.program);
    free(built.log);
    return ptx;
}

char *ws_compile_cuda(const char *path, size_t *size, ws_error *error)
{
    char whole[PATH_MAX], *ptx = NULL;
    ws_finished finished = { 0 };

    if (!resolve(path, whole, error))
        return NULL;
    if (strpbrk(whole, "\"\r\n")) {
        ws_fail(error, (ws_loc){ .file = whole },
                _("a source cannot be compiled if its path has a quotation mark or a line break"));
        return NULL;
    }

    const char *compiler = run_compiler(whole, &finished, error);

    if (compiler && finished.status == 0 && finished.output_size) {
        ptx = finished.output;
        *size = finished.output_size;
        finished.output = NULL;
    } else if (compiler) {
        explain_failure(whole, compiler, finished.errors, error);
    }
    ws_finished_free(&finished);
    return ptx;
}
