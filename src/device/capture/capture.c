#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "core/base/gpu_keys.h"
#include "device/capture/parts.h"

ws_setup_mark ws_setup_mark_of(const warpscope_device *device)
{
    const ws_options *options = &device->options;
    uint64_t hash =
        XXH3_64bits_withSeed(PACKAGE_VERSION, strlen(PACKAGE_VERSION), options->functional);
    ws_setup_mark mark = { 0 };

    for (size_t i = 0; i < ws_gpu_key_count; i++) {
        ws_gpu_value value = ws_gpu_get(&device->gpu, &ws_gpu_keys[i]);

        hash = XXH3_64bits_withSeed(value.text, strlen(value.text), hash);
    }
    if ((options->cold && !device->gpu.plugins.count) || options->functional)
        snprintf(mark.text, sizeof mark.text, "%016" PRIx64, hash);
    return mark;
}

static void put_heap(FILE *file, const void *books)
{
    const ws_byte_writer *saved = books;

    fwrite(saved->bytes, 1, saved->size, file);
}

static bool write_heap(const ws_capture *capture, ws_error *error)
{
    ws_byte_writer books = { 0 };

    if (!ws_kernel_uses_heap(capture->command->launch.kernel))
        return true;
    ws_heap_save(&capture->device->heap, &books);

    bool ok = books.failed ? ws_fail_no_memory(error)
                           : ws_capture_write(capture, WS_CAPTURED_HEAP, put_heap, &books, error);

    free(books.bytes);
    return ok;
}

static bool list_translated(ws_capture *capture, ws_error *error)
{
    size_t size;
    FILE *list = open_memstream(&capture->translated, &size);
    const char *separator = "";

    if (!list)
        return ws_fail_no_memory(error);
    for (uint64_t at = 0;
         (at = ws_engine_next_translated(capture->device->engine, at)) != UINT64_MAX;
         at++, separator = ", ")
        fprintf(list, "%s0x%" PRIx64, separator, at);
    return !fclose(list) || ws_fail_no_memory(error);
}

/* It is whole before the launch runs, since a launch that hangs is one worth keeping. */
static bool write_inputs(ws_capture *capture, ws_error *error)
{
    if (!list_translated(capture, error) || !ws_capture_open_folder(capture, error))
        return false;
    if (!ws_capture_code(capture, error) || !ws_capture_buffers(capture, error) ||
        !write_heap(capture, error) || !ws_capture_commit_folder(capture, error)) {
        ws_capture_remove_folder(capture->folder);
        return false;
    }
    return true;
}

static void free_capture(ws_capture *capture)
{
    ws_capture_free_buffers(capture);
    free(capture->translated);
    free(capture);
}

ws_capture *ws_capture_begin(warpscope_device *device, const ws_command *command)
{
    uint64_t number = ws_monitor_earlier_launches(device->monitor) + command->launch.number + 1;
    ws_capture *captures = NULL;

    for (size_t i = 0; i < device->options.capture_count; i++) {
        ws_capture_request *request = &device->options.captures[i];
        ws_error error;

        if (request->is_met || !ws_capture_is_of(request, number, command->program->kernel->name))
            continue;
        request->is_met = true;

        ws_capture *capture = malloc(sizeof *capture);

        if (!capture) {
            ws_host_exhausted(device);
            continue;
        }
        *capture = (ws_capture){ .next = captures,
                                 .device = device,
                                 .command = command,
                                 .path = request->path,
                                 .number = number };
        if (write_inputs(capture, &error)) {
            captures = capture;
        } else {
            ws_problem(device, &error, NULL);
            free_capture(capture);
        }
    }
    return captures;
}

void ws_capture_end(ws_capture *capture, ws_capture_outcome outcome)
{
    bool done = outcome == WS_CAPTURE_DONE;

    for (ws_capture *next; capture; capture = next) {
        ws_error error;

        next = capture->next;
        capture->is_done = done;
        if (outcome == WS_CAPTURE_OVERLAPPED)
            ws_invalid(capture->device,
                       _("launch %" PRIu64
                         " ran beside other commands, so %s has the memory at its "
                         "start and expects no results; --cold keeps launches apart"),
                       capture->number, capture->path);
        if (done && (!ws_capture_results(capture, &error) ||
                     !ws_capture_write(capture, NULL, ws_capture_put_text, capture, &error)))
            ws_problem(capture->device, &error, NULL);
        free_capture(capture);
    }
}
