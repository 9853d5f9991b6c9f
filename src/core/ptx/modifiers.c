#include "core/ptx/modifiers.h"

// clang-format off
static const char type_names[WS_TYPE_COUNT][8] = {
    [WS_PRED] = "pred", [WS_B1] = "b1", [WS_B8] = "b8", [WS_B16] = "b16", [WS_B32] = "b32",
    [WS_B64] = "b64", [WS_B128] = "b128", [WS_U2] = "u2", [WS_U4] = "u4", [WS_U8] = "u8",
    [WS_U16] = "u16", [WS_U32] = "u32", [WS_U64] = "u64", [WS_U16X2] = "u16x2", [WS_S2] = "s2",
    [WS_S4] = "s4", [WS_S8] = "s8", [WS_S16] = "s16", [WS_S32] = "s32", [WS_S64] = "s64",
    [WS_S16X2] = "s16x2", [WS_F16] = "f16", [WS_F16X2] = "f16x2", [WS_BF16] = "bf16",
    [WS_BF16X2] = "bf16x2", [WS_TF32] = "tf32", [WS_F32] = "f32", [WS_F64] = "f64",
    [WS_E4M3] = "e4m3", [WS_E5M2] = "e5m2", [WS_E4M3X2] = "e4m3x2", [WS_E5M2X2] = "e5m2x2",
};

static const char space_names[][8] = {
    [WS_SPACE_GENERIC] = "generic", [WS_SPACE_GLOBAL] = "global", [WS_SPACE_SHARED] = "shared",
    [WS_SPACE_LOCAL] = "local", [WS_SPACE_CONST] = "const", [WS_SPACE_PARAM] = "param",
    [WS_SPACE_REG] = "reg",
};

typedef enum { SETS_NOTHING, SETS_FIELD, SETS_FLAG, SETS_LAYOUT, SETS_POLICY } effect;

typedef struct {
    const char *word;
    effect effect;
    uint32_t value;
    uint8_t field; /* the offset of a byte in ws_form */
} modifier;

#define FIELD(word, field, value) { word, SETS_FIELD, value, offsetof(ws_form, field) }
#define ROUND(word, value) FIELD(word, rounding, WS_ROUND_##value)
#define COMPARE(word, value) FIELD(word, compare, WS_CMP_##value)
#define COMBINE(word, value) FIELD(word, combine, WS_COMBINE_##value)
#define MODE(word, value) FIELD(word, mode, WS_MODE_##value)
#define GEOMETRY(word, value) FIELD(word, geometry, WS_GEOMETRY_##value)
#define SPACE(word, value) FIELD(word, space, WS_SPACE_##value)
#define ORDER(word, value) FIELD(word, order, WS_ORDER_##value)
#define SCOPE(word, value) FIELD(word, scope, WS_SCOPE_##value)
#define CACHE(word, value) FIELD(word, cache, WS_CACHE_##value)
#define LANES(word, value) FIELD(word, lanes, value)
#define RANK(value) FIELD("rank" #value, rank, value)
#define FLAG(word, value) { word, SETS_FLAG, WS_FLAG_##value, 0 }
#define INERT(word) { word, SETS_NOTHING, 0, 0 }

/* A word with two meanings has a second name here, which rows ask for as `written=meaning`. */
static const modifier modifiers[] = {
    ROUND("rn", RN), ROUND("rz", RZ), ROUND("rm", RM), ROUND("rp", RP), ROUND("rna", RNA),
    ROUND("rni", RNI), ROUND("rzi", RZI), ROUND("rmi", RMI), ROUND("rpi", RPI),
    ROUND("approx", APPROX), ROUND("full", FULL),

    COMPARE("eq", EQ), COMPARE("ne", NE), COMPARE("lt", LT), COMPARE("le", LE), COMPARE("gt", GT),
    COMPARE("ge", GE), COMPARE("equ", EQU), COMPARE("neu", NEU), COMPARE("ltu", LTU),
    COMPARE("leu", LEU), COMPARE("gtu", GTU), COMPARE("geu", GEU), COMPARE("num", NUM),
    COMPARE("nan", NAN),

    COMBINE("and", AND), COMBINE("or", OR), COMBINE("xor", XOR), COMBINE("add", ADD),
    COMBINE("min", MIN), COMBINE("max", MAX), COMBINE("inc", INC), COMBINE("dec", DEC),
    COMBINE("exch", EXCH), COMBINE("cas", CAS), COMBINE("popc", POPC),

    MODE("lo", LO), MODE("hi", HI), MODE("wide", WIDE), MODE("l", LEFT), MODE("r", RIGHT),
    MODE("f4e", F4E), MODE("b4e", B4E), MODE("rc8", RC8), MODE("ecl", ECL), MODE("ecr", ECR),
    MODE("rc16", RC16), MODE("finite", FINITE), MODE("infinite", INFINITE), MODE("number", NUMBER),
    MODE("notanumber", NOTANUMBER), MODE("normal", NORMAL), MODE("subnormal", SUBNORMAL),
    MODE("up", UP), MODE("down", DOWN), MODE("bfly", BFLY), MODE("idx", IDX), MODE("all", ALL),
    MODE("any", ANY), MODE("unanimous", UNI), MODE("ballot", BALLOT),
    MODE("a", A), MODE("b", B), MODE("c", C), MODE("d", D), MODE("L1", L1), MODE("L2", L2),

    GEOMETRY("1d", 1D), GEOMETRY("2d", 2D), GEOMETRY("3d", 3D), GEOMETRY("cube", CUBE),
    GEOMETRY("a1d", A1D), GEOMETRY("a2d", A2D), GEOMETRY("acube", ACUBE),
    FLAG("level", LEVEL), FLAG("grad", GRAD), FLAG("p", FORMATTED), MODE("zero", ZERO),
    MODE("red", RED), MODE("green", GREEN), MODE("blue", BLUE), MODE("alpha", ALPHA),
    MODE("texref", TEXREF), MODE("samplerref", SAMPLERREF), MODE("surfref", SURFREF),
    MODE("width", WIDTH), MODE("height", HEIGHT), MODE("depth", DEPTH),
    MODE("channel_data_type", DATA_TYPE), MODE("channel_order", CHANNEL_ORDER),
    MODE("array_size", ARRAY_SIZE), MODE("num_mipmap_levels", LEVELS), MODE("num_samples", SAMPLES),
    MODE("memory_layout", MEMORY_LAYOUT), MODE("normalized_coords", NORMALIZED),
    MODE("force_unnormalized_coords", UNNORMALIZED), MODE("filter_mode", FILTER),
    MODE("addr_mode_0", ADDRESS_0), MODE("addr_mode_1", ADDRESS_1), MODE("addr_mode_2", ADDRESS_2),

    MODE("load", LOAD), MODE("store", STORE), MODE("peer", PEER), MODE("prefetch", PREFETCH),
    MODE("read", READ), MODE("try_wait", TRY), RANK(1), RANK(2), RANK(3), RANK(4), RANK(5),
    FLAG("multicast::cluster", MULTICAST), FLAG("im2col", IM2COL), FLAG("reports", REPORTS),
    FLAG("sp", SPARSE),
    MODE("global_address", BASE), MODE("rank", RANK), MODE("box_dim", BOX),
    MODE("global_dim", EXTENT), MODE("global_stride", STRIDE), MODE("element_stride", STEP),
    MODE("elemtype", ELEMENT), MODE("interleave_layout", INTERLEAVE), MODE("swizzle_mode", SWIZZLE),
    MODE("fill_mode", FILL),

    SPACE("global", GLOBAL), SPACE("shared", SHARED), SPACE("shared::cta", SHARED),
    SPACE("shared::cluster", SHARED), /* the address tells whose */
    SPACE("local", LOCAL), SPACE("const", CONST), SPACE("param", PARAM),
    SPACE("param::entry", PARAM), SPACE("param::func", PARAM),

    ORDER("weak", WEAK), ORDER("volatile", VOLATILE), ORDER("relaxed", RELAXED),
    ORDER("acquire", ACQUIRE), ORDER("release", RELEASE), ORDER("acq_rel", ACQ_REL),
    ORDER("sc", SC),
    SCOPE("cta", CTA), SCOPE("cluster", CLUSTER), SCOPE("gpu", GPU), SCOPE("gl", GPU),
    SCOPE("sys", SYS),

    CACHE("ca", CA), CACHE("cg", CG), CACHE("cs", CS), CACHE("lu", LU), CACHE("cv", CV),
    CACHE("wb", WB), CACHE("wt", WT), CACHE("L1::evict_first", CS), CACHE("L1::no_allocate", CG),
    { "L2::cache_hint", SETS_POLICY, 0, 0 },

    LANES("v2", 2), LANES("v4", 4), LANES("v8", 8), LANES("x1", 1), LANES("x2", 2), LANES("x4", 4),
    { "row", SETS_LAYOUT, WS_LAYOUT_ROW, 0 }, { "col", SETS_LAYOUT, WS_LAYOUT_COL, 0 },

    FLAG("ftz", FTZ), FLAG("sat", SAT), FLAG("satfinite", SATFINITE), FLAG("relu", RELU),
    FLAG("NaN", NAN), FLAG("xorsign", XORSIGN_ABS), FLAG("oob", OOB), FLAG("cc", CC),
    FLAG("clamp", CLAMP), FLAG("shiftamt", SHIFTAMT), FLAG("to", TO), FLAG("nc", NC),
    FLAG("uni", UNI), FLAG("trans", TRANS), FLAG("parity", PARITY), FLAG("noComplete", NOCOMPLETE),
    FLAG("expect_tx", EXPECT_TX), FLAG("noinc", NOINC), FLAG("proxy", PROXY),

    /* These only restate what the instruction does anyway. */
    INERT(""), INERT("sync"), INERT("aligned"), INERT("wrap"), INERT("noftz"),
    /* Hints, which change no result. */
    INERT("L1::evict_normal"), INERT("L1::evict_unchanged"), INERT("L1::evict_last"),
    INERT("L2::evict_normal"), INERT("L2::evict_unchanged"), INERT("L2::evict_first"),
    INERT("L2::evict_last"), INERT("L2::64B"), INERT("L2::128B"), INERT("L2::256B"),
};
// clang-format on

ws_type ptx_type_named(ptx_span name)
{
    for (ws_type type = WS_NONE + 1; type < WS_TYPE_COUNT; type++)
        if (ptx_span_is(name, type_names[type]))
            return type;
    return WS_NONE;
}

const char *ptx_type_name(ws_type type)
{
    return type_names[type];
}

const char *ptx_space_name(ws_space space)
{
    return space_names[space];
}

static uint16_t take_extent(ptx_span *word, char letter)
{
    unsigned extent = 0;

    if (!ptx_span_skip(word, letter))
        return 0;
    for (; word->length && word->text[0] >= '0' && word->text[0] <= '9';
         word->text++, word->length--)
        extent = extent * 10 + (unsigned)(word->text[0] - '0');
    return extent;
}

/* m16n8k16 or m8n8 */
static bool apply_shape(ws_form *form, ptx_span word)
{
    uint16_t m = take_extent(&word, 'm');

    if (!m)
        return false;
    form->m = m;
    form->n = take_extent(&word, 'n');
    form->k = take_extent(&word, 'k');
    return true;
}

static void apply(ptx_modified *modified, const modifier *found)
{
    switch (found->effect) {
    case SETS_NOTHING:
        break;
    case SETS_FIELD:
        ((uint8_t *)&modified->form)[found->field] = found->value;
        break;
    case SETS_FLAG:
        modified->form.flags |= found->value;
        break;
    case SETS_LAYOUT:
        modified->form.layouts[modified->layout_count++] = found->value;
        break;
    case SETS_POLICY:
        modified->has_policy = true;
        break;
    }
}

bool ptx_apply_modifier(ptx_modified *modified, ptx_span word)
{
    ws_type type = ptx_type_named(word);

    if (type != WS_NONE) {
        modified->form.types[modified->type_count++] = type;
        return true;
    }
    for (size_t i = 0; i < WS_COUNT(modifiers); i++) {
        if (ptx_span_is(word, modifiers[i].word)) {
            apply(modified, &modifiers[i]);
            return true;
        }
    }
    return apply_shape(&modified->form, word);
}
