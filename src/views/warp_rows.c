#include "views/warp_rows.h"

#include "views/async_lanes.h"
#include "views/ctas.h"
#include "views/time_plot.h"

static uint32_t slots_used(const ws_gpu *gpu, const ws_recorded_launch *launch, uint32_t sm)
{
    uint64_t ctas = ws_div_up(ws_volume(launch->grid), gpu->sm_count);

    if (!launch->ctas.count)
        ctas = ws_volume(launch->grid);
    for (uint32_t i = 0; i < launch->ctas.count && ctas < launch->occupancy.ctas_per_sm; i++) {
        if (launch->ctas.items[i].sm == sm)
            ctas = MAX(ctas, launch->ctas.items[i].slot + 1U);
    }
    return (uint32_t)MIN(ctas, launch->occupancy.ctas_per_sm) * launch->occupancy.warps_per_cta;
}

static void count_slots(const ws_canvas *canvas, ws_warp_rows *rows)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    const ws_recorded_launch *first = launches.count ? launches.items[0] : canvas->launch;
    uint32_t slots = 1;

    rows->warps_per_cta = first->occupancy.warps_per_cta;
    for (uint32_t i = 0; i < launches.count; i++) {
        const ws_recorded_launch *launch = launches.items[i];
        bool overlaps = ws_timeline_overlaps(canvas->timeline, launch);

        if (!overlaps)
            slots = MAX(slots, slots_used(canvas->gpu, launch, rows->sm));
        else if (launch->ctas.count)
            slots = MAX(slots, ws_slots_up_to(ws_warp_slots_used(launch, rows->sm) | 1));
        else
            slots = canvas->gpu->sm_max_warps;
        if (overlaps || launch->occupancy.warps_per_cta != rows->warps_per_cta)
            rows->warps_per_cta = 0;
    }
    slots = (uint32_t)ws_scale_end(canvas, WS_SCALE_WARP_ROWS, slots);
    rows->slots = MIN(slots, canvas->gpu->sm_max_warps);
}

static uint32_t group_of(const ws_gpu *gpu, const ws_warp_rows *rows, uint32_t slot)
{
    if (rows->by_subcore)
        return ws_subcore_of(gpu, slot);
    return rows->warps_per_cta ? slot / rows->warps_per_cta : 0;
}

static uint32_t group_count(const ws_gpu *gpu, const ws_warp_rows *rows)
{
    return rows->by_subcore ? MIN(gpu->sm_subcores, rows->slots)
                            : group_of(gpu, rows, rows->slots - 1) + 1;
}

ws_warp_rows ws_warp_rows_in(const ws_canvas *canvas, ws_rect plot, bool by_subcore)
{
    ws_warp_rows rows = { .sm = ws_frame_sm(canvas->frame, canvas->gpu),
                          .by_subcore = by_subcore,
                          .plot = plot };

    count_slots(canvas, &rows);
    uint32_t groups = group_count(canvas->gpu, &rows), place = 0;
    double gap = groups < rows.slots ? fmin(0.35 * canvas->em, plot.height / 12 / groups) : 0;
    double height = (plot.height - (groups - 1) * gap) / rows.slots;

    for (uint32_t group = 0; group < groups; group++) {
        for (uint32_t slot = 0; slot < rows.slots; slot++) {
            if (group_of(canvas->gpu, &rows, slot) == group)
                rows.rows[slot] =
                    ws_snap_rect(canvas, (ws_rect){ plot.x, plot.y + place++ * height + group * gap,
                                                    plot.width, height });
        }
    }
    return rows;
}

static ws_rect group_rect(const ws_gpu *gpu, const ws_warp_rows *rows, uint32_t group)
{
    double top = ws_bottom(rows->plot), bottom = rows->plot.y;

    for (uint32_t slot = 0; slot < rows->slots; slot++) {
        if (group_of(gpu, rows, slot) == group) {
            top = fmin(top, rows->rows[slot].y);
            bottom = fmax(bottom, ws_bottom(rows->rows[slot]));
        }
    }
    return (ws_rect){ rows->plot.x, top, rows->plot.width, bottom - top };
}

/* Finds the CTA of each slot, unless the range has several for one. */
static bool find_sole_ctas(const ws_canvas *canvas, const ws_warp_rows *rows,
                           const ws_recorded_launch *launch,
                           const ws_cta_row *ctas[WS_MAX_SM_WARPS])
{
    uint64_t start = ws_timeline_cycle(canvas->timeline, launch, floor(canvas->range.start));
    uint64_t end = ws_timeline_cycle(canvas->timeline, launch, canvas->range.end);
    ws_cta_rows known = ws_ctas_between(launch, start, end);

    for (const ws_cta_row *row = known.items; row < known.items + known.count; row++) {
        if (row->sm != rows->sm || row->end <= start || row->start >= end)
            continue;
        if (ctas[row->slot] || row->count > 1)
            return false;
        ctas[row->slot] = row;
    }
    return known.count;
}

double ws_warp_axis_width(ws_canvas *canvas)
{
    ws_dim3 grid = canvas->launch->grid;
    double name = ws_text_width(canvas, ws_format_cta(grid, ws_volume(grid) - 1).text);

    return fmax(fmax(ws_axis_left_width(canvas, WS_MAX_SM_WARPS), ws_async_names_width(canvas)),
                canvas->line + name + 0.8 * canvas->em);
}

static void name_group(ws_canvas *canvas, ws_rect group, double room, const char *name)
{
    double em = canvas->em;

    ws_fill(canvas,
            (ws_rect){ group.x - 0.3 * em, group.y + canvas->hairline, canvas->hairline,
                       group.height - 2 * canvas->hairline },
            canvas->theme->rule);
    if (name && ws_text_width(canvas, name) <= room)
        ws_text(canvas, (ws_rect){ group.x - 0.55 * em - room, group.y, room, group.height },
                WS_STYLE(.align = WS_RIGHT, .dim = true), "%s", name);
}

/* Gives the axis's title. */
static const char *name_groups(ws_canvas *canvas, const ws_warp_rows *rows, double room)
{
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    const ws_cta_row *ctas[WS_MAX_SM_WARPS] = { 0 };
    uint32_t groups = group_count(canvas->gpu, rows);
    uint32_t step = (uint32_t)ceil(1.1 * canvas->em * groups / fmax(rows->plot.height, 1));
    bool named = !rows->by_subcore && launches.count == 1 &&
                 find_sole_ctas(canvas, rows, launches.items[0], ctas);

    for (uint32_t group = 0; group < groups; group++) {
        ws_number name = named && ctas[group]
                             ? ws_format_cta(launches.items[0]->grid, ctas[group]->index)
                             : ws_format_count(group);

        name_group(canvas, group_rect(canvas->gpu, rows, group), room,
                   group % step || (named && !ctas[group]) ? NULL : name.text);
    }
    return rows->by_subcore ? _("Warps by sub-core")
           : named          ? _("Warps by CTA")
                            : _("Warps by CTA slot");
}

void ws_draw_warp_axis(ws_canvas *canvas, const ws_warp_rows *rows)
{
    double width = ws_warp_axis_width(canvas);
    ws_rect plot = rows->plot;
    const char *title = _("Warp slot");

    if (rows->by_subcore || rows->warps_per_cta)
        title = name_groups(canvas, rows, width - canvas->line - 0.55 * canvas->em);
    else
        ws_axis_left(canvas, plot, ws_axis_of_rows(rows->slots, NULL));
    if (ws_text_width(canvas, title) > plot.height)
        title = _("Warps");
    ws_text(canvas, (ws_rect){ plot.x - width, plot.y, canvas->line, plot.height },
            WS_STYLE(.align = WS_CENTER, .turned = true), "%s", title);
}

static void mark_cta(ws_canvas *canvas, const ws_warp_rows *rows, const ws_cta_row *cta)
{

    ws_span span = ws_cta_span(canvas->timeline, canvas->launch, cta);
    ws_rect box = { 0 };

    /* Rows that touch share an outline. */
    WS_EACH_BIT (slot, cta->warps & UINT64_MAX >> (WS_MAX_SM_WARPS - rows->slots)) {
        ws_rect row = rows->rows[slot];

        if (box.height > 0 && fabs(row.y - ws_bottom(box)) < canvas->pixel) {
            box.height += row.height;
            continue;
        }
        if (box.height > 0)
            ws_mark_span(canvas, box, span);
        box = row;
    }
    if (box.height > 0)
        ws_mark_span(canvas, box, span);
}

void ws_mark_warp_rows(ws_canvas *canvas, const ws_warp_rows *rows)
{
    const ws_frame *frame = canvas->frame;
    const ws_cta_row *cta = canvas->cta;

    if (cta && cta->sm == rows->sm)
        mark_cta(canvas, rows, cta);
    if (frame->has_warp && frame->warp < rows->slots)
        ws_outline(canvas, rows->rows[frame->warp], canvas->hairline, canvas->theme->text);
}

uint32_t ws_hovered_slot(const ws_canvas *canvas, const ws_warp_rows *rows)
{
    double least = INFINITY;
    uint32_t nearest = 0;

    for (uint32_t slot = 0; slot < rows->slots; slot++) {
        double distance = fmax(rows->rows[slot].y - canvas->probe->y,
                               canvas->probe->y - ws_bottom(rows->rows[slot]) + 1e-6);

        if (distance < least) {
            least = distance;
            nearest = slot;
        }
    }
    return nearest;
}
