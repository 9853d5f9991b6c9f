#include "core/timing/cache.h"

#include <string.h>

static uint32_t sets_in(const ws_cache *cache, uint64_t bytes)
{
    return ws_max(bytes / WS_LINE_BYTES / cache->ways, 1);
}

bool ws_cache_init(ws_cache *cache, ws_pages *pages, uint64_t bytes, uint32_t ways)
{
    cache->ways = ways;
    cache->stride = ws_round_up(ways, WS_MATCH_STEP);
    cache->sets = sets_in(cache, bytes);
    cache->spare = cache->sets * cache->stride;

    cache->tags = ws_pages_take(pages, cache->spare + 1, sizeof *cache->tags);
    cache->lines = ws_pages_take(pages, cache->spare + 1, sizeof *cache->lines);
    cache->orders = ws_pages_take(pages, cache->sets, sizeof *cache->orders);
    return cache->tags && cache->lines && cache->orders;
}

/* A line's state is written when it is claimed. */
void ws_cache_clear(ws_cache *cache)
{
    memset(cache->tags, 0, (size_t)cache->sets * cache->stride * sizeof *cache->tags);
}

void ws_cache_resize(ws_cache *cache, uint64_t bytes)
{
    cache->sets = sets_in(cache, bytes);
    ws_cache_clear(cache);
}
