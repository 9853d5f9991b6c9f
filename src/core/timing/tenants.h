/* How launches come to an SM, and leave it. */
#pragma once

#include "core/timing/sm.h"

/* Before a window in which CTAs start. */
void ws_receive_tenants(ws_sm *sm);

/* The scoreboards of the tenant's CTA in `slot`, and then those of its later slots. */
ws_due *ws_scoreboards_of(const ws_sm *sm, const ws_tenant *tenant, size_t slot);
