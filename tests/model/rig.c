#include "rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/exec/texture.h"
#include "core/ptx/ptx.h"

static const char header[] =
    ".version 8.7\n.target sm_90a\n.address_size 64\n"
    ".const .align 16 .b32 table[4096];\n"
    ".entry probe(.param .u64 buffer, .param .u32 count, .param .u64 objects[3]) {\n"
    ".reg .b32 %t, %c, %g, %n, %s, %r<16>; .reg .f32 %f<16>; .reg .b64 %a, %own, %d<8>;\n"
    ".reg .pred %p<4>; .shared .align 16 .b32 tile[2048];\n"
    "ld.param.u64 %a, [buffer]; ld.param.u32 %n, [count];\n"
    "mov.u32 %t, %tid.x; mov.u32 %c, %ctaid.x; mov.u32 %g, %ntid.x; mad.lo.u32 %g, %c, %g, %t;\n"
    "mad.wide.u32 %own, %g, 4, %a;\n";

static const char object_loads[] =
    ".reg .b64 %row, %image, %surface; ld.param.u64 %row, [objects];"
    "ld.param.u64 %image, [objects+8]; ld.param.u64 %surface, [objects+16];";

static rig_result result;

const char *rig_repeat(const char *before, const char *line, unsigned count, const char *after)
{
    static char text[1 << 18];
    char *end = stpcpy(text, before);

    assert_true(strlen(before) + count * strlen(line) + strlen(after) < sizeof text);
    while (count--)
        end = stpcpy(end, line);
    stpcpy(end, after);
    return text;
}

void rig_assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("'%s' is not in: %s", part, text);
}

static void require(bool succeeded)
{
    if (!succeeded)
        fail_msg("line %u: %s", result.error.line, result.error.message);
}

static void describe_gpu(const char *settings)
{
    char *words = strdup(settings ? settings : ""), *rest = words;

    require(ws_gpu_load(&result.gpu, "h100", &result.error));
    for (char *word; (word = strsep(&rest, " "));)
        require(!*word || ws_gpu_set(&result.gpu, word, &result.error));
    require(ws_gpu_validate(&result.gpu, &result.error));
    free(words);
}

static bool uses_objects(const char *body)
{
    return strstr(body, "%row") || strstr(body, "%image") || strstr(body, "%surface");
}

static uint64_t make_object(ws_memory *memory, ws_object_kind kind, uint32_t rows, uint64_t texels)
{
    enum { TEXELS = 4096 };
    const ws_texture object = { .kind = kind,
                                .geometry = rows > 1 ? WS_GEOMETRY_2D : WS_GEOMETRY_NONE,
                                .format = { WS_CHANNEL_FLOAT, 1, 32 },
                                .width = TEXELS / rows,
                                .height = rows,
                                .depth = 1,
                                .level_count = 1,
                                .sampler.linear = true,
                                .levels = { { texels, TEXELS / rows * sizeof(float) } } };
    uint64_t handle =
        ws_memory_allocate(memory, WS_BUFFER_GLOBAL, sizeof object, "object", &result.error);

    ws_buffer_write(ws_memory_find(memory, handle, 1), handle, &object, sizeof object);
    return handle;
}

static ws_module *parse(const char *body, ws_memory *memory)
{
    char *text;
    /* Only a body that uses the tile pays for it in occupancy. */
    int length =
        asprintf(&text, "%s%s%s%s\nret;\n}\n", header, uses_objects(body) ? object_loads : "",
                 strstr(body, "%s") ? "mov.u32 %s, tile;" : "", body);
    ws_module *module = ws_ptx_parse("probe.ptx", text, length, &result.error);

    free(text);
    require(module);

    ws_variable *table = ws_module_variable(module, "table");

    table->address =
        ws_memory_allocate(memory, WS_BUFFER_CONSTANT, table->size, "table", &result.error);
    return module;
}

/* Whenever one looks, every cycle of every warp so far has exactly one state. */
static void check_accounts(const ws_stats *stats)
{
    uint64_t sum = 0;

    for (unsigned state = 0; state < WS_STATE_COUNT; state++)
        sum += stats->state_cycles[state];
    assert_int_equal(sum, stats->warp_cycles);
}

static const ws_grid *grid; /* of the launch that is looked at */

static bool take_sample(void *context, ws_engine *engine)
{
    ws_sample *sample = context;

    ws_engine_sample(engine, grid, sample);
    check_accounts(&sample->stats);
    return true;
}

static void keep_cta(void *context, const ws_cta_record *record)
{
    (void)context;
    if (record->grid == grid->id && record->index < RIG_MAX_CTAS)
        result.ctas[record->index] = *record;
}

static void add_spans(ws_engine *engine)
{
    size_t count;
    const ws_warp_span *spans = ws_engine_take_spans(engine, 0, &count);

    for (const ws_warp_span *span = spans; count--; span++) {
        if (span->grid != grid->id || span->slot >= WS_MAX_SM_WARPS)
            continue;
        result.traced_cycles[span->state] += span->cycles;
        if (span->state == WS_STATE_ISSUE)
            result.traced_lanes += (uint64_t)span->cycles * __builtin_popcount(span->lanes);
    }
}

/* Each counter of the lines sums to the launch's counter of the same key. */
static void check_lines(ws_engine *engine, const ws_stats *stats)
{
    size_t count;
    const ws_line_row *rows = ws_engine_lines(engine, grid, &count);
    ws_line_stats sum = { 0 };

    for (size_t i = 0; i < count; i++)
        ws_line_stats_add(&sum, &rows[i].stats);
    for (const ws_stat_info *line = ws_line_stat_table;
         line < ws_line_stat_table + WS_LINE_STAT_COUNT; line++)
        for (const ws_stat_info *all = ws_stat_table; all < ws_stat_table + WS_STAT_COUNT; all++)
            if (strcmp(line->key, all->key) == 0 &&
                ws_line_stat_value(&sum, line) != ws_stat_value(stats, all))
                fail_msg("the lines do not add up to %s", all->key);
    result.line_count = ws_min(count, RIG_MAX_LINES);
    memcpy(result.lines, rows, result.line_count * sizeof *rows);
}

static uint32_t stride;

static bool stop_within_window(void *context, ws_engine *engine)
{
    result.stops++;
    take_sample(context, engine);
    check_lines(engine, &((const ws_sample *)context)->stats);
    add_spans(engine);
    ws_engine_call_at(engine, ws_engine_cycle(engine) + stride);
    return true;
}

static bool start_stopping(void *context, ws_engine *engine)
{
    (void)context;
    ws_engine_trace(engine, 0, true);
    ws_engine_call_at(engine, ws_engine_cycle(engine) + stride);
    return true;
}

static void keep_buffer(const ws_engine *engine, const ws_buffer *buffer)
{
    ws_buffer_traffic rows[WS_MAX_TRAFFIC_ROWS];

    memcpy(result.words, buffer->bytes, ws_min(buffer->size, sizeof result.words));
    for (uint64_t i = 0; i < buffer->size / sizeof(uint32_t); i++)
        result.memory_hash = result.memory_hash * 1099511628211 + ((uint32_t *)buffer->bytes)[i];
    for (size_t i = ws_engine_traffic(engine, grid, rows); i-- > 0;)
        if (rows[i].address == buffer->address)
            result.traffic = rows[i];
}

/* Gives false if the launch fails. */
static bool run_launch(const rig_job *job, ws_engine *engine, const ws_launch *launch,
                       const ws_observer *observer, uint64_t start)
{
    ws_outcome outcome = WS_HAS_NEWS;
    ws_sample totals = { 0 };

    for (uint32_t i = 0; i < ws_min(job->rivals, ws_engine_capacity(engine) - 1); i++)
        require(ws_engine_start(engine, launch, start, &result.error));
    grid = ws_engine_start(engine, launch, start, &result.error);
    if (!grid)
        return false;
    while (outcome == WS_HAS_NEWS && !ws_engine_has_ended(engine, grid))
        outcome = ws_engine_advance(engine, WS_NEVER, observer, &result.error);
    ws_engine_sample(engine, grid, &totals);
    result.stats = totals.stats;
    result.end_cycle = totals.cycle;
    return outcome == WS_HAS_NEWS;
}

static void keep_details(const rig_job *job, ws_engine *engine, ws_sample *sample)
{
    ws_engine_sample(engine, grid, sample);
    for (uint32_t i = 0; i < result.gpu.dram_channels; i++)
        result.slice_busy_cycles +=
            sample->partitions[i].slice_busy_cycles[0] + sample->partitions[i].slice_busy_cycles[1];
    if (job->options.functional)
        return;
    check_lines(engine, &result.stats);
    add_spans(engine);
    memcpy(result.counted_cycles, sample->sms[0].state_cycles, sizeof result.counted_cycles);
}

static void run(const rig_job *job, const ws_program *program, ws_memory *memory)
{
    uint64_t bytes = job->bytes ? job->bytes : 1 << 20;
    struct {
        uint64_t buffer;
        uint32_t count;
        uint64_t objects[3];
    } params = { ws_memory_allocate(memory, WS_BUFFER_GLOBAL, bytes, "data", &result.error),
                 job->n,
                 { 0 } };
    ws_kernel *kernel = ws_kernel_create(program, &result.gpu, ws_best_level(), &result.error);
    ws_engine *engine = ws_engine_create(&result.gpu, memory, job->options, &result.error);
    ws_launch launch = { .kernel = kernel,
                         .grid = { ws_max(job->ctas, 1), 1, 1 },
                         .cluster = { job->cluster, job->cluster > 0, job->cluster > 0 },
                         .block = { job->threads ? job->threads : WS_WARP_SIZE, 1, 1 },
                         .dynamic_shared_bytes = job->shared_bytes,
                         .registers = job->registers ? job->registers : program->registers,
                         .params = (const uint8_t *)&params };
    ws_sample sample = { .sms = calloc(result.gpu.sm_count, sizeof(ws_sm_sample)),
                         .partitions =
                             calloc(result.gpu.dram_channels, sizeof(ws_partition_sample)) };
    ws_observer observer = { &sample, job->watched ? take_sample : NULL, keep_cta,
                             stop_within_window };

    stride = job->stride;
    if (stride)
        observer.window = start_stopping;

    require(params.buffer && kernel && engine);
    if (uses_objects(job->body)) {
        params.objects[0] = make_object(memory, WS_OBJECT_TEXTURE, 1, params.buffer);
        params.objects[1] = make_object(memory, WS_OBJECT_TEXTURE, 64, params.buffer);
        params.objects[2] = make_object(memory, WS_OBJECT_SURFACE, 64, params.buffer);
    }

    uint64_t start = job->copied_in ? ws_engine_copy(engine, params.buffer, 0, bytes, 0).end : 0;

    if (run_launch(job, engine, &launch, &observer, start) && !job->options.functional)
        assert_int_equal(result.stats.state_cycles[WS_STATE_ISSUE], result.stats.warp_instructions);
    check_accounts(&result.stats);
    if (grid) {
        keep_details(job, engine, &sample);
        keep_buffer(engine, ws_memory_find(memory, params.buffer, bytes));
    }
    free(sample.sms);
    free(sample.partitions);
    ws_engine_free(engine);
    ws_kernel_free(kernel);
}

const rig_result *rig_try(rig_job job)
{
    ws_memory memory;

    memset(&result, 0, sizeof result);
    job.options.threads = ws_max(job.options.threads, 1);
    describe_gpu(job.settings);
    ws_memory_init(&memory, (uint64_t)result.gpu.dram_mib << 20);

    ws_module *module = parse(job.body, &memory);
    ws_program *program =
        ws_lower(module, ws_module_kernel(module, "probe"), &result.gpu, &result.error);

    require(program);
    run(&job, program, &memory);
    ws_program_free(program);
    ws_module_free(module);
    ws_memory_destroy(&memory);
    return &result;
}

const rig_result *rig_run(rig_job job)
{
    require(rig_try(job)->error.cause == WS_CAUSE_NONE);
    return &result;
}
