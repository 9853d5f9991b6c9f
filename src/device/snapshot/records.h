/* What a piece of a snapshot holds: WS_RECORDS_FORMAT, and then records, each its kind and its
 * fields. They are numbers and strings of core/base/bytes.h. A field that is a blob is 32 bits of
 * its hash, and takes the piece's next reference. Recordings keep all this: a change that an
 * earlier release could misread needs a new format. */
#pragma once

#include "device/device.h"
#include "device/snapshot/sparse.h"
#include "device/snapshot/store.h"

enum { WS_RECORDS_FORMAT = 1 };

typedef enum {
    WS_RECORD_BUFFER, /* address, size, physical address, ws_buffer_kind, name; it starts as zeros
                       */
    WS_RECORD_FREE,   /* address */
    WS_RECORD_BYTES,  /* address, a string */
    WS_RECORD_CHUNK,  /* address, a blob */
    WS_RECORD_FILL,   /* width, rows, address, pitch, value */
    WS_RECORD_COPY,   /* width, rows, address and pitch of the destination, then of the source */
    WS_RECORD_TIME,   /* to, from and size, as ws_engine_copy takes them */
    WS_RECORD_HEAP,   /* see ws_heap_save */
    WS_RECORD_ENGINE, /* see ws_engine_save; only in a checkpoint, once */
    /* The module as a blob: its name, its PTX, and the address of each variable that has one. Then
     * the kernel's name, the stack limit, the compiler's registers or 0, grid, block, dynamic
     * shared bytes, the parameters as a string, the pool for children's parameters, workspace,
     * stream, number, order, start, and the priority's 32 bits. Child launches have no record.
     * After a piece's last record the launches run to their ends. */
    WS_RECORD_LAUNCH,
    WS_RECORD_RUN,     /* the `until` of ws_engine_advance */
    WS_RECORD_UNTIMED, /* the next launch is */
    WS_RECORD_CLUSTER, /* that the next launch asks for */
    WS_RECORD_KIND_COUNT,
} ws_record_kind;

/* A piece that is being written. Failures are the store's. */
typedef struct {
    ws_store *store;
    int page_map;
    ws_piece piece;
    uint8_t *still; /* room for a chunk */
} ws_recorder;

/* Empties the piece. */
void ws_record_start(ws_recorder *recorder);

void ws_record_buffer(ws_recorder *recorder, const ws_buffer *buffer);
void ws_record_free(ws_recorder *recorder, const ws_buffer *buffer);
void ws_record_fill(ws_recorder *recorder, const ws_transfer *fill);
void ws_record_copy(ws_recorder *recorder, const ws_transfer *copy);
void ws_record_time(ws_recorder *recorder, uint64_t to, uint64_t from, uint64_t size);
void ws_record_heap(ws_recorder *recorder, const ws_heap *heap);
void ws_record_engine(ws_recorder *recorder, const ws_engine *engine);
void ws_record_launch(ws_recorder *recorder, const ws_command *command);
void ws_record_run(ws_recorder *recorder, uint64_t until);

/* These two write nothing if a sample of the bytes shows that the chain has no room for them. */

/* What a range of `buffer` holds now, in place of whatever it held. */
void ws_record_overwrite(ws_recorder *recorder, const ws_buffer *buffer, uint64_t address,
                         uint64_t size);
/* Every buffer, with its contents. */
void ws_record_memory(ws_recorder *recorder, const ws_memory *memory);

static inline uint32_t ws_blob_check(ws_hash hash)
{
    return (uint32_t)hash.low;
}
