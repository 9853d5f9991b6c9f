/* The views over invented recordings: layout at every size, the numbers, and hovering. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib/gstdio.h>

#include "invented.h"
#include "run/recording_edit.h"
#include "views/ctas.h"
#include "views/figure.h"
#include "views/format.h"
#include "views/ink.h"
#include "views/levels.h"
#include "views/time_plot.h"

#define TEMPLATE "cutlass::gemm::Kernel<half, Shape<128, 128, 32>, Layout<&row_major>, 4, true>"

static const invention usual = {
    "usual",       .sms = 132,     .channels = 40, .launches = 2, .grid = { 4096, 1, 1 },
    .samples = 16, .cycles = 8000, .buffers = 3
};
static const invention million = { "a million CTAs",
                                   .sms = 132,
                                   .channels = 40,
                                   .launches = 1,
                                   .grid = { 1024, 1024, 1 },
                                   .samples = 32,
                                   .cycles = 4000000000,
                                   .merged = 16,
                                   .buffers = 200 };
/* The first runs from 0 to 8,000, and the others from 2,000, 4,000, 6,000 and 8,000 for 1,000. */
static const invention abreast = { "side by side",       .sms = 4,
                                   .channels = 40,       .launches = 5,
                                   .grid = { 16, 1, 1 }, .samples = 16,
                                   .cycles = 8000,       .stagger = 2000 };
static const invention pipeline = { "pipeline",
                                    .sms = 132,
                                    .channels = 40,
                                    .launches = 1,
                                    .grid = { 16, 32, 1 },
                                    .cluster = { 2, 2, 1 },
                                    .samples = 16,
                                    .cycles = 18000,
                                    .launch_cycles = 3000,
                                    .buffers = 3 };
static const invention *const inventions[] = {
    &pipeline,
    &(invention){ "pipelines", .sms = 9, .channels = 4, .launches = 3, .grid = { 96, 1, 1 },
                  .cluster = { 3, 1, 1 }, .cycles = 5000 },
    &usual,
    &abreast,
    &million,
    &(invention){ "tiny", .sms = 1, .channels = 1, .launches = 1, .grid = { 1, 1, 1 }, .samples = 1,
                  .cycles = 3 },
    &(invention){ "1000 SMs", .sms = 1000, .channels = 512, .launches = 1, .grid = { 30, 20, 10 },
                  .samples = 4, .cycles = 123456, .buffers = 1, .launch_cycles = 9000,
                  .kernel = TEMPLATE TEMPLATE TEMPLATE },
    &(invention){ "many launches", .sms = 7, .channels = 3, .launches = 5000, .grid = { 9, 1, 1 },
                  .cycles = 2500, .buffers = 2, .launch_cycles = 2000 },
    &(invention){ "live", .sms = 20, .channels = 8, .launches = 12, .grid = { 1, 2000, 1 },
                  .samples = 3, .cycles = 900, .buffers = 9, .launch_cycles = 200, .live = true,
                  .kernel = TEMPLATE },
    &(invention){ "just begun", .sms = 132, .channels = 40, .launches = 1, .grid = { 64, 1, 1 },
                  .live = true },
};

static ws_frame frame_of(double width, double height, const ws_theme *theme)
{
    return (ws_frame){ .width = width,
                       .height = height,
                       .resolution = 1,
                       .theme = theme,
                       .font = "DejaVu Sans",
                       .font_size = theme->paper ? 7 : 13 };
}

static void keep_label(void *labels, const ws_label *label)
{
    ws_label copy = *label;

    copy.text = g_intern_string(label->text);
    g_array_append_val(labels, copy);
}

static GArray *labels_of(const ws_view *view, const ws_recording *recording, ws_frame frame)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
    cairo_t *cr = cairo_create(surface);
    GArray *labels = g_array_new(false, false, sizeof(ws_label));

    frame.take_label = keep_label;
    frame.label_context = labels;
    ws_view_draw(view, cr, recording, &frame);
    assert_int_equal(cairo_status(cr), CAIRO_STATUS_SUCCESS);
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
    return labels;
}

static const ws_label *label_with(GArray *labels, const char *text)
{
    for (guint i = 0; i < labels->len; i++) {
        if (strstr(g_array_index(labels, ws_label, i).text, text))
            return &g_array_index(labels, ws_label, i);
    }
    fail_msg("no label has '%s'", text);
    return NULL;
}

/* A label's box is an em high, which is more than its ink. */
static bool overlap(const ws_label *first, const ws_label *second)
{
    ws_rect a = ws_inset(first->box, 0.06 * first->size);
    ws_rect b = ws_inset(second->box, 0.06 * second->size);

    return a.x < ws_right(b) && b.x < ws_right(a) && a.y < ws_bottom(b) && b.y < ws_bottom(a);
}

static unsigned count_faults(const ws_view *view, const ws_recording *recording, ws_frame frame,
                             const char *name)
{
    g_autoptr(GArray) labels = labels_of(view, recording, frame);
    g_autofree char *where =
        g_strdup_printf("%s of %s at %g x %g", view->name, name, frame.width, frame.height);
    const ws_label *all = (const ws_label *)(void *)labels->data;
    unsigned faults = 0;

    assert_true(labels->len > 0);
    for (const ws_label *label = all; label < all + labels->len; label++) {
        ws_rect box = label->box;

        if (box.x < -0.5 || box.y < -0.5 || ws_right(box) > frame.width + 0.5 ||
            ws_bottom(box) > frame.height + 0.5) {
            print_error("%s: '%s' is clipped\n", where, label->text);
            faults++;
        }
        /* Only names that come from the program may be shortened, where the view has its room. */
        if (g_str_has_suffix(label->text, "…") && view->narrow_height &&
            !g_regex_match_simple("^([0-9]+: |Grid of .*)?(c|k|buf)", label->text, 0, 0) &&
            frame.width >= WS_COLUMN_MM * 72 / 25.4 * frame.font_size / 7) {
            print_error("%s: '%s' is cut short\n", where, label->text);
            faults++;
        }
        for (const ws_label *other = all; other < label; other++) {
            if (overlap(label, other)) {
                print_error("%s: '%s' overlaps '%s'\n", where, label->text, other->text);
                faults++;
            }
        }
    }
    return faults;
}

static unsigned count_view_faults(const ws_view *view, const ws_recording *recording,
                                  const char *name)
{
    static const double screens[][2] = { { 460, 330 }, { 590, 440 }, { 803, 440 }, { 1700, 880 } };
    unsigned faults = 0;

    for (size_t i = 0; i < WS_COUNT(screens); i++) {
        ws_frame frame = frame_of(screens[i][0], screens[i][1], &ws_theme_light);

        frame.choice = view->choices ? i % 3 : 0;
        if (i % 2)
            frame.range = (ws_span){ 1234, 1234 + 40.0 * (double)i };
        faults += count_faults(view, recording, frame, name);
    }
    for (int width = 241; width < 600; width += 264) {
        ws_frame frame = frame_of(width, 7 * ws_view_height(view, width / 7.0), &ws_theme_paper);

        frame.resolution = 4;
        faults += count_faults(view, recording, frame, name);
    }
    return faults;
}

static void no_text_is_clipped_or_overlaps(G_GNUC_UNUSED void **state)
{
    unsigned faults = 0;

    for (size_t i = 0; i < WS_COUNT(inventions); i++) {
        g_autoptr(ws_recording) recording = invent_recording(inventions[i]);
        ws_frame pane = frame_of(210, 440, &ws_theme_dark);

        pane.has_sm = true;
        pane.sm = recording->gpu.sm_count - 1;
        faults += count_faults(&ws_view_sm, recording, pane, inventions[i]->name);
        faults += count_faults(&ws_view_strip, recording, frame_of(1024, 88, &ws_theme_dark),
                               inventions[i]->name);
        for (size_t view = 0; view < WS_VIEW_COUNT; view++)
            faults += count_view_faults(ws_views[view], recording, inventions[i]->name);
    }
    assert_int_equal(faults, 0);
}

static void the_timeline_leaves_out_the_gaps(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&usual);
    g_auto(ws_timeline) timeline = ws_timeline_of(recording);
    const ws_recorded_launch *second = recording->launches.items[1];

    assert_int_equal(timeline.length, 16000);
    assert_ptr_equal(ws_timeline_launch_at(&timeline, 8001), second);
    assert_int_equal(ws_timeline_cycle(&timeline, second, 8100), 2 * INVENTED_GAP + 8100);
    assert_int_equal(ws_timeline_launches(&timeline, (ws_span){ 0, 8000 }).count, 1);
    assert_int_equal(ws_timeline_launches(&timeline, (ws_span){ 7999, 8001 }).count, 2);
    assert_int_equal(ws_timeline_launches(&timeline, (ws_span){ 8000, 99999 }).count, 1);
    assert_int_equal(ws_timeline_launches(&timeline, (ws_span){ 16000, 99999 }).count, 0);
}

static void launches_that_overlap_share_the_timeline(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&abreast);
    g_auto(ws_timeline) timeline = ws_timeline_of(recording);
    ws_launches middle = ws_timeline_launches(&timeline, (ws_span){ 3000, 6000 });
    g_auto(ws_series) series =
        ws_series_of(&timeline, &ws_level_counters, (ws_span){ 0, 9000 }, 9, WS_MEMORY_LEVELS);
    uint32_t tracks[5];

    assert_int_equal(timeline.length, 9000);
    assert_int_equal(middle.count, 2);
    assert_int_equal(middle.items[0]->number, 0);
    assert_int_equal(middle.items[1]->number, 2);
    assert_true(ws_timeline_overlaps(&timeline, recording->launches.items[3]));
    assert_false(ws_timeline_overlaps(&timeline, recording->launches.items[4]));
    assert_int_equal(
        ws_assign_tracks(ws_timeline_launches(&timeline, (ws_span){ 0, 9000 }), tracks), 2);
    assert_memory_equal(tracks, ((uint32_t[]){ 0, 1, 1, 1, 0 }), sizeof tracks);
    for (uint32_t column = 0; column < series.columns; column++) {
        assert_float_equal(series.known[column], 1000, 1e-3);
        assert_float_equal(ws_series_column(&series, column)[WS_MEMORY_DRAM],
                           column == 2 || column == 4 || column == 6 ? 2 * 780 : 780, 1e-3);
    }
}

/* The launches that own what lies on a line down the view, as bits. */
static unsigned owners_along(const ws_view *view, const ws_recording *recording, ws_frame frame,
                             double x)
{
    unsigned owners = 0;

    for (int y = 3; y < frame.height; y += 17) {
        ws_hit hit = ws_view_probe(view, recording, &frame, x, y);

        owners |= hit.owner ? 1U << hit.owner->number : 0;
    }
    return owners;
}

static void pictures_show_all_launches_of_a_moment(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&abreast);
    ws_frame frame = frame_of(1200, 700, &ws_theme_light);

    frame.range = (ws_span){ 4100, 4600 };
    frame.has_cursor = frame.has_sm = true;
    frame.cursor = 4500;
    frame.sm = 3;
    g_autoptr(GArray) chip = labels_of(&ws_view_chip, recording, frame);
    g_autoptr(GArray) sm = labels_of(&ws_view_sm, recording, frame);

    label_with(chip, "160 warps of all launches"); /* 2 x 4 SMs x 2.5 CTAs x 8 warps */
    label_with(sm, "1: 3");
    label_with(sm, "3: 15");
    assert_int_equal(owners_along(&ws_view_placement, recording, frame, 400), 1 | 4);
    assert_int_equal(owners_along(&ws_view_sm, recording, frame, 30), 1 | 4);
    frame.choice = WS_BALANCE;
    g_autoptr(GArray) balance = labels_of(&ws_view_placement, recording, frame);

    label_with(balance, "mean 4.00 of 4");
}

/* A steady rate must come out the same in each column, wherever samples and launches end. */
static void columns_keep_a_steady_rate(G_GNUC_UNUSED void **state)
{
    for (uint32_t samples = 0; samples <= 16; samples += 16) {
        invention wanted = usual;

        wanted.samples = samples;
        g_autoptr(ws_recording) recording = invent_recording(&wanted);
        g_auto(ws_timeline) timeline = ws_timeline_of(recording);
        g_auto(ws_series) series = ws_series_of(&timeline, &ws_level_counters,
                                                (ws_span){ 777, 20777 }, 37, WS_MEMORY_LEVELS);

        for (uint32_t column = 0; column < series.columns; column++) {
            bool in_run = 777 + column * 20000.0 / 37 < 16000;

            assert_int_equal(series.known[column] > 0, in_run);
            assert_float_equal(ws_series_column(&series, column)[WS_MEMORY_DRAM],
                               in_run ? 39 * 40 / 2.0 : 0, 1e-3);
        }
    }
}

static void labels_give_the_recorded_numbers(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&usual);
    ws_frame frame = frame_of(1200, 700, &ws_theme_light);
    g_autoptr(GArray) chip = labels_of(&ws_view_chip, recording, frame);
    g_autoptr(GArray) occupancy = labels_of(&ws_view_occupancy, recording, frame);
    g_autoptr(GArray) memory = labels_of(&ws_view_memory, recording, frame);

    label_with(chip, "After 4,000 cycles: 2,640 warps"); /* 132 SMs x 2.5 CTAs x 8 warps */
    assert_string_equal(label_with(occupancy, "issuing")[1].text, "12%");
    label_with(occupancy, "32 warps, set by registers");
    label_with(memory, "L1 · 25% hits");
    label_with(memory, "12.5 MB"); /* 780 bytes x 16,000 cycles */
    assert_non_null(strstr(label_with(memory, "Shared")[1].text, "mean 50%"));
}

/* Hovers along a line down the view, and checks each answer about an SM. */
static unsigned check_sm_hits(const ws_view *view, const ws_recording *recording, double x,
                              char *(*expected)(uint32_t sm))
{
    ws_frame frame = frame_of(1200, 700, &ws_theme_light);
    unsigned hits = 0;

    for (int y = 3; y < frame.height; y += 37) {
        ws_hit hit = ws_view_probe(view, recording, &frame, x, y);
        g_autofree char *text = hit.has_sm ? expected(hit.sm) : NULL;

        if (text && !strstr(hit.text, text))
            fail_msg("'%s' lacks '%s'", hit.text, text);
        hits += hit.has_sm;
    }
    return hits;
}

static char *slots_held(uint32_t sm)
{
    return g_strdup_printf("%u of 64 slots", (sm % 4 + 1) * 8);
}

static char *resident_warps(uint32_t sm)
{
    return g_strdup_printf("%s resident warps", ws_format_real((sm % 4 + 1) * 8).text);
}

static char *first_wave(G_GNUC_UNUSED uint32_t sm)
{
    return g_strdup("Cycles 0 to ");
}

static void hovering_tells_of_the_sm_under_the_pointer(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&usual);

    assert_true(check_sm_hits(&ws_view_chip, recording, 100, slots_held) > 5);
    assert_true(check_sm_hits(&ws_view_occupancy, recording, 500, resident_warps) > 5);
    assert_true(check_sm_hits(&ws_view_placement, recording, 80, first_wave) > 5);
}

static void hovering_tells_single_cycles_apart(G_GNUC_UNUSED void **state)
{
    enum { FIRST = 3000, CYCLES = 10, SLOTS = INVENTED_CTAS_PER_SM * INVENTED_WARPS_PER_CTA };
    g_autoptr(ws_recording) recording = invent_recording(&usual);
    ws_recorded_launch *launch = recording->launches.items[0];
    ws_frame frame = frame_of(1200, 700, &ws_theme_light);
    unsigned seen = 0;

    launch->trace.start = launch->start + FIRST;
    launch->trace.end = launch->trace.start + CYCLES;
    for (uint32_t i = 0; i < CYCLES * SLOTS; i++)
        *WS_APPEND(&launch->trace.spans) = (ws_warp_span){
            .start = launch->trace.start + i / SLOTS,
            .cycles = 1,
            .lanes = i + 1,
            .slot = i % SLOTS,
            .state = WS_STATE_MEMORY,
        };
    frame.range = (ws_span){ FIRST, FIRST + CYCLES };
    for (int x = 100; x < 1180; x += 50) {
        ws_hit hit = ws_view_probe(&ws_view_warps, recording, &frame, x, 500);
        unsigned turn = (unsigned)hit.time - FIRST;
        g_autofree char *cycle = g_strdup_printf("State: memory, in cycle 3,%03u\n", turn);
        g_autofree char *lanes = g_strdup_printf("(0x%08x)", turn * SLOTS + hit.warp + 1);

        if (!strstr(hit.text, cycle) || !strstr(hit.text, lanes))
            fail_msg("'%s' lacks '%s' or '%s'", hit.text, cycle, lanes);
        seen |= 1U << turn;
    }
    assert_int_equal(seen, (1 << CYCLES) - 1);
}

static bool has_label(const ws_view *view, const ws_recording *recording, ws_frame frame,
                      const char *text)
{
    g_autoptr(GArray) labels = labels_of(view, recording, frame);

    for (guint i = 0; i < labels->len; i++)
        if (g_str_equal(g_array_index(labels, ws_label, i).text, text))
            return true;
    return false;
}

static void only_pipelines_show_their_states_and_units(G_GNUC_UNUSED void **state)
{
    const ws_view *const views[] = { &ws_view_occupancy, &ws_view_warps, &ws_view_sm };
    const char *const texts[] = { "mbarrier", "tensor core", "Copies", "Tensor" };
    g_autoptr(ws_recording) plain = invent_recording(&usual), piped = invent_recording(&pipeline);

    for (size_t i = 0; i < WS_COUNT(views) * WS_COUNT(texts); i++) {
        const ws_view *view = views[i / WS_COUNT(texts)];
        ws_frame frame = frame_of(view == &ws_view_sm ? 210 : 803, 440, &ws_theme_dark);

        frame.has_sm = true;
        assert_true(has_label(view, piped, frame, texts[i % WS_COUNT(texts)]));
        assert_false(has_label(view, plain, frame, texts[i % WS_COUNT(texts)]));
    }
}

static void the_lanes_of_the_units_prefer_the_trace(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&pipeline);
    ws_recorded_launch *launch = recording->launches.items[0];
    ws_frame frame = frame_of(1200, 700, &ws_theme_light);

    frame.has_sm = true;
    frame.sm = launch->trace.sm = 3;
    frame.range = (ws_span){ 5000, 6000 };
    assert_true(has_label(&ws_view_warps, recording, frame,
                          "copy engine busy 75% · tensor cores busy 50%"));
    launch->trace.start = launch->start + 4000;
    launch->trace.end = launch->start + 7000;
    *WS_APPEND(&launch->trace.unit_spans) =
        (ws_warp_span){ launch->start + 4900, 300, .slot = WS_COPY_SLOT };
    *WS_APPEND(&launch->trace.unit_spans) =
        (ws_warp_span){ launch->start + 5500, 400, .slot = WS_FIRST_TENSOR_SLOT + 1 };
    assert_true(has_label(&ws_view_warps, recording, frame,
                          "copy engine busy 20% · tensor cores busy 10%"));
}

static void a_cta_tells_of_its_cluster(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&pipeline);
    ws_frame frame = frame_of(1200, 700, &ws_theme_light);
    unsigned hits = 0;

    for (int y = 100; y < frame.height; y += 41) {
        ws_hit hit = ws_view_probe(&ws_view_placement, recording, &frame, 1000, y);
        unsigned column = hit.cta % 16, row = hit.cta / 16;
        g_autofree char *text = g_strdup_printf(
            "Rank %u in cluster (%u, %u)\nIts other CTAs are on SMs %u, ", column % 2 + row % 2 * 2,
            column / 2, row / 2, (row / 2 * 32 + column / 2 * 2 + !(column % 2 || row % 2)) % 132);

        if (hit.has_cta && !strstr(hit.text, text))
            fail_msg("'%s' lacks '%s'", hit.text, text);
        hits += hit.has_cta;
    }
    assert_true(hits > 3);
}

static void each_sm_is_drawn_in_its_own_gpc(G_GNUC_UNUSED void **state)
{
    ws_gpu gpu = { 0 };

    for (gpu.gpc_count = 1; gpu.gpc_count <= 12; gpu.gpc_count++) {
        for (gpu.sm_count = 1; gpu.sm_count <= 150; gpu.sm_count++) {
            for (uint32_t sm = 0; sm < gpu.sm_count; sm++) {
                uint32_t gpc = ws_gpu_gpc_of(&gpu, sm);

                assert_in_range(sm, ws_gpu_first_sm_of(&gpu, gpc),
                                ws_gpu_first_sm_of(&gpu, gpc + 1) - 1);
            }
        }
    }
}

static void a_fault_is_shown_at_its_cycle(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&usual);

    recording->launches.items[0]->status = WS_LAUNCH_FAULT;
    g_autoptr(GArray) labels =
        labels_of(&ws_view_chip, recording, frame_of(800, 500, &ws_theme_light));

    label_with(labels, "After 8,000 cycles");
}

static void greyscale_darkens_from_zero_on(G_GNUC_UNUSED void **state)
{
    ws_ramp ramp = ws_ramp_up_to(&ws_theme_grey, 1);

    for (int step = 1; step < WS_RAMP_STEPS; step++)
        assert_true(ws_ink(&ws_theme_grey, ramp.colors[step]) <=
                    ws_ink(&ws_theme_grey, ramp.colors[step - 1]));
}

static void a_thin_stack_does_not_take_the_colour_of_a_rare_state(G_GNUC_UNUSED void **state)
{
    enum { WIDTH = 1200, HEIGHT = 700 };
    g_autoptr(ws_recording) recording = invent_recording(&usual);
    ws_frame frame = frame_of(WIDTH, HEIGHT, &ws_theme_light);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
    cairo_t *cr = cairo_create(surface);
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(surface);
    unsigned issuing = 0;

    frame.least_scales[WS_SCALE_WARPS] = 1 << 20;
    ws_view_draw(&ws_view_occupancy, cr, recording, &frame);
    cairo_surface_flush(surface);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        issuing += (pixels[i] & 0xffffff) == ws_state_color(WS_STATE_ISSUE);
    assert_in_range(issuing, 50, 200); /* the legend's key */
    cairo_destroy(cr);
    cairo_surface_destroy(surface);
}

static void a_launch_sampled_only_at_its_end_is_looked_at_again(G_GNUC_UNUSED void **state)
{
    invention wanted = usual;

    wanted.samples = 1;
    g_autoptr(ws_recording) recording = invent_recording(&wanted);
    ws_frame frame = frame_of(800, 500, &ws_theme_light);
    g_autoptr(GArray) labels = labels_of(&ws_view_chip, recording, frame);
    const ws_recorded_launch *launch;
    ws_stretch stretch;

    label_with(labels, "Mean warps of a busy SM");
    assert_true(ws_view_wants_close_up(&ws_view_chip, recording, &frame, &launch, &stretch));
    assert_in_range(wanted.cycles / 2, stretch.start, stretch.end);
}

static void functional_mode_is_explained(G_GNUC_UNUSED void **state)
{
    g_autoptr(ws_recording) recording = invent_recording(&usual);

    recording->functional = true;
    for (size_t i = 0; i < WS_VIEW_COUNT; i++) {
        g_autoptr(GArray) labels =
            labels_of(ws_views[i], recording, frame_of(800, 500, &ws_theme_light));

        assert_int_equal(labels->len, 1);
        label_with(labels, "--mode timing");
    }
}

static void a_million_ctas_make_a_small_figure(G_GNUC_UNUSED void **state)
{
    static const char *const names[] = { "f.pdf", "f.svg" };
    g_autoptr(ws_recording) recording = invent_recording(&million);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    ws_error error;

    for (size_t i = 0; i < WS_COUNT(names) * WS_VIEW_COUNT; i++) {
        g_autofree char *path = g_build_filename(folder, names[i / WS_VIEW_COUNT], NULL);
        const char *view = ws_views[i % WS_VIEW_COUNT]->name;
        GStatBuf file;

        assert_true(ws_figure_export(recording, view, path, NULL, &error));
        assert_int_equal(g_stat(path, &file), 0);
        assert_in_range(file.st_size, 500, 2000000);
        g_remove(path);
    }
    assert_int_equal(g_rmdir(folder), 0);
}

static void impossible_figures_are_refused(G_GNUC_UNUSED void **state)
{
    static const struct {
        ws_figure_options options;
        const char *message;
    } cases[] = {
        { { .font_pt = 6 }, "7 pt or more" },
        { { .width_mm = 30 }, "does not fit" },
        { { .dpi = 1e6 }, "pixels" },
        { { .launch = 3 }, "no launch 3" },
    };
    g_autoptr(ws_recording) recording = invent_recording(&usual);
    ws_error error;

    for (size_t i = 0; i < WS_COUNT(cases); i++) {
        assert_false(
            ws_figure_export(recording, "chip", "unwritten.png", &cases[i].options, &error));
        assert_non_null(strstr(error.message, cases[i].message));
    }
}

static void numbers_read_well(G_GNUC_UNUSED void **state)
{
    assert_string_equal(ws_format_count(1234567).text, "1,234,567");
    assert_string_equal(ws_format_real(9.996).text, "10.0");
    assert_string_equal(ws_format_bytes(999).text, "999 B");
    assert_string_equal(ws_format_bytes(999999).text, "1.00 MB");
    assert_string_equal(ws_format_percent(0.005).text, "<1%");
    assert_string_equal(ws_format_time(&(ws_gpu){ .clock_mhz = 2000 }, 8240).text, "4.12 µs");
    assert_string_equal(ws_format_cta((ws_dim3){ 4, 3, 2 }, 23).text, "(3, 2, 1)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_text_is_clipped_or_overlaps),
        cmocka_unit_test(the_timeline_leaves_out_the_gaps),
        cmocka_unit_test(launches_that_overlap_share_the_timeline),
        cmocka_unit_test(pictures_show_all_launches_of_a_moment),
        cmocka_unit_test(columns_keep_a_steady_rate),
        cmocka_unit_test(labels_give_the_recorded_numbers),
        cmocka_unit_test(hovering_tells_of_the_sm_under_the_pointer),
        cmocka_unit_test(hovering_tells_single_cycles_apart),
        cmocka_unit_test(only_pipelines_show_their_states_and_units),
        cmocka_unit_test(the_lanes_of_the_units_prefer_the_trace),
        cmocka_unit_test(a_cta_tells_of_its_cluster),
        cmocka_unit_test(each_sm_is_drawn_in_its_own_gpc),
        cmocka_unit_test(a_fault_is_shown_at_its_cycle),
        cmocka_unit_test(greyscale_darkens_from_zero_on),
        cmocka_unit_test(a_thin_stack_does_not_take_the_colour_of_a_rare_state),
        cmocka_unit_test(a_launch_sampled_only_at_its_end_is_looked_at_again),
        cmocka_unit_test(functional_mode_is_explained),
        cmocka_unit_test(a_million_ctas_make_a_small_figure),
        cmocka_unit_test(impossible_figures_are_refused),
        cmocka_unit_test(numbers_read_well),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
