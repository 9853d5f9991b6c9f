/* Which CTAs of a launch belong together. */
#pragma once

#include "views/canvas.h"

static inline bool ws_has_clusters(const ws_recorded_launch *launch)
{
    return ws_volume(launch->cluster) > 1;
}

typedef struct {
    ws_dim3 size;     /* of a cluster; without clusters, each CTA is one */
    ws_dim3 clusters; /* of the launch */
    uint64_t index;   /* among those, x fastest */
    uint32_t rank;    /* of the CTA */
} ws_cluster_member;

ws_cluster_member ws_cluster_of(const ws_recorded_launch *launch, uint64_t cta);

enum { WS_MOST_PEERS = 15 };

/* The other CTAs in the cluster of `row`, which may be null, as far as they begin a row. */
typedef struct {
    const ws_cta_row *items[WS_MOST_PEERS];
    uint32_t count;
} ws_peers;

ws_peers ws_peers_of(const ws_recorded_launch *launch, const ws_cta_row *row);

/* Says a CTA's cluster and the SMs of that, if the launch has clusters. */
void ws_say_cluster(ws_canvas *canvas, const ws_recorded_launch *launch, const ws_cta_row *row);
