#include "core/timing/hooks/cache_hooks.h"

enum { ALL_SECTORS = 15, MOST_WAYS = 16 };

/* Lines also come in without the plugins, which the tag tells. */
typedef struct ws_marks {
    uint32_t tag;
    uint32_t words[WS_MAX_PLUGINS];
} marks;

bool ws_hooked_cache_init(ws_hooked_cache *hooked, ws_pages *pages)
{
    hooked->marks = ws_pages_take(pages, hooked->cache->spare, sizeof(marks));
    return hooked->marks;
}

static const warpscope_cache_hooks *hooks_of(const ws_hooked_cache *hooked, const ws_hooked *plugin)
{
    return (const warpscope_cache_hooks *)((const char *)plugin->code + hooked->own);
}

static uint64_t address_of(const ws_hooked_cache *hooked, uint32_t line)
{
    if (hooked->crossbar)
        line = ws_crossbar_line_of(hooked->crossbar, hooked->hooks->each->unit.index, line);
    return (uint64_t)line * WS_LINE_BYTES;
}

static uint32_t *mark_of(const ws_hooked_cache *hooked, const ws_hooked *plugin, uint32_t index)
{
    marks *line = &hooked->marks[index];

    if (line->tag != hooked->cache->tags[index])
        *line = (marks){ .tag = hooked->cache->tags[index] };
    return &line->words[plugin - hooked->hooks->each];
}

static warpscope_line describe(const ws_hooked_cache *hooked, const ws_hooked *plugin,
                               uint32_t index)
{
    const ws_cache *cache = hooked->cache;

    return (warpscope_line){ address_of(hooked, cache->tags[index] - 1),
                             mark_of(hooked, plugin, index), cache->lines[index].valid,
                             cache->lines[index].dirty };
}

static warpscope_admission admit(const ws_hooked_cache *hooked, const warpscope_access *access)
{
    bool must_keep =
        hooked->crossbar && (access->kind == WARPSCOPE_STORE || access->kind == WARPSCOPE_ATOMIC);

    WS_EACH_HOOKED (plugin, hooked->hooks) {
        if (!hooks_of(hooked, plugin)->admit)
            continue;

        warpscope_admission admission =
            hooks_of(hooked, plugin)->admit(ws_unit_of(hooked->hooks, plugin), access);

        if ((unsigned)admission > WARPSCOPE_BYPASS)
            ws_hooks_fail(hooked->hooks, plugin, "admit", WS_CAUSE_BAD_INPUT);
        return admission == WARPSCOPE_BYPASS && must_keep ? WARPSCOPE_INSERT_STALE : admission;
    }
    return WARPSCOPE_INSERT;
}

static uint32_t ask_for_victim(const ws_hooked_cache *hooked, ws_hooked *plugin,
                               const warpscope_access *access, uint32_t set)
{
    const ws_cache *cache = hooked->cache;
    warpscope_line lines[MOST_WAYS];

    for (uint32_t age = cache->ways; age--;) {
        uint32_t way = ws_cache_way_of_age(cache, set, age), index = set * cache->stride + way;

        if (!cache->tags[index])
            return way;
        lines[age] = describe(hooked, plugin, index);
    }

    uint32_t age = hooks_of(hooked, plugin)
                       ->victim(ws_unit_of(hooked->hooks, plugin), access, lines, cache->ways);

    if (age >= cache->ways)
        ws_hooks_fail(hooked->hooks, plugin, "victim", WS_CAUSE_BAD_INPUT);
    return ws_cache_way_of_age(cache, set, ws_min(age, cache->ways - 1));
}

/* Gives the way that a new line goes to. */
static uint32_t evict(const ws_hooked_cache *hooked, const warpscope_access *access, uint32_t set)
{
    const ws_cache *cache = hooked->cache;
    uint32_t way = ws_cache_oldest(cache, set);

    WS_EACH_HOOKED (plugin, hooked->hooks)
        if (hooks_of(hooked, plugin)->victim)
            way = ask_for_victim(hooked, plugin, access, set);

    uint32_t index = set * cache->stride + way;

    WS_EACH_HOOKED (plugin, hooked->hooks) {
        if (cache->tags[index] && hooks_of(hooked, plugin)->evicted) {
            warpscope_line line = describe(hooked, plugin, index);

            hooks_of(hooked, plugin)->evicted(ws_unit_of(hooked->hooks, plugin), access, &line);
        }
    }
    hooked->marks[index].tag = 0;
    return way;
}

static void tell(const ws_hooked_cache *hooked, warpscope_access *access, uint32_t index)
{
    WS_EACH_HOOKED (plugin, hooked->hooks) {
        if (hooks_of(hooked, plugin)->accessed) {
            access->mark = index == hooked->cache->spare ? NULL : mark_of(hooked, plugin, index);
            hooks_of(hooked, plugin)->accessed(ws_unit_of(hooked->hooks, plugin), access);
        }
    }
    access->mark = NULL;
}

static uint32_t locate(const ws_hooked_cache *hooked, warpscope_access *access, uint32_t line)
{
    uint32_t set = ws_cache_set(hooked->cache, line);

    access->address = address_of(hooked, line);
    access->set = hooked->first_set + set;
    access->has_line = false;
    access->hit_sectors = 0;
    return set;
}

uint32_t ws_hooked_claim(const ws_hooked_cache *hooked, warpscope_access *access, uint32_t line,
                         bool streamed, ws_eviction *eviction)
{
    ws_cache *cache = hooked->cache;
    uint32_t set = locate(hooked, access, line), way = ws_cache_find(cache, set, line);
    uint32_t index = cache->spare;
    warpscope_admission admission = WARPSCOPE_INSERT;

    access->has_line = way != WS_NO_WAY;
    if (access->has_line)
        access->hit_sectors = access->sectors & cache->lines[set * cache->stride + way].valid;
    else
        admission = admit(hooked, access);
    if (admission == WARPSCOPE_BYPASS) {
        *eviction = (ws_eviction){ 0 };
        cache->lines[index] = (ws_cache_line){ 0 };
    } else {
        index = ws_cache_use(cache, set, access->has_line ? way : evict(hooked, access, set), line,
                             !access->has_line, streamed || admission == WARPSCOPE_INSERT_STALE,
                             eviction);
    }
    tell(hooked, access, index);
    return index;
}

void ws_hooked_pass(const ws_hooked_cache *hooked, warpscope_access *access, uint32_t line)
{
    locate(hooked, access, line);
    tell(hooked, access, hooked->cache->spare);
}

uint32_t ws_hooked_prefetch(const ws_hooked_cache *hooked, const warpscope_access *access,
                            warpscope_prefetch wanted[WS_MOST_PREFETCHES])
{
    uint32_t kept = 0;

    WS_EACH_HOOKED (plugin, hooked->hooks) {
        if (!hooks_of(hooked, plugin)->prefetch)
            continue;

        warpscope_prefetch own[WARPSCOPE_MOST_PREFETCHES] = { 0 };
        uint32_t count =
            hooks_of(hooked, plugin)->prefetch(ws_unit_of(hooked->hooks, plugin), access, own);

        if (count > WARPSCOPE_MOST_PREFETCHES)
            ws_hooks_fail(hooked->hooks, plugin, "prefetch", WS_CAUSE_BAD_INPUT);
        for (uint32_t i = 0; i < ws_min(count, WARPSCOPE_MOST_PREFETCHES); i++) {
            uint64_t line = own[i].address / WS_LINE_BYTES;

            own[i].sectors &= ALL_SECTORS;
            if (line && line < UINT32_MAX && own[i].sectors)
                wanted[kept++] = own[i];
        }
    }
    return kept;
}
