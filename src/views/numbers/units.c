/* The numbers of chip, placement and warps: a row for each unit, CTA or span. */
#include "views/async_units.h"
#include "views/chip.h"
#include "views/clusters.h"
#include "views/intervals.h"
#include "views/moment.h"
#include "views/numbers/numbers.h"

static void chip_columns(ws_sheet *sheet)
{
    ws_sheet_add_columns(sheet, "cycle,unit,gpc,sm,slot,state,channel,half,percent_of_peak");
}

static void add_slots(ws_sheet *sheet, const ws_gpu *gpu, const ws_sample *sample)
{
    ws_set_text(sheet, "unit", "warp_slot");
    for (uint32_t sm = 0; sm < gpu->sm_count; sm++) {
        ws_set_count(sheet, "gpc", ws_gpu_gpc_of(gpu, sm));
        ws_set_count(sheet, "sm", sm);
        for (uint32_t slot = 0; slot < gpu->sm_max_warps; slot++) {
            ws_set_count(sheet, "slot", slot);
            ws_set_text(sheet, "state", ws_state_key(sample->sms[sm].slots[slot]));
            ws_put_row(sheet);
        }
    }
}

static void add_loads(ws_sheet *sheet, const ws_canvas *canvas, const ws_sample *sample)
{
    g_auto(ws_series) loads = ws_band_loads(canvas, sample);
    uint32_t channels = canvas->gpu->dram_channels;

    for (uint32_t row = 0; row < ws_band_rows(canvas->gpu); row++) {
        ws_unset_from(sheet, "unit");
        ws_set_text(sheet, "unit", row == WS_BAND_DRAM ? "dram_channel" : "l2_slice");
        if (row != WS_BAND_DRAM)
            ws_set_count(sheet, "half", row == WS_BAND_FAR_HALF);
        for (uint32_t channel = 0; channel < channels; channel++) {
            ws_set_count(sheet, "channel", channel);
            ws_set_real(sheet, "percent_of_peak", 100 * loads.rates[row * channels + channel]);
            ws_put_row(sheet);
        }
    }
}

static void chip_rows(ws_sheet *sheet, ws_canvas *canvas)
{
    const ws_sample *sample = ws_moment(canvas, (ws_rect){ 0 });

    if (!sample)
        return;
    ws_set_launch(sheet, canvas->launch);
    ws_set_count(sheet, "cycle", sample->cycle - canvas->launch->start);
    add_slots(sheet, canvas->gpu, sample);
    add_loads(sheet, canvas, sample);
}

const ws_numbers ws_numbers_chip = { chip_columns, chip_rows };

static void placement_columns(ws_sheet *sheet)
{
    ws_sheet_add_columns(sheet,
                         "launch_offset_cycles,cta,cta_x,cta_y,cta_z,ctas,sm,slot,"
                         "start_cycle,end_cycle,duration_cycles,running,gpc,cluster,cluster_rank");
}

static void add_cta(ws_sheet *sheet, const ws_gpu *gpu, const ws_recorded_launch *launch,
                    const ws_cta_row *row)
{
    ws_dim3 place = ws_place_in(launch->grid, row->index);
    ws_cluster_member member = ws_cluster_of(launch, row->index);

    ws_set_count(sheet, "cta", row->index);
    ws_set_count(sheet, "cta_x", place.x);
    ws_set_count(sheet, "cta_y", place.y);
    ws_set_count(sheet, "cta_z", place.z);
    ws_set_count(sheet, "ctas", row->count);
    ws_set_count(sheet, "sm", row->sm);
    ws_set_count(sheet, "slot", row->slot);
    ws_set_count(sheet, "start_cycle", row->start - launch->start);
    ws_set_count(sheet, "end_cycle", row->end - launch->start);
    ws_set_real(sheet, "duration_cycles", (double)row->busy_cycles / MAX(row->count, 1));
    ws_set_count(sheet, "running", row->running);
    ws_set_count(sheet, "gpc", ws_gpu_gpc_of(gpu, row->sm));
    if (ws_has_clusters(launch)) {
        ws_set_count(sheet, "cluster", member.index);
        ws_set_count(sheet, "cluster_rank", member.rank);
    }
    ws_put_row(sheet);
}

/* The cycles of the run in which the canvas shows a launch at work. */
static ws_piece shown_part(const ws_canvas *canvas, const ws_recorded_launch *launch)
{
    uint64_t work = launch->start + (uint64_t)ws_launch_cost(canvas->gpu, launch);

    return (ws_piece){ MAX(work, ws_timeline_cycle(canvas->timeline, launch, canvas->range.start)),
                       ws_timeline_cycle(canvas->timeline, launch, canvas->range.end), NULL };
}

static void placement_rows(ws_sheet *sheet, ws_canvas *canvas)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);

    for (uint32_t i = 0; i < launches.count; i++) {
        const ws_recorded_launch *launch = launches.items[i];
        ws_piece shown = shown_part(canvas, launch);
        bool fine = ws_close_up_covers(launch, shown.start, shown.end);
        const ws_cta_row *rows = fine ? launch->close_up.ctas.items : launch->ctas.items;
        uint32_t count = fine ? launch->close_up.ctas.count : launch->ctas.count;

        ws_set_launch(sheet, launch);
        ws_set_count(sheet, "launch_offset_cycles",
                     (uint64_t)canvas->timeline->starts[launch->number]);
        for (uint32_t j = 0; j < count; j++)
            if (rows[j].start < shown.end && rows[j].end > shown.start)
                add_cta(sheet, canvas->gpu, launch, &rows[j]);
    }
}

const ws_numbers ws_numbers_placement = { placement_columns, placement_rows };

static void warps_columns(ws_sheet *sheet)
{
    ws_sheet_add_columns(sheet, "sm,source,slot,start_cycle,end_cycle,state,ptx_line,active_lanes,"
                                "unit,subcore,busy_percent");
}

static void begin_stretch(ws_sheet *sheet, uint64_t start, uint64_t end)
{
    ws_unset_from(sheet, "slot");
    ws_set_count(sheet, "start_cycle", start);
    ws_set_count(sheet, "end_cycle", end);
}

static void set_warp(ws_sheet *sheet, uint32_t slot, ws_warp_state state)
{
    ws_set_count(sheet, "slot", slot);
    ws_set_text(sheet, "state", ws_state_key(state));
}

static void set_unit(ws_sheet *sheet, ws_async_unit unit, double busy)
{
    ws_set_text(sheet, "unit", ws_async_unit_terms[unit].key);
    ws_set_real(sheet, "busy_percent", 100 * busy);
}

static void add_spans(ws_sheet *sheet, const ws_recorded_launch *launch, ws_piece piece,
                      const ws_span_list *spans)
{
    for (uint32_t i = 0; i < spans->count; i++) {
        const ws_warp_span *span = &spans->items[i];

        if (!ws_piece_has(piece, span))
            continue;
        begin_stretch(sheet, MAX(span->start, piece.start) - launch->start,
                      MIN(span->start + span->cycles, piece.end) - launch->start);
        if (span->slot < WS_MAX_SM_WARPS) {
            set_warp(sheet, span->slot, span->state);
            ws_set_count(sheet, "ptx_line", span->ptx_line);
            ws_set_count(sheet, "active_lanes", (uint64_t)__builtin_popcount(span->lanes));
        } else {
            set_unit(sheet, ws_async_unit_in(span->slot), 1);
        }
        if (span->slot >= WS_FIRST_TENSOR_SLOT)
            ws_set_count(sheet, "subcore", span->slot - WS_FIRST_TENSOR_SLOT);
        ws_put_row(sheet);
    }
}

static void add_sampled_units(ws_sheet *sheet, const ws_canvas *canvas,
                              const ws_recorded_launch *launch, ws_piece piece)
{
    const ws_timeline *timeline = canvas->timeline;
    const ws_counters counters = ws_async_counters(ws_frame_sm(canvas->frame, canvas->gpu));
    unsigned units = ws_has_samples(launch) ? ws_async_units_of(canvas->gpu, launch) : 0;
    ws_interval interval =
        ws_intervals_of(timeline, launch,
                        (ws_span){ ws_timeline_time(timeline, launch, piece.start),
                                   ws_timeline_time(timeline, launch, piece.end) });

    while (units && ws_next_interval(&interval)) {
        g_auto(ws_series) busy = ws_series_of_launch(timeline, launch, &counters, interval.span);

        WS_EACH_BIT (unit, units) {
            begin_stretch(sheet, interval.start, interval.end);
            set_unit(sheet, unit, busy.rates[unit]);
            ws_put_row(sheet);
        }
    }
}

static void add_sampled(ws_sheet *sheet, const ws_canvas *canvas, const ws_recorded_launch *launch,
                        ws_piece piece)
{
    uint32_t sm = ws_frame_sm(canvas->frame, canvas->gpu);

    for (const ws_sample *sample = ws_sample_from(launch, piece.start, WS_ANY_SAMPLE);
         sample && sample->cycle < piece.end;
         sample = ws_sample_from(launch, sample->cycle + 1, WS_ANY_SAMPLE)) {
        for (uint32_t slot = 0; slot < canvas->gpu->sm_max_warps; slot++) {
            uint8_t state = sample->sms[sm].slots[slot];

            if (state >= WS_STATE_EMPTY)
                continue;
            begin_stretch(sheet, sample->cycle - launch->start, sample->cycle + 1 - launch->start);
            set_warp(sheet, slot, state);
            ws_put_row(sheet);
        }
    }
}

static void warps_rows(ws_sheet *sheet, ws_canvas *canvas)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    uint32_t sm = ws_frame_sm(canvas->frame, canvas->gpu);

    for (uint32_t i = 0; i < launches.count; i++) {
        const ws_recorded_launch *launch = launches.items[i];
        ws_piece shown = shown_part(canvas, launch), piece = { .end = shown.start };

        while (!launch->untimed && piece.end < shown.end) {
            piece = ws_piece_from(launch, sm, piece.end, shown.end);
            ws_set_launch(sheet, launch);
            ws_set_count(sheet, "sm", sm);
            ws_set_text(sheet, "source", piece.trace ? "trace" : "sample");
            if (piece.trace) {
                add_spans(sheet, launch, piece, &piece.trace->spans);
                add_spans(sheet, launch, piece, &piece.trace->unit_spans);
            } else {
                add_sampled(sheet, canvas, launch, piece);
                add_sampled_units(sheet, canvas, launch, piece);
            }
        }
    }
}

const ws_numbers ws_numbers_warps = { warps_columns, warps_rows };
