/* A cache whose lines plugins admit, replace, watch and prefetch. */
#pragma once

#include "core/timing/cache.h"
#include "core/timing/crossbar.h"
#include "core/timing/hooks/hooks.h"

typedef struct {
    ws_hooks *hooks;
    size_t own; /* the place of its hooks in a warpscope_plugin */
    ws_cache *cache;
    uint32_t first_set;
    const ws_crossbar *crossbar; /* if its lines are numbered within the unit's partition */
    struct ws_marks *marks;      /* by line */
} ws_hooked_cache;

/* The other members have been set. */
bool ws_hooked_cache_init(ws_hooked_cache *hooked, ws_pages *pages);

/* Like ws_cache_claim. `access` has its origin, kind and sectors, and gets the rest. A line that
 * bypasses the cache gets the spare one. */
uint32_t ws_hooked_claim(const ws_hooked_cache *hooked, warpscope_access *access, uint32_t line,
                         bool streamed, ws_eviction *eviction);
/* For an access that does not look the line up. */
void ws_hooked_pass(const ws_hooked_cache *hooked, warpscope_access *access, uint32_t line);

enum { WS_MOST_PREFETCHES = WS_MAX_PLUGINS * WARPSCOPE_MOST_PREFETCHES };

/* Gives how many lines the plugins want after `access`. All are lines that there can be. */
uint32_t ws_hooked_prefetch(const ws_hooked_cache *hooked, const warpscope_access *access,
                            warpscope_prefetch wanted[WS_MOST_PREFETCHES]);
