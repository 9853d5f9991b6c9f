#include "core/ptx/table.h"

// clang-format off
#define UNSIGNED "u16|u32|u64"
#define SIGNED "s16|s32|s64"
#define INTEGER UNSIGNED "|" SIGNED
#define ANY_INTEGER "u8|s8|" INTEGER
#define WORD "u32|s32"
#define LONG WORD "|u64|s64"
#define BITS "b16|b32|b64"
#define HALF "f16|f16x2"
#define BRAIN "bf16|bf16x2"
#define SCALAR BITS "|" INTEGER "|f32|f64"
#define STORED "b8|u8|s8|b128|" SCALAR

#define ROUND "rn|rz|rm|rp"
#define TO_INTEGER "rni|rzi|rmi|rpi"
#define ORDERED "eq|ne|lt|le|gt|ge"
#define COMPARE_UNSIGNED ORDERED "|lo=lt|ls=le|hi=gt|hs=ge"
#define COMPARE_FLOAT ORDERED "|equ|neu|ltu|leu|gtu|geu|num|nan"
#define LOGIC "and|or|xor"

#define SHARED "shared|shared::cta|shared::cluster"
#define PARAM "param|param::entry|param::func"
#define SPACE "global|local|const|" SHARED "|" PARAM
#define WRITABLE "global|local|param|param::func|" SHARED
#define SCOPE "cta|cluster|gpu|sys"
#define L1_HINT "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate"
#define L2_HINT "L2::evict_normal|L2::evict_first|L2::evict_last"
#define FETCH " ?L2::64B|L2::128B|L2::256B"
#define POLICY " ?L2::cache_hint"
#define ACCESS " ?" L2_HINT POLICY " ?v2|v4|v8 " STORED
#define ATOM "?relaxed|acquire|release|acq_rel ?" SCOPE " ?global|" SHARED POLICY " "
#define RED "?relaxed|release ?" SCOPE " ?global|" SHARED POLICY " "
#define MBARRIER " ?cta|cluster ?" SHARED " b64"
#define ARRIVE " ?release|relaxed" MBARRIER
#define WAIT " ?acquire|relaxed" MBARRIER

#define MMA "sync aligned row col "
#define WMMA "sync ?aligned row|col "
#define WMMA_MMA "mma= " WMMA "row|col "
#define WMMA_AT " ?global|shared|shared::cta "
#define WMMA_K16 "m16n16k16|m8n32k16|m32n8k16"
#define FRAGMENTS "D; A B C"

#define SPARSE "sp|sp::ordered_metadata=sp " MMA
#define SPARSE_FRAGMENTS FRAGMENTS " b32 #u32"
#define WGMMA "mma_async= sync aligned m64nNk"

#define BULK "async= bulk= "
#define TO_SHARED "=shared shared::cta=|shared::cluster= "
#define TO_CLUSTER "=shared shared::cluster= "
#define REPORTED " mbarrier::complete_tx::bytes="
#define BULK_LOAD(to) BULK "=load " to "global=" REPORTED POLICY
#define BULK_STORE BULK "=store global shared::cta= bulk_group=" POLICY
#define BULK_PEER BULK "=peer " TO_CLUSTER "shared::cta=" REPORTED
#define BULK_PREFETCH BULK "prefetch L2= global" POLICY
#define TILE " tensor= 1d=rank1|2d=rank2|3d=rank3|4d=rank4|5d=rank5 ?tile="
#define COLUMNS(word) " tensor= 3d=rank3|4d=rank4|5d=rank5 " word "=im2col"
#define REDUCTION " reduce= add|min|max|inc|dec|" LOGIC
#define REPLACE "replace= tile= ?global|shared::cta b1024= "
#define REMOTE "async= =reports ?shared::cluster" REPORTED

#define TEXELS "=global =nc "
#define GEOMETRY " 1d|2d|3d|a1d|a2d "
#define TEX TEXELS "?base=|level|grad"
#define EXTENT "width|height|depth"
#define IMAGE_QUERY EXTENT "|channel_data_type|channel_order|array_size"
#define BOUNDARY " =global ?trap=|clamp|zero"
#define RAW " ?v2|v4 b8|" BITS BOUNDARY

#define UNARY "t; t"
#define BINARY "t; t t"
#define TERNARY "t; t t t"
#define CONVERT "~t; ~t1"

#define OP(a) { WS_OP_##a }
#define OP2(a, b) { WS_OP_##a, WS_OP_##b }
#define OP3(a, b, c) { WS_OP_##a, WS_OP_##b, WS_OP_##c }
#define VIDEO { WS_OP_VADD, WS_OP_VSUB, WS_OP_VABSDIFF, WS_OP_VMIN, WS_OP_VMAX, WS_OP_VAVRG }
#define UNBUILT(name, modifiers) { name, OP(UNSUPPORTED), modifiers, "" }

/* Each comparison comes plain, and combined with a predicate. */
#define SETP(modifiers, results) \
    { "setp", OP(SETP), modifiers, results "; t t" }, \
    { "setp", OP(SETP), LOGIC " " modifiers, results "; t t !pred" }
#define SET(modifiers) \
    { "set", OP(SET), modifiers, "t; t1 t1" }, \
    { "set", OP(SET), LOGIC " " modifiers, "t; t1 t1 !pred" }
#define SET_RESULT " u32|s32|f32|f16|bf16 "
#define ATOMIC(modifiers) \
    { "atom", OP(ATOM), ATOM modifiers, "*_t; [] *t" }, \
    { "red", OP(RED), RED modifiers, "; [] *t" }
#define REDUCE_IN_BULK(modifiers) \
    { "cp", OP(BULK_COPY), BULK_STORE " reduce= " modifiers, "; [] [shared] u32" }, \
    { "cp", OP(BULK_COPY), BULK_PEER " reduce= " modifiers, "; [] [] u32 []" }
#define WARPGROUP(dense, sparse, types) \
    { "wgmma", OP(WGMMA), WGMMA dense " " types, "" }, \
    { "wgmma", OP(WGMMA), "sp " WGMMA sparse " " types, "" }
#define WMMA_ACCUMULATOR(modifiers) \
    { "wmma", OP(WMMA_LOAD), "load= c " WMMA modifiers, "part; [] ?u32" }, \
    { "wmma", OP(WMMA_STORE), "store= d " WMMA modifiers, "; [] part ?u32" }
#define WMMA_FACTOR(modifiers) \
    { "wmma", OP(WMMA_LOAD), "load= sync ?aligned " modifiers, "part; [] ?u32" }

const ptx_row ptx_rows[] = {
    /* integer arithmetic */
    { "add|sub", OP2(ADD, SUB), INTEGER, BINARY },
    { "add|sub", OP2(ADD, SUB), "sat s32", BINARY },
    { "add|sub", OP2(ADD, SUB), "cc " LONG, BINARY },
    { "add", OP(ADD), "u16x2|s16x2", BINARY },
    { "addc|subc", OP2(ADDC, SUBC), "?cc " LONG, BINARY },
    { "mul", OP(MUL), "lo|hi " INTEGER, BINARY },
    { "mul", OP(MUL), "wide u16|s16|" WORD, "wide; t t" },
    { "mad", OP(MAD), "lo|hi " INTEGER, TERNARY },
    { "mad", OP(MAD), "wide u16|s16|" WORD, "wide; t t wide" },
    { "mad", OP(MAD), "lo|hi cc " LONG, TERNARY },
    { "mad|mad24", OP2(MAD, MAD24), "hi sat s32", TERNARY },
    { "madc", OP(MADC), "lo|hi ?cc " LONG, TERNARY },
    { "mul24", OP(MUL24), "lo|hi " WORD, BINARY },
    { "mad24", OP(MAD24), "lo|hi " WORD, TERNARY },
    { "sad", OP(SAD), INTEGER, TERNARY },
    { "div|rem", OP2(DIV, REM), INTEGER, BINARY },
    { "abs|neg", OP2(ABS, NEG), SIGNED, UNARY },
    { "min|max", OP2(MIN, MAX), INTEGER "|u16x2|s16x2", BINARY },
    { "min|max", OP2(MIN, MAX), "relu s32|s16x2", BINARY },
    { "dp4a", OP(DP4A), WORD " " WORD, "u32; t t1 u32" },
    { "dp2a", OP(DP2A), "lo|hi " WORD " " WORD, "u32; t t1 u32" },

    /* floating point */
    { "add|sub|mul", OP3(ADD, SUB, MUL), "?" ROUND " ?ftz ?sat f32", BINARY },
    { "add|sub|mul", OP3(ADD, SUB, MUL), "?" ROUND " f64", BINARY },
    { "add|sub|mul", OP3(ADD, SUB, MUL), "?rn ?ftz ?sat " HALF, BINARY },
    { "add|sub|mul", OP3(ADD, SUB, MUL), "?rn " BRAIN, BINARY },
    { "fma|mad", OP2(FMA, MAD), ROUND " ?ftz ?sat f32", TERNARY },
    { "fma|mad", OP2(FMA, MAD), ROUND " f64", TERNARY },
    { "fma", OP(FMA), "rn ?ftz|oob ?sat|relu " HALF, TERNARY },
    { "fma", OP(FMA), "rn ?oob ?relu " BRAIN, TERNARY },
    UNBUILT("fma", ROUND " ?relu " BRAIN),
    UNBUILT("add|sub|mul|fma", "?" ROUND " ?ftz f32x2"),
    UNBUILT("add|sub|fma", "?" ROUND " ?sat f32 f16|bf16"),
    { "div", OP(DIV), "approx|full|" ROUND " ?ftz f32", BINARY },
    { "div", OP(DIV), ROUND " f64", BINARY },
    { "abs|neg", OP2(ABS, NEG), "?ftz f32|" HALF, UNARY },
    { "abs|neg", OP2(ABS, NEG), "f64|" BRAIN, UNARY },
    { "min|max", OP2(MIN, MAX), "?ftz ?NaN f32", BINARY " ..." },
    { "min|max", OP2(MIN, MAX), "?ftz ?NaN " HALF, BINARY },
    { "min|max", OP2(MIN, MAX), "?ftz ?NaN xorsign abs= f32|" HALF, BINARY },
    { "min|max", OP2(MIN, MAX), "?NaN " BRAIN, BINARY },
    { "min|max", OP2(MIN, MAX), "?NaN xorsign abs= " BRAIN, BINARY },
    { "min|max", OP2(MIN, MAX), "f64", BINARY },
    UNBUILT("min|max", "?ftz ?NaN abs f32"),
    { "rcp|sqrt", OP2(RCP, SQRT), "approx|" ROUND " ?ftz f32", UNARY },
    { "rcp|sqrt", OP2(RCP, SQRT), ROUND " f64", UNARY },
    { "rcp", OP(RCP), "approx ftz f64", UNARY },
    UNBUILT("rcp", ROUND " ftz f64"),
    { "rsqrt", OP(RSQRT), "approx ?ftz f32|f64", UNARY },
    { "sin|cos", OP2(SIN, COS), "approx ?ftz f32", UNARY },
    { "lg2|ex2", OP2(LG2, EX2), "approx ?ftz f32", UNARY },
    { "ex2", OP(EX2), "approx " HALF, UNARY },
    { "ex2", OP(EX2), "approx ftz " BRAIN, UNARY },
    { "tanh", OP(TANH), "approx f32|" HALF "|" BRAIN, UNARY },
    { "copysign", OP(COPYSIGN), "f32|f64", BINARY },
    { "testp", OP(TESTP), "finite|infinite|number|notanumber|normal|subnormal f32|f64", "pred; t" },

    /* bits */
    { "and|or|xor", OP3(AND, OR, XOR), BITS, BINARY },
    { "and|or|xor", OP3(AND, OR, XOR), "pred", "t; !t !t" },
    { "not|cnot", OP2(NOT, CNOT), BITS, UNARY },
    { "not", OP(NOT), "pred", "t; !t" },
    { "lop3", OP(LOP3), "b32", "t; t t t #u32" },
    { "lop3", OP(LOP3), "and|or b32", "_t+pred; t t t #u32 !pred" },
    { "shl", OP(SHL), BITS, "t; t u32" },
    { "shr", OP(SHR), BITS "|" INTEGER, "t; t u32" },
    { "shf", OP(SHF), "l|r clamp|wrap b32", "t; t t u32" },
    { "popc|clz", OP2(POPC, CLZ), "b32|b64", "u32; t" },
    { "bfind", OP(BFIND), "?shiftamt " LONG, "u32; t" },
    { "fns", OP(FNS), "b32", "t; t u32 s32" },
    { "brev", OP(BREV), "b32|b64", UNARY },
    { "bfe", OP(BFE), LONG, "t; t u32 u32" },
    { "bfi", OP(BFI), "b32|b64", "t; t t u32 u32" },
    { "szext", OP(SZEXT), "clamp|wrap " WORD, "t; t u32" },
    { "bmsk", OP(BMSK), "clamp|wrap b32", "t; u32 u32" },
    { "prmt", OP(PRMT), "b32 ?f4e|b4e|rc8|ecl|ecr|rc16", TERNARY },

    /* video */
    { "vadd|vsub|vabsdiff|vmin|vmax", VIDEO, WORD " " WORD " " WORD " ?sat", "t; t1 t2 ..." },
    { "vadd|vsub|vabsdiff|vmin|vmax", VIDEO, WORD " " WORD " " WORD " ?sat add|min|max",
      "t; t1 t2 t" },
    { "vadd2|vsub2|vabsdiff2|vmin2|vmax2|vavrg2", VIDEO, "=v2 " WORD " " WORD " " WORD " ?sat|add",
      "t; t1 t2 t" },
    { "vadd4|vsub4|vabsdiff4|vmin4|vmax4|vavrg4", VIDEO, "=v4 " WORD " " WORD " " WORD " ?sat|add",
      "t; t1 t2 t" },
    { "vset", OP(VSET), WORD " " WORD " " ORDERED, "u32; t t1 ..." },
    { "vset", OP(VSET), WORD " " WORD " " ORDERED " add|min|max", "u32; t t1 u32" },
    { "vset2", OP(VSET), "=v2 " WORD " " WORD " " ORDERED " ?add", "u32; t t1 u32" },
    { "vset4", OP(VSET), "=v4 " WORD " " WORD " " ORDERED " ?add", "u32; t t1 u32" },
    UNBUILT("vshl|vshr|vmad", "*"),

    /* comparison and selection */
    SETP("eq|ne " BITS, "_pred|pred"),
    SETP(COMPARE_UNSIGNED " " UNSIGNED, "_pred|pred"),
    SETP(ORDERED " " SIGNED, "_pred|pred"),
    SETP(COMPARE_FLOAT " ?ftz f32|f16x2", "_pred|pred"),
    SETP(COMPARE_FLOAT " f64|bf16x2", "_pred|pred"),
    SETP(COMPARE_FLOAT " ?ftz f16", "pred"),
    SETP(COMPARE_FLOAT " bf16", "pred"),
    SET("eq|ne" SET_RESULT BITS),
    SET(COMPARE_UNSIGNED SET_RESULT UNSIGNED),
    SET(ORDERED SET_RESULT SIGNED),
    SET(COMPARE_FLOAT " ?ftz" SET_RESULT "f32"),
    SET(COMPARE_FLOAT SET_RESULT "f64"),
    SET(COMPARE_FLOAT " ?ftz u16|s16|f16|bf16|" WORD " f16"),
    SET(COMPARE_FLOAT " u16|s16|bf16|" WORD " bf16"),
    SET(COMPARE_FLOAT " ?ftz f16x2|" WORD " f16x2"),
    SET(COMPARE_FLOAT " bf16x2|" WORD " bf16x2"),
    { "selp", OP(SELP), SCALAR, "t; t t !pred" },
    { "slct", OP(SLCT), SCALAR " s32", "t; t t t1" },
    { "slct", OP(SLCT), "?ftz " SCALAR " f32", "t; t t t1" },

    /* movement and conversion; instruction.c also lets mov pack and unpack */
    { "mov", OP(MOV), "?v2|v4 b128|" SCALAR, "*t; *%&t" },
    { "mov", OP(MOV), "pred", "t; !%t" },
    { "cvt", OP(CVT), "?sat " ANY_INTEGER " " ANY_INTEGER, "~t; ~%t1" },
    { "cvt", OP(CVT), ROUND " ?ftz ?sat f32 f64|" ANY_INTEGER, CONVERT },
    { "cvt", OP(CVT), ROUND " ?sat f16|f64 " ANY_INTEGER, CONVERT },
    { "cvt", OP(CVT), ROUND " bf16 f64|" ANY_INTEGER, CONVERT },
    { "cvt", OP(CVT), TO_INTEGER " ?ftz ?sat " ANY_INTEGER " f32", CONVERT },
    { "cvt", OP(CVT), TO_INTEGER " ?sat " ANY_INTEGER " f16|bf16|f64", CONVERT },
    { "cvt", OP(CVT), "?" TO_INTEGER " ?ftz ?sat f32 f32", CONVERT },
    { "cvt", OP(CVT), "?" TO_INTEGER " ?sat f64 f64", CONVERT },
    { "cvt", OP(CVT), "?" TO_INTEGER " ?sat f16 f16", CONVERT },
    { "cvt", OP(CVT), "?" TO_INTEGER " bf16 bf16", CONVERT },
    { "cvt", OP(CVT), "?ftz ?sat f32 f16", CONVERT },
    { "cvt", OP(CVT), "?" ROUND " ?ftz f32 bf16", CONVERT },
    { "cvt", OP(CVT), "?ftz ?sat f64 f32", CONVERT },
    { "cvt", OP(CVT), "?sat f64 f16", CONVERT },
    { "cvt", OP(CVT), "?" ROUND " f16|f64 bf16", CONVERT },
    { "cvt", OP(CVT), "?" ROUND " bf16 f16", CONVERT },
    { "cvt", OP(CVT), ROUND " ?ftz ?sat f16 f32", CONVERT },
    { "cvt", OP(CVT), ROUND " ?ftz bf16 f32", CONVERT },
    { "cvt", OP(CVT), ROUND " ?sat f16 f64", CONVERT },
    { "cvt", OP(CVT), "rn|rz ?relu ?satfinite f16|bf16|tf32 f32", CONVERT },
    { "cvt", OP(CVT), "rna ?satfinite tf32 f32", CONVERT },
    { "cvt", OP(CVT), "rn|rz ?relu ?satfinite f16x2|bf16x2 f32", "t; t1 t1" },
    { "cvt", OP(CVT), "rn satfinite ?relu e4m3x2|e5m2x2 f32", "t; t1 t1" },
    { "cvt", OP(CVT), "rn satfinite ?relu e4m3x2|e5m2x2 f16x2", "t; t1" },
    { "cvt", OP(CVT), "rn ?relu f16x2 e4m3x2|e5m2x2", "t; t1" },
    { "cvt", OP(CVT_PACK), "pack= sat u16|s16 s32", "u32; t1 t1" },
    { "cvt", OP(CVT_PACK), "pack= sat u2|s2|u4|s4|u8|s8 s32 b32", "u32; t1 t1 t2" },
    UNBUILT("cvt", "rs|e2m1x2|e2m3x2|e3m2x2|ue8m0x2|s2f6x2 *"),
    { "cvta", OP(CVTA), SPACE " u64", "t; &t" },
    { "cvta", OP(CVTA), "to " SPACE " u64", "t; t" },
    { "isspacep", OP(ISSPACEP), "=peer " TO_CLUSTER, "pred; u64" },
    { "isspacep", OP(ISSPACEP), SPACE, "pred; u64" },
    { "mapa", OP(MAPA), "?shared::cluster u32|u64", "t; &t u32" },
    { "getctarank", OP(GETCTARANK), "?shared::cluster u32|u64", "u32; &t" },

    /* across a warp */
    { "shfl", OP(SHFL), "sync up|down|bfly|idx b32", "t|pred; t b32 b32 b32" },
    { "vote", OP(VOTE), "sync all|any|uni=unanimous pred", "t; !pred b32" },
    { "vote", OP(VOTE), "sync ballot b32", "t; !pred b32" },
    UNBUILT("shfl", "up|down|bfly|idx b32"),
    UNBUILT("vote", "all|any|uni|ballot pred|b32"),
    { "match", OP(MATCH), "any sync b32|b64", "b32; t b32" },
    { "match", OP(MATCH), "all sync b32|b64", "_b32|pred; t b32" },
    { "redux", OP(REDUX), "sync add|min|max " WORD, "t; t b32" },
    { "redux", OP(REDUX), "sync " LOGIC " b32", "t; t b32" },
    UNBUILT("redux", "sync min|max ?abs ?NaN f32"),
    { "elect", OP(ELECT), "sync", "_u32+pred; b32" },
    { "activemask", OP(ACTIVEMASK), "b32", "t;" },

    /* matrices */
    { "mma", OP(MMA), "sync aligned row|col row|col m8n8k4 f16 f16 f16 f16", FRAGMENTS },
    { "mma", OP(MMA), "sync aligned row|col row|col m8n8k4 f32 f16 f16 f16|f32", FRAGMENTS },
    { "mma", OP(MMA), MMA "m16n8k8|m16n8k16 f16 f16 f16 f16", FRAGMENTS },
    { "mma", OP(MMA), MMA "m16n8k8|m16n8k16 f32 f16 f16 f32", FRAGMENTS },
    { "mma", OP(MMA), MMA "m16n8k8|m16n8k16 f32 bf16 bf16 f32", FRAGMENTS },
    { "mma", OP(MMA), MMA "m16n8k4|m16n8k8 f32 tf32 tf32 f32", FRAGMENTS },
    { "mma", OP(MMA), MMA "m16n8k16|m16n8k32 f16 e4m3|e5m2 e4m3|e5m2 f16", FRAGMENTS },
    { "mma", OP(MMA), MMA "m16n8k16|m16n8k32 f32 e4m3|e5m2 e4m3|e5m2 f32", FRAGMENTS },
    { "mma", OP(MMA), MMA "m8n8k4|m16n8k4|m16n8k8|m16n8k16 ?" ROUND " f64 f64 f64 f64", FRAGMENTS },
    { "mma", OP(MMA), MMA "m8n8k16|m16n8k16|m16n8k32 ?satfinite s32 u8|s8 u8|s8 s32", FRAGMENTS },
    { "mma", OP(MMA), MMA "m8n8k32|m16n8k32|m16n8k64 ?satfinite s32 u4|s4 u4|s4 s32", FRAGMENTS },
    { "mma", OP(MMA), MMA "m8n8k128|m16n8k128|m16n8k256 s32 b1 b1 s32 and|xor popc=", FRAGMENTS },
    { "mma", OP(MMA), SPARSE "m16n8k16|m16n8k32 f16 f16 f16 f16", SPARSE_FRAGMENTS },
    { "mma", OP(MMA), SPARSE "m16n8k16|m16n8k32 f32 f16 f16 f32", SPARSE_FRAGMENTS },
    { "mma", OP(MMA), SPARSE "m16n8k16|m16n8k32 f32 bf16 bf16 f32", SPARSE_FRAGMENTS },
    { "mma", OP(MMA), SPARSE "m16n8k8|m16n8k16 f32 tf32 tf32 f32", SPARSE_FRAGMENTS },
    { "mma", OP(MMA), SPARSE "m16n8k64 f32 e4m3|e5m2 e4m3|e5m2 f32", SPARSE_FRAGMENTS },
    { "mma", OP(MMA), SPARSE "m16n8k32|m16n8k64 ?satfinite s32 u8|s8 u8|s8 s32", SPARSE_FRAGMENTS },
    { "mma", OP(MMA), SPARSE "m16n8k64|m16n8k128 ?satfinite s32 u4|s4 u4|s4 s32", SPARSE_FRAGMENTS },
    UNBUILT("mma", "block_scale|kind::f8f6f4 *"),
    /* warpgroup.c reads the operands of these */
    WARPGROUP("16", "32", "f16|f32 f16 f16"),
    WARPGROUP("16", "32", "f32 bf16 bf16"),
    WARPGROUP("8", "16", "f32 tf32 tf32"),
    WARPGROUP("32", "64", "f16|f32 e4m3|e5m2 e4m3|e5m2"),
    WARPGROUP("32", "64", "?satfinite s32 u8|s8 u8|s8"),
    { "wgmma", OP(WGMMA), WGMMA "256 s32 b1 b1 and popc=", "" },
    { "wgmma", OP(NOP), "fence= sync aligned", ";" },
    { "wgmma", OP(WGMMA_COMMIT), "commit_group= sync aligned", ";" },
    { "wgmma", OP(WGMMA_WAIT), "wait_group= sync aligned", "; #u32" },
    WMMA_FACTOR("a|b row|col " WMMA_K16 WMMA_AT "f16|bf16|s8|u8"),
    WMMA_FACTOR("a|b row|col m16n16k8" WMMA_AT "tf32"),
    WMMA_FACTOR("a|b row|col m8n8k4" WMMA_AT "f64"),
    WMMA_FACTOR("a row m8n8k32" WMMA_AT "s4|u4"),
    WMMA_FACTOR("b col m8n8k32" WMMA_AT "s4|u4"),
    WMMA_FACTOR("a row m8n8k128" WMMA_AT "b1"),
    WMMA_FACTOR("b col m8n8k128" WMMA_AT "b1"),
    WMMA_ACCUMULATOR(WMMA_K16 WMMA_AT "f16|f32|s32"),
    WMMA_ACCUMULATOR("m16n16k8" WMMA_AT "f32"),
    WMMA_ACCUMULATOR("m8n8k4" WMMA_AT "f64"),
    WMMA_ACCUMULATOR("m8n8k32|m8n8k128" WMMA_AT "s32"),
    { "wmma", OP(WMMA_MMA), WMMA_MMA WMMA_K16 " f16|f32 f16|f32", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), WMMA_MMA WMMA_K16 " f32 bf16 bf16 f32", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), WMMA_MMA WMMA_K16 " s32 s8 s8 s32 ?satfinite", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), WMMA_MMA WMMA_K16 " s32 u8 u8 s32 ?satfinite", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), WMMA_MMA "m16n16k8 f32 tf32 tf32 f32", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), WMMA_MMA "m8n8k4 ?" ROUND " f64 f64 f64 f64", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), "mma= " MMA "m8n8k32 s32 s4 s4 s32 ?satfinite", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), "mma= " MMA "m8n8k32 s32 u4 u4 s32 ?satfinite", FRAGMENTS },
    { "wmma", OP(WMMA_MMA), "mma= " MMA "m8n8k128 s32 b1 b1 s32 and|xor popc=", FRAGMENTS },
    { "ldmatrix", OP(LDMATRIX), "sync aligned m8n8 x1|x2|x4 ?trans ?shared|shared::cta b16",
      "*b32; []" },
    { "stmatrix", OP(STMATRIX), "sync aligned m8n8 x1|x2|x4 ?trans ?shared|shared::cta b16",
      "; [] *b32" },
    UNBUILT("ldmatrix|stmatrix", "m16n16|m8n16|m16n8 *"),
    { "movmatrix", OP(MOVMATRIX), "sync aligned m8n8 trans b16", "b32; b32" },

    /* loads, stores and atomics */
    { "ld", OP(LD), "?weak ?" SPACE " ?ca|cg|cs|lu|cv|" L1_HINT FETCH ACCESS, "*~t; []" },
    { "ld", OP(LD), "global nc ?ca|cg|cs|" L1_HINT FETCH ACCESS, "*~t; []" },
    { "ld", OP(LD), "volatile ?global|local|" SHARED FETCH " ?v2|v4|v8 " STORED, "*~t; []" },
    { "ld", OP(LD), "relaxed|acquire " SCOPE " ?mmio ?global|" SHARED " ?" L1_HINT FETCH ACCESS,
      "*~t; []" },
    { "ldu", OP(LD), "?global ?v2|v4 " STORED, "*~t; []" },
    { "st", OP(ST), "?weak ?" WRITABLE " ?wb|cg|cs|wt|" L1_HINT ACCESS, "; [] *~t" },
    { "st", OP(ST), "volatile ?global|local|" SHARED " ?v2|v4|v8 " STORED, "; [] *~t" },
    { "st", OP(ST), "relaxed|release " SCOPE " ?mmio ?global|" SHARED " ?" L1_HINT ACCESS,
      "; [] *~t" },
    { "st", OP(ST), REMOTE " ?weak|cluster= ?v2|v4 b32|b64|f32|f64|" LONG, "; [] *t []" },
    { "red", OP(RED), REMOTE " relaxed= cluster= inc|dec u32", "; [] t []" },
    { "red", OP(RED), REMOTE " relaxed= cluster= min|max " WORD, "; [] t []" },
    { "red", OP(RED), REMOTE " relaxed= cluster= " LOGIC " b32", "; [] t []" },
    { "red", OP(RED), REMOTE " relaxed= cluster= add " WORD "|u64", "; [] t []" },
    UNBUILT("st|red", "async|bulk *"),
    ATOMIC(LOGIC " b32|b64"),
    ATOMIC("add " WORD "|u64|f32|f64"),
    ATOMIC("min|max " LONG),
    ATOMIC("inc|dec u32"),
    ATOMIC("add noftz " HALF "|" BRAIN),
    ATOMIC("add v2|v4 f32"),
    ATOMIC("add|min|max noftz v2|v4|v8 f16|bf16"),
    ATOMIC("add|min|max noftz v2|v4 f16x2|bf16x2"),
    { "atom", OP(ATOM), ATOM "exch b32|b64|b128", "_t; [] t" },
    { "atom", OP(ATOM), ATOM "cas " BITS "|b128", "_t; [] t t" },
    { "prefetch", OP(PREFETCH), "?global|local L1|L2", "; []" },
    { "prefetch", OP(PREFETCH), "?global =L2 L2::evict_last|L2::evict_normal", "; []" },
    { "prefetchu", OP(PREFETCH), "L1", "; []" },
    { "prefetch", OP(NOP), "?const=|param= tensormap=", "; []" },
    { "createpolicy", OP(CREATEPOLICY),
      "fractional= " L2_HINT "|L2::evict_unchanged ?L2::evict_first|L2::evict_unchanged b64",
      "t; ?f32" },
    { "createpolicy", OP(CREATEPOLICY),
      "range= ?global " L2_HINT "|L2::evict_unchanged ?L2::evict_first|L2::evict_unchanged b64",
      "t; [] u32 u32" },
    { "createpolicy", OP(CREATEPOLICY), "cvt= L2= b64", UNARY },
    { "membar", OP(FENCE), "=sc cta|gl|sys", ";" },
    { "fence", OP(FENCE), "=acq_rel ?sc|acq_rel|acquire|release " SCOPE, ";" },
    { "fence|membar", OP(FENCE), "=acq_rel proxy alias=", ";" },
    { "fence", OP(FENCE), "=acq_rel proxy async= ?global|" SHARED, ";" },
    { "fence", OP(FENCE), "proxy tensormap::generic= release " SCOPE, ";" },
    { "fence", OP(FENCE), "proxy tensormap::generic= acquire " SCOPE, "; [] #u32" },
    { "fence", OP(FENCE), "mbarrier_init= release cluster=", ";" },
    { "fence", OP(FENCE), "?proxy ?async::generic= acquire sync_restrict::shared::cluster= cluster=",
      ";" },
    { "fence", OP(FENCE), "?proxy ?async::generic= release sync_restrict::shared::cta= cluster=",
      ";" },

    /* asynchronous copies and their barriers */
    { "cp", OP(CP_ASYNC), "async= ca|cg shared|shared::cta global=" POLICY FETCH,
      "; [] [global] #u32 ?u32" },
    { "cp", OP(CP_ASYNC_COMMIT), "async= commit_group=", ";" },
    { "cp", OP(CP_ASYNC_WAIT_GROUP), "async= wait_group=", "; #u32" },
    { "cp", OP(CP_ASYNC_WAIT_ALL), "async= wait_all=", ";" },
    { "cp", OP(CP_ASYNC_ARRIVE), "async= mbarrier= arrive= ?noinc ?shared|shared::cta b64", "; []" },
    { "cp", OP(BULK_COMMIT), "async= bulk= commit_group=", ";" },
    { "cp", OP(BULK_WAIT), "async= bulk= wait_group= ?read", "; #u32" },
    { "cp", OP(BULK_COPY), BULK_LOAD(TO_SHARED), "; [] [global] u32 []" },
    { "cp", OP(BULK_COPY), BULK_LOAD(TO_CLUSTER) " multicast::cluster", "; [] [global] u32 [] u16" },
    { "cp", OP(BULK_COPY), BULK_STORE, "; [] [shared] u32" },
    { "cp", OP(BULK_COPY), BULK_PEER, "; [] [] u32 []" },
    { "cp", OP(BULK_COPY), BULK_PREFETCH, "; [] u32" },
    REDUCE_IN_BULK(LOGIC " b32|b64"),
    REDUCE_IN_BULK("add " WORD "|u64|f32|f64"),
    REDUCE_IN_BULK("add noftz f16|bf16"),
    REDUCE_IN_BULK("min|max f16|bf16|" LONG),
    REDUCE_IN_BULK("inc|dec u32"),
    { "cp", OP(BULK_COPY), BULK_LOAD(TO_SHARED) TILE, "; [] [map] []" },
    { "cp", OP(BULK_COPY), BULK_LOAD(TO_SHARED) COLUMNS("im2col"), "; [] [map] [] offsets" },
    { "cp", OP(BULK_COPY), BULK_LOAD(TO_CLUSTER) TILE " multicast::cluster", "; [] [map] [] u16" },
    { "cp", OP(BULK_COPY), BULK_LOAD(TO_CLUSTER) COLUMNS("im2col") " multicast::cluster",
      "; [] [map] [] offsets u16" },
    { "cp", OP(BULK_COPY), BULK_STORE TILE, "; [map] [shared]" },
    { "cp", OP(BULK_COPY), BULK_STORE COLUMNS("im2col_no_offs"), "; [map] [shared]" },
    { "cp", OP(BULK_COPY), BULK_STORE TILE REDUCTION, "; [map] [shared]" },
    { "cp", OP(BULK_COPY), BULK_STORE COLUMNS("im2col_no_offs") REDUCTION, "; [map] [shared]" },
    { "cp", OP(BULK_COPY), BULK_PREFETCH TILE, "; [map]" },
    { "cp", OP(BULK_COPY), BULK_PREFETCH COLUMNS("im2col"), "; [map] offsets" },
    UNBUILT("cp", "tile::gather4|tile::scatter4|im2col::w|im2col::w::128|cta_group::1|cta_group::2|"
                  "cp_mask *"),
    { "tensormap", OP(TENSORMAP_REPLACE), REPLACE "global_address b64", "; [] t" },
    { "tensormap", OP(TENSORMAP_REPLACE), REPLACE "rank b32", "; [] t" },
    { "tensormap", OP(TENSORMAP_REPLACE), REPLACE "global_stride b64", "; [] #u32 t" },
    { "tensormap", OP(TENSORMAP_REPLACE), REPLACE "box_dim|global_dim|element_stride b32",
      "; [] #u32 t" },
    { "tensormap", OP(TENSORMAP_REPLACE),
      REPLACE "elemtype|interleave_layout|swizzle_mode|fill_mode b32", "; [] #t" },
    { "tensormap", OP(TENSORMAP_COPY),
      "cp_fenceproxy= global shared::cta= tensormap::generic= release= cta=|cluster=|gpu=|sys= "
      "sync aligned", "; [] [shared] #u32" },
    UNBUILT("tensormap", "swizzle_atomicity *"),
    { "mbarrier", OP(MBARRIER_INIT), "init= ?shared|shared::cta b64", "; [] u32" },
    { "mbarrier", OP(MBARRIER_INVAL), "inval= ?shared|shared::cta b64", "; []" },
    { "mbarrier", OP(MBARRIER_ARRIVE), "arrive=" ARRIVE, "_t; [] ?u32" },
    { "mbarrier", OP(MBARRIER_ARRIVE), "arrive= expect_tx|noComplete" ARRIVE, "_t; [] u32" },
    { "mbarrier", OP(MBARRIER_ARRIVE_DROP), "arrive_drop=" ARRIVE, "_t; [] ?u32" },
    { "mbarrier", OP(MBARRIER_ARRIVE_DROP), "arrive_drop= expect_tx|noComplete" ARRIVE,
      "_t; [] u32" },
    { "mbarrier", OP(MBARRIER_EXPECT_TX), "expect_tx= ?relaxed" MBARRIER, "; [] u32" },
    { "mbarrier", OP(MBARRIER_COMPLETE_TX), "complete_tx= ?relaxed" MBARRIER, "; [] u32" },
    { "mbarrier", OP(MBARRIER_WAIT), "test_wait=" WAIT, "pred; [] t" },
    { "mbarrier", OP(MBARRIER_WAIT), "test_wait= parity" WAIT, "pred; [] u32" },
    { "mbarrier", OP(MBARRIER_WAIT), "try_wait" WAIT, "pred; [] t ?u32" },
    { "mbarrier", OP(MBARRIER_WAIT), "try_wait parity" WAIT, "pred; [] u32 ?u32" },
    { "mbarrier", OP(MBARRIER_PENDING_COUNT), "pending_count= b64", "u32; t" },

    /* the stack and control; call.c reads the operands of call and brx */
    { "alloca", OP(ALLOCA), "?local= u32|u64", "t; t ?#u32" },
    { "stacksave", OP(STACKSAVE), "u32|u64", "t;" },
    { "stackrestore", OP(STACKRESTORE), "u32|u64", "; t" },
    { "bra", OP(BRA), "?uni", "; label" },
    { "brx", OP(BRX), "idx= ?uni", "" },
    { "call", OP(CALL), "?uni", "" },
    { "ret", OP(RET), "?uni", ";" },
    { "exit|trap", OP2(EXIT, TRAP), "", ";" },
    { "nanosleep", OP(NANOSLEEP), "u32", "; t" },
    { "bar", OP(BAR_WARP), "warp= sync", "; b32" },
    { "bar|barrier", OP(BAR_SYNC), "?cta= sync ?aligned", "; u32 ?u32" },
    { "bar|barrier", OP(BAR_ARRIVE), "?cta= arrive= ?aligned", "; u32 u32" },
    { "bar|barrier", OP(BAR_RED), "?cta= red= popc ?aligned u32", "t; u32 ?u32 !pred" },
    { "bar|barrier", OP(BAR_RED), "?cta= red= and|or ?aligned pred", "t; u32 ?u32 !pred" },
    { "barrier", OP(CLUSTER_ARRIVE), "cluster= arrive= =release ?release|relaxed ?aligned", ";" },
    { "barrier", OP(CLUSTER_WAIT), "cluster= wait= ?acquire ?aligned", ";" },
    { "setmaxnreg", OP(SETMAXNREG), "inc|dec sync aligned u32", "; #t" },
    { "griddepcontrol", OP(GRIDDEPCONTROL), "launch_dependents=|wait=", ";" },

    /* textures and surfaces; texture.c reads their operands */
    { "tex", OP(TEX), TEX GEOMETRY "v4 f16|f32|" WORD " s32|f32", "" },
    { "tex", OP(TEX), TEX GEOMETRY "v2 f16x2 s32|f32", "" },
    { "tex", OP(TEX), TEX " cube|acube v4 f16|f32|" WORD " f32", "" },
    { "tex", OP(TEX), TEX " cube|acube v2 f16x2 f32", "" },
    UNBUILT("tex", "2dms|a2dms *"),
    { "tld4", OP(TLD4), TEXELS "r=red|g=green|b=blue|a=alpha 2d|a2d|cube|acube v4 f32|" WORD " f32",
      "" },
    { "txq", OP(TXQ), TEXELS "level " EXTENT " b32", "" },
    { "txq", OP(TXQ), TEXELS IMAGE_QUERY "|num_mipmap_levels|num_samples|normalized_coords|"
      "force_unnormalized_coords|filter_mode|addr_mode_0|addr_mode_1|addr_mode_2 b32", "" },
    { "suq", OP(SUQ), TEXELS IMAGE_QUERY "|memory_layout b32", "" },
    { "istypep", OP(ISTYPEP), TEXELS "texref|samplerref|surfref", "" },
    { "suld", OP(SULD), "b=" GEOMETRY "?ca|cg|cs|cv" RAW, "" },
    { "sust", OP(SUST), "b=" GEOMETRY "?wb|cg|cs|wt" RAW, "" },
    { "sust", OP(SUST), "p 1d|2d|3d ?v2|v4 b32" BOUNDARY, "" },
    { "sured", OP(SURED), "b= add|min|max 1d|2d|3d " LONG BOUNDARY, "" },
    { "sured", OP(SURED), "b=|p and|or 1d|2d|3d b32" BOUNDARY, "" },
    { "sured", OP(SURED), "p add|min|max 1d|2d|3d b32|b64" BOUNDARY, "" },

    UNBUILT("tcgen05|multimem|clusterlaunchcontrol", "*"),
    UNBUILT("applypriority|discard|pmevent|brkpt", "*"),
};
// clang-format on

const size_t ptx_row_count = WS_COUNT(ptx_rows);
