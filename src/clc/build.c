/* The steps of a build. The front end runs every time, since only it knows what a source includes;
 * it makes IR that is not optimized yet. The back end takes most of the time, and is cached. */
#include "clc/binary.h"
#include "clc/clang.h"
#include "clc/edit.h"
#include "clc/library.h"
#include "clc/metadata.h"
#include "clc/options.h"
#include "core/base/carried_source.h"

/* No such folder exists. */
#define HEADER_FOLDER "/embedded headers"

/* Each input of clang takes a file descriptor. */
enum { MOST_LINKED_AT_ONCE = 64 };

typedef struct {
    const ws_clc_source *source;
    const ws_clc_program *const *inputs;
    size_t input_count;
    const char *options;
} request;

/* IR, with the sources of it that are in no file. */
typedef struct {
    clc_text code, carried_sources;
} unit;

typedef enum { BITCODE, TEXT } ir_form;

static void carry(clc_job *job, unit *made, const char *name, const char *text)
{
    clc_words lines = clc_lines(job, text);

    clc_print(job, &made->carried_sources, WS_CARRIED_HEADING, name);
    for (uint32_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];

        clc_print(job, &made->carried_sources, WS_CARRIED_PREFIX "%.*s\n", (int)strcspn(line, "\r"),
                  line);
    }
}

/* Later versions of clang take no escapes by number in a #line. */
static const char *as_literal(clc_job *job, const char *name)
{
    static const char special[] = "\"\\?\n\r", letters[] = "\"\\?nr";
    clc_text escaped = { 0 };

    for (; *name; name++) {
        const char *found = strchr(special, *name);

        clc_print(job, &escaped, found ? "\\%c" : "%c", found ? letters[found - special] : *name);
    }
    return escaped.items;
}

/* Values keep their names, so that editing the IR need not number them again. */
static clc_text run_for_ir(clc_job *job, clc_command command, ir_form form)
{
    CLC_ADD_WORDS(job, &command.words, form == TEXT ? "-S" : "-c", "-Xclang",
                  "-disable-llvm-passes", "-fno-discard-value-names");
    return clc_run(job, command);
}

static void add_headers(clc_job *job, clc_command *command, const ws_clc_source *source, unit *made)
{
    /* Of two with one name the first counts, and clang keeps the last. */
    for (size_t i = source->header_count; i--;) {
        const char *path = clc_format(job, HEADER_FOLDER "/%s", source->headers[i].name);

        if (strpbrk(path, "\r\n"))
            clc_fail(job, WS_CLC_FAILED, _("error: the name of a header has a line break"));
        clc_pass_as(job, command, path, source->headers[i].text);
        carry(job, made, path, source->headers[i].text);
    }
    if (source->header_count)
        CLC_ADD_WORDS(job, &command->words, "-I" HEADER_FOLDER);
}

static unit front_end(clc_job *job, const ws_clc_source *source, const clc_options *options,
                      ir_form form)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *text = source->text, *name = source->path;
    clc_text input = { 0 };
    unit made = { 0 };

    if (clc_starts_with(text, byte_order_mark))
        text += strlen(byte_order_mark);
    clc_add_string(job, &made.carried_sources, "");
    if (!name) {
        /* Sources that are linked together need different names. */
        name = clc_format(job, "program-%04x.cl", (unsigned)(clc_hash(text, strlen(text)) >> 48));
        carry(job, &made, name, text);
    }
    clc_print(job, &input, "#line 1 \"%s\"\n%s", as_literal(job, name), text);

    clc_command command = clc_clang(job, "cl", input);
    const char *slash = strrchr(name, '/');

    clc_add_language(job, &command);
    CLC_ADD_WORDS(job, &command.words, "-cl-kernel-arg-info", "-gline-directives-only",
                  "-fdebug-compilation-dir=.",
                  "-fdebug-prefix-map=.=", "-Wno-invalid-source-encoding");
    add_headers(job, &command, source, &made);
    if (slash)
        CLC_ADD_WORDS(job, &command.words,
                      clc_format(job, "-I%.*s", (int)(slash + 1 - name), name));
    clc_add_words(job, &command.words, options->for_clang.items, options->for_clang.count);
    made.code = run_for_ir(job, command, form);
    return made;
}

static unit link_units(clc_job *job, const ws_clc_program *const *inputs, size_t count,
                       ir_form form)
{
    unit made = { 0 };
    size_t next = 1;

    for (size_t i = 0; i < count; i++) {
        if (inputs[i]->kind == WS_CLC_EXECUTABLE)
            clc_fail(job, WS_CLC_FAILED, _("error: an executable cannot be linked again"));
        clc_add_string(job, &made.carried_sources, inputs[i]->carried_sources);
    }
    if (!count)
        clc_fail(job, WS_CLC_FAILED, _("error: there is nothing to link"));
    clc_add(job, &made.code, inputs[0]->code, inputs[0]->code_size);
    do {
        clc_command command = clc_clang(job, "ir", made.code);

        for (; next < count && command.inputs.count < MOST_LINKED_AT_ONCE; next++)
            CLC_ADD_WORDS(job, &command.words, "-Xclang", "-mlink-bitcode-file", "-Xclang",
                          clc_pass(job, &command, inputs[next]->code, inputs[next]->code_size));
        CLC_ADD_WORDS(job, &command.words, "-O2", "-emit-llvm");
        made.code = run_for_ir(job, command, next < count ? BITCODE : form);
    } while (next < count);
    return made;
}

static ws_clc_program *keep_unit(clc_job *job, ws_clc_kind kind, unit made)
{
    return clc_finish_program(job, &(ws_clc_program){
                                       .kind = kind,
                                       .code = made.code.items,
                                       .code_size = made.code.count,
                                       .carried_sources = made.carried_sources.items,
                                   });
}

static ws_clc_program *back_end(clc_job *job, unit whole, const clc_options *options)
{
    clc_words lines = clc_lines(job, whole.code.items);
    clc_kernels kernels = clc_read_kernels(job, lines);
    clc_command command = clc_clang(job, "ir", clc_edit_ir(job, lines));
    clc_text library = clc_library(job);

    /* A GPU's lanes are its vectors. */
    CLC_ADD_WORDS(job, &command.words, "-S", options->is_unoptimized ? "-O0" : "-O2",
                  "-fno-vectorize", "-fno-slp-vectorize", "-Wno-linker-warnings");
    clc_link_builtins(job, &command, clc_pass(job, &command, library.items, library.count));
    clc_link_builtins(job, &command, clc_libclc(job));

    clc_text ptx = clc_run_cached(job, command, (clc_shelf){ "program", 4096 });

    ptx = clc_edit_ptx(job, clc_lines(job, ptx.items));
    clc_add(job, &ptx, whole.carried_sources.items, whole.carried_sources.count);
    return clc_finish_program(job, &(ws_clc_program){ .kind = WS_CLC_EXECUTABLE,
                                                      .code = ptx.items,
                                                      .code_size = ptx.count,
                                                      .carried_sources = "",
                                                      .kernels = kernels.items,
                                                      .kernel_count = kernels.count });
}

static ws_clc_program *compile(clc_job *job, const void *data)
{
    const request *asked = data;
    clc_options options = clc_read_options(job, asked->options, CLC_COMPILING);

    return keep_unit(job, WS_CLC_OBJECT, front_end(job, asked->source, &options, BITCODE));
}

static ws_clc_program *link_programs(clc_job *job, const void *data)
{
    const request *asked = data;
    clc_options options = clc_read_options(job, asked->options, CLC_LINKING);
    unit whole = link_units(job, asked->inputs, asked->input_count,
                            options.creates_library ? BITCODE : TEXT);

    return options.creates_library ? keep_unit(job, WS_CLC_LIBRARY, whole)
                                   : back_end(job, whole, &options);
}

static ws_clc_program *build(clc_job *job, const void *data)
{
    const request *asked = data;
    clc_options options = clc_read_options(job, asked->options, CLC_COMPILING);

    if (asked->source)
        return back_end(job, front_end(job, asked->source, &options, TEXT), &options);
    if (asked->inputs[0]->kind == WS_CLC_EXECUTABLE)
        return clc_finish_program(job, asked->inputs[0]);
    return back_end(job, link_units(job, asked->inputs, 1, TEXT), &options);
}

ws_clc_result ws_clc_compile(const ws_clc_source *source, const char *options)
{
    return clc_run_job(compile, &(request){ .source = source, .options = options });
}

ws_clc_result ws_clc_link(const ws_clc_program *const *inputs, size_t count, const char *options)
{
    return clc_run_job(link_programs,
                       &(request){ .inputs = inputs, .input_count = count, .options = options });
}

ws_clc_result ws_clc_build(const ws_clc_source *source, const char *options)
{
    return clc_run_job(build, &(request){ .source = source, .options = options });
}

ws_clc_result ws_clc_rebuild(const ws_clc_program *program, const char *options)
{
    return clc_run_job(build, &(request){ .inputs = &program, .options = options });
}
