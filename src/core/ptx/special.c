#include "core/ptx/special.h"

#include <string.h>

#define SCALAR(name, type, special) \
    { \
        name, type, WS_SPECIAL_##special, false \
    }
#define VECTOR(name, special) \
    { \
        name, WS_U32, WS_SPECIAL_##special##_X, true \
    }
#define UNBUILT(name) \
    { \
        name, WS_NONE, 0, false \
    }

static const ptx_special specials[] = {
    VECTOR("%tid", TID),
    VECTOR("%ntid", NTID),
    VECTOR("%ctaid", CTAID),
    VECTOR("%nctaid", NCTAID),
    VECTOR("%clusterid", CLUSTERID),
    VECTOR("%nclusterid", NCLUSTERID),
    VECTOR("%cluster_ctaid", CLUSTER_CTAID),
    VECTOR("%cluster_nctaid", CLUSTER_NCTAID),
    SCALAR("%cluster_ctarank", WS_U32, CLUSTER_CTARANK),
    SCALAR("%cluster_nctarank", WS_U32, CLUSTER_NCTARANK),
    SCALAR("%is_explicit_cluster", WS_PRED, IS_EXPLICIT_CLUSTER),
    SCALAR("%laneid", WS_U32, LANEID),
    SCALAR("%warpid", WS_U32, WARPID),
    SCALAR("%nwarpid", WS_U32, NWARPID),
    SCALAR("%smid", WS_U32, SMID),
    SCALAR("%nsmid", WS_U32, NSMID),
    SCALAR("%gridid", WS_U64, GRIDID),
    SCALAR("%lanemask_eq", WS_U32, LANEMASK_EQ),
    SCALAR("%lanemask_le", WS_U32, LANEMASK_LE),
    SCALAR("%lanemask_lt", WS_U32, LANEMASK_LT),
    SCALAR("%lanemask_ge", WS_U32, LANEMASK_GE),
    SCALAR("%lanemask_gt", WS_U32, LANEMASK_GT),
    SCALAR("%clock", WS_U32, CLOCK),
    SCALAR("%clock_hi", WS_U32, CLOCK_HI),
    SCALAR("%clock64", WS_U64, CLOCK64),
    SCALAR("%globaltimer", WS_U64, GLOBALTIMER),
    SCALAR("%globaltimer_lo", WS_U32, GLOBALTIMER_LO),
    SCALAR("%globaltimer_hi", WS_U32, GLOBALTIMER_HI),
    SCALAR("%dynamic_smem_size", WS_U32, DYNAMIC_SMEM_SIZE),
    SCALAR("%total_smem_size", WS_U32, TOTAL_SMEM_SIZE),
    /* Cooperative groups find their scratch space through these three. */
    SCALAR("%reserved_smem_offset_1", WS_U32, RESERVED_SMEM),
    SCALAR("%envreg1", WS_U32, WORKSPACE_HI),
    SCALAR("%envreg2", WS_U32, WORKSPACE_LO),
    UNBUILT("%aggr_smem_size"),
    UNBUILT("%current_graph_exec"),
    UNBUILT("%reserved_smem_offset_begin"),
    UNBUILT("%reserved_smem_offset_cap"),
    UNBUILT("%reserved_smem_offset_end"),
};

/* Each of these is followed by a number. */
static const ptx_special numbered[] = {
    UNBUILT("%envreg"),
    UNBUILT("%pm"),
    UNBUILT("%reserved_smem_offset_"),
};

const ptx_special *ptx_find_special(const char *name)
{
    for (size_t i = 0; i < WS_COUNT(specials); i++)
        if (!strcmp(name, specials[i].name))
            return &specials[i];
    for (size_t i = 0; i < WS_COUNT(numbered); i++) {
        size_t length = strlen(numbered[i].name);

        if (!strncmp(name, numbered[i].name, length) && name[length] >= '0' && name[length] <= '9')
            return &numbered[i];
    }
    return NULL;
}

void ptx_offer_specials(ws_nearest *search)
{
    for (size_t i = 0; i < WS_COUNT(specials); i++)
        ws_nearest_offer(search, specials[i].name);
}
