/* The numbers of occupancy and memory: a set of rows for each stretch between two samples. */
#include "views/async_units.h"
#include "views/hierarchy.h"
#include "views/intervals.h"
#include "views/memory.h"
#include "views/numbers/numbers.h"
#include "views/occupancy.h"
#include "views/time_plot.h"

#define TIME_COLUMNS "launch_offset_cycles,start_cycle,end_cycle"

static void set_times(ws_sheet *sheet, const ws_interval *interval)
{
    ws_set_launch(sheet, interval->launch);
    ws_set_count(sheet, "launch_offset_cycles", (uint64_t)interval->span.start - interval->start);
    ws_set_count(sheet, "start_cycle", interval->start);
    ws_set_count(sheet, "end_cycle", interval->end);
}

typedef void interval_rows(ws_sheet *sheet, const ws_canvas *canvas, const ws_interval *interval,
                           const void *context);

static void add_intervals(ws_sheet *sheet, const ws_canvas *canvas, interval_rows *add_rows,
                          const void *context)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);

    for (uint32_t i = 0; i < launches.count; i++) {
        ws_interval interval = ws_intervals_of(canvas->timeline, launches.items[i], canvas->range);

        while (!interval.launch->untimed && ws_next_interval(&interval)) {
            set_times(sheet, &interval);
            add_rows(sheet, canvas, &interval, context);
        }
    }
}

/* A row for each unit, unless only their mean was recorded. */
static void add_units(ws_sheet *sheet, const ws_interval *interval, ws_counters counters,
                      const char *unit_column, const char *value_column)
{
    if (!interval->launch->samples.count && !interval->launch->close_up.samples.count)
        return;
    g_auto(ws_series) mean =
        ws_series_of_launch(interval->timeline, interval->launch, &counters, interval->span);

    for (uint32_t unit = 0; mean.known[0] > 0 && unit < counters.count; unit++) {
        ws_set_count(sheet, unit_column, unit);
        ws_set_real(sheet, value_column, mean.rates[unit]);
        ws_put_row(sheet);
    }
}

static void occupancy_columns(ws_sheet *sheet)
{
    ws_sheet_add_columns(sheet, TIME_COLUMNS ",series,state,sm,warps_per_sm,busy_percent");
}

static void add_async_units(ws_sheet *sheet, const ws_gpu *gpu, const ws_interval *interval)
{
    const ws_counters counters = ws_async_counters(WS_ANY_SM);
    g_auto(ws_series) busy =
        ws_series_of_launch(interval->timeline, interval->launch, &counters, interval->span);

    WS_EACH_BIT (unit, ws_async_units_of(gpu, interval->launch)) {
        ws_unset_from(sheet, "series");
        ws_set_text(sheet, "series", ws_async_unit_terms[unit].key);
        ws_set_real(sheet, "busy_percent", 100 * busy.rates[unit]);
        ws_put_row(sheet);
    }
}

static void occupancy_interval(ws_sheet *sheet, const ws_canvas *canvas,
                               const ws_interval *interval, G_GNUC_UNUSED const void *context)
{
    const ws_occupancy *limit = &interval->launch->occupancy;
    g_auto(ws_series) states = ws_series_of_launch(interval->timeline, interval->launch,
                                                   &ws_state_counters, interval->span);

    ws_set_text(sheet, "series", "state");
    for (int state = 0; state < WS_STATE_COUNT; state++) {
        ws_set_text(sheet, "state", ws_state_key(state));
        ws_set_real(sheet, "warps_per_sm", states.rates[state]);
        ws_put_row(sheet);
    }
    ws_unset_from(sheet, "series");
    ws_set_text(sheet, "series", "limit");
    ws_set_count(sheet, "warps_per_sm", (uint64_t)limit->ctas_per_sm * limit->warps_per_cta);
    ws_put_row(sheet);
    ws_set_text(sheet, "series", "resident");
    add_units(sheet, interval, ws_resident_counters(canvas->gpu), "sm", "warps_per_sm");
    add_async_units(sheet, canvas->gpu, interval);
}

static void occupancy_rows(ws_sheet *sheet, ws_canvas *canvas)
{
    add_intervals(sheet, canvas, occupancy_interval, NULL);
}

const ws_numbers ws_numbers_occupancy = { occupancy_columns, occupancy_rows };

static void memory_columns(ws_sheet *sheet)
{
    ws_sheet_add_columns(sheet, TIME_COLUMNS ",series,level,channel,buffer,bytes,gb_per_s,"
                                             "percent_of_peak,hit_percent");
}

static void begin_series(ws_sheet *sheet, const char *series, ws_memory_level level)
{
    ws_unset_from(sheet, "series");
    ws_set_text(sheet, "series", series);
    ws_set_text(sheet, "level", ws_level_keys[level]);
}

static void memory_interval(ws_sheet *sheet, const ws_canvas *canvas, const ws_interval *interval,
                            const void *context)
{
    const ws_memory_level *mapped = context;
    g_auto(ws_series) mean = ws_series_of_launch(interval->timeline, interval->launch,
                                                 &ws_level_counters, interval->span);

    for (int level = 0; level < WS_MEMORY_LEVELS; level++) {
        double rate = mean.rates[level];

        begin_series(sheet, "bandwidth", level);
        ws_set_real(sheet, "bytes", rate * ws_span_length(interval->span));
        ws_set_real(sheet, "gb_per_s", rate * canvas->gpu->clock_mhz / 1000);
        ws_set_real(sheet, "percent_of_peak", 100 * rate / ws_level_peak(canvas->gpu, level));
        ws_put_row(sheet);
    }
    begin_series(sheet, "channel", *mapped);
    add_units(sheet, interval, ws_channel_counters(canvas->gpu, *mapped), "channel",
              "percent_of_peak");
}

static void add_link(ws_sheet *sheet, ws_memory_level level, uint64_t read, uint64_t written,
                     double hit_bytes)
{
    begin_series(sheet, "read", level);
    ws_set_count(sheet, "bytes", read);
    ws_set_real(sheet, "hit_percent", 100 * hit_bytes / (double)read);
    ws_put_row(sheet);
    begin_series(sheet, "written", level);
    ws_set_count(sheet, "bytes", written);
    ws_put_row(sheet);
}

static void add_hierarchy(ws_sheet *sheet, const ws_canvas *canvas)
{
    ws_stats s = ws_stats_in_range(canvas);

    ws_unset_from(sheet, "launch");
    add_link(sheet, WS_MEMORY_L1, s.l1_load_sectors * WS_SECTOR_BYTES,
             s.l1_store_sectors * WS_SECTOR_BYTES, (double)s.l1_load_hit_sectors * WS_SECTOR_BYTES);
    add_link(sheet, WS_MEMORY_L2, s.l2_read_sectors * WS_SECTOR_BYTES,
             (s.l2_write_sectors + s.l2_atomic_sectors) * WS_SECTOR_BYTES,
             (double)s.l2_read_hit_sectors * WS_SECTOR_BYTES);
    add_link(sheet, WS_MEMORY_DRAM, s.dram_read_bytes, s.dram_write_bytes, NAN);
}

static void add_buffers(ws_sheet *sheet, const ws_recorded_launch *launch)
{
    ws_set_launch(sheet, launch);
    for (uint32_t i = 0; i < launch->traffic.count; i++) {
        const ws_buffer_traffic *row = &launch->traffic.items[i];
        const uint64_t bytes[WS_MEMORY_LEVELS] = {
            [WS_MEMORY_L1] = (row->load_sectors + row->store_sectors) * WS_SECTOR_BYTES,
            [WS_MEMORY_L2] = row->l2_sectors * WS_SECTOR_BYTES,
            [WS_MEMORY_DRAM] = row->dram_read_bytes,
        };

        for (int level = WS_MEMORY_L1; level < WS_MEMORY_LEVELS; level++) {
            begin_series(sheet, "buffer", level);
            ws_set_text(sheet, "buffer", row->name);
            ws_set_count(sheet, "bytes", bytes[level]);
            ws_put_row(sheet);
        }
    }
}

static void memory_rows(ws_sheet *sheet, ws_canvas *canvas)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    ws_memory_level mapped =
        ws_mapped_level(canvas->timeline, canvas->range, canvas->frame->choice);

    add_intervals(sheet, canvas, memory_interval, &mapped);
    add_hierarchy(sheet, canvas);
    for (uint32_t i = 0; i < launches.count; i++)
        add_buffers(sheet, launches.items[i]);
}

const ws_numbers ws_numbers_memory = { memory_columns, memory_rows };
