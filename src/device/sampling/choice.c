#include "device/sampling/choice.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/launch_list.h"
#include "device/running.h"
#include "device/sampling/estimate.h"

enum { LEAST_SAMPLES = 3, SPOT_CHECK_BITS = 6, WATCHED_WORDS = 64 };

/* What --sample knows of a kernel. */
struct ws_history {
    ws_samples samples;
    uint64_t launches;
    bool has_strayed; /* the last estimate had no sample near it */
    /* A bit for each magnitude that a sample had. Parameters often give the amount of work. */
    uint64_t ctas, cluster_ctas, threads, shared_bytes, words[WATCHED_WORDS];
};

static struct ws_history **history_of(const ws_command *command)
{
    return &command->module->kernels[command->program->kernel->number].history;
}

static bool is_new_magnitude(uint64_t *seen, uint64_t value)
{
    uint64_t bit = ws_bit(value ? 64 - __builtin_clzll(ws_min(value, INT64_MAX)) : 0);
    bool is_new = !(*seen & bit);

    *seen |= bit;
    return is_new;
}

static bool is_novel(struct ws_history *history, const ws_command *command)
{
    const ws_launch *launch = &command->launch;
    size_t words = command->program->kernel->param_bytes / sizeof(uint32_t);
    uint64_t ctas = ws_min(ws_volume(launch->grid), UINT32_MAX);
    /* Squared, so that its magnitudes are half as far apart. */
    bool novel = is_new_magnitude(&history->ctas, ctas * ctas);

    novel |= is_new_magnitude(&history->cluster_ctas, ws_volume(ws_launch_cluster(launch)));
    novel |= is_new_magnitude(&history->threads, ws_volume(launch->block));
    novel |= is_new_magnitude(&history->shared_bytes, launch->dynamic_shared_bytes);
    for (size_t i = 0; i < ws_min(words, WATCHED_WORDS); i++) {
        uint32_t word;

        memcpy(&word, launch->params + i * sizeof word, sizeof word);
        novel |= is_new_magnitude(&history->words[i], word);
    }
    return novel;
}

static bool others_have_launches(const warpscope_device *device, const ws_command *command)
{
    const warpscope_stream *stream;

    TAILQ_FOREACH (stream, &device->queue.busy_streams, busy_link)
        if (stream->number != command->stream && stream->launches)
            return true;
    return false;
}

/* A kernel's first launch finds nothing warm, and so is no sample. Nor is one that may overlap
 * others, or have children; none of those can be estimated either. */
static ws_timing sample_or_estimate(const warpscope_device *device, const ws_command *command)
{
    struct ws_history **kept = history_of(command);

    if (!*kept) {
        *kept = calloc(1, sizeof **kept);
        return WS_TIMED;
    }
    if (command->launch.runtime || others_have_launches(device, command))
        return WS_TIMED;

    struct ws_history *history = *kept;
    /* Multiples of the golden ratio keep step with no cycle in the program. */
    bool is_spot_check =
        !(++history->launches * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SPOT_CHECK_BITS));
    bool has_gap = history->has_strayed && history->samples.count < WS_MOST_SAMPLES;

    history->has_strayed = false;
    return is_novel(history, command) || history->samples.count < LEAST_SAMPLES || is_spot_check ||
                   has_gap
               ? WS_SAMPLED
               : WS_ESTIMATED;
}

static bool is_chosen(const warpscope_device *device, const ws_command *command)
{
    uint64_t number = ws_monitor_earlier_launches(device->monitor) + device->launch_count + 1;

    return !device->options.timed ||
           ws_launch_list_has(device->options.timed, number, command->program->kernel->name);
}

void ws_choose_timing(warpscope_device *device, ws_command *command)
{
    if (device->running_count || command->parent)
        command->timing = ws_engine_is_untimed(device->engine) ? WS_UNTIMED : WS_TIMED;
    else if (command->launch.is_untimed || !is_chosen(device, command)) /* as a replay was told */
        command->timing = WS_UNTIMED;
    else
        command->timing = device->options.samples ? sample_or_estimate(device, command) : WS_TIMED;
    command->launch.is_untimed = command->timing >= WS_UNTIMED;
    if (!device->running_count)
        device->queue.untimed_are_stuck = false;
}

bool ws_awaits_timing(const warpscope_device *device, const ws_command *command)
{
    return device->running_count && ws_engine_is_untimed(device->engine) &&
           !device->queue.untimed_are_stuck && is_chosen(device, command);
}

void ws_settle_timing(warpscope_device *device, const ws_command *command, bool is_done,
                      ws_stats *stats)
{
    if (is_done && (command->timing == WS_SAMPLED || command->timing == WS_ESTIMATED)) {
        struct ws_history *history = *history_of(command);
        ws_work work = ws_work_of(&device->gpu, command->occupancy, stats);

        if (command->timing == WS_SAMPLED) {
            ws_samples_add(&history->samples, &work, stats->cycles);
        } else {
            stats->cycles = ws_estimate_cycles(&history->samples, &work);
            history->has_strayed = !ws_samples_cover(&history->samples, &work);
        }
    }
    if (command->launch.is_untimed)
        stats->global_sectors = stats->bulk_bytes = 0;
}
