/* The findings of a launch and of its run, with as many words as there is room for. */
#include "run/changes.h"
#include "views/summary.h"
#include "views/wrap.h"

typedef enum { HIDDEN, TITLE, EVIDENCE, ADVICE } detail;

typedef struct {
    const ws_finding *finding;
    const ws_findings *before;            /* null without a baseline */
    GPtrArray *title, *evidence, *advice; /* in lines */
    detail shown;
} card;

/* In ems. */
#define COST_WIDTH 3.9
#define GAP 0.7
#define LEADING 1.28

static double measure(void *canvas, const char *text)
{
    return ws_text_width(canvas, text);
}

static GPtrArray *wrap(ws_canvas *canvas, const char *text, double width)
{
    return ws_wrap(text, width - 0.2 * canvas->em, measure, canvas);
}

static double place_width(ws_canvas *canvas, const ws_finding *finding, double width)
{
    return finding->place ? fmin(ws_text_width(canvas, finding->place), 0.45 * width) : 0;
}

static char *title_of(const ws_finding *finding, const ws_findings *before)
{
    const ws_finding *match = before ? ws_findings_match(before, finding) : NULL;

    if (!before)
        return g_strdup(finding->title);
    return g_strdup_printf("%s (%s)", finding->title,
                           match ? ws_format_share_change(finding->cost, match->cost).text
                                 : _("new"));
}

static void add_cards(ws_canvas *canvas, GArray *cards, const ws_findings *findings,
                      const ws_findings *before, double width)
{
    const double bold = 1.2; /* a little more than bold text is wider */

    width -= COST_WIDTH * canvas->em;
    for (uint32_t i = 0; i < findings->count; i++) {
        const ws_finding *finding = &findings->items[i];
        double beside = finding->place ? place_width(canvas, finding, width) + canvas->em : 0;
        g_autofree char *title = title_of(finding, before);
        card added = { finding,
                       before,
                       wrap(canvas, title, (width - beside) / bold),
                       wrap(canvas, finding->evidence, width),
                       wrap(canvas, finding->advice, width),
                       HIDDEN };

        g_array_append_val(cards, added);
    }
}

static void clear_card(void *data)
{
    card *own = data;

    g_ptr_array_unref(own->title);
    g_ptr_array_unref(own->evidence);
    g_ptr_array_unref(own->advice);
}

static double height_at(const ws_canvas *canvas, const card *own, detail shown)
{
    guint lines = own->title->len + (shown >= EVIDENCE ? own->evidence->len : 0) +
                  (shown >= ADVICE ? own->advice->len : 0);

    return shown == HIDDEN ? 0 : (lines * LEADING + GAP) * canvas->em;
}

static void show_if_room(const ws_canvas *canvas, card *own, detail shown, double *room)
{
    double more = height_at(canvas, own, shown) - height_at(canvas, own, own->shown);

    if (own->shown + 1 == shown && more <= *room) {
        own->shown = shown;
        *room -= more;
    }
}

/* The first finding's evidence comes first, then all titles, then the rest in order. */
static void share_out(const ws_canvas *canvas, card *cards, guint count, double room)
{
    for (guint i = 0; i < count && (!i || cards[i - 1].shown); i++) {
        show_if_room(canvas, &cards[i], TITLE, &room);
        show_if_room(canvas, &cards[0], EVIDENCE, &room);
    }
    for (detail shown = EVIDENCE; count && shown <= ADVICE; shown++) {
        show_if_room(canvas, &cards[0], ADVICE, &room);
        for (guint i = 1; i < count; i++)
            show_if_room(canvas, &cards[i], shown, &room);
    }
}

static void draw_lines(ws_canvas *canvas, ws_rect *box, const GPtrArray *lines, ws_style style)
{
    for (guint i = 0; i < lines->len; i++)
        ws_text(canvas, ws_cut_top(box, LEADING * canvas->em), style, "%s",
                (const char *)lines->pdata[i]);
}

static void draw_cost(ws_canvas *canvas, ws_rect box, const card *own)
{
    double em = canvas->em, cost = own->finding->cost;
    ws_color color = ws_color_mix(canvas->theme->panel, WS_ORANGE, 0.15 + 0.85 * cost);
    ws_rect badge = ws_cut_top(&box, LEADING * em);

    ws_fill(canvas, badge, canvas->theme->grey ? canvas->theme->well : color);
    ws_text(canvas, badge,
            WS_STYLE(.align = WS_CENTER, .bold = true, .over = canvas->theme->grey ? NULL : &color),
            "%s", ws_format_percent(cost).text);
}

static void draw_link(ws_canvas *canvas, ws_rect line, const ws_finding *finding)
{
    ws_rect box = ws_cut_right(&line, place_width(canvas, finding, line.width));
    double length = ws_text(canvas, box, WS_STYLE(.align = WS_RIGHT), "%s", finding->place);

    if (!canvas->theme->paper)
        ws_fill(canvas,
                (ws_rect){ ws_right(box) - length, box.y + box.height / 2 + 0.55 * canvas->em,
                           length, canvas->hairline },
                canvas->theme->dark ? WS_SKY_BLUE : WS_BLUE);
}

static void say_card(ws_canvas *canvas, const card *own)
{
    const ws_finding *finding = own->finding;
    const ws_finding *match = own->before ? ws_findings_match(own->before, finding) : NULL;

    ws_say(canvas, _("%s: about %s of the time"), finding->title,
           ws_format_percent(finding->cost).text);
    if (match)
        ws_say(canvas, _("Baseline: %s"), ws_format_percent(match->cost).text);
    for (guint i = 0; own->shown < EVIDENCE && i < own->evidence->len; i++)
        ws_say(canvas, "%s", (const char *)own->evidence->pdata[i]);
    for (guint i = 0; own->shown < ADVICE && i < own->advice->len; i++)
        ws_say(canvas, "%s", (const char *)own->advice->pdata[i]);
    if (finding->place)
        ws_say(canvas, _("Click to open %s"), finding->place);
    canvas->probe->hit.ptx_line = finding->ptx_line;
}

static void draw_card(ws_canvas *canvas, ws_rect *area, const card *own)
{
    double em = canvas->em;
    ws_rect box = ws_cut_top(area, height_at(canvas, own, own->shown));

    ws_cut_bottom(&box, GAP * em);
    if (ws_hovered(canvas, box))
        say_card(canvas, own);
    draw_cost(canvas, ws_cut_left(&box, (COST_WIDTH - 0.6) * em), own);
    ws_cut_left(&box, 0.6 * em);
    if (own->finding->place)
        draw_link(canvas, (ws_rect){ box.x, box.y, box.width, LEADING * em }, own->finding);
    draw_lines(canvas, &box, own->title, WS_STYLE(.bold = true));
    if (own->shown >= EVIDENCE)
        draw_lines(canvas, &box, own->evidence, WS_PLAIN);
    if (own->shown >= ADVICE)
        draw_lines(canvas, &box, own->advice, WS_STYLE(.dim = true));
}

static void draw_cards(ws_canvas *canvas, ws_rect *area, const char *title, const card *cards,
                       guint count)
{
    guint shown = 0;

    while (shown < count && cards[shown].shown)
        shown++;

    g_autofree char *more = g_strdup_printf(_("the first %u of %u"), shown, count);

    ws_section_heading(canvas, area, title,
                       shown < count ? more : _("estimated share of its time"));
    for (guint i = 0; i < shown; i++)
        draw_card(canvas, area, &cards[i]);
}

/* The baseline's first finding that this launch no longer has, or null. */
static const ws_finding *first_cured(const ws_findings *now, const ws_findings *before)
{
    for (uint32_t i = 0; i < before->count; i++)
        if (!ws_findings_match(now, &before->items[i]))
            return &before->items[i];
    return NULL;
}

static GPtrArray *remark_on(ws_canvas *canvas, const ws_findings *now, const ws_findings *before,
                            double width)
{
    const ws_finding *cured = first_cured(now, before);
    g_autofree char *text = !now->count ? g_strdup(_("No warp has run yet."))
                            : cured     ? g_strdup_printf(_("Gone: %s (was %s)"), cured->title,
                                                          ws_format_percent(cured->cost).text)
                                        : g_strdup("");

    return wrap(canvas, text, width);
}

void ws_draw_findings(ws_canvas *canvas, ws_rect *area, ws_earlier earlier)
{
    const ws_findings none = { 0 };
    g_auto(ws_findings) own = ws_launch_findings(canvas->recording, canvas->launch);
    g_auto(ws_findings) run = ws_run_findings(canvas->recording);
    g_auto(ws_findings) own_before =
        earlier.launch ? ws_launch_findings(earlier.recording, earlier.launch) : none;
    g_auto(ws_findings) run_before = earlier.launch ? ws_run_findings(earlier.recording) : none;
    g_autoptr(GPtrArray) remark = remark_on(canvas, &own, &own_before, area->width);
    g_autoptr(GArray) all = g_array_sized_new(false, false, sizeof(card), 1);
    double heading = 2 * canvas->em;

    g_array_set_clear_func(all, clear_card);
    add_cards(canvas, all, &own, earlier.launch ? &own_before : NULL, area->width);
    add_cards(canvas, all, &run, earlier.launch ? &run_before : NULL, area->width);

    card *cards = &g_array_index(all, card, 0);
    double room = area->height - heading - remark->len * LEADING * canvas->em + GAP * canvas->em;
    bool with_run = run.count && room > 12 * canvas->em;

    share_out(canvas, cards, with_run ? all->len : own.count, room - (with_run ? heading : 0));
    draw_cards(canvas, area, _("What limits this launch"), cards, own.count);
    draw_lines(canvas, area, remark, WS_STYLE(.dim = true));
    if (with_run && cards[own.count].shown) {
        ws_cut_top(area, (remark->len ? GAP : 0.1) * canvas->em);
        draw_cards(canvas, area, _("The whole run"), cards + own.count, run.count);
    }
}
