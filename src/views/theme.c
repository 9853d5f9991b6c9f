#include "views/theme.h"

const ws_theme ws_theme_light = {
    .ground = 0xffffff,
    .text = 0x2e2e2e,
    .dim_text = 0x666666,
    .rule = 0x9a9a9a,
    .panel = 0xf4f4f4,
    .well = 0xe4e4e4,
    .accent = 0xe01b24,
};

const ws_theme ws_theme_dark = {
    .ground = 0x1e1e1e,
    .text = 0xf0f0f0,
    .dim_text = 0xadadad,
    .rule = 0x707070,
    .panel = 0x292929,
    .well = 0x3b3b3b,
    .accent = 0xff7b63,
    .dark = true,
};

#define PAPER \
    .ground = 0xffffff, .text = 0x000000, .dim_text = 0x444444, .rule = 0x555555, \
    .panel = 0xf5f5f5, .well = 0xe4e4e4, .paper = true

const ws_theme ws_theme_paper = { PAPER, .accent = 0xe01b24 };
const ws_theme ws_theme_grey = { PAPER, .accent = 0x000000, .grey = true };

ws_color ws_color_mix(ws_color from, ws_color to, double share)
{
    ws_color mixed = 0;

    for (int shift = 0; shift < 24; shift += 8) {
        double a = from >> shift & 0xff, b = to >> shift & 0xff;

        mixed |= (ws_color)(a + (b - a) * share + 0.5) << shift;
    }
    return mixed;
}

ws_color ws_viridis(double share)
{
    static const ws_color stops[] = { 0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c,
                                      0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725 };
    const size_t last = WS_COUNT(stops) - 1;

    if (!(share > 0))
        return stops[0];
    if (share >= 1)
        return stops[last];
    double place = share * (double)last;
    size_t below = (size_t)place;
    return ws_color_mix(stops[below], stops[below + 1], place - (double)below);
}

/* Related states share a hue and differ in lightness: green is ready, blue is arithmetic, warm
 * colours are memory, purple is synchronization and grey is the front end. Each two stay apart
 * under protanopia, deuteranopia and tritanopia, and each shows on both grounds. */
ws_color ws_state_color(ws_warp_state state)
{
    static const ws_color colors[] = {
        [WS_STATE_ISSUE] = WS_GREEN,
        [WS_STATE_NOT_SELECTED] = 0x9fdfc6,
        [WS_STATE_DEPENDENCY] = WS_SKY_BLUE,
        [WS_STATE_UNIT_BUSY] = WS_BLUE,
        [WS_STATE_MEMORY] = WS_ORANGE,
        [WS_STATE_SHARED] = WS_YELLOW,
        [WS_STATE_MEMORY_QUEUE] = WS_VERMILION,
        [WS_STATE_MSHR] = 0x8a3508,
        [WS_STATE_BARRIER] = WS_PURPLE,
        [WS_STATE_FENCE] = 0x84407a,
        [WS_STATE_BRANCH] = 0x6e6e6e,
        [WS_STATE_FETCH] = 0xababab,
        [WS_STATE_MBARRIER] = 0xa078f0,
        [WS_STATE_TENSOR] = 0x1838b0,
    };
    _Static_assert(WS_COUNT(colors) == WS_STATE_COUNT, "each warp state needs a colour");

    return colors[state];
}
