#include "views/clusters.h"

#include "views/detail.h"

ws_cluster_member ws_cluster_of(const ws_recorded_launch *launch, uint64_t cta)
{
    ws_dim3 size = ws_has_clusters(launch) ? launch->cluster : (ws_dim3){ 1, 1, 1 };
    ws_dim3 grid = launch->grid, at = ws_place_in(grid, cta);
    ws_dim3 clusters = { grid.x / size.x, grid.y / size.y, grid.z / size.z };

    return (ws_cluster_member){
        size,
        clusters,
        ws_index_in(clusters, (ws_dim3){ at.x / size.x, at.y / size.y, at.z / size.z }),
        (uint32_t)ws_index_in(size, (ws_dim3){ at.x % size.x, at.y % size.y, at.z % size.z }),
    };
}

ws_peers ws_peers_of(const ws_recorded_launch *launch, const ws_cta_row *row)
{
    ws_peers peers = { 0 };

    if (!row)
        return peers;

    ws_cluster_member member = ws_cluster_of(launch, row->index);
    uint64_t first = row->index - ws_index_in(launch->grid, ws_place_in(member.size, member.rank));

    for (uint32_t rank = 0; rank < ws_min(ws_volume(member.size), WS_MOST_PEERS + 1); rank++) {
        uint64_t index = first + ws_index_in(launch->grid, ws_place_in(member.size, rank));
        const ws_cta_row *peer = rank == member.rank ? NULL : ws_find_cta(launch, index);

        if (peer && peers.count < WS_MOST_PEERS)
            peers.items[peers.count++] = peer;
    }
    return peers;
}

void ws_say_cluster(ws_canvas *canvas, const ws_recorded_launch *launch, const ws_cta_row *row)
{
    ws_cluster_member member = ws_cluster_of(launch, row->index);
    ws_peers peers = ws_peers_of(launch, row);
    g_autoptr(GString) sms = g_string_new(NULL);

    if (!ws_has_clusters(launch))
        return;
    ws_say(canvas, _("Rank %u in cluster %s"), member.rank,
           ws_format_cta(member.clusters, member.index).text);
    for (uint32_t i = 0; i < peers.count; i++)
        g_string_append_printf(sms, i ? ", %u" : "%u", peers.items[i]->sm);
    if (peers.count + 1 == ws_volume(member.size))
        ws_say(canvas,
               PLURAL_("Its other CTA is on SM %s", "Its other CTAs are on SMs %s", peers.count),
               sms->str);
}
