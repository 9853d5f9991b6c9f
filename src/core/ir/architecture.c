#include "core/ir/architecture.h"

#include <string.h>

#define BRAIN "bf16|bf16x2"
#define HALF "f16|f16x2"

/* What ptxas asks for, newest first. A row applies to an instruction whose name
 * has one word of each of the row's groups. */
static const struct {
    unsigned architecture;
    const char *groups;
} rows[] = {
    { 100, "ld|st v8 b32|u32|s32|f32" },
    { 100, "ld|st v4 b64|u64|s64|f64" },
    { 100, "cvt rn|rz satfinite tf32" },
    { 90, "tensormap|tensormap::generic" },
    { 90, "elect|stmatrix|expect_tx|complete_tx|try_wait" },
    { 90, "cluster|shared::cluster|u16x2|s16x2|oob" },
    { 90, "min|max relu" },
    { 90, "add|sub|mul|set|setp|ex2|tanh " BRAIN },
    { 90, "atom|red v2|v4|v8|b128" },
    { 90, "fence async|acquire|release" },
    { 90, "mbarrier relaxed" },
    { 90, "mma m16n8k4|m16n8k8|m16n8k16 f64" },
    { 90, "cvt rn|rz tf32" },
    { 90, "cvt bf16 f16|f64|u8|u16|u32|u64|s8|s16|s32|s64|rni|rzi|rmi|rpi" },
    { 89, "e4m3|e5m2|e4m3x2|e5m2x2" },
    { 86, "xorsign" },
    { 80, "cp|mbarrier|redux|createpolicy|tf32|relu|NaN|" BRAIN },
    { 80, "L2::cache_hint|L2::256B|L2::evict_last|L2::evict_normal" },
    { 80, "min|max " HALF },
    { 80, "cvt f16x2" },
    { 80, "mma m16n8k16|m16n8k32|m16n8k64|m16n8k128|m16n8k256|and" },
    { 80, "mma|wmma f64" },
    { 80, "mma sp|sp::ordered_metadata" },
    { 80, "wmma m16n16k8" },
    { 75, "ldmatrix|movmatrix|tanh|L2::64B|L2::128B|u2|s2|u4|s4|b1" },
    { 75, "ex2 " HALF },
    { 75, "m16n8k8|m8n8k16|m8n8k32|m8n8k128" },
    { 72, "wmma s8|u8|s32" },
    { 72, "cvt pack" },
    { 70, "mma|wmma|match|nanosleep|szext|bmsk|fence|b128|relaxed|acquire|release|acq_rel" },
    { 70, "L1::evict_normal|L1::evict_unchanged|L1::evict_first|L1::evict_last|L1::no_allocate" },
    { 70, "lop3 and|or" },
    { 70, "weak|satfinite" },
    { 70, "atom|red f16|b16" },
    { 61, "dp4a|dp2a" },
    { 60, "atom|red f64|f16x2|cta|gpu|sys" },
    { 53, "add|sub|mul|fma|neg|abs|set|setp " HALF },
    { 52, "alloca|stacksave|stackrestore" },
};

static bool has_word(const char *name, const char *word, size_t length)
{
    for (const char *at = name;; at++) {
        const char *end = strchrnul(at, '.');

        if ((size_t)(end - at) == length && !memcmp(at, word, length))
            return true;
        if (!*end)
            return false;
        at = end;
    }
}

static bool matches(const char *name, const char *groups)
{
    bool group_met = false;

    for (const char *word = groups;; word++) {
        size_t length = strcspn(word, "| ");

        group_met = group_met || has_word(name, word, length);
        word += length;
        if (*word == '|')
            continue;
        if (!group_met || !*word)
            return group_met;
        group_met = false;
    }
}

unsigned ws_least_architecture(const ws_instruction *instruction)
{
    for (size_t i = 0; i < WS_COUNT(rows); i++)
        if (matches(instruction->name, rows[i].groups))
            return rows[i].architecture;
    return 0;
}

static bool is_cluster_register(const ws_operand *operand)
{
    uint32_t special = operand->index;

    return operand->kind == WS_OPERAND_SPECIAL &&
           ((special >= WS_SPECIAL_CLUSTERID_X && special <= WS_SPECIAL_CLUSTER_CTARANK) ||
            (special >= WS_SPECIAL_NCLUSTERID_X && special <= WS_SPECIAL_IS_EXPLICIT_CLUSTER));
}

bool ws_came_with_clusters(const ws_instruction *instruction)
{
    for (uint32_t i = 0; i < instruction->src_count; i++)
        if (is_cluster_register(&instruction->src[i]))
            return true;
    switch (instruction->form.opcode) {
    case WS_OP_MAPA:
    case WS_OP_GETCTARANK:
    case WS_OP_BULK_COPY ... WS_OP_TENSORMAP_COPY:
    case WS_OP_WGMMA:
    case WS_OP_GRIDDEPCONTROL ... WS_OP_SETMAXNREG:
        return true;
    case WS_OP_NOP:
        return matches(instruction->name, "wgmma|tensormap");
    default:
        return instruction->form.flags & WS_FLAG_REPORTS;
    }
}
