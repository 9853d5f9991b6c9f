#include "device/snapshot/player.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "core/ptx/ptx.h"
#include "device/running.h"
#include "device/snapshot/records.h"

typedef struct {
    uint64_t place;
    uint32_t check;
    warpscope_module *module;
} loaded_module;

typedef struct {
    warpscope_device *device;
    ws_store *store;
    void *modules; /* a search tree of loaded_module */
    bool has_engine, next_is_untimed;
    ws_dim3 next_cluster;

    ws_piece piece, blob;
    ws_byte_reader in;
    size_t references_taken;
    ws_error error; /* without a cause, a failure is put down to damage */

    ws_journal *journal;

    bool has_shortcut; /* a checkpoint at that launch would save later replays time */
    ws_command launches[WS_MAX_GRIDS]; /* each is free unless its end is WS_NEVER */

} player;

static uint64_t get(player *p)
{
    return ws_get_number(&p->in, UINT64_MAX);
}

static uint32_t get_word(player *p)
{
    return ws_get_number(&p->in, UINT32_MAX);
}

/* The place of the piece's next reference, or 0. */
static uint64_t next_reference(player *p)
{
    uint64_t place = 0;

    if (ws_expect(&p->in, p->references_taken < p->piece.places.size / sizeof place))
        memcpy(&place, p->piece.places.bytes + p->references_taken++ * sizeof place, sizeof place);
    return place;
}

static bool read_blob(player *p, uint64_t place, uint32_t check)
{
    ws_hash hash;

    return ws_store_read(p->store, place, &p->blob, &hash) && ws_blob_check(hash) == check;
}

static bool play_buffer(player *p)
{
    ws_buffer like;

    like.address = get(p);
    like.size = get(p);
    like.physical = get(p);
    like.kind = ws_get_number(&p->in, WS_BUFFER_HOST);
    like.name = (char *)ws_get_text(&p->in);
    return !p->in.failed && ws_memory_place(&p->device->memory, &like, &p->error);
}

static bool play_free(player *p)
{
    uint64_t address = get(p);

    p->device->commands_run++;
    return (!p->device->children || address != p->device->parameter_pool) &&
           ws_memory_free(&p->device->memory, address);
}

static bool write_bytes(player *p, uint64_t address, const void *bytes, size_t size)
{
    const ws_buffer *buffer = ws_memory_find(&p->device->memory, address, size);

    p->device->commands_run++;
    if (buffer)
        ws_buffer_write(buffer, address, bytes, size);
    return buffer;
}

static bool play_bytes(player *p)
{
    uint64_t address = get(p);
    size_t size;
    const uint8_t *bytes = ws_get_string(&p->in, &size);

    return write_bytes(p, address, bytes, size);
}

static bool play_chunk(player *p)
{
    uint64_t address = get(p);

    return read_blob(p, next_reference(p), get_word(p)) &&
           write_bytes(p, address, p->blob.records.bytes, p->blob.records.size);
}

static void get_shape(player *p, ws_transfer *transfer)
{
    transfer->width = get(p);
    transfer->rows = get(p);
    ws_expect(&p->in, transfer->width && transfer->rows);
}

/* Gives the buffer that holds all of its rows, or null. */
static const ws_buffer *get_end(player *p, const ws_transfer *transfer, ws_transfer_end *end)
{
    uint64_t extent;

    end->address = get(p);
    end->pitch = get(p);
    if (p->in.failed || end->pitch < transfer->width || !ws_transfer_extent(transfer, end, &extent))
        return NULL;
    return ws_memory_find(&p->device->memory, end->address, extent);
}

static bool play_fill(player *p)
{
    ws_transfer fill;

    get_shape(p, &fill);

    const ws_buffer *to = get_end(p, &fill, &fill.to);

    fill.value = ws_get_number(&p->in, UINT8_MAX);
    if (to)
        ws_fill_rows(to, &fill);
    return to;
}

static bool play_copy(player *p)
{
    ws_transfer copy = { .to.in_buffer = true, .from.in_buffer = true };

    get_shape(p, &copy);
    if (!get_end(p, &copy, &copy.to) || !get_end(p, &copy, &copy.from))
        return false;
    ws_copy_rows(p->device, &copy);
    return true;
}

static bool play_time(player *p)
{
    const ws_memory *memory = &p->device->memory;
    uint64_t to = get(p), from = get(p), size = get(p);

    if (!ws_memory_find(memory, to ? to : from, size))
        return false;
    p->device->commands_run++;
    ws_engine_copy(p->device->engine, to, from, size, 0);
    return true;
}

static bool play_heap(player *p)
{
    return ws_heap_restore(&p->device->heap, &p->device->memory, &p->in) ||
           ws_fail_no_memory(&p->error);
}

static bool play_engine(player *p)
{
    if (p->has_engine)
        return false;
    ws_engine_restore(p->device->engine, &p->in);
    p->has_engine = true;
    return true;
}

static bool get_address(warpscope_module *module, ws_variable *variable, void *in)
{
    variable->address = ws_get_number(in, UINT64_MAX);
    return ws_memory_find(&module->device->memory, variable->address, ws_max(variable->size, 1));
}

static warpscope_module *load_module(player *p)
{
    ws_byte_reader in = { .at = p->blob.records.bytes, .left = p->blob.records.size };
    const char *name = ws_get_text(&in), *text = ws_get_text(&in);
    warpscope_module *module =
        in.failed ? NULL : ws_parse_module(p->device, name, text, strlen(text), &p->error);

    return module && ws_each_variable(module, get_address, &in) && !in.left ? module : NULL;
}

static int by_place(const void *left, const void *right)
{
    const loaded_module *a = left, *b = right;

    return (a->place > b->place) - (a->place < b->place);
}

static warpscope_module *get_module(player *p)
{
    loaded_module wanted = { .place = next_reference(p), .check = get_word(p) };
    loaded_module **node = tfind(&wanted, &p->modules, by_place);

    if (node)
        return (*node)->check == wanted.check ? (*node)->module : NULL;
    if (!read_blob(p, wanted.place, wanted.check) || !(wanted.module = load_module(p)))
        return NULL;

    loaded_module *kept = malloc(sizeof *kept);

    if (kept && tsearch(memcpy(kept, &wanted, sizeof wanted), &p->modules, by_place))
        return wanted.module;
    free(kept);
    ws_fail_no_memory(&p->error);
    return NULL;
}

static warpscope_kernel *get_kernel(player *p)
{
    warpscope_module *module = get_module(p);
    const char *name = ws_get_text(&p->in);
    uint32_t stack = ws_get_number(&p->in, WS_MAX_STACK_LIMIT), registers = get_word(p);
    warpscope_kernel *kernel;

    if (!module || p->in.failed || warpscope_module_kernel(module, name, &kernel) != WARPSCOPE_OK)
        return NULL;
    if (p->device->running_count && p->device->limits.stack != stack)
        return NULL;
    if (module->ptx->stack_limit != stack)
        ws_unprepare_kernels(module);
    p->device->limits.stack = stack;
    kernel->given_registers = registers;
    return ws_prepare_kernel(kernel, &p->error) ? kernel : NULL;
}

static ws_dim3 get_dim3(player *p)
{
    uint32_t x = get_word(p), y = get_word(p), z = get_word(p);

    return (ws_dim3){ x, y, z };
}

static bool get_launch(player *p, ws_command *command)
{
    warpscope_kernel *kernel = p->has_engine ? get_kernel(p) : NULL;
    ws_dim3 grid = get_dim3(p), block = get_dim3(p);
    uint32_t dynamic_shared_bytes = get_word(p);
    size_t size;
    const uint8_t *params = ws_get_string(&p->in, &size);

    uint64_t pool = get(p);

    if (p->device->children && pool != p->device->parameter_pool)
        return false;
    p->device->parameter_pool = pool;
    if (!kernel || p->in.failed || size != kernel->function->param_bytes ||
        !ws_make_launch(kernel, grid, block, p->next_cluster, dynamic_shared_bytes, command,
                        &p->error))
        return false;
    command->owned = ws_new_params(kernel->function);
    if (!command->owned)
        return ws_fail_no_memory(&p->error);
    command->launch.params = memcpy(command->owned, params, size);
    command->launch.workspace = get(p);
    command->stream = get(p);
    command->launch.number = p->device->launch_count = get(p);
    command->launch_order = get(p);

    p->device->queue.now = ws_get_number(&p->in, WS_LATEST_CYCLE);
    command->priority = (int)get_word(p);
    command->launch.is_untimed = p->next_is_untimed;
    p->next_is_untimed = false;
    p->next_cluster = (ws_dim3){ 0 };
    return !p->in.failed;
}

static bool play_launch(player *p)
{
    warpscope_device *device = p->device;
    ws_command *command = p->launches;

    if (device->running_count == ws_engine_capacity(device->engine))
        return false;
    while (command->end == WS_NEVER)
        if (++command == p->launches + WS_COUNT(p->launches))
            return false;
    free(command->owned);
    command->owned = NULL;
    if (!get_launch(p, command))
        return false;
    device->commands_run++;
    if (command->launch.number == device->focus.turn && p->has_shortcut && !device->running_count &&
        !p->in.left)
        device->journal = p->journal;
    return ws_start_launch(device, command, &p->error);
}

/* Launches that are stuck stay so only if nothing more is recorded. */
static bool run(player *p, uint64_t until)
{
    ws_error failure;
    ws_outcome outcome = ws_run_launches(p->device, until, &failure);

    if (outcome < WS_STUCK || (outcome == WS_STUCK && p->in.left))
        return true;
    if (p->device->focus.stage == WS_FOCUS_AWAITED)
        return ws_fail(&p->error, WS_NOWHERE,
                       _("a launch on the way to it failed, which it did not in the run: %s"),
                       failure.message);
    ws_fail_launches(p->device, &failure);
    return true;
}

static bool play_run(player *p)
{
    uint64_t until = ws_get_number(&p->in, WS_NEVER);

    return !p->in.failed && p->device->running_count && run(p, until);
}

static bool play_untimed(player *p)
{
    p->next_is_untimed = true;
    return !p->device->options.functional;
}

static bool play_cluster(player *p)
{
    p->next_cluster = get_dim3(p);
    return true;
}

static bool (*const plays[WS_RECORD_KIND_COUNT])(player *p) = {
    [WS_RECORD_BUFFER] = play_buffer,   [WS_RECORD_FREE] = play_free,
    [WS_RECORD_BYTES] = play_bytes,     [WS_RECORD_CHUNK] = play_chunk,
    [WS_RECORD_FILL] = play_fill,       [WS_RECORD_COPY] = play_copy,
    [WS_RECORD_TIME] = play_time,       [WS_RECORD_HEAP] = play_heap,
    [WS_RECORD_ENGINE] = play_engine,   [WS_RECORD_LAUNCH] = play_launch,
    [WS_RECORD_RUN] = play_run,         [WS_RECORD_UNTIMED] = play_untimed,
    [WS_RECORD_CLUSTER] = play_cluster,
};

static bool is_over(const player *p)
{
    return p->device->focus.stage == WS_FOCUS_OVER;
}

static bool play_piece(player *p, uint64_t place)
{
    ws_hash hash;

    if (!ws_store_read(p->store, place, &p->piece, &hash) || !p->piece.places.size)
        return false;
    p->in = (ws_byte_reader){ .at = p->piece.records.bytes, .left = p->piece.records.size };
    p->references_taken = 0;

    uint64_t format = get(p);

    if (format > WS_RECORDS_FORMAT)
        return ws_fail(&p->error, WS_NOWHERE,
                       _("it has format %" PRIu64 " and needs a newer warpscope"), format);
    while (p->in.left && !is_over(p)) {
        ws_record_kind kind = ws_get_number(&p->in, WS_RECORD_KIND_COUNT - 1);

        if (p->in.failed || !plays[kind](p) || p->in.failed)
            return false;
    }
    while (p->device->running_count && !is_over(p))
        if (!run(p, WS_NEVER))
            return false;
    return true;
}

static bool play_pieces(player *p, const uint64_t *places, size_t count)
{
    FILE *nowhere = fopen("/dev/null", "we");
    bool ok = nowhere || ws_fail(&p->error, WS_NOWHERE, "/dev/null: %s", strerror(errno));

    ws_engine_set_output(p->device->engine, nowhere);
    for (size_t i = 0; ok && i < count && !is_over(p); i++)
        ok = play_piece(p, places[i]);
    ws_engine_set_output(p->device->engine, stdout);
    if (nowhere)
        fclose(nowhere);
    return ok && is_over(p);
}

/* The message has no place, since the launcher would read the line from a file of that name. */
static warpscope_status refuse(warpscope_device *device, const char *reason)
{
    ws_error error;

    ws_fail(&error, WS_NOWHERE, _("cannot simulate the launch again from its snapshot: %s"),
            reason);
    return ws_problem(device, &error, NULL);
}

static void free_player(player *p)
{
    ws_abandon_launches(p->device);
    p->device->journal = p->journal;
    for (size_t i = 0; i < WS_COUNT(p->launches); i++)
        free(p->launches[i].owned);
    ws_piece_free(&p->piece);
    ws_piece_free(&p->blob);
    tdestroy(p->modules, free);
}

warpscope_status ws_play(warpscope_device *device, const char *path, const uint64_t *places,
                         size_t count, uint64_t turn)
{
    player p = { .device = device, .has_shortcut = count > 1 };

    WS_ENTER(device);
    device->focus = (ws_focus){ turn, WS_FOCUS_AWAITED };
    p.journal = ws_journal_open(device, path);
    if (!p.journal)
        return refuse(device, strerror(errno));
    p.store = ws_journal_store(p.journal);

    bool ok = play_pieces(&p, places, count);

    free_player(&p);
    if (!ok)
        return refuse(device, p.error.cause ? p.error.message : _("the recording is damaged"));
    return ws_device_status(device);
}
