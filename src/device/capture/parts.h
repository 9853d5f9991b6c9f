/* What the writers of a capture share. */
#pragma once

#include <limits.h>
#include <stdio.h>

#include "core/base/file.h"
#include "device/capture/capture.h"
#include "device/launch/contents.h"

enum { WS_CAPTURED_NAME_BYTES = 96 };

/* A buffer's bytes at one moment. */
typedef struct {
    WS_LIST(ws_extent) extents; /* in bytes: what its file holds. None if all is zero */
    uint64_t hash;
} ws_image;

typedef struct {
    const ws_buffer *buffer;
    const ws_variable *variable; /* of the launch's module, or null */
    char name[WS_CAPTURED_NAME_BYTES];
    ws_image before, after;
    bool changed;
} ws_captured_buffer;

struct ws_capture {
    ws_capture *next; /* of the same launch */
    warpscope_device *device;
    const ws_command *command;
    const char *path;
    uint64_t number;       /* of the launch in its run, from 1 */
    char folder[PATH_MAX]; /* while it is being filled, its temporary name */
    ws_captured_buffer *buffers;
    uint32_t buffer_count;
    char *translated; /* the addresses of the pages that the TLB knew at the start, as a list */
    bool is_done;
};

static inline unsigned ws_captured_element_bytes(const ws_buffer *buffer)
{
    return buffer->size % sizeof(uint32_t) ? 1 : sizeof(uint32_t);
}

/* ---- folder.c ---- */

/* The name of the folder, without its path. */
void ws_capture_folder_name(const ws_capture *capture, char name[PATH_MAX]);
/* Makes an empty folder under a temporary name. */
bool ws_capture_open_folder(ws_capture *capture, ws_error *error);
/* Writes the launch file, and then puts both in the place of an earlier capture's. */
bool ws_capture_commit_folder(ws_capture *capture, ws_error *error);
void ws_capture_remove_folder(const char *folder);

/* `name` is in the folder, and null stands for the launch file. It appears only when complete. */
bool ws_capture_write(const ws_capture *capture, const char *name, ws_file_writer *write,
                      const void *context, ws_error *error);

/* ---- buffers.c ---- */

/* Lists and names the device's buffers, and writes those that are not all zero. */
bool ws_capture_buffers(ws_capture *capture, ws_error *error);
/* Writes those that the launch has changed. */
bool ws_capture_results(ws_capture *capture, ws_error *error);
void ws_capture_free_buffers(ws_capture *capture);

/* ---- code.c ---- */

#define WS_CAPTURED_PTX "kernel.ptx"

/* The PTX, and copies of the sources that the kernel's lines name. */
bool ws_capture_code(const ws_capture *capture, ws_error *error);

/* ---- text.c ---- */

#define WS_CAPTURED_HEAP "heap.books"

/* A ws_file_writer of the launch file, whose context is the capture. */
void ws_capture_put_text(FILE *file, const void *context);
