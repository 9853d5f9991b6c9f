/* The families of lane functions, in the order that they are asked for a form. */
#include "core/exec/lanes/level.h"

ws_lane_fn *WS_LEVELED(ws_find_in_families)(const ws_op *op)
{
    static ws_lane_fn *(*const families[])(const ws_op *) = {
        WS_LEVELED(ws_find_integer), WS_LEVELED(ws_find_bits),  WS_LEVELED(ws_find_float),
        WS_LEVELED(ws_find_double),  WS_LEVELED(ws_find_half),  WS_LEVELED(ws_find_compare),
        WS_LEVELED(ws_find_convert), WS_LEVELED(ws_find_warp),  WS_LEVELED(ws_find_load_store),
        WS_LEVELED(ws_find_matrix),  WS_LEVELED(ws_find_async), WS_LEVELED(ws_find_texture),
        WS_LEVELED(ws_find_surface), WS_LEVELED(ws_find_bulk),  WS_LEVELED(ws_find_matrix_group),
    };

    for (size_t i = 0; i < WS_COUNT(families); i++) {
        ws_lane_fn *found = families[i](op);

        if (found)
            return found;
    }
    return NULL;
}
