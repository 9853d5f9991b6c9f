/* The compiler of OpenCL C, short of running what it makes. */
#include <ftw.h>
#include <glob.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <cmocka.h>

#include "clc/clc.h"

static char folder[] = "/tmp/warpscope-clc-XXXXXX";
static const char plain[] = "kernel void k(global int *out) { *out = 1234; }";

static ws_clc_result build(const char *text, const char *options)
{
    return ws_clc_build(&(ws_clc_source){ .text = text }, options);
}

static ws_clc_program *made(ws_clc_result result)
{
    assert_string_equal(result.log ? result.log : "", "");
    assert_int_equal(result.status, WS_CLC_OK);
    return result.program;
}

static void assert_code_has(ws_clc_result result, const char *text)
{
    assert_non_null(strstr(made(result)->code, text));
    ws_clc_free(result.program);
}

static void assert_logged(ws_clc_result result, ws_clc_status status, const char *text)
{
    assert_int_equal(result.status, status);
    assert_int_equal(result.program != NULL, status == WS_CLC_OK);
    if (!result.log || !strstr(result.log, text))
        fail_msg("no '%s' in: %s", text, result.log);
    ws_clc_free(result.program);
    free(result.log);
}

static void write_file(const char *path, const char *mode, long at, const char *text)
{
    FILE *file = fopen(path, mode);

    assert_non_null(file);
    fseek(file, at, at < 0 ? SEEK_END : SEEK_SET);
    fputs(text, file);
    fclose(file);
}

static void kernels_are_described(void **state)
{
    ws_clc_program *program = made(
        build("typedef float4 real4;\n"
              "__attribute__((reqd_work_group_size(2, 3, 4), vec_type_hint(uint4)))\n"
              "kernel void first(global const real4 *restrict in, local volatile uint *größe,\n"
              "                  constant int *table, write_only image2d_t image, char2 pair) {}\n"
              "void helper(void) {}\n"
              "kernel void second() {}\n",
              NULL));
    const ws_clc_kernel *first = program->kernels;
    const ws_clc_argument *arguments = first->arguments;

    (void)state;
    assert_int_equal(program->kernel_count, 2);
    assert_string_equal(program->kernels[1].name, "second");
    assert_int_equal(program->kernels[1].argument_count, 0);
    assert_string_equal(first->attributes, "reqd_work_group_size(2,3,4) vec_type_hint(uint4)");
    assert_int_equal(first->required_size.z, 4);
    assert_int_equal(first->argument_count, 5);
    assert_string_equal(arguments[0].type, "real4*");
    assert_true(arguments[0].is_const && arguments[0].is_restrict && !arguments[0].is_volatile);
    assert_string_equal(arguments[1].name, "größe");
    assert_true(arguments[1].is_volatile && arguments[1].space == WS_CLC_LOCAL);
    assert_int_equal(arguments[2].space, WS_CLC_CONSTANT);
    assert_int_equal(arguments[3].access, WS_CLC_WRITE_ONLY);
    assert_int_equal(arguments[4].space, WS_CLC_PRIVATE);
    ws_clc_free(program);
}

static void the_log_has_warnings_and_errors_every_time(void **state)
{
    static const char warned[] = "#warning careful\nkernel void k() {}";

    (void)state;
    assert_logged(build(warned, NULL), WS_CLC_OK, ".cl:1:2: warning: careful");
    assert_logged(build(warned, NULL), WS_CLC_OK, ".cl:1:2: warning: careful");
    assert_logged(build(warned, "-Werror"), WS_CLC_FAILED, "error: careful");
    assert_logged(build("kernel void k()\n{ absent; }", NULL), WS_CLC_FAILED, ".cl:2:3: error: ");
    assert_logged(build("int f(void); kernel void k(global int *p) { *p = f(); }", NULL),
                  WS_CLC_FAILED, "'f' is used but not defined");
}

static void options_are_words_and_never_commands(void **state)
{
    static const char *const refused[] = {
        "-o /dev/null", "-Xclang -load", "@file",  "-D @file",        "-D",
        "-I",           "-D \"A",        "; true", "-create-library", "-cl-std=CL2.0",
    };

    (void)state;
    for (size_t i = 0; i < WS_COUNT(refused); i++)
        assert_logged(build(plain, refused[i]), WS_CLC_BAD_OPTIONS, "error: ");
    assert_logged(build("#pragma message TEXT\n", "-D \"TEXT=\\\"$(id) `id`; *\\\"\""), WS_CLC_OK,
                  "warning: $(id) `id`; *");
}

static void an_included_file_is_read_again(void **state)
{
    static const char text[] = "#include \"value.h\"\nkernel void k(global int *p) { *p = VALUE; }";
    char path[sizeof folder + 32], options[sizeof path + 8];

    (void)state;
    snprintf(path, sizeof path, "%s/my headers", folder);
    snprintf(options, sizeof options, "-I \"%s\"", path);
    mkdir(path, S_IRWXU);
    snprintf(path, sizeof path, "%s/my headers/value.h", folder);
    write_file(path, "w", 0, "#define VALUE 7001\n");
    assert_code_has(build(text, options), ", 7001;");
    write_file(path, "w", 0, "#define VALUE 7002\n");
    assert_code_has(build(text, options), ", 7002;");
}

static void objects_and_libraries_are_linked(void **state)
{
    const ws_clc_header headers[] = { { "in/f.h", "int f(int);" }, { "in/f.h", "#error hidden" } };
    const ws_clc_source caller = {
        "#include \"in/f.h\"\nkernel void k(global int *p) { *p = f(1000); }", NULL, headers, 2
    };
    ws_clc_program *parts[] = {
        made(ws_clc_compile(&caller, NULL)),
        made(ws_clc_compile(&(ws_clc_source){ .text = "int f(int x) { return x + N; }" }, "-DN=5")),
    };
    const ws_clc_program *inputs[] = { parts[0], parts[1], parts[1] };
    ws_clc_program *library = made(ws_clc_link(inputs, 2, "-create-library"));

    (void)state;
    assert_int_equal(library->kind, WS_CLC_LIBRARY);
    assert_code_has(ws_clc_link(inputs, 2, NULL), ", 1005;");
    assert_code_has(ws_clc_rebuild(library, NULL), "\n//|int f(int x) {");
    assert_logged(ws_clc_link(inputs, 1, NULL), WS_CLC_FAILED, "'f' is used but not defined");
    assert_logged(ws_clc_link(inputs, 3, NULL), WS_CLC_FAILED, "multiply defined");
    assert_logged(ws_clc_link(inputs, 2, "-DN"), WS_CLC_BAD_OPTIONS, "for linking");
    ws_clc_free(library);
    ws_clc_free(parts[0]);
    ws_clc_free(parts[1]);
}

static void a_binary_is_whole_or_refused(void **state)
{
    ws_clc_program *program = made(build(plain, NULL));
    size_t size = program->binary_size;
    uint8_t *copy = memcpy(malloc(size), program->binary, size);

    (void)state;
    assert_code_has(ws_clc_load(copy, size), program->code);
    for (size_t i = 0; i < size; i++) {
        assert_logged(ws_clc_load(copy, i), WS_CLC_BAD_BINARY, "binary");
        copy[i] ^= 4;
        assert_logged(ws_clc_load(copy, size), WS_CLC_BAD_BINARY,
                      i == strlen("warpscope OpenCL\n") ? "another version" : "binary");
        copy[i] ^= 4;
    }
    free(copy);
    ws_clc_free(program);
}

static void a_damaged_cache_is_replaced(void **state)
{
    char pattern[sizeof folder + 32];
    ws_clc_program *before = made(build(plain, NULL));
    glob_t entries;

    (void)state;
    snprintf(pattern, sizeof pattern, "%s/warpscope/opencl/program-*", folder);
    assert_int_equal(glob(pattern, 0, NULL, &entries), 0);
    for (size_t i = 0; i < entries.gl_pathc; i++)
        write_file(entries.gl_pathv[i], "r+", -40, "damage");
    globfree(&entries);
    assert_code_has(build(plain, NULL), before->code);
    ws_clc_free(before);
}

static void *build_beside_others(void *result)
{
    *(ws_clc_result *)result = build("kernel void k(global int *out) { *out = 4321; }", NULL);
    return NULL;
}

static void builds_may_race_for_one_entry(void **state)
{
    ws_clc_result results[4];
    pthread_t threads[WS_COUNT(results)];

    (void)state;
    for (size_t i = 0; i < WS_COUNT(threads); i++)
        pthread_create(&threads[i], NULL, build_beside_others, &results[i]);
    for (size_t i = 0; i < WS_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        assert_code_has(results[i], ", 4321;");
    }
}

static void any_path_names_a_source(void **state)
{
    const ws_clc_source source = { .text = "kernel void k() { nonsense; }",
                                   .path = "/a \"b\\?\?=\n\r\xe9ü.cl" };

    (void)state;
    assert_logged(ws_clc_build(&source, NULL), WS_CLC_FAILED, source.path);
    assert_code_has(ws_clc_build(&(ws_clc_source){ .text = plain, .path = "/\xe9.cl" }, NULL),
                    ".entry");
}

static void what_is_missing_is_named(void **state)
{
    (void)state;
    setenv("WARPSCOPE_CLANG", "/no/clang", true);
    assert_logged(build(plain, NULL), WS_CLC_HOST_FAILURE, "cannot run /no/clang");
    unsetenv("WARPSCOPE_CLANG");
    setenv("WARPSCOPE_LIBCLC", "/nonexistent", true);
    assert_logged(build(plain, NULL), WS_CLC_NO_COMPILER, "package: libclc-19");
    setenv("PATH", folder, true);
    assert_logged(build(plain, NULL), WS_CLC_NO_COMPILER, "packages: clang-19");
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_are_described),
        cmocka_unit_test(the_log_has_warnings_and_errors_every_time),
        cmocka_unit_test(options_are_words_and_never_commands),
        cmocka_unit_test(an_included_file_is_read_again),
        cmocka_unit_test(objects_and_libraries_are_linked),
        cmocka_unit_test(a_binary_is_whole_or_refused),
        cmocka_unit_test(a_damaged_cache_is_replaced),
        cmocka_unit_test(builds_may_race_for_one_entry),
        cmocka_unit_test(any_path_names_a_source),
        cmocka_unit_test(what_is_missing_is_named), /* last, as it spoils the environment */
    };

    if (!mkdtemp(folder) || setenv("XDG_CACHE_HOME", folder, true))
        return EXIT_FAILURE;

    int failures = cmocka_run_group_tests(tests, NULL, NULL);

    nftw(folder, remove_one, 4, FTW_DEPTH | FTW_PHYS);
    return failures;
}
