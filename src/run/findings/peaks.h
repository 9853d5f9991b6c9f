/* The parts of the GPU that have a peak rate, and how near a launch comes to each. */
#pragma once

#include "run/recording.h"

/* X(NAME, key, label, name within a sentence). Each SM has its own of these. */
#define WS_SM_PEAKS(X) \
    X(ISSUE, issue, N_("Issue"), N_("instruction issue")) \
    X(ALU, alu, N_("Logic"), N_("the logic unit")) \
    X(FMA, fma, N_("FMA"), N_("the FMA unit")) \
    X(IMAD, imad, N_("Multiplier"), N_("the integer multiplier")) \
    X(FP64, fp64, N_("FP64"), N_("the double-precision unit")) \
    X(SFU, sfu, N_("Special"), N_("the special-function unit")) \
    X(TENSOR, tensor, N_("Tensor"), N_("the tensor core")) \
    X(CONSTANT, constant, N_("Constant"), N_("the constant unit")) \
    X(TEXTURE, texture, N_("Texture"), N_("the texture unit")) \
    X(LSU, lsu, N_("Load/store"), N_("the load/store unit")) \
    X(SHARED, shared, N_("Shared"), N_("shared memory")) \
    X(L1, l1, N_("L1"), N_("L1")) \
    X(COPY, copy, N_("Copy engine"), N_("the copy engine")) \
    X(CROSSBAR_OUT, crossbar_out, N_("Crossbar out"), N_("the crossbar toward L2")) \
    X(CROSSBAR_IN, crossbar_in, N_("Crossbar in"), N_("the crossbar from L2"))

#define WS_GPU_PEAKS(X) \
    X(L2, l2, N_("L2"), N_("L2")) \
    X(L2_LINK, l2_link, N_("L2 link"), N_("the link between L2's halves")) \
    X(DRAM, dram, N_("DRAM"), N_("DRAM"))

typedef enum {
#define X(NAME, ...) WS_PEAK_##NAME,
    WS_SM_PEAKS(X) WS_GPU_PEAKS(X)
#undef X
        WS_PEAK_COUNT,
    WS_FIRST_GPU_PEAK = WS_PEAK_L2,
} ws_peak;

typedef struct {
    const char *key, *label, *noun; /* the last two are untranslated */
} ws_peak_info;

extern const ws_peak_info ws_peak_table[WS_PEAK_COUNT];

/* A part that is busy for this share of the time counts as at its peak. */
#define WS_NEAR_PEAK 0.7

/* The cycles of a launch after its fixed cost. */
uint64_t ws_working_cycles(const ws_gpu *gpu, const ws_recorded_launch *launch);

/* The share of those cycles in which a part is busy, as a mean over all its copies. */
double ws_peak_share(ws_peak peak, const ws_gpu *gpu, const ws_recorded_launch *launch);
