/* The plugins of a whole chip, and what they choose in its partitions and its dispatcher. */
#pragma once

#include "core/timing/hooks/sm_hooks.h"

struct ws_chip;
struct ws_partition;
struct ws_dispatcher;

typedef struct ws_partition_hooks {
    ws_hooks hooks;
    ws_hooked_cache slices[2];
    warpscope_access access; /* the one that the partition is at */
    const struct ws_sm *sms;
} ws_partition_hooks;

/* Gives each unit its hooks, and starts them. False if the host is out of memory. */
bool ws_chip_hooks_attach(struct ws_chip *chip, ws_pages *pages, const ws_plugins *plugins);
void ws_chip_hooks_stop(struct ws_chip *chip);
/* For a chip on which nothing ran before `cycle`. */
void ws_chip_hooks_wake(struct ws_chip *chip, uint64_t cycle);
/* Between windows: false if a hook has failed. */
bool ws_chip_hooks_check(struct ws_chip *chip, ws_error *error);

/* Before a partition serves a request. */
void ws_partition_hooks_reach(struct ws_partition *partition, const ws_request *request,
                              uint64_t arrival);

/* The SM for the dispatcher's next CTA, or UINT32_MAX to leave that to its own policy. */
uint32_t ws_dispatcher_hooks_place(struct ws_dispatcher *dispatcher);
