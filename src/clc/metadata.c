#include "clc/metadata.h"

#include <stdlib.h>

typedef struct {
    clc_job *job;
    const char **nodes; /* what stands after "!N = !{", by N */
    uint32_t node_count;
} reader;

bool clc_defines_kernel(const char *ir_line)
{
    /* Later versions of clang put a kernel's body into a function with the same metadata. */
    return clc_starts_with(ir_line, "define ") && strstr(ir_line, " !kernel_arg_addr_space !") &&
           !strstr(ir_line, "__clang_ocl_kern_imp_");
}

/* Moves past a string in quotation marks, in which \XX is a byte. */
static const char *take_string(clc_job *job, const char **at)
{
    clc_text text = { 0 };
    const char *next = *at + 1;

    clc_add_string(job, &text, "");
    for (; *next && *next != '"'; next++) {
        char byte = *next;

        if (byte == '\\' && next[1] && next[2]) {
            byte = (char)strtoul((char[]){ next[1], next[2], '\0' }, NULL, 16);
            next += 2;
        }
        clc_add(job, &text, &byte, 1);
    }
    *at = next + (*next == '"');
    return text.items;
}

/* The items of the node that a definition names under `key`; strings lose their marks. */
static clc_words items_of(const reader *r, const char *definition, const char *key)
{
    const char *label = clc_format(r->job, " !%s !", key), *found = strstr(definition, label);
    unsigned long number = found ? strtoul(found + strlen(label), NULL, 10) : r->node_count;
    const char *at = number < r->node_count ? r->nodes[number] : NULL;
    clc_words items = { 0 };

    for (; at && *at && *at != '}'; at += strspn(at, ", ")) {
        const char *item;

        if (clc_starts_with(at, "!\"")) {
            at++;
            item = take_string(r->job, &at);
        } else {
            item = ws_arena_strndup(&r->job->arena, at, strcspn(at, ",}"));
            at += strlen(item);
        }
        CLC_ADD_WORDS(r->job, &items, item);
    }
    return items;
}

static const char *item_at(clc_words items, uint32_t index)
{
    return index < items.count ? items.items[index] : "";
}

/* Of an item such as "i32 4". */
static uint32_t number_at(clc_words items, uint32_t index)
{
    const char *item = item_at(items, index);

    return (uint32_t)strtoul(item + strcspn(item, " "), NULL, 10);
}

static ws_clc_access access_named(const char *name)
{
    return !strcmp(name, "read_only")    ? WS_CLC_READ_ONLY
           : !strcmp(name, "write_only") ? WS_CLC_WRITE_ONLY
           : !strcmp(name, "read_write") ? WS_CLC_READ_WRITE
                                         : WS_CLC_NO_ACCESS;
}

static void read_arguments(const reader *r, const char *definition, ws_clc_kernel *kernel)
{
    clc_words spaces = items_of(r, definition, "kernel_arg_addr_space"),
              accesses = items_of(r, definition, "kernel_arg_access_qual"),
              types = items_of(r, definition, "kernel_arg_type"),
              base_types = items_of(r, definition, "kernel_arg_base_type"),
              qualifiers = items_of(r, definition, "kernel_arg_type_qual"),
              names = items_of(r, definition, "kernel_arg_name");
    ws_clc_argument *arguments = WS_NEW(&r->job->arena, ws_clc_argument, spaces.count);

    for (uint32_t i = 0; i < spaces.count; i++)
        arguments[i] = (ws_clc_argument){
            .name = item_at(names, i),
            .type = item_at(types, i),
            .base_type = item_at(base_types, i),
            .space = ws_min(number_at(spaces, i), WS_CLC_LOCAL),
            .access = access_named(item_at(accesses, i)),
            .is_const = strstr(item_at(qualifiers, i), "const") != NULL,
            .is_restrict = strstr(item_at(qualifiers, i), "restrict") != NULL,
            .is_volatile = strstr(item_at(qualifiers, i), "volatile") != NULL,
        };
    kernel->arguments = arguments;
    kernel->argument_count = spaces.count;
}

/* The hint is a value, such as "<4 x i32> undef", and whether its type is signed. */
static const char *hinted_type(clc_job *job, clc_words hint)
{
    static const struct {
        const char *ir, *name;
    } types[] = { { "i8", "char" },      { "i16", "short" }, { "i32", "int" },
                  { "i64", "long" },     { "half", "half" }, { "float", "float" },
                  { "double", "double" } };
    const char *value = item_at(hint, 0), *name = "";
    bool is_unsigned = false;

    for (size_t i = 0; i < WS_COUNT(types); i++)
        if (strstr(value, types[i].ir)) {
            name = types[i].name;
            is_unsigned = types[i].ir[0] == 'i' && !number_at(hint, 1);
        }

    int digits = value[0] == '<' ? (int)strcspn(value + 1, " ") : 0;

    return clc_format(job, "%s%s%.*s", is_unsigned ? "u" : "", name, digits, value + 1);
}

static ws_dim3 read_size(const reader *r, const char *definition, const char *key,
                         clc_text *attributes)
{
    clc_words items = items_of(r, definition, key);
    ws_dim3 size = { number_at(items, 0), number_at(items, 1), number_at(items, 2) };

    if (items.count)
        clc_print(r->job, attributes, " %s(%u,%u,%u)", key, size.x, size.y, size.z);
    return size;
}

static ws_clc_kernel read_kernel(const reader *r, const char *definition)
{
    const char *name = strchrnul(definition, '@');
    clc_words hint = items_of(r, definition, "vec_type_hint");
    clc_text attributes = { 0 };
    ws_clc_kernel kernel = { 0 };

    name += *name == '@';
    kernel.name = *name == '"' ? take_string(r->job, &name)
                               : ws_arena_strndup(&r->job->arena, name, strcspn(name, "("));
    read_arguments(r, definition, &kernel);
    kernel.required_size = read_size(r, definition, "reqd_work_group_size", &attributes);
    read_size(r, definition, "work_group_size_hint", &attributes);
    if (hint.count)
        clc_print(r->job, &attributes, " vec_type_hint(%s)", hinted_type(r->job, hint));
    kernel.attributes = attributes.count ? attributes.items + 1 : "";
    return kernel;
}

clc_kernels clc_read_kernels(clc_job *job, clc_words ir_lines)
{
    static const char tuple[] = " = !{";
    const reader r = { job, WS_NEW(&job->arena, const char *, ir_lines.count), ir_lines.count };
    clc_kernels kernels = { 0 };

    for (uint32_t i = 0; i < ir_lines.count; i++) {
        char *rest;

        if (ir_lines.items[i][0] != '!')
            continue;

        unsigned long number = strtoul(ir_lines.items[i] + 1, &rest, 10);

        if (number < r.node_count && clc_starts_with(rest, tuple))
            r.nodes[number] = rest + strlen(tuple);
    }
    for (uint32_t i = 0; i < ir_lines.count; i++)
        if (clc_defines_kernel(ir_lines.items[i])) {
            ws_clc_kernel kernel = read_kernel(&r, ir_lines.items[i]);

            *WS_PUSH(&job->arena, &kernels) = kernel;
        }
    return kernels;
}
