/* The tags of a sectored, set-associative cache with LRU replacement. It holds no data. */
#pragma once

#include "core/base/match.h"
#include "core/base/pages.h"

typedef struct {
    uint64_t valid : 4, dirty : 4; /* sectors */
    uint64_t pending : 4;          /* valid sectors that are still on their way */
    uint64_t queued : 1;           /* `when` names the request that brings them, not a cycle */
    uint64_t copied : 1;           /* the other half of L2 may have it too */
    uint64_t unasked : 4;          /* pending sectors that only came along with others */
    uint64_t when : 46;
} ws_cache_line;

typedef struct {
    uint32_t *tags; /* line number plus 1, or 0 */
    ws_cache_line *lines;
    uint64_t *orders; /* a set's ways from newest to oldest, 4 bits each, xor WS_FIRST_ORDER */
    uint32_t sets, ways, stride;
    uint32_t spare; /* the index of a line in no set, which keeps nothing */
} ws_cache;

#define WS_FIRST_ORDER UINT64_C(0xfedcba9876543210)
#define WS_NO_WAY UINT32_MAX

bool ws_cache_init(ws_cache *cache, ws_pages *pages, uint64_t bytes, uint32_t ways);
void ws_cache_clear(ws_cache *cache);
/* Empties the cache and makes it `bytes` large, which is at most its first size. */
void ws_cache_resize(ws_cache *cache, uint64_t bytes);

/* Multiplying by the golden ratio spreads runs and strides of lines evenly over any set count. */
static inline uint32_t ws_cache_set(const ws_cache *cache, uint32_t line)
{
    return (uint64_t)(line * UINT32_C(0x9e3779b1)) * cache->sets >> 32;
}

static inline uint32_t ws_cache_find(const ws_cache *cache, uint32_t set, uint32_t line)
{
    uint32_t ways =
        ws_match_words(&cache->tags[(size_t)set * cache->stride], cache->stride, line + 1);

    return ways ? (uint32_t)__builtin_ctz(ways) : WS_NO_WAY;
}

/* The newest has the age 0. */
static inline uint32_t ws_cache_way_of_age(const ws_cache *cache, uint32_t set, uint32_t age)
{
    return (cache->orders[set] ^ WS_FIRST_ORDER) >> 4 * age & 15;
}

static inline uint32_t ws_cache_oldest(const ws_cache *cache, uint32_t set)
{
    return ws_cache_way_of_age(cache, set, cache->ways - 1);
}

static inline void ws_cache_touch(ws_cache *cache, uint32_t set, uint32_t way)
{
    const uint64_t ones = UINT64_C(0x1111111111111111);
    uint64_t order = cache->orders[set] ^ WS_FIRST_ORDER, others = order ^ way * ones;
    /* The lowest digit of `others` that is zero is where the way stands. */
    uint64_t newer =
        (UINT64_C(1) << (__builtin_ctzll((others - ones) & ~others & ones << 3) - 3)) - 1;

    order = (order & ~(newer << 4 | 15)) | (order & newer) << 4 | way;
    cache->orders[set] = order ^ WS_FIRST_ORDER;
}

WS_INLINE void ws_cache_prefetch(const ws_cache *cache, uint32_t line)
{
    size_t set = ws_cache_set(cache, line), first = set * cache->stride;

    __builtin_prefetch(&cache->tags[first]);
    __builtin_prefetch(&cache->orders[set]);
    __builtin_prefetch(&cache->lines[first]);
    __builtin_prefetch(&cache->lines[first + cache->stride - 1]);
}

/* What a line replaced. */
typedef struct {
    uint32_t line;
    uint8_t dirty, valid;
} ws_eviction;

/* Gives the index in `tags` and `lines` of a way that has `line`, or is to have it if `missed`. A
 * line that is streamed does not become the newest, and so is soon replaced. */
WS_INLINE uint32_t ws_cache_use(ws_cache *cache, uint32_t set, uint32_t way, uint32_t line,
                                bool missed, bool streamed, ws_eviction *eviction)
{
    if (!streamed)
        ws_cache_touch(cache, set, way);

    uint32_t index = set * cache->stride + way;

    *eviction = (ws_eviction){ 0 };
    if (missed) {
        if (cache->tags[index])
            *eviction = (ws_eviction){ cache->tags[index] - 1, cache->lines[index].dirty,
                                       cache->lines[index].valid };
        cache->tags[index] = line + 1;
        cache->lines[index] = (ws_cache_line){ 0 };
    }
    return index;
}

/* Finds `line`, or puts it in place of the oldest. */
WS_INLINE uint32_t ws_cache_claim(ws_cache *cache, uint32_t line, bool streamed,
                                  ws_eviction *eviction)
{
    uint32_t set = ws_cache_set(cache, line), way = ws_cache_find(cache, set, line);
    bool missed = way == WS_NO_WAY;

    if (missed)
        way = ws_cache_oldest(cache, set);
    return ws_cache_use(cache, set, way, line, missed, streamed, eviction);
}

/* Those of `sectors` that the cache neither holds nor waits for. */
static inline uint8_t ws_cache_lacks(const ws_cache *cache, uint32_t line, uint8_t sectors)
{
    uint32_t set = ws_cache_set(cache, line), way = ws_cache_find(cache, set, line);

    return way == WS_NO_WAY ? sectors : sectors & ~cache->lines[set * cache->stride + way].valid;
}
