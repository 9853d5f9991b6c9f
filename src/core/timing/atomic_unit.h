/* The time that a slice of L2 spends on atomics. Updates of one word follow each other, and sectors
 * that were not updated lately must be brought to the unit first. */
#pragma once

#include "core/timing/clock.h"
#include "core/timing/crossbar.h"

enum { WS_ATOMIC_UNIT_BITS = 9 };

/* Starts as zeros. */
typedef struct {
    uint16_t requests;
    struct {
        uint32_t line, words;
        uint16_t request; /* the latest for it */
        uint8_t sectors;
    } held[1 << WS_ATOMIC_UNIT_BITS];
} ws_atomic_unit;

/* The ticks that `request` takes. */
uint64_t ws_atomic_unit_serve(ws_atomic_unit *unit, const ws_gpu *gpu, const ws_request *request);
