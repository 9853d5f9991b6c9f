#include "device/snapshot/records.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_INLINE = 256,
    WEIGHED_EVERY = 32,         /* chunks */
    BYTES_PER_MAP_EFFORT = 512, /* of a range, for asking which of its pages are touched */
};

static void put_numbers(ws_recorder *recorder, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ws_put_number(&recorder->piece.records, numbers[i]);
}

#define PUT(recorder, ...) \
    put_numbers(recorder, (const uint64_t[]){ __VA_ARGS__ }, \
                WS_COUNT(((const uint64_t[]){ __VA_ARGS__ })))

static void put_blob(ws_recorder *recorder, ws_stored *blob)
{
    if (!blob)
        return;
    ws_store_need(recorder->store, blob);
    PUT(recorder, ws_blob_check(blob->hash));
    ws_put_bytes(&recorder->piece.places, &blob->place, sizeof blob->place);
}

void ws_record_start(ws_recorder *recorder)
{
    recorder->piece.records.size = recorder->piece.places.size = 0;
    PUT(recorder, WS_RECORDS_FORMAT);
}

void ws_record_buffer(ws_recorder *recorder, const ws_buffer *buffer)
{
    PUT(recorder, WS_RECORD_BUFFER, buffer->address, buffer->size, buffer->physical, buffer->kind);
    ws_put_text(&recorder->piece.records, buffer->name);
}

void ws_record_free(ws_recorder *recorder, const ws_buffer *buffer)
{
    PUT(recorder, WS_RECORD_FREE, buffer->address);
}

void ws_record_fill(ws_recorder *recorder, const ws_transfer *fill)
{
    PUT(recorder, WS_RECORD_FILL, fill->width, fill->rows, fill->to.address, fill->to.pitch,
        fill->value);
}

void ws_record_copy(ws_recorder *recorder, const ws_transfer *copy)
{
    PUT(recorder, WS_RECORD_COPY, copy->width, copy->rows, copy->to.address, copy->to.pitch,
        copy->from.address, copy->from.pitch);
}

void ws_record_time(ws_recorder *recorder, uint64_t to, uint64_t from, uint64_t size)
{
    PUT(recorder, WS_RECORD_TIME, to, from, size);
}

void ws_record_heap(ws_recorder *recorder, const ws_heap *heap)
{
    PUT(recorder, WS_RECORD_HEAP);
    ws_heap_save(heap, &recorder->piece.records);
    recorder->store->effort += heap->reach;
}

void ws_record_engine(ws_recorder *recorder, const ws_engine *engine)
{
    size_t before = recorder->piece.records.size;

    PUT(recorder, WS_RECORD_ENGINE);
    ws_engine_save(engine, &recorder->piece.records);
    recorder->store->effort += 2 * (recorder->piece.records.size - before);
}

static bool put_address(warpscope_module *module, ws_variable *variable, void *out)
{
    (void)module;
    ws_put_number(out, variable->address);
    return true;
}

static ws_stored *share_module(ws_store *store, warpscope_module *module)
{
    ws_byte_writer out = { 0 };

    if (module->blob)
        return module->blob;
    ws_put_text(&out, module->ptx->name);
    ws_put_text(&out, module->ptx->text);
    ws_each_variable(module, put_address, &out);
    if (out.failed)
        ws_store_fail(store, WS_LACK_HOST_FAILED);
    else
        module->blob = ws_store_share(store, out.bytes, out.size, WS_PACKED_LZ4);
    free(out.bytes);
    return module->blob;
}

void ws_record_launch(ws_recorder *recorder, const ws_command *command)
{
    const ws_launch *launch = &command->launch;
    const ws_function *kernel = command->program->kernel;
    ws_dim3 grid = launch->grid, block = launch->block;

    if (launch->is_untimed)
        PUT(recorder, WS_RECORD_UNTIMED);
    if (launch->cluster.x)
        PUT(recorder, WS_RECORD_CLUSTER, launch->cluster.x, launch->cluster.y, launch->cluster.z);
    PUT(recorder, WS_RECORD_LAUNCH);
    put_blob(recorder, share_module(recorder->store, command->module));
    ws_put_text(&recorder->piece.records, kernel->name);
    PUT(recorder, command->module->device->limits.stack,
        command->registers_given ? launch->registers : 0, grid.x, grid.y, grid.z, block.x, block.y,
        block.z, launch->dynamic_shared_bytes);
    ws_put_string(&recorder->piece.records, launch->params, kernel->param_bytes);
    PUT(recorder, command->module->device->parameter_pool, launch->workspace, command->stream,
        launch->number, command->launch_order, command->module->device->queue.now,
        (uint32_t)command->priority);
}

void ws_record_run(ws_recorder *recorder, uint64_t until)
{
    PUT(recorder, WS_RECORD_RUN, until);
}

static void put_zeros(ws_recorder *recorder, uint64_t address, uint64_t size)
{
    if (size)
        ws_record_fill(recorder, &(ws_transfer){ .to = { .address = address, .pitch = size },
                                                 .width = size,
                                                 .rows = 1 });
}

static void put_chunk(ws_recorder *recorder, uint64_t address, const uint8_t *bytes, size_t size)
{
    PUT(recorder, size <= LONGEST_INLINE ? WS_RECORD_BYTES : WS_RECORD_CHUNK, address);
    if (size <= LONGEST_INLINE)
        ws_put_string(&recorder->piece.records, bytes, size);
    else
        put_blob(recorder, ws_store_share(recorder->store, bytes, size, WS_PACKED_PLANES));
}

static const uint8_t *bytes_at(const ws_buffer *buffer, uint64_t address)
{
    return buffer->bytes + (address - buffer->address);
}

/* Zeros are left out if the range `was_zero`. */
static void put_contents(ws_recorder *recorder, const ws_buffer *buffer, uint64_t address,
                         uint64_t size, bool was_zero)
{
    ws_sparse_range range = { .page_map = recorder->page_map,
                              .bytes = bytes_at(buffer, address),
                              .size = size };
    uint64_t done = 0;

    recorder->store->effort += size / BYTES_PER_MAP_EFFORT;
    for (ws_chunk chunk; !recorder->store->failed && ws_next_chunk(&range, &chunk);) {
        const uint8_t *bytes = range.bytes + chunk.offset;

        /* Another thread of the host may write while the bytes are hashed and packed. */
        if (buffer->kind == WS_BUFFER_HOST)
            bytes = memcpy(recorder->still, bytes, chunk.size);
        put_zeros(recorder, address + done, was_zero ? 0 : chunk.offset - done);
        put_chunk(recorder, address + chunk.offset, bytes, chunk.size);
        done = chunk.offset + chunk.size;
    }
    put_zeros(recorder, address + done, was_zero ? 0 : size - done);
}

/* About how many bytes a range would add to the chain, judging by a few of them. */
static uint64_t weigh(ws_recorder *recorder, const ws_buffer *buffer, uint64_t address,
                      uint64_t size)
{
    ws_sparse_range range = { .page_map = recorder->page_map,
                              .bytes = bytes_at(buffer, address),
                              .size = size };
    uint64_t weight = 0, count = 0, sample_size = 1, sample_weight = 0;

    recorder->store->effort += size / BYTES_PER_MAP_EFFORT;
    for (ws_chunk chunk; ws_next_chunk(&range, &chunk);) {
        if (chunk.size <= LONGEST_INLINE) {
            weight += chunk.size / 2;
            continue;
        }
        if (count++ % WEIGHED_EVERY == 0) {
            sample_size = chunk.size;
            sample_weight = ws_store_weigh(recorder->store, range.bytes + chunk.offset, chunk.size);
        }
        weight += sample_weight * chunk.size / sample_size;
    }
    return weight;
}

static bool fits(ws_store *store, uint64_t weight)
{
    if (weight <= ws_store_room(store))
        return true;
    store->needed_bytes += weight;
    ws_store_fail(store, WS_LACK_TOO_LARGE);
    return false;
}

void ws_record_overwrite(ws_recorder *recorder, const ws_buffer *buffer, uint64_t address,
                         uint64_t size)
{
    ws_store *store = recorder->store;

    store->weighing++;
    if (size <= ws_store_room(store) || fits(store, weigh(recorder, buffer, address, size)))
        put_contents(recorder, buffer, address, size, false);
}

void ws_record_memory(ws_recorder *recorder, const ws_memory *memory)
{
    const ws_buffer *buffers = memory->buffers;
    ws_store *store = recorder->store;
    uint64_t size = 0, weight = 0;

    store->weighing++;
    for (uint32_t i = 0; i < memory->count; i++)
        size += buffers[i].size;
    for (uint32_t i = 0; size > ws_store_room(store) && i < memory->count; i++)
        weight += weigh(recorder, &buffers[i], buffers[i].address, buffers[i].size);
    if (!fits(store, weight))
        return;
    for (uint32_t i = 0; i < memory->count; i++) {
        ws_record_buffer(recorder, &buffers[i]);
        put_contents(recorder, &buffers[i], buffers[i].address, buffers[i].size, true);
    }
}
