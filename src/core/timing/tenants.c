#include "core/timing/tenants.h"

#include "core/timing/warp_time.h"

/* An idle SM starts a launch as a new one would, so a snapshot needs nothing of it. */
static void rest(ws_sm *sm)
{
    for (unsigned i = 0; i < sm->gpu->sm_subcores; i++) {
        memset(sm->subcores[i].units, 0, sizeof sm->subcores[i].units);
        sm->subcores[i].scheduler = (ws_scheduler_state){ 0 };
    }
    for (unsigned slot = 0; slot < sm->gpu->sm_max_warps; slot++)
        sm->warps[slot].loaded = 0;
    memset(sm->shared_ports, 0, sizeof sm->shared_ports);
    sm->mshrs = (ws_port){ 0 };
    sm->lsu.free_at = sm->constant_unit.free_at = 0;
    sm->first_subcore = 0;
    ws_l1_rest(&sm->l1);
    if (sm->has_async_times)
        ws_forget_async_times(sm);
}

ws_due *ws_scoreboards_of(const ws_sm *sm, const ws_tenant *tenant, size_t slot)
{
    const ws_occupancy *occupancy = &tenant->grid->occupancy;
    size_t cta = (size_t)sm->core->index * occupancy->ctas_per_sm + slot;

    return tenant->program->scoreboards + cta * occupancy->warps_per_cta * tenant->program->entries;
}

static void begin_tenant(const ws_sm *sm, ws_tenant *tenant)
{
    ws_due *scoreboards = ws_scoreboards_of(sm, tenant, 0);
    ws_due *end = ws_scoreboards_of(sm, tenant, tenant->grid->occupancy.ctas_per_sm);

    memset(scoreboards, 0, (end - scoreboards) * sizeof *scoreboards);
    memset(&tenant->l1, 0, sizeof tenant->l1);
    tenant->l1.stats = &ws_grid_part_on(tenant->grid, sm->core->index)->stats;
    tenant->l1.grid = tenant->grid->id;
    tenant->ops = tenant->program->ops;
    tenant->code_arrives = 0;
    tenant->has_textured = false;
    tenant->has_begun = true;
}

/* A launch's first CTA empties the caches, and so does a new split of L1. */
void ws_receive_tenants(ws_sm *sm)
{
    uint32_t carveout_bytes = 0;
    bool any_is_new = false;

    for (ws_tenant *tenant = sm->tenants; tenant; tenant = tenant->next) {
        carveout_bytes = ws_max(carveout_bytes, tenant->grid->occupancy.carveout_bytes);
        any_is_new |= !tenant->has_begun;
        if (!tenant->has_begun)
            begin_tenant(sm, tenant);
    }
    if (any_is_new || carveout_bytes != sm->carveout_bytes)
        ws_l1_carve(&sm->l1, sm->carveout_bytes = carveout_bytes);
    if (!any_is_new)
        return;
    ws_direct_cache_clear(&sm->instructions);
    ws_direct_cache_clear(&sm->constants);
    sm->constant_blocks = 0;
    if (!sm->unretired && !sm->l1.requests.in_use)
        rest(sm);
}

void ws_sm_assign(ws_sm *sm, ws_tenant *tenant, const ws_cta_record *cta)
{
    unsigned first_slot = __builtin_ctzll(cta->warps);

    sm->ctas[first_slot] = *cta;
    sm->warps[first_slot].tenant = tenant;
    sm->arrivals[sm->arrival_count++] = first_slot;
    if (!tenant->is_listed) {
        tenant->is_listed = true;
        tenant->next = sm->tenants;
        sm->tenants = tenant;
    }
}

void ws_sm_drop_idle_tenants(ws_sm *sm)
{
    for (ws_tenant **place = &sm->tenants, *tenant; (tenant = *place);) {
        tenant->is_listed = tenant->unretired || tenant->l1.requests;
        if (tenant->is_listed)
            place = &tenant->next;
        else
            *place = tenant->next;
    }
}
