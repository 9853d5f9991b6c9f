/* The options that shape figures. One that is given once holds for all of them; one that is
 * repeated holds, each time, for those that follow it. */
#pragma once

#include "views/figure.h"

/* X(name in C, option, argument, help) */
#define WS_FIGURE_OPTIONS(X) \
    X(launch, "--launch", "N|KERNEL", N_("One launch: by its number, or a kernel's longest")) \
    X(cycles, "--cycles", "FROM:TO", N_("A range of cycles, in that launch if one is chosen")) \
    X(cursor, "--cursor", "CYCLE", N_("The cycle that chip shows, and that warps lies around")) \
    X(sm, "--sm", "N", N_("The SM that warps shows, and that other views mark")) \
    X(ptx_line, "--ptx-line", "N", N_("The line that source shows")) \
    X(size, "--size", "WIDTH[xHEIGHT]", N_("Such as 85mm, 3.3inx2in, column or page")) \
    X(font_size, "--font-size", "POINTS", N_("Of all text; 7, the least, by default")) \
    X(dpi, "--dpi", "N", N_("Pixels to an inch in a PNG; 300 by default")) \
    X(greyscale, "--greyscale", NULL, N_("Greys and hatching in place of colours")) \
    X(compare, "--compare", "side-by-side|difference|none", \
      N_("How to show the run of --baseline")) \
    X(metric, "--metric", "KEY", N_("What bars and line show in place of the speed-up"))

typedef enum {
#define X(name, ...) WS_FIGURE_OPTION_##name,
    WS_FIGURE_OPTIONS(X)
#undef X
        WS_FIGURE_OPTION_COUNT,
} ws_figure_option;

typedef struct {
    char *view; /* null for a trace */
    char *path;
    ws_figure_options options;
    char *given[WS_FIGURE_OPTION_COUNT]; /* the values of those, as they were typed; or null */
} ws_figure_request;

void ws_figure_request_clear(ws_figure_request *figure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ws_figure_request, ws_figure_request_clear)

/* Checks and applies a value, which is empty for a flag. */
bool ws_figure_request_set(ws_figure_request *figure, ws_figure_option option, const char *value,
                           ws_error *error);
/* Finds what can be known to fail before there is a recording. */
bool ws_figure_request_check(const ws_figure_request *figure, bool has_baseline, ws_error *error);
/* Adds the words that ask for it, but with `path` for its own. */
void ws_figure_request_spell(const ws_figure_request *figure, const char *path,
                             GStrvBuilder *words);

/* An option, and how many figures came before it on the command line. */
typedef struct {
    ws_figure_option option;
    char *value;
    uint32_t position;
} ws_figure_setting;

/* Gives each figure the settings that hold for it. */
bool ws_apply_figure_settings(const ws_figure_setting *settings, uint32_t setting_count,
                              ws_figure_request *figures, uint32_t figure_count, ws_error *error);
