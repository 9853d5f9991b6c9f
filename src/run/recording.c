#include "run/recording_edit.h"

#include <string.h>

#include "core/base/file.h"
#include "run/demangle.h"
#include "run/snapshots.h"
#include "run/traces.h"

struct ws_recording_index {
    GStringChunk *strings;
    GHashTable *first_launches; /* by kernel name, so that each is demangled once */
    GHashTable *module_places;  /* from 1, by the addresses of the interned name and text */
};

const ws_term ws_launch_status_terms[] = {
    [WS_LAUNCH_RUNNING] = { "running", N_("running") },
    [WS_LAUNCH_DONE] = { "done", N_("done") },
    [WS_LAUNCH_FAULT] = { "fault", N_("fault") },
    [WS_LAUNCH_DEADLOCK] = { "deadlock", N_("deadlock") },
    [WS_LAUNCH_LIMIT] = { "limit", N_("cycle limit") },
    [WS_LAUNCH_STOPPED] = { "stopped", N_("stopped") },
    [WS_LAUNCH_FAILED] = { "failed", N_("failed") },
};

const ws_term ws_copy_kind_terms[] = {
    [WS_COPY_TO_DEVICE] = { "to_device", N_("host to device") },
    [WS_COPY_TO_HOST] = { "to_host", N_("device to host") },
    [WS_COPY_ON_DEVICE] = { "on_device", N_("within the device") },
    [WS_COPY_FILL] = { "fill", N_("fill") },
};

const ws_term ws_limit_terms[] = {
    [WS_LIMIT_WARPS] = { "warps", N_("warp slots") },
    [WS_LIMIT_CTAS] = { "ctas", N_("CTA slots") },
    [WS_LIMIT_REGISTERS] = { "registers", N_("registers") },
    [WS_LIMIT_SHARED] = { "shared_memory", N_("shared memory") },
};

const ws_term ws_cause_terms[] = {
    [WS_CAUSE_NONE] = { .key = "note" },
    [WS_CAUSE_BAD_INPUT] = { .key = "bad_input" },
    [WS_CAUSE_UNSUPPORTED] = { .key = "unsupported" },
    [WS_CAUSE_NO_MEMORY] = { .key = "no_memory" },
    [WS_CAUSE_BAD_SHAPE] = { .key = "bad_shape" },
    [WS_CAUSE_NO_RESOURCES] = { .key = "no_resources" },
    [WS_CAUSE_BAD_ADDRESS] = { .key = "bad_address" },
    [WS_CAUSE_MISALIGNED] = { .key = "misaligned" },
    [WS_CAUSE_TRAP] = { .key = "trap" },
    [WS_CAUSE_ASSERTION] = { .key = "assertion" },
    [WS_CAUSE_MISMATCH] = { .key = "mismatch" },
    [WS_CAUSE_DEADLOCK] = { .key = "deadlock" },
    [WS_CAUSE_LIMIT] = { .key = "limit" },
    [WS_CAUSE_STOPPED] = { .key = "stopped" },
    [WS_CAUSE_BAD_CLUSTER] = { .key = "bad_cluster" },
};

ws_recording *ws_recording_new(const ws_gpu *gpu, char *const *command)
{
    ws_recording *recording = g_new0(ws_recording, 1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();

    for (; command && *command; command++) {
        g_autofree char *word = g_utf8_make_valid(*command, -1);

        g_strv_builder_add(words, word);
    }
    recording->command = g_strv_builder_end(words);
    recording->version = g_strdup(PACKAGE_VERSION);
    recording->gpu = *gpu;
    recording->timed = recording->host.folder = recording->host.substitute = "";
    recording->index = g_new(struct ws_recording_index, 1);
    *recording->index = (struct ws_recording_index){
        .strings = g_string_chunk_new(4096),
        .first_launches = g_hash_table_new(g_str_hash, g_str_equal),
        .module_places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    return recording;
}

void ws_recording_free(ws_recording *recording)
{
    if (!recording)
        return;
    for (uint32_t i = 0; i < recording->launches.count; i++) {
        ws_recorded_launch *launch = recording->launches.items[i];

        ws_launch_drop_samples(launch);
        ws_launch_drop_ctas(launch);
        ws_trace_clear(&launch->trace);
        ws_trace_clear(&launch->live_trace);
        ws_close_up_clear(&launch->close_up);
        g_free(launch->traffic.items);
        g_free(launch);
    }
    for (uint32_t i = 0; i < recording->line_tables.count; i++) {
        g_free(recording->line_tables.items[i]->rows.items);
        g_free(recording->line_tables.items[i]);
    }
    for (uint32_t i = 0; i < recording->modules.count; i++)
        g_free(recording->modules.items[i].sources.items);
    g_free(recording->line_tables.items);
    g_free(recording->launches.items);
    g_free(recording->copies.items);
    g_free(recording->modules.items);
    g_free(recording->problems.items);
    ws_snapshots_unref(recording->snapshots);
    g_strfreev(recording->command);
    g_free(recording->version);
    g_hash_table_unref(recording->index->first_launches);
    g_hash_table_unref(recording->index->module_places);
    g_string_chunk_free(recording->index->strings);
    g_free(recording->index);
    g_free(recording);
}

const char *ws_recording_intern(ws_recording *recording, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);

    return g_string_chunk_insert_const(recording->index->strings, valid);
}

/* PTX allows none in a name, but a recording may be anyone's, and these names reach terminals. */
static char *hide_controls(char *name)
{
    for (char *at = name; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = '?';
    return name;
}

ws_recorded_launch *ws_recording_add_launch(ws_recording *recording, const char *name)
{
    ws_recorded_launch *launch = g_new0(ws_recorded_launch, 1);

    launch->number = recording->launches.count;
    launch->name = ws_recording_intern(recording, name);
    *WS_APPEND(&recording->launches) = launch;

    GHashTable *first_launches = recording->index->first_launches;
    const ws_recorded_launch *first = g_hash_table_lookup(first_launches, launch->name);
    if (first) {
        launch->demangled = first->demangled;
        launch->short_name = first->short_name;
        return launch;
    }

    g_autofree char *demangled = hide_controls(ws_demangle(launch->name));
    g_autofree char *short_name = ws_shorten_name(demangled);
    launch->demangled = ws_recording_intern(recording, demangled);
    launch->short_name = ws_recording_intern(recording, short_name);
    g_hash_table_insert(first_launches, (char *)launch->name, launch);
    return launch;
}

static const char *hash_ptx(ws_recording *recording, const char *text)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);

    text = ws_skip_byte_order_mark(text);
    while (*text) {
        const char *end = strchrnul(text, '\n'), *first_word = text + strspn(text, " \t");

        if (strncmp(first_word, ".file", strlen(".file")) != 0) {
            g_checksum_update(sum, (const guchar *)text,
                              end - text - (end > text && end[-1] == '\r'));
            g_checksum_update(sum, (const guchar *)"\n", 1);
        }
        text = end + (*end != '\0');
    }
    return ws_recording_intern(recording, g_checksum_get_string(sum));
}

uint32_t ws_recording_add_module(ws_recording *recording, const char *name, const char *text)
{
    ws_recorded_module module = { .name = ws_recording_intern(recording, name),
                                  .text = ws_recording_intern(recording, text) };
    char *key = g_strdup_printf("%p %p", (const void *)module.name, (const void *)module.text);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(recording->index->module_places, key));

    if (!place) {
        module.sha256 = hash_ptx(recording, module.text);
        *WS_APPEND(&recording->modules) = module;
        place = recording->modules.count;
    }
    g_hash_table_insert(recording->index->module_places, key, GUINT_TO_POINTER(place));
    return place - 1;
}

void ws_recording_add_source(ws_recording *recording, uint32_t module,
                             const ws_recorded_source *source)
{
    *WS_APPEND(&recording->modules.items[module].sources) =
        (ws_recorded_source){ source->number, ws_recording_intern(recording, source->path),
                              ws_recording_intern(recording, source->text) };
}

void ws_recording_add_problem(ws_recording *recording, const ws_problem *problem)
{
    ws_problem *added = WS_APPEND(&recording->problems);

    *added = *problem;
    added->file = ws_recording_intern(recording, problem->file);
    added->message = ws_recording_intern(recording, problem->message);
    added->source_line = ws_recording_intern(recording, problem->source_line);
}

void ws_recording_add_error(ws_recording *recording, const ws_error *error)
{
    ws_recording_add_problem(recording, &(ws_problem){ error->cause, error->file, error->line,
                                                       error->column, error->message, "" });
}

ws_sample *ws_launch_add_sample(ws_recorded_launch *launch, const ws_gpu *gpu)
{
    ws_sample *sample = WS_APPEND(&launch->samples);

    ws_sample_init(sample, gpu);
    return sample;
}

void ws_sample_init(ws_sample *sample, const ws_gpu *gpu)
{
    sample->sms = g_new0(ws_sm_sample, gpu->sm_count);
    sample->partitions = g_new0(ws_partition_sample, gpu->dram_channels);
}

void ws_sample_free(ws_sample *sample)
{
    g_free(sample->sms);
    g_free(sample->partitions);
}

void ws_launch_drop_samples(ws_recorded_launch *launch)
{
    while (launch->samples.count)
        ws_sample_free(&launch->samples.items[--launch->samples.count]);
    WS_TRIM(&launch->samples);
}

void ws_launch_drop_ctas(ws_recorded_launch *launch)
{
    launch->ctas.count = 0;
    WS_TRIM(&launch->ctas);
}

void ws_close_up_clear(ws_close_up *close_up)
{
    for (uint32_t i = 0; i < close_up->samples.count; i++)
        ws_sample_free(&close_up->samples.items[i]);
    g_free(close_up->samples.items);
    g_free(close_up->ctas.items);
    ws_trace_clear(&close_up->trace);
    *close_up = (ws_close_up){ 0 };
}

bool ws_cta_row_fits(const ws_cta_row *row, const ws_recorded_launch *launch, const ws_gpu *gpu)
{
    return row->sm < gpu->sm_count && row->slot < WS_MAX_SM_WARPS &&
           row->slot < launch->occupancy.ctas_per_sm && row->index < ws_volume(launch->grid) &&
           row->count && row->start <= row->end;
}

uint64_t ws_recording_busy_cycles(const ws_recording *recording, uint64_t cycle)
{
    uint64_t busy = 0, reach = 0;

    for (uint32_t i = 0; i < recording->launches.count; i++) {
        const ws_recorded_launch *launch = recording->launches.items[i];
        uint64_t start = ws_max(launch->start, reach), end = ws_min(launch->end, cycle);

        busy += end - ws_min(start, end);
        reach = ws_max(reach, end);
    }
    return busy;
}

const ws_recorded_launch *ws_recording_launch_at(const ws_recording *recording, uint64_t cycle)
{
    uint32_t low = 0, high = recording->launches.count;

    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;

        *(recording->launches.items[middle]->start <= cycle ? &low : &high) = middle;
    }
    return high ? recording->launches.items[low] : NULL;
}

const ws_sample *ws_launch_sample_at(const ws_recorded_launch *launch, uint64_t cycle)
{
    if (!launch->samples.count)
        return NULL;

    uint32_t low = 0, high = launch->samples.count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;

        if (launch->samples.items[middle].cycle < cycle)
            low = middle + 1;
        else
            high = middle;
    }
    return &launch->samples.items[low];
}
