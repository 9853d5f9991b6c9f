/* The launch file of a capture. Its words are not translated, since it is made to be passed on. */
#include <inttypes.h>
#include <string.h>

#include "core/base/plain_name.h"
#include "core/base/real_text.h"
#include "device/capture/parts.h"
#include "device/launch/plan.h"

static void put_escaped(FILE *file, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        fprintf(file, *c < ' ' || *c == '"' || *c == '\\' ? "\\x%02x" : "%c", *c);
}

static void put_file(FILE *file, const ws_capture *capture, const char *name, const char *extension)
{
    char folder[PATH_MAX];

    ws_capture_folder_name(capture, folder);
    fputc('"', file);
    put_escaped(file, folder);
    fprintf(file, "/%s%s\";", name, extension);
}

static void put_heading(FILE *file, const ws_capture *capture)
{
    const warpscope_device *device = capture->device;
    const ws_program *program = capture->command->program;

    fprintf(file, "format = 1;\ntitle = \"%s\";\n", ws_plain_name_of(program->kernel->name).text);
    fprintf(file, "description = \"Launch %" PRIu64 " of a run on ", capture->number);
    put_escaped(file, device->gpu.name);
    if (capture->is_done && !device->options.functional && !capture->command->launch.is_untimed)
        fprintf(file, ", where it took %" PRIu64 " cycles with %s caches",
                device->last_launch.cycles, device->options.cold ? "cold" : "warm");
    fputs(".\";\nptx = ", file);
    put_file(file, capture, WS_CAPTURED_PTX, "");
    fprintf(file, "\nstack = %u;\n", program->module->stack_limit);
    if (*capture->translated)
        fprintf(file, "translated = [%s];\n", capture->translated);
    if (ws_kernel_uses_heap(capture->command->launch.kernel)) {
        fputs("heap = ", file);
        put_file(file, capture, WS_CAPTURED_HEAP, "");
        fputc('\n', file);
    }
}

static void put_image(FILE *file, const ws_capture *capture, const ws_captured_buffer *captured,
                      const ws_image *image, const char *extension)
{
    const ws_extent *extents = image->extents.items;
    unsigned bytes = ws_captured_element_bytes(captured->buffer);

    fputs("file = ", file);
    put_file(file, capture, captured->name, extension);
    if (extents[0].count == captured->buffer->size)
        return;
    fputs("\n        extents = [", file);
    for (uint32_t i = 0; i < image->extents.count; i++)
        fprintf(file, "%s[%" PRIu64 ", %" PRIu64 "]", i ? ", " : "", extents[i].first / bytes,
                extents[i].count / bytes);
    fputs("];", file);
}

static void put_buffer(FILE *file, const ws_capture *capture, const ws_captured_buffer *captured)
{
    const ws_buffer *buffer = captured->buffer;
    unsigned bytes = ws_captured_element_bytes(buffer);

    fprintf(file, "    %s = {\n        type = \"u%u\"; count = %" PRIu64 ";", captured->name,
            8 * bytes, buffer->size / bytes);
    fprintf(file, " address = 0x%" PRIx64 "; physical = 0x%" PRIx64 ";", buffer->address,
            buffer->physical);
    if (buffer->kind != WS_BUFFER_GLOBAL)
        fprintf(file, " memory = \"%s\";", ws_memory_keys[buffer->kind]);
    if (captured->variable)
        fprintf(file, "\n        variable = \"%s\";", captured->variable->name);
    if (captured->before.extents.count) {
        fputs("\n        ", file);
        put_image(file, capture, captured, &captured->before, ".bin");
    }
    fputs("\n    };\n", file);
}

static const char *buffer_at(const ws_capture *capture, uint64_t address)
{
    for (uint32_t i = 0; i < capture->buffer_count; i++)
        if (capture->buffers[i].buffer->address == address)
            return capture->buffers[i].name;
    return NULL;
}

static void put_words(FILE *file, const uint8_t *bytes, uint64_t size)
{
    ws_type type = size % sizeof(uint32_t) ? WS_U8 : WS_U32;

    fprintf(file, "{ type = \"%s\"; values = [", ws_element_type_name(type));
    for (uint64_t i = 0; i < size / ws_element_bytes(type); i++)
        fprintf(file, "%s0x%" PRIx64, i ? ", " : "", ws_element_at(type, bytes, i));
    fputs("]; }", file);
}

/* False unless a plain number reads back as the same bits. */
static bool put_real(FILE *file, ws_type type, uint64_t bits)
{
    double value = ws_element_value(type, bits), read;
    ws_real_text real = ws_real_format(value);

    if (!ws_real_parse(real.text, &read) || ws_element_of_real(type, read) != bits)
        return false;
    fprintf(file, "%s%s", real.text, strpbrk(real.text, ".e") ? "" : ".0");
    return true;
}

static void put_argument(FILE *file, const ws_capture *capture, const ws_variable *param)
{
    const uint8_t *bytes = capture->command->launch.params + param->offset;
    bool is_scalar =
        param->size * 8 == ws_type_bits(param->type) && param->size <= sizeof(uint64_t);
    uint64_t bits = 0;

    memcpy(&bits, bytes, ws_min(param->size, sizeof bits));
    if (is_scalar && (param->type == WS_F32 || param->type == WS_F64) &&
        put_real(file, param->type, bits))
        return;
    if (!is_scalar || ws_type_is_float(param->type))
        put_words(file, bytes, param->size);
    else if (buffer_at(capture, bits))
        fprintf(file, "\"%s\"", buffer_at(capture, bits));
    else
        fprintf(file, bits > UINT32_MAX ? "0x%" PRIx64 : "%" PRIu64, bits);
}

static void put_launch(FILE *file, const ws_capture *capture)
{
    const ws_launch *launch = &capture->command->launch;
    const ws_function *kernel = capture->command->program->kernel;

    fprintf(file, "launches = ({\n    kernel = \"%s\";\n", kernel->name);
    fprintf(file, "    grid = [%u, %u, %u];\n", launch->grid.x, launch->grid.y, launch->grid.z);
    fprintf(file, "    block = [%u, %u, %u];\n", launch->block.x, launch->block.y, launch->block.z);
    if (launch->cluster.x)
        fprintf(file, "    cluster = [%u, %u, %u];\n", launch->cluster.x, launch->cluster.y,
                launch->cluster.z);
    if (launch->dynamic_shared_bytes)
        fprintf(file, "    shared = %u;\n", launch->dynamic_shared_bytes);
    if (capture->command->registers_given)
        fprintf(file, "    registers = %u;\n", launch->registers);
    if (launch->workspace)
        fprintf(file, "    grid_barrier = \"%s\";\n", buffer_at(capture, launch->workspace));
    fputs("    args = (", file);
    for (uint32_t i = 0; i < kernel->params.count; i++) {
        fputs(i ? ", " : "", file);
        put_argument(file, capture, kernel->params.items[i]);
    }
    fputs(");\n});\n", file);
}

/* What such a kernel stores may tell when it ran. */
static bool reads_time(const ws_program *program)
{
    for (const ws_op *op = program->ops; op < program->ops + program->op_count; op++)
        if (op->form.opcode == WS_OP_READ_SPECIAL && op->special >= WS_SPECIAL_CLOCK &&
            op->special <= WS_SPECIAL_GLOBALTIMER_HI)
            return true;
    for (uint32_t i = 0; i < program->constant_count; i++)
        if (program->constants[i].kind == WS_CONSTANT_SPECIAL &&
            program->constants[i].value == WS_SPECIAL_GRIDID)
            return true;
    return false;
}

static void put_results(FILE *file, const ws_capture *capture)
{
    fprintf(file, "\nexact_on = \"%s\";\nexpect = {\n",
            reads_time(capture->command->program) ? "" : ws_setup_mark_of(capture->device).text);
    for (const ws_captured_buffer *each = capture->buffers;
         each < capture->buffers + capture->buffer_count; each++) {
        if (!each->changed)
            continue;
        fprintf(file, "    %s = { ", each->name);
        if (each->after.extents.count)
            put_image(file, capture, each, &each->after, ".after.bin");
        else
            fputs("fill = 0;", file);
        fputs(" };\n", file);
    }
    fputs("};\n", file);
}

void ws_capture_put_text(FILE *file, const void *context)
{
    const ws_capture *capture = context;

    put_heading(file, capture);
    fputs("\nbuffers = {\n", file);
    for (uint32_t i = 0; i < capture->buffer_count; i++)
        put_buffer(file, capture, &capture->buffers[i]);
    fputs("};\n\n", file);
    put_launch(file, capture);
    if (capture->is_done)
        put_results(file, capture);
}
