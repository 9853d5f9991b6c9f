#include "views/numbers/numbers.h"

#include "run/untranslated.h"

static const ws_numbers *numbers_of(const ws_view *view)
{
    static const ws_numbers *const all[] = {
#define X(name) &ws_numbers_##name,
        WS_VIEWS(X)
#undef X
    };
    size_t i = 0;

    while (i + 1 < WS_COUNT(all) && ws_views[i] != view)
        i++;
    return all[i];
}

const char *ws_state_key(ws_warp_state state)
{
    static const char *const keys[] = {
#define X(NAME, key, ...) #key,
        WS_WARP_STATES(X)
#undef X
    };

    return state >= WS_STATE_EMPTY   ? "empty"
           : state == WS_STATE_ISSUE ? "issue"
                                     : keys[state] + strlen("stall_");
}

static void add_side(ws_sheet *sheet, const ws_view *view, const ws_figure_side *side, cairo_t *cr)
{
    g_auto(ws_timeline) timeline = ws_timeline_of(side->recording);
    g_auto(ws_canvas) canvas = ws_canvas_begin(cr, &side->frame, side->frame.font_size);
    ws_subject subject = ws_view_subject(view, &timeline, &side->frame);

    canvas.recording = side->recording;
    canvas.gpu = &side->recording->gpu;
    canvas.timeline = &timeline;
    canvas.launch = subject.launch;
    canvas.range = subject.range;
    numbers_of(view)->add_rows(sheet, &canvas);
}

void ws_append_numbers(const ws_figure *figure, GString *text)
{
    WS_UNTRANSLATED;
    cairo_surface_t *nowhere = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 0, 0);
    cairo_t *cr = cairo_create(nowhere);
    g_auto(ws_sheet) sheet = ws_sheet_begin(text);
    ws_figure_side sides[WS_MOST_SIDES];
    unsigned count = ws_figure_sides(figure, sides);

    numbers_of(figure->view)->add_columns(&sheet);
    ws_sheet_open(&sheet);
    for (unsigned i = 0; i < count; i++) {
        sheet.run = i + 1 < count ? "baseline" : "run";
        add_side(&sheet, figure->view, &sides[i], cr);
    }
    cairo_destroy(cr);
    cairo_surface_destroy(nowhere);
}
