#include "core/timing/lasting.h"

enum { SECTOR_BITS = 4, SECTORS = 15, COPIED = 1 << 8, HAS_WORDS = 1 << 9 };

#define LONGEST_WAIT (UINT64_C(1) << 40)

static void put_time(ws_byte_writer *out, uint64_t time, uint64_t now)
{
    ws_put_number(out, ws_max(time, now) - now);
}

static uint64_t get_time(ws_byte_reader *in, uint64_t now)
{
    return now + ws_get_number(in, LONGEST_WAIT);
}

/* Which way holds a line makes no difference, so only their order is kept. */
static size_t index_by_age(const ws_cache *cache, uint32_t set, uint32_t age)
{
    return (size_t)set * cache->stride + ws_cache_way_of_age(cache, set, age);
}

static void put_tags(ws_byte_writer *out, const ws_cache *cache, uint32_t set, uint32_t count)
{
    while (count && !cache->tags[index_by_age(cache, set, count - 1)])
        count--;
    ws_put_number(out, count);
    for (uint32_t age = 0; age < count; age++)
        ws_put_number(out, cache->tags[index_by_age(cache, set, age)]);
}

/* Nothing is pending, since a launch ends only when all of its reads have been answered. */
static void put_line(ws_byte_writer *out, const ws_slice *slice, size_t index)
{
    ws_cache_line line = slice->cache.lines[index];
    uint32_t words = slice->words[index] & ws_words_of(line.dirty & ~line.valid);

    ws_put_number(out, line.valid | line.dirty << SECTOR_BITS | (line.copied ? COPIED : 0) |
                           (words ? HAS_WORDS : 0));
    if (words)
        ws_put_number(out, words);
}

static void get_line(ws_byte_reader *in, ws_slice *slice, size_t index)
{
    uint64_t state = ws_get_number(in, 2 * HAS_WORDS - 1);

    slice->cache.lines[index] = (ws_cache_line){ .valid = state & SECTORS,
                                                 .dirty = state >> SECTOR_BITS & SECTORS,
                                                 .copied = (state & COPIED) != 0 };
    slice->words[index] = state & HAS_WORDS ? ws_get_number(in, UINT32_MAX) : 0;
}

/* The sectors stand apart from the tags because they compress well and tags do not. */
static void put_slice(ws_byte_writer *out, const ws_slice *slice, uint64_t cycle, bool cold)
{
    const ws_cache *cache = &slice->cache;
    uint32_t kept_ways = cold ? 0 : cache->ways;

    put_time(out, slice->free_at, cycle * WS_TICKS);
    put_time(out, slice->link_free_at, cycle * WS_TICKS);
    ws_put_number(out, cache->sets);
    ws_put_number(out, cache->ways);
    for (uint32_t set = 0; set < cache->sets; set++)
        put_tags(out, cache, set, kept_ways);
    for (uint32_t set = 0; set < cache->sets; set++)
        for (uint32_t age = 0; age < kept_ways; age++)
            if (cache->tags[index_by_age(cache, set, age)])
                put_line(out, slice, index_by_age(cache, set, age));
}

static void expect_number(ws_byte_reader *in, uint64_t expected)
{
    ws_expect(in, ws_get_number(in, UINT64_MAX) == expected);
}

static void get_slice(ws_byte_reader *in, ws_slice *slice, uint64_t cycle)
{
    ws_cache *cache = &slice->cache;

    slice->free_at = get_time(in, cycle * WS_TICKS);
    slice->link_free_at = get_time(in, cycle * WS_TICKS);
    expect_number(in, cache->sets);
    expect_number(in, cache->ways);
    for (uint32_t set = 0; set < cache->sets; set++)
        for (uint32_t age = 0, count = ws_get_number(in, cache->ways); age < count; age++)
            cache->tags[index_by_age(cache, set, age)] = ws_get_number(in, UINT32_MAX);
    for (uint32_t set = 0; set < cache->sets; set++)
        for (uint32_t age = 0; age < cache->ways; age++)
            if (cache->tags[index_by_age(cache, set, age)])
                get_line(in, slice, index_by_age(cache, set, age));
}

static void put_dram(ws_byte_writer *out, const ws_dram *dram, uint64_t now)
{
    put_time(out, dram->bus_free_at, now);
    ws_put_number(out, dram->writing);
    ws_put_number(out, dram->passed_over);
    ws_put_number(out, dram->bank_count);
    for (const ws_dram_bank *bank = dram->banks; bank < dram->banks + dram->bank_count; bank++) {
        put_time(out, bank->free_at, now);
        ws_put_number(out, bank->open_row);
    }
}

static void get_dram(ws_byte_reader *in, ws_dram *dram, uint64_t now)
{
    dram->bus_free_at = get_time(in, now);
    dram->writing = ws_get_number(in, true);
    dram->passed_over = ws_get_number(in, UINT32_MAX);
    expect_number(in, dram->bank_count);
    for (ws_dram_bank *bank = dram->banks; bank < dram->banks + dram->bank_count; bank++) {
        bank->free_at = get_time(in, now);
        bank->open_row = ws_get_number(in, UINT32_MAX);
    }
}

/* Each page that is known, as its number plus 1, and then 0. No walk outlasts its launch. */
static void put_tlb(ws_byte_writer *out, const ws_tlb *tlb)
{
    for (uint32_t page = 0; page < tlb->pages; page++)
        if (tlb->known_from[page])
            ws_put_number(out, page + UINT64_C(1));
    ws_put_number(out, 0);
}

static void get_tlb(ws_byte_reader *in, ws_tlb *tlb)
{
    for (uint64_t number; (number = ws_get_number(in, tlb->pages));)
        tlb->known_from[number - 1] = 1;
}

void ws_lasting_save(const ws_chip *chip, uint64_t cycle, bool cold, ws_byte_writer *out)
{
    for (uint32_t i = 0; i < chip->gpu->dram_channels; i++) {
        for (unsigned half = 0; half < chip->gpu->l2_halves; half++)
            put_slice(out, &chip->partitions[i].slices[half], cycle, cold);
        put_dram(out, &chip->partitions[i].dram, cycle * WS_TICKS);
    }
    if (chip->gpu->tlb_miss_latency)
        put_tlb(out, &chip->crossbar.tlb);
}

void ws_lasting_restore(ws_chip *chip, uint64_t cycle, ws_byte_reader *in)
{
    for (uint32_t i = 0; i < chip->gpu->dram_channels; i++) {
        for (unsigned half = 0; half < chip->gpu->l2_halves; half++)
            get_slice(in, &chip->partitions[i].slices[half], cycle);
        get_dram(in, &chip->partitions[i].dram, cycle * WS_TICKS);
        chip->partitions[i].holds_lines = true;
    }
    if (chip->gpu->tlb_miss_latency)
        get_tlb(in, &chip->crossbar.tlb);
}
