#include "clc/edit.h"

#include "clc/metadata.h"

static const char *replaced(clc_job *job, const char *line, const char *old, const char *new)
{
    const char *found = strstr(line, old);

    return found ? clc_format(job, "%.*s%s%s", (int)(found - line), line, new, found + strlen(old))
                 : line;
}

/* Once it is inlined everywhere, an internal function is dropped. */
static const char *made_internal(clc_job *job, const char *definition)
{
    static const char *const prefixes[] = {
        "internal ", "private ",   "available_externally ", "weak ",
        "weak_odr ", "linkonce ",  "linkonce_odr ",         "dso_local ",
        "hidden ",   "protected ",
    };
    const char *rest = definition + strlen("define ");

    for (size_t i = 0; i < WS_COUNT(prefixes); i++)
        if (clc_starts_with(rest, prefixes[i]))
            rest += strlen(prefixes[i]);
    return clc_format(job, "define internal %s", rest);
}

/* The back end reads a char2 parameter as two 16-bit halves, so it comes as a short instead. Gives
 * the definition, and adds the instructions that turn each back to `entry`. */
static const char *without_byte_pairs(clc_job *job, const char *definition, clc_text *entry)
{
    static const char pair[] = "<2 x i8> noundef %";

    for (const char *found; (found = strstr(definition, pair));) {
        const char *name = found + strlen(pair);
        int length = (int)strcspn(name, ",)");

        clc_print(job, entry, "  %%%.*s = bitcast i16 %%pair.%.*s to <2 x i8>\n", length, name,
                  length, name);
        definition = replaced(job, definition, pair, "i16 noundef %pair.");
    }
    return definition;
}

clc_text clc_edit_ir(clc_job *job, clc_words lines)
{
    clc_text ir = { 0 };

    for (uint32_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        clc_text entry = { 0 };

        if (clc_starts_with(line, "attributes #"))
            line = replaced(job, replaced(job, line, " noinline", ""), " optnone", "");
        if (clc_starts_with(line, "define ")) {
            line = clc_defines_kernel(line) ? without_byte_pairs(job, line, &entry)
                                            : made_internal(job, line);
            line = replaced(job, line, " #", " alwaysinline #");
        }
        clc_print(job, &ir, "%s\n", line);
        /* The entry block's label comes first. */
        if (entry.count && i + 1 < lines.count)
            clc_print(job, &ir, "%s\n%s", lines.items[++i], entry.items);
    }
    return ir;
}

/* The back end hands over the arguments as CUDA's vprintf takes them, but the result differs.
 * Their address is generic with clang 19, and local with later versions. */
static const char printf_in_ptx[] =
    ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments);\n"
    ".func (.param .b32 result) printf(.param .b64 format, .param .b64 arguments)\n"
    "{\n"
    "\t.reg .b64 %format, %arguments;\n"
    "\t.reg .pred %is_generic;\n"
    "\t.param .b64 param0, param1;\n"
    "\t.param .b32 count;\n"
    "\n"
    "\tld.param.b64 %format, [format];\n"
    "\tld.param.b64 %arguments, [arguments];\n"
    "\tcvta.const.u64 %format, %format;\n"
    "\tisspacep.local %is_generic, %arguments;\n"
    "\t@!%is_generic cvta.local.u64 %arguments, %arguments;\n"
    "\tst.param.b64 [param0], %format;\n"
    "\tst.param.b64 [param1], %arguments;\n"
    "\tcall.uni (count), vprintf, (param0, param1);\n"
    "\tst.param.b32 [result], 0;\n"
    "\tret;\n"
    "}\n";

/* The last word of a declaration's first line, less what follows a name. */
static const char *declared_name(clc_job *job, const char *line)
{
    const char *name = strrchr(line, ' ') + 1;

    return ws_arena_strndup(&job->arena, name, strcspn(name, "([;"));
}

static uint32_t line_starting(clc_words lines, uint32_t from, const char *start)
{
    while (from < lines.count && !clc_starts_with(lines.items[from], start))
        from++;
    return from;
}

/* Gives the number of the head's last line. */
static uint32_t add_kernel_head(clc_job *job, clc_text *ptx, clc_words lines, uint32_t first)
{
    const char *opening = lines.items[first];
    bool has_none = strchr(opening, ')') != NULL;
    uint32_t last = has_none ? first : line_starting(lines, first, ")");

    clc_add(job, ptx, opening, strcspn(opening, ")"));
    for (uint32_t i = first + 1; i < last; i++)
        clc_print(job, ptx, "\n%s", lines.items[i]);
    clc_print(job, ptx, "%s\n\t.param .align 8 .b8 %s[%zu]\n)\n", has_none ? "" : ",",
              WS_CLC_RANGE_PARAMETER, sizeof(ws_clc_range));
    return last;
}

/* Nothing refers to these labels, and the back end may put one in the middle of a call. */
static bool is_noise(const char *line)
{
    return clc_starts_with(line, "$L__tmp") || clc_starts_with(line, "$L__func_") ||
           !strcmp(line, "\t// begin inline asm") || !strcmp(line, "\t// end inline asm");
}

clc_text clc_edit_ptx(clc_job *job, clc_words lines)
{
    clc_text ptx = { 0 };
    bool is_whole = true;

    for (uint32_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];

        if (is_noise(line))
            continue;
        if (line[0] == '.' && strstr(line, ".entry ")) {
            i = add_kernel_head(job, &ptx, lines, i);
        } else if (!clc_starts_with(line, ".extern ")) {
            clc_print(job, &ptx, "%s\n", line);
        } else if (!strcmp(declared_name(job, line), "printf")) {
            clc_add_string(job, &ptx, printf_in_ptx);
            i = line_starting(lines, i, ";");
        } else {
            clc_print(job, &job->log, _("error: '%s' is used but not defined\n"),
                      declared_name(job, line));
            is_whole = false;
        }
    }
    if (!is_whole)
        clc_fail(job, WS_CLC_FAILED, _("The program was not built."));
    return ptx;
}
