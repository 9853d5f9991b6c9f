/* Policies and observers for warpscope's timing model, written outside its tree. A plugin is a
 * shared object that defines WARPSCOPE_PLUGIN:
 *
 *     cc -O2 -shared -fPIC $(pkg-config --cflags warpscope-plugin) mine.c -o mine.so
 *     warpscope --batch --plugin mine.so PROGRAM
 *
 * Hooks run in units: each SM, each memory channel and the CTA dispatcher. Different units run at
 * the same time on different threads. A plugin that keeps all that it writes in `unit->state` needs
 * no lock, and gives the same results on any number of threads. */
#ifndef WARPSCOPE_PLUGIN_H
#define WARPSCOPE_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* It rises whenever anything in this file changes its layout or meaning. */
#define WARPSCOPE_PLUGIN_VERSION 1

enum {
    WARPSCOPE_WARP_SLOTS = 64,     /* of an SM, at most; a set of warps has a bit for each */
    WARPSCOPE_LINE_BYTES = 128,    /* a set of sectors has a bit for each 32 of them */
    WARPSCOPE_MOST_SETTINGS = 16,  /* of one plugin */
    WARPSCOPE_MOST_COUNTERS = 16,  /* of all plugins together */
    WARPSCOPE_MOST_PREFETCHES = 8, /* after one access */
    WARPSCOPE_NO_WARP = -1,
};

/* Where a hook runs. */
typedef struct {
    void *state;            /* this plugin's in this unit: zeros at first, and kept for the run */
    const double *settings; /* in the order of the plugin's list */
    uint64_t *counters;     /* likewise; what is added counts for the launch that is at work */
    uint64_t cycle;         /* since the start of the run */
    uint32_t index;         /* of the SM or the channel */
    uint32_t sm_count, channel_count;
} warpscope_unit;

typedef enum {
    WARPSCOPE_COMPUTE,
    WARPSCOPE_CONTROL, /* branches, barriers and fences */
    WARPSCOPE_ON_CHIP, /* shared memory, constants and shuffles */
    WARPSCOPE_LOAD,    /* these three go through L1: global, local, generic and texture accesses */
    WARPSCOPE_STORE,
    WARPSCOPE_ATOMIC,
    WARPSCOPE_PREFETCH, /* an access that a plugin asked for */
} warpscope_kind;

typedef struct {
    const char *kernel; /* mangled; the texts last as long as the launch */
    const char *name;   /* the PTX opcode and its modifiers */
    uint64_t cta;       /* in the grid, x fastest */
    uint32_t warp;      /* its slot in the SM */
    uint32_t pc;        /* in the lowered kernel, as --keep lists it */
    uint32_t ptx_line;
    uint32_t lanes; /* the active ones */
    uint32_t slots; /* the machine instructions that it stands for */
    warpscope_kind kind;
} warpscope_instruction;

/* The warps of one sub-core, in a cycle in which some of them could issue. */
typedef struct {
    uint64_t resident;
    uint64_t ready;                    /* never empty */
    uint64_t spinning;                 /* have just looped on a poll, and should give way */
    const uint64_t *ages;              /* by slot; lower is older. A spin makes a warp youngest */
    const warpscope_instruction *next; /* by slot, for the ready warps */
    uint32_t subcore;                  /* below 8 */
} warpscope_warps;

/* One line of an access, as a cache sees it. Addresses are physical, and the same in every run. */
typedef struct {
    uint64_t address;
    uint32_t sm, warp, pc; /* of the instruction that caused it */
    warpscope_kind kind;
    uint32_t set;
    uint8_t sectors, hit_sectors; /* a sector that is on its way counts as a hit */
    bool has_line;                /* the cache had the line's tag */
    uint32_t *mark;               /* in `accessed`, the line's; else null, as if it is not kept */
} warpscope_access;

typedef struct {
    uint64_t address;
    uint32_t *mark; /* a word of the plugin's own, which is zero when the line comes in */
    uint8_t valid_sectors, dirty_sectors; /* in L1 the latter are those that stores have written */
} warpscope_line;

typedef enum {
    WARPSCOPE_INSERT,       /* as the line that was used last */
    WARPSCOPE_INSERT_STALE, /* with the age of the line that it replaces */
    WARPSCOPE_BYPASS,       /* L2 must keep what is written, and takes that as stale */
} warpscope_admission;

typedef struct {
    uint64_t address;
    uint8_t sectors;
    bool to_l2; /* and not into L1 as well */
} warpscope_prefetch;

/* In the order of their calls. Lines that copies and untimed launches leave in L2 pass none. */
typedef struct {
    /* For a line that the cache lacks and would take. */
    warpscope_admission (*admit)(const warpscope_unit *unit, const warpscope_access *access);
    /* Gives the index of the line to replace in a full set. `lines` starts with the one used last.
     */
    uint32_t (*victim)(const warpscope_unit *unit, const warpscope_access *access,
                       const warpscope_line *lines, uint32_t count);
    void (*evicted)(const warpscope_unit *unit, const warpscope_access *access,
                    const warpscope_line *line);
    /* For every access, kept or not. */
    void (*accessed)(const warpscope_unit *unit, const warpscope_access *access);
    /* After each that is no prefetch: gives how many of `wanted` it has filled. L1 drops them while
     * its MSHRs or its queue are full, and a channel drops those that belong to another. */
    uint32_t (*prefetch)(const warpscope_unit *unit, const warpscope_access *access,
                         warpscope_prefetch wanted[WARPSCOPE_MOST_PREFETCHES]);
} warpscope_cache_hooks;

/* A read that waits for its DRAM channel. */
typedef struct {
    uint64_t address, arrival_cycle;
    uint32_t bank, row;
    int32_t sm; /* the latest to ask for it, or -1 if none waits */
    bool row_is_open;
} warpscope_dram_read;

typedef struct {
    const char *kernel;
    uint64_t index; /* x fastest */
    uint32_t grid[3];
    const bool *has_room; /* on each SM; one at least has */
} warpscope_cta;

/* What a plugin has in each unit of one kind. */
typedef struct {
    size_t state_bytes;
    /* When the GPU is made and when it goes, on one thread and in the order of the units. */
    void (*start)(const warpscope_unit *unit);
    void (*stop)(const warpscope_unit *unit);
    /* At each multiple of `tick_cycles` while an SM has warps. A channel and the dispatcher only
     * run when there is work, and get the ticks that they missed then. */
    void (*tick)(const warpscope_unit *unit);
    uint32_t tick_cycles;
} warpscope_unit_hooks;

/* A name has lower-case letters, digits and underscores, starts with a letter, and is at most 31
 * bytes long. */
typedef struct {
    const char *name;
    double value, least, greatest; /* the first is the default */
} warpscope_setting;

typedef struct {
    const char *name, *unit, *help;
} warpscope_counter;

/* Only the name is needed. Of the plugins of a GPU, only one may have each hook that chooses:
 * pick_warp, admit, victim, pick_read and place_cta. */
typedef struct {
    const char *name;
    warpscope_setting settings[WARPSCOPE_MOST_SETTINGS];
    warpscope_counter counters[WARPSCOPE_MOST_COUNTERS];

    warpscope_unit_hooks sm;
    void (*warp_started)(const warpscope_unit *unit, uint32_t warp);
    void (*warp_ended)(const warpscope_unit *unit, uint32_t warp);
    /* Gives the warps that may issue in this cycle. */
    uint64_t (*throttle)(const warpscope_unit *unit, const warpscope_warps *warps);
    /* In place of sm.scheduler: gives a ready warp, or WARPSCOPE_NO_WARP. */
    int (*pick_warp)(const warpscope_unit *unit, const warpscope_warps *warps);
    /* Before the instruction's accesses. */
    void (*issued)(const warpscope_unit *unit, const warpscope_instruction *instruction);
    warpscope_cache_hooks l1;

    warpscope_unit_hooks channel;
    warpscope_cache_hooks l2; /* both of the channel's slices; their sets are numbered in a row */
    /* Gives the index of the read that goes next. `reads` starts with the oldest. */
    uint32_t (*pick_read)(const warpscope_unit *unit, const warpscope_dram_read *reads,
                          uint32_t count);

    warpscope_unit_hooks dispatcher;
    /* In place of cta.placement: gives an SM that has room. */
    uint32_t (*place_cta)(const warpscope_unit *unit, const warpscope_cta *cta);
} warpscope_plugin;

#ifdef __cplusplus
#define WARPSCOPE_EXPORTED extern "C" __attribute__((visibility("default")))
#else
#define WARPSCOPE_EXPORTED __attribute__((visibility("default")))
#endif

/* As in: WARPSCOPE_PLUGIN = { .name = "mine", .pick_warp = pick }; */
#define WARPSCOPE_PLUGIN \
    WARPSCOPE_EXPORTED const uint32_t warpscope_plugin_version = WARPSCOPE_PLUGIN_VERSION; \
    WARPSCOPE_EXPORTED const warpscope_plugin warpscope_plugin_hooks

#endif
