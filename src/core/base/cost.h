/* The execution units, and the classes of operation whose costs a GPU description gives. */
#pragma once

#include "core/base/i18n.h"
#include "core/base/util.h"

/* Each sub-core has its own, but for the load/store and constant units, which the SM shares. */
typedef enum {
    WS_UNIT_ALU,
    WS_UNIT_FMA,
    WS_UNIT_IMAD,
    WS_UNIT_FP64,
    WS_UNIT_SFU,
    WS_UNIT_TENSOR,
    WS_UNIT_CONTROL,
    WS_UNIT_LSU,
    WS_UNIT_CONSTANT,
    WS_UNIT_COUNT,
} ws_unit;

/* X(NAME, key, unit, what the class covers) */
#define WS_COST_CLASSES(X) \
    X(INT_ADD, int_add, FMA, N_("32-bit add, subtract and move")) \
    X(LOGIC, logic, ALU, N_("32-bit logic, shift, compare, select, minimum and permute")) \
    X(INT_MUL, int_mul, IMAD, N_("32-bit multiply and multiply-add, low half")) \
    X(INT_WIDE, int_wide, IMAD, N_("32-bit multiply, high half or wide")) \
    X(INT_DIV, int_div, SFU, N_("32-bit divide and remainder")) \
    X(INT64_ADD, int64_add, ALU, N_("64-bit add and subtract")) \
    X(INT64_LOGIC, int64_logic, ALU, N_("64-bit shift, compare and minimum")) \
    X(INT64_MUL, int64_mul, IMAD, N_("64-bit multiply")) \
    X(INT64_DIV, int64_div, SFU, N_("64-bit divide and remainder")) \
    X(BIT_COUNT, bit_count, SFU, N_("population count, leading zeros and bit reversal")) \
    X(F16, f16, FMA, N_("half-precision arithmetic")) \
    X(F32, f32, FMA, N_("single-precision add, multiply and fma")) \
    X(F32_DIV, f32_div, SFU, N_("rounded single-precision divide")) \
    X(F32_RCP, f32_rcp, SFU, N_("rounded single-precision reciprocal")) \
    X(F32_SQRT, f32_sqrt, SFU, N_("rounded single-precision square root")) \
    X(APPROX, approx, SFU, N_("approximate functions that flush denormals")) \
    X(APPROX_SCALED, approx_scaled, SFU, N_("approximate functions that keep denormals")) \
    X(APPROX_TRIG, approx_trig, SFU, N_("approximate sine, cosine and divide")) \
    X(F64, f64, FP64, N_("double-precision add, multiply, fma and compare")) \
    X(F64_DIV, f64_div, FP64, N_("double-precision divide")) \
    X(F64_RCP, f64_rcp, FP64, N_("double-precision reciprocal")) \
    X(F64_SQRT, f64_sqrt, FP64, N_("double-precision square root")) \
    X(CONVERT, convert, SFU, N_("conversions to integers and to or from 64 bits")) \
    X(SHUFFLE, shuffle, LSU, N_("shuffle, match and warp reduction")) \
    X(VOTE, vote, ALU, N_("vote and active mask")) \
    X(SPECIAL_REGISTER, special_register, CONTROL, N_("reading a special register")) \
    X(TENSOR, tensor, TENSOR, N_("a matrix product of the size of m16n8k16 in half precision"))

typedef enum {
#define X(NAME, key, unit, help) WS_COST_##NAME,
    WS_COST_CLASSES(X)
#undef X
        WS_COST_COUNT,
    /* These take their time from the model's own parts, not from a row of costs. */
    WS_COST_MEMORY = WS_COST_COUNT,
    WS_COST_CONTROL,
} ws_cost_class;

/* These call a routine for operands that their usual steps would get wrong, such as zeros. */
static inline bool ws_cost_has_slow_path(unsigned class)
{
    return class == WS_COST_F32_DIV || class == WS_COST_F32_RCP || class == WS_COST_F32_SQRT ||
           class == WS_COST_F64_DIV || class == WS_COST_F64_RCP || class == WS_COST_F64_SQRT;
}

typedef struct {
    uint32_t instructions; /* machine instructions that one operation becomes */
    uint32_t latency;      /* cycles from the first of them to the result */
    uint32_t interval;     /* cycles for which the unit takes no other operation */
} ws_cost;
