/* What an instruction does: its opcode, types and modifiers, in the PTX manual's words.
 * Parsed and lowered instructions share this. Each enumeration's 0 means "not written". */
#pragma once

#include "core/base/util.h"

// clang-format off
/* X(NAME, bits) */
#define WS_TYPES(X) \
    X(NONE, 0) X(PRED, 1) X(B1, 1) X(B8, 8) X(B16, 16) X(B32, 32) X(B64, 64) X(B128, 128) \
    X(U2, 2) X(U4, 4) X(U8, 8) X(U16, 16) X(U32, 32) X(U64, 64) X(U16X2, 32) \
    X(S2, 2) X(S4, 4) X(S8, 8) X(S16, 16) X(S32, 32) X(S64, 64) X(S16X2, 32) \
    X(F16, 16) X(F16X2, 32) X(BF16, 16) X(BF16X2, 32) X(TF32, 32) X(F32, 32) X(F64, 64) \
    X(E4M3, 8) X(E5M2, 8) X(E4M3X2, 16) X(E5M2X2, 16)
// clang-format on

#define WS_TYPE_ENUM(NAME, bits) WS_##NAME,
typedef enum { WS_TYPES(WS_TYPE_ENUM) WS_TYPE_COUNT } ws_type;

static inline unsigned ws_type_bits(ws_type type)
{
#define WS_TYPE_BITS(NAME, bits) bits,
    static const uint8_t bits[] = { WS_TYPES(WS_TYPE_BITS) };

    return bits[type];
}

/* The 32-bit registers that a value takes. */
static inline unsigned ws_type_words(ws_type type)
{
    return (ws_type_bits(type) + 31) / 32;
}

static inline bool ws_type_is_signed(ws_type type)
{
    return type >= WS_S2 && type <= WS_S16X2;
}

static inline bool ws_type_is_float(ws_type type)
{
    return type >= WS_F16 && type <= WS_E5M2X2;
}

// clang-format off
typedef enum {
    WS_OP_UNSUPPORTED, /* valid PTX that is not built: a kernel that holds it cannot be launched */
    /* integer and floating point */
    WS_OP_ADD, WS_OP_SUB, WS_OP_MUL, WS_OP_MAD, WS_OP_FMA, WS_OP_DIV, WS_OP_REM, WS_OP_ABS,
    WS_OP_NEG, WS_OP_MIN, WS_OP_MAX, WS_OP_ADDC, WS_OP_SUBC, WS_OP_MADC, WS_OP_MUL24, WS_OP_MAD24,
    WS_OP_SAD, WS_OP_DP4A, WS_OP_DP2A, WS_OP_RCP, WS_OP_SQRT, WS_OP_RSQRT, WS_OP_SIN, WS_OP_COS,
    WS_OP_LG2, WS_OP_EX2, WS_OP_TANH, WS_OP_COPYSIGN, WS_OP_TESTP,
    /* bits */
    WS_OP_AND, WS_OP_OR, WS_OP_XOR, WS_OP_NOT, WS_OP_CNOT, WS_OP_LOP3, WS_OP_SHL, WS_OP_SHR,
    WS_OP_SHF, WS_OP_POPC, WS_OP_CLZ, WS_OP_BFIND, WS_OP_FNS, WS_OP_BREV, WS_OP_BFE, WS_OP_BFI,
    WS_OP_SZEXT, WS_OP_BMSK, WS_OP_PRMT,
    /* video; `lanes` tells vadd from vadd2 and vadd4 */
    WS_OP_VADD, WS_OP_VSUB, WS_OP_VAVRG, WS_OP_VABSDIFF, WS_OP_VMIN, WS_OP_VMAX, WS_OP_VSET,
    /* comparison, movement and conversion */
    WS_OP_SET, WS_OP_SETP, WS_OP_SELP, WS_OP_SLCT, WS_OP_MOV, WS_OP_MAPA, WS_OP_CVT, WS_OP_CVT_PACK,
    WS_OP_CVTA, WS_OP_ISSPACEP, WS_OP_GETCTARANK,
    /* across a warp */
    WS_OP_SHFL, WS_OP_VOTE, WS_OP_MATCH, WS_OP_REDUX, WS_OP_ELECT, WS_OP_ACTIVEMASK,
    WS_OP_BAR_WARP,
    /* matrices */
    WS_OP_MMA, WS_OP_WMMA_MMA, WS_OP_MOVMATRIX, WS_OP_WMMA_LOAD, WS_OP_WMMA_STORE, WS_OP_LDMATRIX,
    WS_OP_STMATRIX,
    /* textures and surfaces; see WS_FLAG_SAMPLER for their sources */
    WS_OP_TEX, WS_OP_TLD4, WS_OP_TXQ, WS_OP_SUQ, WS_OP_ISTYPEP, WS_OP_SULD, WS_OP_SUST, WS_OP_SURED,
    /* memory; ldu is LD, membar is FENCE */
    WS_OP_LD, WS_OP_ST, WS_OP_ATOM, WS_OP_RED, WS_OP_PREFETCH, WS_OP_CREATEPOLICY, WS_OP_FENCE,
    WS_OP_BULK_COPY, WS_OP_TENSORMAP_REPLACE, WS_OP_TENSORMAP_COPY, /* see bulk.h */
    WS_OP_CP_ASYNC, WS_OP_CP_ASYNC_COMMIT, WS_OP_CP_ASYNC_WAIT_GROUP, WS_OP_CP_ASYNC_WAIT_ALL,
    WS_OP_CP_ASYNC_ARRIVE, WS_OP_MBARRIER_INIT, WS_OP_MBARRIER_INVAL, WS_OP_MBARRIER_ARRIVE,
    WS_OP_MBARRIER_ARRIVE_DROP, WS_OP_MBARRIER_EXPECT_TX, WS_OP_MBARRIER_COMPLETE_TX,
    WS_OP_MBARRIER_WAIT, /* test_wait and try_wait */ WS_OP_MBARRIER_PENDING_COUNT,
    WS_OP_WGMMA, /* see WS_WGMMA_KEEPS */
    WS_OP_ALLOCA, WS_OP_STACKSAVE, WS_OP_STACKRESTORE,
    /* control; bar and barrier are the same */
    WS_OP_BRA, WS_OP_BRX, WS_OP_CALL, WS_OP_RET, WS_OP_EXIT, WS_OP_TRAP, WS_OP_NANOSLEEP,
    WS_OP_BAR_SYNC, WS_OP_BAR_ARRIVE, WS_OP_BAR_RED, WS_OP_GRIDDEPCONTROL,
    WS_OP_CLUSTER_ARRIVE, WS_OP_CLUSTER_WAIT, WS_OP_WGMMA_COMMIT, WS_OP_WGMMA_WAIT,
    WS_OP_BULK_COMMIT, WS_OP_BULK_WAIT, WS_OP_SETMAXNREG,
    WS_OP_NOP, /* it orders or hints at what the model does anyway */
    /* made by lowering */
    WS_OP_READ_SPECIAL, WS_OP_PRINT, WS_OP_ASSERT_FAIL, WS_OP_MALLOC, WS_OP_FREE,
    WS_OP_RUNTIME_CALL,
    WS_OP_COUNT,
} ws_opcode;

typedef enum {
    WS_ROUND_NONE, WS_ROUND_RN, WS_ROUND_RZ, WS_ROUND_RM, WS_ROUND_RP, WS_ROUND_RNA,
    WS_ROUND_RNI, WS_ROUND_RZI, WS_ROUND_RMI, WS_ROUND_RPI, WS_ROUND_APPROX, WS_ROUND_FULL,
} ws_rounding;

/* lo, ls, hi and hs arrive as LT, LE, GT and GE, with the type made unsigned. */
typedef enum {
    WS_CMP_NONE, WS_CMP_EQ, WS_CMP_NE, WS_CMP_LT, WS_CMP_LE, WS_CMP_GT, WS_CMP_GE, WS_CMP_EQU,
    WS_CMP_NEU, WS_CMP_LTU, WS_CMP_LEU, WS_CMP_GTU, WS_CMP_GEU, WS_CMP_NUM, WS_CMP_NAN,
} ws_compare;

/* The second operation of setp, set, lop3, atom, red, redux, bar.red, video and 1-bit mma. */
typedef enum {
    WS_COMBINE_NONE, WS_COMBINE_AND, WS_COMBINE_OR, WS_COMBINE_XOR, WS_COMBINE_ADD, WS_COMBINE_MIN,
    WS_COMBINE_MAX, WS_COMBINE_INC, WS_COMBINE_DEC, WS_COMBINE_EXCH, WS_COMBINE_CAS,
    WS_COMBINE_POPC,
} ws_combine;

typedef enum {
    WS_MODE_NONE,
    WS_MODE_LO, WS_MODE_HI, WS_MODE_WIDE,                                   /* mul, mad, dp2a */
    WS_MODE_LEFT, WS_MODE_RIGHT,                                            /* shf */
    WS_MODE_F4E, WS_MODE_B4E, WS_MODE_RC8, WS_MODE_ECL, WS_MODE_ECR, WS_MODE_RC16, /* prmt */
    WS_MODE_FINITE, WS_MODE_INFINITE, WS_MODE_NUMBER, WS_MODE_NOTANUMBER, WS_MODE_NORMAL,
    WS_MODE_SUBNORMAL,                                                      /* testp */
    WS_MODE_UP, WS_MODE_DOWN, WS_MODE_BFLY, WS_MODE_IDX,                    /* shfl */
    WS_MODE_ALL, WS_MODE_ANY, WS_MODE_UNI, WS_MODE_BALLOT,                  /* vote, match */
    WS_MODE_A, WS_MODE_B, WS_MODE_C, WS_MODE_D,                             /* wmma fragments */
    WS_MODE_L1, WS_MODE_L2,                                                 /* prefetch */
    WS_MODE_RED, WS_MODE_GREEN, WS_MODE_BLUE, WS_MODE_ALPHA,                /* tld4 */
    WS_MODE_ZERO,                                                           /* suld, sust, sured */
    WS_MODE_TEXREF, WS_MODE_SAMPLERREF, WS_MODE_SURFREF,                    /* istypep */
    WS_MODE_WIDTH, WS_MODE_HEIGHT, WS_MODE_DEPTH, WS_MODE_DATA_TYPE, WS_MODE_CHANNEL_ORDER,
    WS_MODE_ARRAY_SIZE, WS_MODE_LEVELS, WS_MODE_SAMPLES, WS_MODE_MEMORY_LAYOUT, WS_MODE_NORMALIZED,
    WS_MODE_UNNORMALIZED, WS_MODE_FILTER, WS_MODE_ADDRESS_0, WS_MODE_ADDRESS_1,
    WS_MODE_ADDRESS_2,                                                      /* txq, suq */
    WS_MODE_LOAD, WS_MODE_STORE, WS_MODE_PEER, WS_MODE_PREFETCH,            /* bulk copies */
    WS_MODE_TRY,                                                            /* mbarrier */
    WS_MODE_READ,                                                           /* their wait_group */
    WS_MODE_BASE, WS_MODE_RANK, WS_MODE_BOX, WS_MODE_EXTENT, WS_MODE_STRIDE, WS_MODE_STEP,
    WS_MODE_ELEMENT, WS_MODE_INTERLEAVE, WS_MODE_SWIZZLE, WS_MODE_FILL,     /* tensormap.replace */
} ws_mode;

typedef enum {
    WS_GEOMETRY_NONE, WS_GEOMETRY_1D, WS_GEOMETRY_2D, WS_GEOMETRY_3D, WS_GEOMETRY_CUBE,
    WS_GEOMETRY_A1D, WS_GEOMETRY_A2D, WS_GEOMETRY_ACUBE,
} ws_geometry;

typedef enum {
    WS_SPACE_GENERIC, WS_SPACE_GLOBAL, WS_SPACE_SHARED, WS_SPACE_LOCAL, WS_SPACE_CONST,
    WS_SPACE_PARAM, WS_SPACE_REG,
} ws_space;

/* membar is SC, and a fence with no order is ACQ_REL. */
typedef enum {
    WS_ORDER_WEAK, WS_ORDER_VOLATILE, WS_ORDER_RELAXED, WS_ORDER_ACQUIRE, WS_ORDER_RELEASE,
    WS_ORDER_ACQ_REL, WS_ORDER_SC,
} ws_order;

typedef enum { WS_SCOPE_NONE, WS_SCOPE_CTA, WS_SCOPE_CLUSTER, WS_SCOPE_GPU, WS_SCOPE_SYS } ws_scope;

/* L1::evict_first is CS and L1::no_allocate is CG; the other hints leave no trace. */
typedef enum {
    WS_CACHE_NONE, WS_CACHE_CA, WS_CACHE_CG, WS_CACHE_CS, WS_CACHE_LU, WS_CACHE_CV, WS_CACHE_WB,
    WS_CACHE_WT,
} ws_cache_operator;

typedef enum { WS_LAYOUT_NONE, WS_LAYOUT_ROW, WS_LAYOUT_COL } ws_layout;

enum {
    WS_FLAG_FTZ = 1 << 0, WS_FLAG_SAT = 1 << 1, WS_FLAG_SATFINITE = 1 << 2, WS_FLAG_RELU = 1 << 3,
    WS_FLAG_NAN = 1 << 4, WS_FLAG_XORSIGN_ABS = 1 << 5, WS_FLAG_OOB = 1 << 6, WS_FLAG_CC = 1 << 7,
    WS_FLAG_CLAMP = 1 << 8, /* else .wrap */ WS_FLAG_SHIFTAMT = 1 << 9,
    WS_FLAG_TO = 1 << 10, /* cvta.to */ WS_FLAG_NC = 1 << 11, WS_FLAG_UNI = 1 << 12,
    WS_FLAG_TRANS = 1 << 13, WS_FLAG_PARITY = 1 << 14, WS_FLAG_NOCOMPLETE = 1 << 15,
    WS_FLAG_EXPECT_TX = 1 << 16, WS_FLAG_NOINC = 1 << 17, WS_FLAG_PROXY = 1 << 18,
    WS_FLAG_IGNORE_SRC = 1 << 19, /* cp.async's fourth operand is a predicate */
    WS_FLAG_NOFTZ = 1 << 20,      /* a red that keeps f32 denormals in global memory too */
    /* The sources of a texture or surface operation, each if it has one: the object, a sampler, the
     * data to write, the layer, a coordinate for each axis, a level or two gradients, and offsets. */
    WS_FLAG_SAMPLER = 1 << 21, WS_FLAG_LEVEL = 1 << 22, WS_FLAG_GRAD = 1 << 23,
    WS_FLAG_OFFSET = 1 << 24, WS_FLAG_FORMATTED = 1 << 25, /* sust.p and sured.p */
    WS_FLAG_MULTICAST = 1 << 26, WS_FLAG_IM2COL = 1 << 27,
    WS_FLAG_REPORTS = 1 << 28, /* st.async and red.async, until they are lowered */
    WS_FLAG_SPARSE = 1 << 29, WS_FLAG_NEGATED = 1 << 30, /* the product of wgmma */
};

/* The sources of wgmma: whether D is kept, B's descriptor, with WS_FLAG_SPARSE the metadata and its
 * selector, then A's descriptor or its four registers, and D. A layout of COL is a transposition. */
enum { WS_WGMMA_KEEPS, WS_WGMMA_B, WS_WGMMA_METADATA = 3, WS_WGMMA_A_SLOTS = 4 };

typedef enum {
    WS_SPECIAL_TID_X, WS_SPECIAL_TID_Y, WS_SPECIAL_TID_Z,
    WS_SPECIAL_CTAID_X, WS_SPECIAL_CTAID_Y, WS_SPECIAL_CTAID_Z,
    WS_SPECIAL_CLUSTERID_X, WS_SPECIAL_CLUSTERID_Y, WS_SPECIAL_CLUSTERID_Z,
    WS_SPECIAL_CLUSTER_CTAID_X, WS_SPECIAL_CLUSTER_CTAID_Y, WS_SPECIAL_CLUSTER_CTAID_Z,
    WS_SPECIAL_CLUSTER_CTARANK,
    WS_SPECIAL_LANEID, WS_SPECIAL_WARPID, WS_SPECIAL_SMID,
    WS_SPECIAL_LANEMASK_EQ, WS_SPECIAL_LANEMASK_LE, WS_SPECIAL_LANEMASK_LT, WS_SPECIAL_LANEMASK_GE,
    WS_SPECIAL_LANEMASK_GT,
    /* these change while a thread runs */
    WS_SPECIAL_CLOCK, WS_SPECIAL_CLOCK_HI, WS_SPECIAL_CLOCK64,
    WS_SPECIAL_GLOBALTIMER, WS_SPECIAL_GLOBALTIMER_LO, WS_SPECIAL_GLOBALTIMER_HI,
    /* these are the same throughout a launch */
    WS_SPECIAL_NTID_X, WS_SPECIAL_NTID_Y, WS_SPECIAL_NTID_Z,
    WS_SPECIAL_NCTAID_X, WS_SPECIAL_NCTAID_Y, WS_SPECIAL_NCTAID_Z,
    WS_SPECIAL_NWARPID, WS_SPECIAL_NSMID, WS_SPECIAL_GRIDID,
    WS_SPECIAL_DYNAMIC_SMEM_SIZE, WS_SPECIAL_TOTAL_SMEM_SIZE, WS_SPECIAL_RESERVED_SMEM,
    WS_SPECIAL_WORKSPACE_LO, WS_SPECIAL_WORKSPACE_HI,
    WS_SPECIAL_NCLUSTERID_X, WS_SPECIAL_NCLUSTERID_Y, WS_SPECIAL_NCLUSTERID_Z,
    WS_SPECIAL_CLUSTER_NCTAID_X, WS_SPECIAL_CLUSTER_NCTAID_Y, WS_SPECIAL_CLUSTER_NCTAID_Z,
    WS_SPECIAL_CLUSTER_NCTARANK, WS_SPECIAL_IS_EXPLICIT_CLUSTER,
} ws_special;
// clang-format on

typedef struct {
    uint8_t opcode;
    uint8_t types[4]; /* the type suffixes, in the order written */
    uint8_t rounding, compare, combine, mode;
    uint8_t space, order, scope, cache;
    uint8_t lanes;      /* .v2 to .v8, .x1 to .x4, or the 2 and 4 of video opcodes; else 1 */
    uint8_t layouts[2]; /* in the order written */
    uint16_t m, n, k;   /* matrix shape */
    uint8_t geometry;
    uint8_t rank; /* the dimensions of a tensor copy */
    uint32_t flags;
} ws_form;

static inline bool ws_opcode_is_texture(ws_opcode opcode)
{
    return opcode >= WS_OP_TEX && opcode <= WS_OP_SURED;
}

static inline bool ws_geometry_is_layered(ws_geometry geometry)
{
    return geometry >= WS_GEOMETRY_A1D;
}

static inline bool ws_geometry_is_cube(ws_geometry geometry)
{
    return geometry == WS_GEOMETRY_CUBE || geometry == WS_GEOMETRY_ACUBE;
}

/* The coordinates of a place, without its layer. */
static inline unsigned ws_geometry_axes(ws_geometry geometry)
{
    if (ws_geometry_is_cube(geometry))
        return 3;
    return ws_geometry_is_layered(geometry) ? geometry - WS_GEOMETRY_CUBE : geometry;
}

/* The shared memory of another CTA of the cluster has that CTA's rank plus 1 in the top byte of an
 * address's low word. */
enum { WS_RANK_SHIFT = 24, WS_MAX_CLUSTER_CTAS = 16 };
enum { WS_FIRST_WITH_CLUSTERS = 90 }; /* a compute capability; tensor maps came with them */

/* Where each state space lies among generic addresses. Global and constant addresses are their own
 * generic addresses. The windows are 4 GiB each, so that cvta only sets or clears the high word. */
#define WS_GLOBAL_BASE UINT64_C(0x200000000000)
#define WS_CONST_BASE UINT64_C(0x300000000000)
#define WS_SHARED_WINDOW UINT64_C(0x310000000000)
#define WS_LOCAL_WINDOW UINT64_C(0x320000000000)
#define WS_PARAM_WINDOW UINT64_C(0x330000000000)
#define WS_FUNCTION_BASE UINT64_C(0x340000000000) /* plus the function's number in its module */
