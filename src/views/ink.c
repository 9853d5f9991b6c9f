#include "views/ink.h"

#include <math.h>
#include <stdlib.h>

enum { RISING = 1, FALLING = 2, UPRIGHT = 4, LEVEL = 8 };

typedef struct {
    uint8_t grey, hatching;
} shade;

/* The commonest states are plain. The memory levels have the colours of some of these. */
static const shade state_shades[] = {
    [WS_STATE_ISSUE] = { 0x00, 0 },         [WS_STATE_NOT_SELECTED] = { 0xff, RISING },
    [WS_STATE_DEPENDENCY] = { 0xbe, 0 },    [WS_STATE_UNIT_BUSY] = { 0xbe, FALLING },
    [WS_STATE_MEMORY] = { 0x85, 0 },        [WS_STATE_SHARED] = { 0xff, RISING | FALLING },
    [WS_STATE_MEMORY_QUEUE] = { 0x4a, 0 },  [WS_STATE_MSHR] = { 0x30, RISING },
    [WS_STATE_BARRIER] = { 0x70, FALLING }, [WS_STATE_FENCE] = { 0x30, RISING | FALLING },
    [WS_STATE_BRANCH] = { 0xbe, UPRIGHT },  [WS_STATE_FETCH] = { 0xff, UPRIGHT },
    [WS_STATE_MBARRIER] = { 0xff, LEVEL },  [WS_STATE_TENSOR] = { 0x30, UPRIGHT },
};
_Static_assert(WS_COUNT(state_shades) == WS_STATE_COUNT, "each warp state needs a shade");

static double linear(ws_color channel)
{
    return pow((channel & 0xff) / 255.0, 2.2);
}

static int channel_of(ws_color color, int shift)
{
    return (int)(color >> shift & 0xff);
}

/* Where on viridis the colour lies, or -1 if it does not. Its green rises all the way. */
static double amount_of(ws_color color)
{
    double low = 0, high = 1;

    for (int i = 0; i < 9; i++) {
        double middle = (low + high) / 2;

        *(channel_of(ws_viridis(middle), 8) < channel_of(color, 8) ? &low : &high) = middle;
    }
    for (int shift = 0; shift < 24; shift += 8)
        if (abs(channel_of(ws_viridis(high), shift) - channel_of(color, shift)) > 8)
            return -1;
    return high;
}

/* On paper a greater amount is darker. */
static shade shade_of(ws_color color)
{
    for (int state = 0; state < WS_STATE_COUNT; state++)
        if (color == ws_state_color(state))
            return state_shades[state];

    double amount = amount_of(color);
    if (amount >= 0)
        return (shade){ (uint8_t)(0xdc * (1 - amount)), 0 };

    double luminance =
        0.2126 * linear(color >> 16) + 0.7152 * linear(color >> 8) + 0.0722 * linear(color);
    return (shade){ (uint8_t)(255 * pow(luminance, 1 / 2.2) + 0.5), 0 };
}

ws_color ws_ink(const ws_theme *theme, ws_color color)
{
    if (!theme->grey)
        return color;
    shade shade = shade_of(color);

    /* A quarter of a hatched area is lines. */
    if (shade.hatching)
        shade.grey = (uint8_t)((3 * shade.grey + (shade.grey < 0x80 ? 0xff : 0)) / 4);
    return shade.grey * 0x010101U;
}

bool ws_is_hatched(const ws_theme *theme, ws_color color)
{
    return theme->grey && shade_of(color).hatching;
}

static void set_color(cairo_t *cr, ws_color color, double opacity)
{
    cairo_set_source_rgba(cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0,
                          (color & 0xff) / 255.0, opacity);
}

enum { TILE = 12 };

/* A tile is an image, which every kind of file and every reader repeats alike. */
static cairo_surface_t *new_tile(shade shade)
{
    cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_RGB24, TILE, TILE);
    uint32_t *pixels = (uint32_t *)cairo_image_surface_get_data(tile);
    int thickness = shade.hatching == (RISING | FALLING) ? 2 : 3;

    for (int y = 0; pixels && y < TILE; y++) {
        for (int x = 0; x < TILE; x++) {
            bool on_line = (shade.hatching & RISING && (x + y) % TILE < thickness) ||
                           (shade.hatching & FALLING && (x + TILE - y) % TILE < thickness) ||
                           (shade.hatching & UPRIGHT && x < thickness) ||
                           (shade.hatching & LEVEL && y < thickness);

            pixels[y * TILE + x] = !on_line            ? shade.grey * 0x010101U
                                   : shade.grey < 0x80 ? 0xffffff
                                                       : 0x202020;
        }
    }
    cairo_surface_mark_dirty(tile);
    return tile;
}

static void set_hatching(cairo_t *cr, shade shade, double pitch)
{
    cairo_surface_t *tile = new_tile(shade);
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(tile);
    cairo_matrix_t scale;

    cairo_matrix_init_scale(&scale, TILE / pitch, TILE / pitch);
    cairo_pattern_set_matrix(pattern, &scale);
    cairo_pattern_set_extend(pattern, CAIRO_EXTEND_REPEAT);
    cairo_set_source(cr, pattern);
    cairo_pattern_destroy(pattern);
    cairo_surface_destroy(tile);
}

void ws_set_ink(cairo_t *cr, const ws_theme *theme, ws_color color, double opacity, double em)
{
    if (opacity == 1 && ws_is_hatched(theme, color))
        set_hatching(cr, shade_of(color), fmax(2, round(em / 3)));
    else
        set_color(cr, ws_ink(theme, color), opacity);
}
