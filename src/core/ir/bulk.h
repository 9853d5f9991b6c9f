/* The sources of a bulk copy. Its mode says where the bytes go, and a reduction has a `combine`.
 *
 *     LOAD      shared, global, size, mbarrier, offsets, CTAs    from global to shared memory
 *     STORE     global, shared, size                             the reverse
 *     PEER      shared, shared, size, mbarrier                   to a CTA of the cluster
 *     PREFETCH  global, size, offsets                            into L2
 *
 * With a `rank`, the global address is that of a tensor map and is followed by the coordinates, and
 * there is no size. Only im2col has offsets, and only a multicast has CTAs. Once lowered, the
 * mbarrier is one word. */
#pragma once

#include "core/ir/form.h"

/* Slots; each is 0 if the copy has none, but for the two addresses. */
typedef struct {
    unsigned addresses[2], coordinates, size, barrier, offsets, ctas;
    unsigned global; /* which of the addresses is not in shared memory, or 2 */
} ws_bulk_slots;

static inline ws_bulk_slots ws_bulk_slots_of(const ws_form *form)
{
    ws_mode mode = form->mode;
    ws_bulk_slots slots = { .global = mode == WS_MODE_LOAD ? 1 : mode == WS_MODE_PEER ? 2 : 0 };
    unsigned next = 0;

    for (unsigned which = 0; which < (mode == WS_MODE_PREFETCH ? 1 : 2); which++) {
        slots.addresses[which] = next;
        next += 2;
        if (which == slots.global && form->rank) {
            slots.coordinates = next;
            next += form->rank;
        }
    }
    if (!form->rank)
        slots.size = next++;
    if (mode == WS_MODE_LOAD || mode == WS_MODE_PEER)
        slots.barrier = next++;
    if (form->flags & WS_FLAG_IM2COL && mode != WS_MODE_STORE) {
        slots.offsets = next;
        next += form->rank - 2U;
    }
    slots.ctas = form->flags & WS_FLAG_MULTICAST ? next : 0;
    return slots;
}

/* The space of its first or second address. */
static inline ws_space ws_bulk_space(const ws_form *form, unsigned which)
{
    if (which != ws_bulk_slots_of(form).global)
        return WS_SPACE_SHARED;
    return form->rank ? WS_SPACE_GENERIC : WS_SPACE_GLOBAL;
}
