/* The attributes that launches, kernel nodes and streams have in common. */
#include <string.h>

#include "cuda/calls/context.h"
#include "cuda/calls/stream.h"
#include "cuda/calls/work.h"

enum {
    IGNORED,
    WINDOW,
    COOPERATIVE,
    SYNCHRONIZATION,
    CLUSTER,
    CLUSTER_SCHEDULING,
    MAY_OVERLAP, /* with the stream's previous kernel; we never let it, which is allowed */
    PROGRAMMATIC_EVENT,
    PRIORITY,
    SYNC_DOMAIN_MAP,
    SYNC_DOMAIN,
    PREFERRED_CLUSTER,
    COMPLETION_EVENT,
    UPDATABLE_BY_DEVICE,
    CARVEOUT,
};

enum { KERNELS = WS_CUDA_OF_LAUNCH | WS_CUDA_OF_NODE, ALL = KERNELS | WS_CUDA_OF_STREAM };

typedef struct {
    unsigned bearers;
    size_t offset, size;
} kept_attribute;

#define KEPT(bearers, member) \
    { \
        bearers, offsetof(ws_cuda_attributes, member), sizeof((ws_cuda_attributes *)0)->member \
    }

static ws_cuda_result find(ws_cuda_bearer bearer, int id, kept_attribute *found)
{
    static const kept_attribute kept[] = {
        [WINDOW] = KEPT(ALL, window),
        [COOPERATIVE] = KEPT(KERNELS, is_cooperative),
        [SYNCHRONIZATION] = KEPT(WS_CUDA_OF_STREAM, synchronization),
        [CLUSTER] = KEPT(KERNELS, cluster),
        [CLUSTER_SCHEDULING] = KEPT(KERNELS, cluster_scheduling),
        [PRIORITY] = KEPT(ALL, priority),
        [SYNC_DOMAIN_MAP] = KEPT(ALL, sync_domain_map),
        [SYNC_DOMAIN] = KEPT(ALL, sync_domain),
        [PREFERRED_CLUSTER] = KEPT(KERNELS, preferred_cluster),
        [CARVEOUT] = KEPT(KERNELS, carveout),
    };

    WS_CUDA_NEED((size_t)id < WS_COUNT(kept) && kept[id].bearers & bearer);
    *found = kept[id];
    return WS_CUDA_OK;
}

static ws_cuda_result check_window(const ws_cuda_policy_window *window)
{
    enum { PERSISTING = 2 };
    ws_cuda_properties gpu;

    ws_cuda_get_properties(ws_cuda_device(), &gpu);
    WS_CUDA_NEED(window->size <= (size_t)gpu.access_policy_window && window->hit_ratio >= 0 &&
                 window->hit_ratio <= 1 && window->on_miss != PERSISTING);
    return window->size ? ws_cuda_pass_over_persistence() : WS_CUDA_OK;
}

static bool is_trigger(int id)
{
    return id == PROGRAMMATIC_EVENT || id == COMPLETION_EVENT;
}

static ws_cuda_result check_trigger(ws_cuda_bearer bearer, const ws_cuda_attribute_value *value)
{
    WS_CUDA_NEED(bearer == WS_CUDA_OF_LAUNCH && !value->trigger.flags);
    WS_CUDA_TRY(ws_handle_check(WS_HANDLE_EVENT, value->trigger.event));
    if (value->trigger.event->is_timed)
        return ws_cuda_refuse(WS_CUDA_INVALID_VALUE,
                              _("an event that a kernel triggers must be made without timing"));
    return WS_CUDA_OK;
}

ws_cuda_event *ws_cuda_event_of(const ws_cuda_attribute *attribute)
{
    return is_trigger(attribute->id) ? attribute->value.trigger.event : NULL;
}

ws_cuda_result ws_cuda_write_attribute(ws_cuda_attributes *attributes, ws_cuda_bearer bearer,
                                       int id, const ws_cuda_attribute_value *value)
{
    kept_attribute kept = { 0 };

    WS_CUDA_NEED(value);
    if (bearer & KERNELS && (id == IGNORED || id == MAY_OVERLAP))
        return WS_CUDA_OK;
    if (bearer & KERNELS && id == UPDATABLE_BY_DEVICE)
        return value->number ? ws_cuda_unsupported(_("a kernel node that the device updates"))
                             : WS_CUDA_OK;
    if (is_trigger(id))
        return check_trigger(bearer, value);
    WS_CUDA_NEED(id != CLUSTER_SCHEDULING ||
                 (unsigned)value->number <= WS_CUDA_LAST_CLUSTER_SCHEDULING);
    WS_CUDA_TRY(find(bearer, id, &kept));
    if (id == WINDOW)
        WS_CUDA_TRY(check_window(&value->window));
    memcpy((char *)attributes + kept.offset, value, kept.size);
    attributes->priority = ws_cuda_clamp_priority(attributes->priority);
    attributes->has_priority |= id == PRIORITY;
    return id == CARVEOUT ? ws_cuda_pass_over_split() : WS_CUDA_OK;
}

ws_cuda_result ws_cuda_read_attribute(const ws_cuda_attributes *attributes, ws_cuda_bearer bearer,
                                      int id, ws_cuda_attribute_value *value)
{
    kept_attribute kept = { 0 };

    WS_CUDA_NEED(value);
    WS_CUDA_TRY(find(bearer, id, &kept));
    memcpy(value, (const char *)attributes + kept.offset, kept.size);
    return WS_CUDA_OK;
}
