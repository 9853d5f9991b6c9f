/* Small arithmetic and bit helpers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WS_WARP_SIZE = 32,
    WS_MAX_SM_WARPS = 64, /* a set of an SM's warps is one 64-bit mask */
    WS_MAX_SUBCORES = 8,
    WS_MAX_GRIDS = 128, /* that run at once */
    WS_SECTOR_BYTES = 32,
    WS_LINE_BYTES = 128,
    WS_HOST_LINE_BYTES = 64,
};

#define WS_ALL_LANES UINT32_MAX
#define WS_COUNT(array) (sizeof(array) / sizeof *(array))
#define WS_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WS_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define WS_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define WS_INLINE static inline __attribute__((always_inline))

/* Runs the next statement with `index` at each set bit of `mask`, lowest first. */
#define WS_EACH_BIT(index, mask) \
    for (uint64_t index##_left = (mask), (index); \
         index##_left && ((index) = (uint64_t)__builtin_ctzll(index##_left), true); \
         index##_left &= index##_left - 1)

typedef struct {
    uint32_t x, y, z;
} ws_dim3;

static inline uint64_t ws_volume(ws_dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

/* The place of the `index`th item in a box of `size`, x fastest. */
static inline ws_dim3 ws_place_in(ws_dim3 size, uint64_t index)
{
    uint64_t row = index / size.x;

    return (ws_dim3){ index % size.x, row % size.y, row / size.y };
}

static inline uint64_t ws_index_in(ws_dim3 size, ws_dim3 place)
{
    return ((uint64_t)place.z * size.y + place.y) * size.x + place.x;
}

static inline uint64_t ws_min(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t ws_max(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t ws_div_up(uint64_t value, uint64_t divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline uint64_t ws_round_up(uint64_t value, uint64_t step)
{
    return ws_div_up(value, step) * step;
}

/* Written out, since the builtin is a library call on baseline x86-64. */
static inline unsigned ws_popcount(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}
