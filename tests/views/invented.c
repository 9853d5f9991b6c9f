#include "invented.h"

#include "run/recording_edit.h"

static uint32_t ctas_on(uint32_t sm)
{
    return sm % INVENTED_CTAS_PER_SM + 1;
}

static void fill_units(const ws_gpu *gpu, uint64_t cycles, ws_sm_sample *sms, ws_stats *stats)
{
    for (uint32_t sm = 0; sm < gpu->sm_count; sm++) {
        stats->copy_busy_cycles += sms[sm].busy_cycles[WS_ASYNC_COPY] = cycles * (sm % 4) / 4;
        stats->tensor_busy_cycles += sms[sm].busy_cycles[WS_ASYNC_TENSOR] =
            cycles * gpu->sm_subcores / 2;
        stats->bulk_copies += cycles / 1000;
    }
}

static void fill_sms(const ws_gpu *gpu, uint64_t cycles, uint32_t phase, uint32_t states,
                     ws_sm_sample *sms, ws_stats *stats)
{
    for (uint32_t sm = 0; sm < gpu->sm_count; sm++) {
        memset(sms[sm].slots, WS_STATE_EMPTY, sizeof sms[sm].slots);
        for (uint32_t slot = 0; slot < ctas_on(sm) * INVENTED_WARPS_PER_CTA; slot++) {
            uint8_t state = slot % 8 ? 1 + (sm + slot / 3) % (states - 1) : WS_STATE_ISSUE;

            sms[sm].slots[(slot + phase) % (ctas_on(sm) * INVENTED_WARPS_PER_CTA)] = state;
            sms[sm].active_cycles = cycles;
            sms[sm].state_cycles[state] += cycles;
            stats->state_cycles[state] += cycles;
            stats->warp_cycles += cycles;
        }
    }
    stats->cycles = stats->busiest_sm_cycles = cycles;
    stats->sm_active_cycles_sum = cycles * gpu->sm_count;
    stats->shared_wavefronts = cycles * gpu->sm_count / 2;
    stats->l1_load_sectors = cycles * gpu->sm_count;
    stats->l1_load_hit_sectors = stats->l1_load_sectors / 4;
}

static void fill_partitions(const ws_gpu *gpu, uint64_t cycles, ws_partition_sample *partitions,
                            ws_stats *stats)
{
    for (uint32_t channel = 0; channel < gpu->dram_channels; channel++) {
        partitions[channel].slice_busy_cycles[channel % 2] = cycles;
        partitions[channel].dram_read_bytes = cycles * channel;
        stats->l2_read_sectors += cycles;
        stats->dram_read_bytes += cycles * channel;
    }
}

static void add_samples(const ws_gpu *gpu, ws_recorded_launch *launch, uint32_t count)
{
    for (uint32_t i = 1; i <= MAX(count, 1); i++) {
        ws_sample *sample = ws_launch_add_sample(launch, gpu);
        uint64_t cycles = (launch->end - launch->start) * i / MAX(count, 1);

        sample->cycle = launch->start + cycles;
        fill_sms(gpu, cycles, i, launch->cluster.x ? WS_STATE_COUNT : WS_STATE_MBARRIER,
                 sample->sms, &sample->stats);
        if (launch->cluster.x)
            fill_units(gpu, cycles, sample->sms, &sample->stats);
        fill_partitions(gpu, cycles, sample->partitions, &sample->stats);
        launch->stats = sample->stats;
    }
    if (!count)
        ws_launch_drop_samples(launch);
}

static void add_ctas(const ws_gpu *gpu, ws_recorded_launch *launch, uint32_t merged)
{
    uint64_t places = (uint64_t)gpu->sm_count * INVENTED_CTAS_PER_SM, wave = places * merged;
    uint64_t ctas = ws_volume(launch->grid);

    g_assert(wave > 0);
    uint64_t length = (launch->end - launch->start) / ws_div_up(ctas, wave);

    for (uint64_t first = 0; first < ctas; first += wave) {
        for (uint64_t place = 0; place < places && first + place < ctas; place++) {
            uint64_t start = launch->start + first / wave * length;
            uint64_t busy = length - length * (place % 7) / 20;

            *WS_APPEND(&launch->ctas) =
                (ws_cta_row){ .index = first + place,
                              .start = start,
                              .end = start + busy,
                              .busy_cycles = busy,
                              .warps = UINT64_C(0xff)
                                       << place / gpu->sm_count * INVENTED_WARPS_PER_CTA,
                              .count = merged,
                              .sm = place % gpu->sm_count,
                              .slot = place / gpu->sm_count };
        }
    }
}

static void add_traffic(ws_recording *recording, ws_recorded_launch *launch, uint32_t buffers)
{
    for (uint32_t i = 1; i <= buffers; i++) {
        g_autofree char *name = g_strdup_printf("buffer_<%u>_with_quite_a_long_name", i);

        *WS_APPEND(&launch->traffic) = (ws_buffer_traffic){
            ws_recording_intern(recording, name), i << 20, 1 << 20, i * 3000, i * 1000, i * 2000, i,
        };
    }
}

static void take_upper_slots(const ws_gpu *gpu, ws_recorded_launch *launch)
{
    enum { HALF = WS_MAX_SM_WARPS / 2 };

    for (uint32_t i = 0; i < launch->ctas.count; i++)
        launch->ctas.items[i].warps <<= HALF;
    for (uint32_t i = 0; i < launch->samples.count; i++) {
        for (uint32_t sm = 0; sm < gpu->sm_count; sm++) {
            uint8_t *slots = launch->samples.items[i].sms[sm].slots;

            memcpy(slots + HALF, slots, HALF);
            memset(slots, WS_STATE_EMPTY, HALF);
        }
    }
}

ws_recording *invent_recording(const invention *wanted)
{
    ws_gpu gpu;
    ws_error error;

    if (!ws_gpu_load(&gpu, "h100", &error))
        g_error("%s", error.message);
    gpu.sm_count = wanted->sms;
    gpu.launch_cycles = wanted->launch_cycles;
    gpu.dram_channels = wanted->channels;

    ws_recording *recording = ws_recording_new(&gpu, (char *[]){ "invented", NULL });
    for (uint32_t i = 0; i < wanted->launches; i++) {
        ws_recorded_launch *launch =
            ws_recording_add_launch(recording, wanted->kernel ? wanted->kernel : "kernel");

        launch->module = ws_recording_add_module(recording, "invented.ptx", "");
        launch->status =
            wanted->live && i + 1 == wanted->launches ? WS_LAUNCH_RUNNING : WS_LAUNCH_DONE;
        launch->grid = wanted->grid;
        launch->cluster = wanted->cluster;
        launch->block = (ws_dim3){ INVENTED_WARPS_PER_CTA * WS_WARP_SIZE, 1, 1 };
        launch->occupancy =
            (ws_occupancy){ INVENTED_CTAS_PER_SM, INVENTED_WARPS_PER_CTA, 0, WS_LIMIT_REGISTERS };
        bool is_beside = i && wanted->stagger;

        launch->start = INVENTED_GAP + (is_beside ? i * wanted->stagger : recording->end);
        launch->end = launch->start + (is_beside ? wanted->stagger / 2 : wanted->cycles);
        recording->end = MAX(recording->end, launch->end);
        add_samples(&gpu, launch, wanted->samples);
        if (wanted->samples)
            add_ctas(&gpu, launch, MAX(wanted->merged, 1));
        if (is_beside)
            take_upper_slots(&gpu, launch);
        add_traffic(recording, launch, wanted->buffers);
    }
    recording->finished = !wanted->live;
    return recording;
}
