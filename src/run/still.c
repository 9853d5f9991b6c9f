#include "run/still.h"

#include <fcntl.h>

#include "run/recording_edit.h"
#include "run/snapshots.h"

/* Gives a list that was copied as a struct items of its own. */
#define DETACH(list) \
    ((list)->items = g_memdup2((list)->items, (list)->count * sizeof *(list)->items), \
     (list)->room = (list)->count)

static void detach_launch(ws_recorded_launch *launch, const ws_gpu *gpu)
{
    DETACH(&launch->samples);
    for (uint32_t i = 0; i < launch->samples.count; i++) {
        ws_sample *sample = &launch->samples.items[i], shared = *sample;

        ws_sample_init(sample, gpu);
        memcpy(sample->sms, shared.sms, gpu->sm_count * sizeof *shared.sms);
        memcpy(sample->partitions, shared.partitions,
               gpu->dram_channels * sizeof *shared.partitions);
        shared.sms = sample->sms;
        shared.partitions = sample->partitions;
        *sample = shared;
    }
    DETACH(&launch->ctas);
    DETACH(&launch->traffic);
    DETACH(&launch->trace.spans);
    DETACH(&launch->trace.unit_spans);
    launch->live_trace = (ws_warp_trace){ 0 };
    launch->close_up = (ws_close_up){ 0 };
}

static void detach_launches(ws_recording *still)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);

    DETACH(&still->line_tables);
    for (uint32_t i = 0; i < still->line_tables.count; i++) {
        ws_line_table **table = &still->line_tables.items[i];
        ws_line_table *copy = g_memdup2(*table, sizeof *copy);

        DETACH(&copy->rows);
        g_hash_table_insert(copies, *table, copy);
        *table = copy;
    }
    DETACH(&still->launches);
    for (uint32_t i = 0; i < still->launches.count; i++) {
        ws_recorded_launch *launch = g_memdup2(still->launches.items[i], sizeof *launch);

        detach_launch(launch, &still->gpu);
        launch->lines = g_hash_table_lookup(copies, launch->lines);
        still->launches.items[i] = launch;
    }
}

/* Their file only grows, so the two can share it. */
static ws_snapshots *copy_snapshots(const ws_snapshots *live)
{
    int file = live ? fcntl(live->file, F_DUPFD_CLOEXEC, 0) : -1;

    if (file < 0)
        return NULL;
    ws_snapshots *copy = ws_snapshots_new(file, live->share);

    copy->launches = live->launches;
    DETACH(&copy->launches);
    return copy;
}

ws_recording *ws_recording_still(const ws_recording *live)
{
    ws_recording *still = ws_recording_new(&live->gpu, live->command), own = *still;

    *still = *live;
    still->version = own.version;
    still->command = own.command;
    still->index = own.index;
    still->snapshots = copy_snapshots(live->snapshots);
    detach_launches(still);
    DETACH(&still->copies);
    DETACH(&still->problems);
    DETACH(&still->modules);
    for (uint32_t i = 0; i < still->modules.count; i++)
        DETACH(&still->modules.items[i].sources);
    return still;
}
