#include "clc/clang.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OUTPUT_BYTES = 256 << 20 };

static const char *find_clang(clc_job *job)
{
    const char *folders = getenv("PATH"), *chosen = getenv("WARPSCOPE_CLANG");

    if (chosen && *chosen)
        return chosen;
    for (const char *at = folders ? folders : "/usr/bin"; *at; at += strspn(at, ":")) {
        int length = (int)strcspn(at, ":");
        const char *path = clc_format(job, "%.*s/clang-19", length, at);

        if (access(path, X_OK) == 0)
            return path;
        at += length;
    }
    clc_fail(job, WS_CLC_NO_COMPILER,
             _("error: OpenCL C is compiled by clang-19, which is not in PATH (Debian packages: "
               "clang-19 and libclc-19)"));
}

const char *clc_libclc(clc_job *job)
{
    const char *path = getenv("WARPSCOPE_LIBCLC");

    if (!path || !*path)
        path = "/usr/lib/clc/nvptx64--nvidiacl.bc";
    if (access(path, R_OK) != 0)
        clc_fail(job, WS_CLC_NO_COMPILER,
                 _("error: OpenCL C needs libclc, but %s cannot be read (Debian package: "
                   "libclc-19)"),
                 path);
    return path[0] == '/' ? path : clc_format(job, "./%s", path);
}

clc_command clc_clang(clc_job *job, const char *language, clc_text input)
{
    clc_command command = { 0 };

    /* The path keeps it from looking at a CUDA toolkit. */
    CLC_ADD_WORDS(job, &command.words, find_clang(job), "-target", "nvptx64-unknown-nvidiacl",
                  "-march=sm_80", "--cuda-feature=+ptx78", "--cuda-path=/nonexistent",
                  "-Qunused-arguments", "-fno-crash-diagnostics", "-o", "-", "-x", language, "-");
    *WS_PUSH(&job->arena, &command.inputs) = (ws_input){ input.items, input.count };
    return command;
}

void clc_add_language(clc_job *job, clc_command *command)
{
    clc_text extensions = { 0 };

    clc_add_string(job, &extensions, "-cl-ext=-all");
    for (const char *at = WS_CLC_EXTENSIONS; *at; at += strspn(at, " ")) {
        int length = (int)strcspn(at, " ");

        clc_print(job, &extensions, ",+%.*s", length, at);
        at += length;
    }
    CLC_ADD_WORDS(job, &command->words, "-cl-std=CL1.2", "-Xclang", extensions.items,
                  "-D__OPENCL_VERSION__=120", "-D__IMAGE_SUPPORT__=1", "-O2", "-emit-llvm");
}

const char *clc_pass(clc_job *job, clc_command *command, const void *bytes, size_t size)
{
    *WS_PUSH(&job->arena, &command->inputs) = (ws_input){ bytes, size };
    return clc_format(job, WS_INPUT_PATH, (size_t)command->inputs.count + 1);
}

void clc_pass_as(clc_job *job, clc_command *command, const char *path, const char *text)
{
    if (strchr(path, ';'))
        clc_fail(job, WS_CLC_FAILED, _("error: the name of a header has a semicolon: %s"), path);

    const char *pair = clc_format(job, "%s;%s", path, clc_pass(job, command, text, strlen(text)));

    CLC_ADD_WORDS(job, &command->words, "-Xclang", "-remap-file", "-Xclang", pair);
}

void clc_link_builtins(clc_job *job, clc_command *command, const char *path)
{
    CLC_ADD_WORDS(job, &command->words, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", path);
}

clc_text clc_run(clc_job *job, clc_command command)
{
    const char *clang = command.words.items[0];
    ws_finished finished;

    *WS_PUSH(&job->arena, &command.words) = NULL;

    int failure = ws_run_program(command.words.items, command.inputs.items, command.inputs.count,
                                 MOST_OUTPUT_BYTES, &finished);
    clc_text output = clc_adopt(job, finished.output, finished.output_size);
    clc_text errors = clc_adopt(job, finished.errors, finished.errors_size);

    if (failure)
        clc_fail(job, WS_CLC_HOST_FAILURE, _("error: cannot run %s: %s"), clang, strerror(failure));
    clc_add(job, &job->log, errors.items, errors.count);
    if (WIFSIGNALED(finished.status))
        clc_fail(job, WS_CLC_FAILED, _("error: %s was ended by signal %d"), clang,
                 WTERMSIG(finished.status));
    if (finished.status || !output.count)
        clc_fail(job, WS_CLC_FAILED, _("The program was not built."));
    return output;
}

static void add_file_version(clc_job *job, clc_text *key, const char *path)
{
    struct stat status = { 0 };

    stat(path, &status);
    clc_print(job, key, "%jd %jd\n", (intmax_t)status.st_size, (intmax_t)status.st_mtime);
}

/* Inputs after the first are the library's, and large, so their hashes stand for them. */
static clc_text key_of(clc_job *job, const clc_command *command)
{
    clc_text key = { 0 };

    add_file_version(job, &key, command->words.items[0]);
    add_file_version(job, &key, clc_libclc(job));
    for (uint32_t i = 0; i < command->words.count; i++)
        clc_print(job, &key, "%s\n", command->words.items[i]);
    for (uint32_t i = 1; i < command->inputs.count; i++) {
        ws_input input = command->inputs.items[i];

        clc_print(job, &key, "%jx\n", (uintmax_t)clc_hash(input.bytes, input.size));
    }
    clc_add(job, &key, command->inputs.items[0].bytes, command->inputs.items[0].size);
    return key;
}

clc_text clc_run_cached(clc_job *job, clc_command command, clc_shelf shelf)
{
    clc_text key = key_of(job, &command), output;
    uint32_t logged = job->log.count;

    if (clc_cache_find(job, shelf, key, &output))
        return output;
    output = clc_run(job, command);
    /* A warning would be missing from the next log. */
    if (job->log.count == logged)
        clc_cache_store(job, shelf, key, output);
    return output;
}
