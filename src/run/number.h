/* Numbers as people read them, with a decimal point in every locale. Each is returned by value, so
 * that ws_format_count(n).text can be an argument of printf. */
#pragma once

#include "core/base/gpu.h"

typedef struct {
    char text[64];
} ws_number;

ws_number ws_number_of(const char *format, ...) WS_PRINTF(1, 2);

ws_number ws_format_fixed(double value, int decimals);        /* 48,210.5 */
ws_number ws_format_count(uint64_t count);                    /* 48,210 */
ws_number ws_format_real(double value);                       /* three significant digits */
ws_number ws_format_mean(double value);                       /* 32, or 4.5 */
ws_number ws_format_percent(double share);                    /* 63%, or <1% */
ws_number ws_format_bytes(double bytes);                      /* 1.05 MB */
ws_number ws_format_time(const ws_gpu *gpu, uint64_t cycles); /* 4.12 µs */
ws_number ws_format_bandwidth(const ws_gpu *gpu, double bytes_per_cycle); /* 3.35 TB/s */

typedef struct {
    double size;
    const char *name;
} ws_magnitude;

/* The decimal unit in which `bytes` comes to less than 1000. */
ws_magnitude ws_byte_unit(double bytes);
