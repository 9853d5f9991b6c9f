#include "views/ctas.h"

#include "views/clusters.h"
#include "views/legend.h"

const ws_term ws_placement_choices[] = {
    [WS_BY_DURATION] = { "duration", N_("CTAs by duration") },
    [WS_BY_START] = { "start", N_("CTAs by start") },
    [WS_BY_SM] = { "sm", N_("CTAs by SM") },
    [WS_BY_INDEX] = { "index", N_("CTAs by index") },
    [WS_BY_LAUNCH] = { "launch", N_("CTAs by launch") },
    [WS_BY_CLUSTER] = { "cluster", N_("CTAs by cluster") },
    [WS_BY_GPC] = { "gpc", N_("CTAs by GPC") },
    [WS_BALANCE] = { "balance", N_("Load balance") },
    { NULL, NULL },
};

static double mean_duration(const ws_recorded_launch *launch)
{
    return (double)launch->stats.cta_cycles / (double)MAX(launch->stats.ctas, 1);
}

static double value_of(const ws_canvas *canvas, const ws_recorded_launch *launch,
                       const ws_cta_row *row)
{
    switch (canvas->frame->choice) {
    case WS_BY_START:
        return (double)(row->start - launch->start);
    case WS_BY_SM:
        return row->sm;
    case WS_BY_INDEX:
        return (double)row->index;
    case WS_BY_LAUNCH:
        return launch->number + 1;
    case WS_BY_CLUSTER:
        return (double)ws_cluster_of(launch, row->index).index;
    case WS_BY_GPC:
        return ws_gpu_gpc_of(canvas->gpu, row->sm);
    default:
        return (double)row->busy_cycles / MAX(row->count, 1);
    }
}

static double greatest_in(const ws_canvas *canvas, const ws_recorded_launch *launch)
{
    unsigned choice = canvas->frame->choice;
    double greatest = choice == WS_BY_INDEX ? (double)ws_volume(launch->grid) - 1 : 0;

    if (choice == WS_BY_LAUNCH)
        return launch->number + 1;
    if (choice == WS_BY_CLUSTER)
        return (double)ws_volume(ws_cluster_of(launch, 0).clusters) - 1;
    if (!launch->ctas.count && choice == WS_BY_DURATION)
        greatest = mean_duration(launch);
    for (uint32_t i = 0; i < launch->ctas.count; i++)
        greatest = MAX(greatest, value_of(canvas, launch, &launch->ctas.items[i]));
    for (uint32_t i = 0; i < launch->close_up.ctas.count; i++)
        greatest = MAX(greatest, value_of(canvas, launch, &launch->close_up.ctas.items[i]));
    return greatest;
}

ws_axis ws_cta_scale(const ws_canvas *canvas)
{
    static const char *const labels[] = {
        [WS_BY_DURATION] = N_("CTA duration (cycles)"),
        [WS_BY_START] = N_("Start in launch (cycles)"),
        [WS_BY_SM] = N_("SM of the CTA"),
        [WS_BY_INDEX] = N_("CTA index"),
        [WS_BY_LAUNCH] = N_("Launch"),
        [WS_BY_CLUSTER] = N_("Cluster index"),
        [WS_BY_GPC] = N_("GPC of the CTA"),
    };
    ws_launches launches = ws_timeline_launches(canvas->timeline, canvas->range);
    unsigned choice = canvas->frame->choice;
    double greatest = greatest_in(canvas, canvas->launch);

    for (uint32_t i = 0; i < launches.count; i++)
        greatest = fmax(greatest, greatest_in(canvas, launches.items[i]));
    if (choice == WS_BY_SM)
        greatest = canvas->gpu->sm_count - 1;
    else if (choice == WS_BY_GPC)
        greatest = ws_gpu_gpcs(canvas->gpu) - 1;
    else if (choice == WS_BY_DURATION || choice == WS_BY_START)
        greatest = ws_round_ceiling(greatest, WS_TICKS_WHOLE);
    return (ws_axis){ 0, ws_scale_end(canvas, WS_SCALE_CTA, fmax(greatest, 1)), _(labels[choice]),
                      WS_TICKS_WHOLE };
}

ws_color ws_cta_color(const ws_canvas *canvas, const ws_ramp *ramp,
                      const ws_recorded_launch *launch, const ws_cta_row *row)
{
    return ws_ramp_color(ramp, value_of(canvas, launch, row));
}

ws_color ws_mean_cta_color(const ws_canvas *canvas, const ws_ramp *ramp,
                           const ws_recorded_launch *launch)
{
    if (canvas->frame->choice == WS_BY_LAUNCH)
        return ws_ramp_color(ramp, launch->number + 1);
    if (canvas->frame->choice != WS_BY_DURATION || !launch->stats.ctas)
        return canvas->theme->well;
    return ws_ramp_color(ramp, mean_duration(launch));
}

void ws_say_mean_cta(ws_canvas *canvas, const ws_recorded_launch *launch)
{
    ws_say(canvas, _("Only totals were kept of this launch's %s CTAs."),
           ws_format_count(launch->stats.ctas).text);
    ws_say(canvas, _("Mean duration: %s cycles"), ws_format_fixed(mean_duration(launch), 0).text);
    ws_say(canvas, _("Longest: %s cycles"), ws_format_count(launch->stats.longest_cta_cycles).text);
}

void ws_say_cta(ws_canvas *canvas, const ws_recorded_launch *launch, const ws_cta_row *row)
{
    ws_number name = ws_format_cta(launch->grid, row->index);

    if (ws_timeline_overlaps(canvas->timeline, launch)) {
        canvas->probe->hit.owner = launch;
        ws_say_launch(canvas, launch);
    }
    canvas->probe->hit.has_cta = true;
    canvas->probe->hit.cta = row->index;
    if (row->count > 1)
        ws_say(canvas, _("%s CTAs in turn, beginning with CTA %s"),
               ws_format_count(row->count).text, name.text);
    else
        ws_say(canvas, _("CTA %s"), name.text);
    ws_say_sm(canvas, row->sm);
    ws_say_cluster(canvas, launch, row);
    ws_say(canvas, row->running ? _("From cycle %s; still running at %s") : _("Cycles %s to %s"),
           ws_format_count(row->start - launch->start).text,
           ws_format_count(row->end - launch->start).text);
    ws_say(canvas, row->count > 1 ? _("Mean duration: %s cycles") : _("Duration: %s cycles"),
           ws_format_count(row->busy_cycles / MAX(row->count, 1)).text);
}
