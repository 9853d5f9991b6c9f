#include "views/launch_grid.h"

#include "views/clusters.h"

/* CTAs lie in rows of `width`: the grid's own, or a power of two if it has only one. Where CTAs are
 * smaller than pixels, or the recording merged them, a bin stands for several. */
typedef struct {
    uint64_t width, height;
    uint32_t columns, rows; /* of bins */
    const ws_cta_row **bins;
} grid_map;

static bool is_folded(ws_dim3 grid)
{
    return grid.x == ws_volume(grid) && grid.x > 16;
}

/* The power of two that makes cells most nearly square. */
static uint64_t folded_width(uint64_t ctas, ws_rect area)
{
    double ideal = sqrt((double)ctas * fmax(area.width, 1) / fmax(area.height, 1));

    return (uint64_t)exp2(round(log2(CLAMP(ideal, 1, (double)ctas))));
}

static void fill_bins(const ws_canvas *canvas, grid_map *map, ws_rect plot)
{
    const ws_recorded_launch *launch = canvas->launch;
    double recorded = 0, most_bins = INFINITY;

    for (uint32_t i = 0; i < launch->ctas.count; i++)
        recorded += launch->ctas.items[i].count;
    /* Merged rows tell of their first CTA alone, so a bin must be wide enough to catch some. */
    if (recorded > launch->ctas.count)
        most_bins = (double)ws_volume(launch->grid) * launch->ctas.count / recorded / 8;
    map->columns = (uint32_t)ws_min(map->width, ws_pixels(canvas, plot.width));
    map->rows = (uint32_t)ws_min(map->height, ws_pixels(canvas, plot.height));
    while ((double)map->columns * map->rows > fmax(most_bins, 1)) {
        uint32_t *longer =
            map->rows * 8 > map->columns && map->rows > 1 ? &map->rows : &map->columns;

        *longer = (*longer + 1) / 2;
    }

    size_t bins = (size_t)map->columns * map->rows;
    g_assert(bins > 0);
    map->bins = g_new0(const ws_cta_row *, bins);
    for (uint32_t i = 0; i < launch->ctas.count; i++) {
        const ws_cta_row *row = &launch->ctas.items[i];
        uint64_t x = row->index % map->width * map->columns / map->width;
        uint64_t y = row->index / map->width * map->rows / map->height;

        if (y >= map->rows)
            continue;
        /* The longest of a bin's CTAs stands for it, so that a straggler is never hidden. */
        const ws_cta_row **bin = &map->bins[y * map->columns + x];
        if (!*bin || (*bin)->busy_cycles * row->count < row->busy_cycles * (*bin)->count)
            *bin = row;
    }
}

static void paint_bins(ws_canvas *canvas, const grid_map *map, ws_rect plot, const ws_ramp *ramp)
{
    ws_raster raster = ws_raster_begin(canvas, plot,
                                       canvas->launch->ctas.count
                                           ? canvas->theme->panel
                                           : ws_mean_cta_color(canvas, ramp, canvas->launch));
    double side = fmin(plot.width / map->columns, plot.height / map->rows);
    uint32_t gap = side > 0.6 * canvas->em && !ws_has_clusters(canvas->launch)
                       ? ws_pixels(canvas, canvas->hairline)
                       : 0;

    for (uint32_t y = 0; y < map->rows; y++) {
        ws_pixel_run rows =
            ws_raster_run((double)y / map->rows, (y + 1.0) / map->rows, raster.height);

        rows.end -= y + 1 < map->rows ? gap : 0;
        for (uint32_t x = 0; x < map->columns; x++) {
            const ws_cta_row *row = map->bins[(size_t)y * map->columns + x];
            ws_pixel_run columns =
                ws_raster_run((double)x / map->columns, (x + 1.0) / map->columns, raster.width);

            columns.end -= x + 1 < map->columns ? gap : 0;
            if (row)
                ws_raster_fill(&raster, columns, rows,
                               ws_cta_color(canvas, ramp, canvas->launch, row));
        }
    }
    ws_raster_end(canvas, &raster);
}

/* Where there is room, gaps part the clusters in place of the CTAs. */
static void part_clusters(ws_canvas *canvas, const grid_map *map, ws_rect plot)
{
    const ws_recorded_launch *launch = canvas->launch;
    double width = plot.width / (double)map->width, height = plot.height / (double)map->height;
    double thick = canvas->hairline;
    uint64_t ctas = ws_volume(launch->grid);

    if (!ws_has_clusters(launch) || fmin(width, height) < 4 * thick)
        return;
    for (uint64_t cta = 0; cta < ctas; cta++) {
        uint64_t own = ws_cluster_of(launch, cta).index, column = cta % map->width,
                 row = cta / map->width;
        double x = plot.x + (double)column * width, y = plot.y + (double)row * height;

        if (column && ws_cluster_of(launch, cta - 1).index != own)
            ws_add_rect(canvas, (ws_rect){ x - thick, y - thick, 2 * thick, height + thick });
        if (row && ws_cluster_of(launch, cta - map->width).index != own)
            ws_add_rect(canvas, (ws_rect){ x, y - thick, width, 2 * thick });
    }
    ws_set_color(canvas, canvas->theme->ground, 1);
    cairo_fill(canvas->cr);
}

static void draw_axes(ws_canvas *canvas, const grid_map *map, ws_rect plot)
{
    ws_dim3 grid = canvas->launch->grid;
    g_autofree char *across = NULL, *down = NULL;

    if (is_folded(grid)) {
        across = g_strdup_printf(_("CTA x mod %s"), ws_format_count(map->width).text);
        down = g_strdup_printf(_("CTA x div %s"), ws_format_count(map->width).text);
    } else {
        across = g_strdup(_("CTA x"));
        down = grid.z > 1 ? g_strdup_printf(_("CTA y + %u z"), grid.y) : g_strdup(_("CTA y"));
    }
    ws_plot_frame(canvas, plot);
    ws_axis_bottom(canvas, plot, ws_axis_of_columns((double)map->width, across));
    ws_axis_left(canvas, plot, ws_axis_of_rows((double)map->height, down));
}

static void mark_cta(ws_canvas *canvas, const grid_map *map, ws_rect plot, uint64_t index)
{
    uint64_t row = index / map->width;
    double width = plot.width / (double)map->width, height = plot.height / (double)map->height;
    ws_rect cell = { plot.x + (double)(index % map->width) * width, plot.y + (double)row * height,
                     width, height };

    ws_mark(canvas, cell);
}

void ws_draw_launch_grid(ws_canvas *canvas, ws_rect area, const ws_ramp *ramp)
{
    const ws_recorded_launch *launch = canvas->launch;
    uint64_t ctas = MAX(ws_volume(launch->grid), 1);
    grid_map map = { .width = MAX(launch->grid.x, 1) };
    ws_rect title = ws_cut_top(&area, canvas->line);

    ws_cut_top(&area, 0.3 * canvas->em);
    ws_cut_bottom(&area, ws_axis_bottom_height(canvas));
    if (is_folded(launch->grid))
        map.width = ws_round_up(folded_width(ctas, area), ws_cluster_of(launch, 0).size.x);
    map.height = ws_div_up(ctas, map.width);
    ws_cut_left(&area, ws_axis_left_width(canvas, (double)map.height));

    ws_rect plot = ws_snap_rect(canvas, area);
    ws_cut_left(&title, plot.x - title.x);
    ws_text(canvas, title, WS_PLAIN, _("Grid of launch %s: %s"),
            ws_format_count(launch->number + 1).text, launch->short_name);
    if (!canvas->probe || ws_hovered(canvas, plot))
        fill_bins(canvas, &map, plot);
    if (!canvas->probe) {
        paint_bins(canvas, &map, plot, ramp);
        part_clusters(canvas, &map, plot);
    }
    draw_axes(canvas, &map, plot);

    ws_peers peers = ws_peers_of(launch, canvas->cta);

    for (uint32_t i = 0; i < peers.count; i++)
        mark_cta(canvas, &map, plot, peers.items[i]->index);
    if (canvas->frame->has_cta && canvas->frame->cta < ctas)
        mark_cta(canvas, &map, plot, canvas->frame->cta);
    if (map.bins && ws_hovered(canvas, plot)) {
        const ws_cta_row *row =
            map.bins[(size_t)ws_hovered_row(canvas, plot, map.rows) * map.columns +
                     ws_hovered_column(canvas, plot, map.columns)];

        if (row)
            ws_say_cta(canvas, launch, row);
        else if (!launch->ctas.count)
            ws_say_mean_cta(canvas, launch);
    }
    g_free(map.bins);
}
