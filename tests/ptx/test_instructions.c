/* What instructions decode to: their forms, and their operands with types and values. */
#include <inttypes.h>

#include "core/ptx/modifiers.h"
#include "helpers.h"

static void describe(FILE *out, const ws_function *function, const ws_operand *operand)
{
    fprintf(out, " %s%s", operand->negated ? "!" : "", operand->is_address ? "[" : "");
    if (operand->kind == WS_OPERAND_SINK)
        fputs("_", out);
    else if (operand->kind == WS_OPERAND_REGISTER)
        fputs(function->registers.items[operand->index].name, out);
    else if (operand->kind == WS_OPERAND_VARIABLE)
        fputs(operand->variable->name, out);
    else if (operand->kind == WS_OPERAND_FUNCTION)
        fputs(operand->function->name, out);
    else if (operand->kind == WS_OPERAND_SPECIAL)
        fprintf(out, "special%u", operand->index);
    if (operand->kind == WS_OPERAND_IMMEDIATE)
        fprintf(out, "%" PRIx64, operand->value);
    else if (operand->value)
        fprintf(out, "%+" PRId64, (int64_t)operand->value);
    fprintf(out, "%s:%s", operand->is_address ? "]" : "", ptx_type_name(operand->type));
}

static void assert_operands(const char *text, const char *expected)
{
    ws_module *module = parse(text);
    const ws_function *kernel = ws_module_kernel(module, "k");
    const ws_instruction *instruction = &kernel->code.items[0];
    char found[512];
    FILE *out = fmemopen(found, sizeof found, "w");

    for (uint32_t i = 0; i < instruction->dst_count; i++)
        describe(out, kernel, &instruction->dst[i]);
    fputs(" =", out);
    for (uint32_t i = 0; i < instruction->src_count; i++)
        describe(out, kernel, &instruction->src[i]);
    fclose(out);
    assert_string_equal(found + 1, expected);
    ws_module_free(module);
}

#define OPERANDS(text, expected) assert_operands(KERNEL(text), expected)

static void operands_are_typed_as_they_are_used(void **state)
{
    (void)state;
    OPERANDS("shl.b64 %rd1, %rd2, %r1;", "%rd1:b64 = %rd2:b64 %r1:u32");
    OPERANDS("mad.wide.s32 %rd1, %r1, -1, -1;",
             "%rd1:s64 = %r1:s32 ffffffff:s32 ffffffffffffffff:s64");
    OPERANDS("ld.shared.v2.s8 {%r1, _}, [%r2+-4];", "%r1:s8 _:s8 = [%r2-4]:u32");
    OPERANDS("ld.shared.u32 {%r1}, tile[3];", "%r1:u32 = [tile+12]:u64");
    OPERANDS("st.global.L2::cache_hint.v2.b32 [%rd1], %v, %rd2;", "= [%rd1]:u64 %v.x:b32 %v.y:b32");
    OPERANDS("ld.local.u32 %v.g, [16];", "%v.y:u32 = [10]:u64");
    OPERANDS("mov.b64 {%r1, %f1}, %rd1;", "%r1:b32 %f1:b32 = %rd1:b64");
    OPERANDS("mov.b64 %rd1, {%h1, %h2, 1, %h3};", "%rd1:b64 = %h1:b16 %h2:b16 1:b16 %h3:b16");
    OPERANDS("mov.u32 %r1, tile+4;", "%r1:u32 = tile+4:u32");
    OPERANDS("mov.u16 %h1, %tid.z;", "%h1:u16 = special2:u16");
    OPERANDS("tex.level.a1d.v2.f16x2.f32 {%r1, _}|%p1, [%rd1, %rd2, {%r2, %f1}], %f2, {3};",
             "%r1:f16x2 _:f16x2 %p1:pred = %rd1:u64 %rd2:u64 %r2:b32 %f1:f32 %f2:f32 3:s32");
    OPERANDS("sust.b.3d.b16.trap [%rd1, {%r1, %r2, 1, 0}], %h1;",
             "= %rd1:u64 %h1:b16 %r1:s32 %r2:s32 1:s32");
    OPERANDS("mov.u64 %rd1, f;", "%rd1:u64 = f:u64");
    OPERANDS("setp.eq.or.f32 %p1|%p2, %f1, %r1, !%p3;",
             "%p1:pred %p2:pred = %f1:f32 %r1:f32 !%p3:pred");
    OPERANDS("bar.red.popc.u32 %r1, 1, %p1;", "%r1:u32 = 1:u32 %p1:pred");
    OPERANDS("bar.red.popc.u32 %r1, 1, 64, %p1;", "%r1:u32 = 1:u32 40:u32 %p1:pred");
    OPERANDS("cp.async.cg.shared.global [tile], [%rd1], 16, %p1;",
             "= [tile]:u64 [%rd1]:u64 10:u32 %p1:pred");
    OPERANDS("call (%r1), f, (7);", "%r1:b32 = f:u64 7:b32");
    OPERANDS("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
             " {%f1, %f2, %f3, %f4}, {%r1, %r2}, {%r3}, {%f1, %f2, %f3, 0.0};",
             "%f1:f32 %f2:f32 %f3:f32 %f4:f32 = %r1:b32 %r2:b32 %r3:b32"
             " %f1:f32 %f2:f32 %f3:f32 0:f32");
}

#define AS_S32(text, bits) OPERANDS("mov.s32 %r1, " text ";", "%r1:s32 = " bits ":s32")
#define AS_F32(text, bits) OPERANDS("mov.f32 %f1, " text ";", "%f1:f32 = " bits ":f32")

static void constants_follow_the_rules_of_ptx(void **state)
{
    (void)state;
    AS_S32("0755", "1ed");
    AS_S32("0b101", "5");
    AS_S32("0xDEADBEEFU", "deadbeef");
    AS_S32("(3 << 4) - 2 * WARP_SZ", "fffffff0");
    AS_S32("-7 / 2", "fffffffd");
    AS_S32("-1 % 10", "5");
    AS_S32("-1 >> 63", "ffffffff");
    AS_S32("(.u64)-1 >> 63", "1");
    AS_S32("-1 < 0", "1");
    AS_S32("-1 < 0U", "0");
    AS_S32("1.5 >= 2.0 || !3 ? 8 : ~0 & 6 ^ 1 | 16", "17");
    AS_F32("0f7FA00001", "7fa00001");
    AS_F32("0d3FB999999999999A", "3dcccccd");
    AS_F32("-.15e1", "bfc00000");
    AS_F32("1.0 / 4.0", "3e800000");
    OPERANDS("mov.f64 %rd1, 0.1;", "%rd1:f64 = 3fb999999999999a:f64");
    OPERANDS("mov.pred %p1, -1;", "%p1:pred = 1:pred");
}

static void assert_form(const char *text, ws_form expected)
{
    ws_module *module = parse(text);
    const ws_form *form = &ws_module_kernel(module, "k")->code.items[0].form;

    expected.lanes += !expected.lanes;
    assert_memory_equal(form, &expected, offsetof(ws_form, k) + sizeof form->k);
    assert_int_equal(form->flags, expected.flags);
    ws_module_free(module);
}

#define FORM(text, op, ...) \
    assert_form(KERNEL(text), (ws_form){ .opcode = WS_OP_##op, __VA_ARGS__ })

static void modifiers_fill_the_form(void **state)
{
    (void)state;
    FORM("sub.sat.rz.ftz.f32 %f1, %f1, %f1;", SUB, .types = { WS_F32 }, .rounding = WS_ROUND_RZ,
         .flags = WS_FLAG_FTZ | WS_FLAG_SAT);
    FORM("mul .hi .u32 %r1, %r1, %r1;", MUL, .types = { WS_U32 }, .mode = WS_MODE_HI);
    FORM("set.hi.f32.u16 %f1, %h1, %h1;", SET, .types = { WS_F32, WS_U16 }, .compare = WS_CMP_GT);
    FORM("vote.uni.sync.pred %p1, %p1, -1;", VOTE, .types = { WS_PRED }, .mode = WS_MODE_UNI);
    FORM("ret.uni;", RET, .flags = WS_FLAG_UNI);
    FORM("membar.gl;", FENCE, .order = WS_ORDER_SC, .scope = WS_SCOPE_GPU);
    FORM("fence.sys;", FENCE, .order = WS_ORDER_ACQ_REL, .scope = WS_SCOPE_SYS);
    FORM("ld.global.nc.L1::no_allocate.v2.u32 %v, [%rd1];", LD, .types = { WS_U32 }, .lanes = 2,
         .space = WS_SPACE_GLOBAL, .cache = WS_CACHE_CG, .flags = WS_FLAG_NC);
    FORM("vavrg4.s32.u32.u32.add %r1, %r1, %r1, %r1;", VAVRG, .types = { WS_S32, WS_U32, WS_U32 },
         .lanes = 4, .combine = WS_COMBINE_ADD);
    FORM("mma.sync.aligned.m8n8k128.row.col.s32.b1.b1.s32.xor.popc %v, {%r1}, {%r1}, %v;", MMA,
         .types = { WS_S32, WS_B1, WS_B1, WS_S32 }, .combine = WS_COMBINE_XOR, .m = 8, .n = 8,
         .k = 128, .layouts = { WS_LAYOUT_ROW, WS_LAYOUT_COL });
}

static void assert_unsupported(const char *text, const char *name)
{
    ws_module *module = parse(text);
    const ws_instruction *instruction = &ws_module_kernel(module, "k")->code.items[0];

    assert_int_equal(instruction->form.opcode, WS_OP_UNSUPPORTED);
    assert_string_equal(instruction->name, name);
    ws_module_free(module);
}

#define UNSUPPORTED(name, operands) assert_unsupported(KERNEL(name " " operands ";"), name)

static void what_is_not_built_keeps_its_name(void **state)
{
    (void)state;
    UNSUPPORTED("tex.2dms.v4.f32.s32", "{%f1, %f2, %f3, %f4}|%p1, [%rd1, {%r1, %r1, %r2, %r2}]");
    UNSUPPORTED("tcgen05.fence::before_thread_sync", "");
    UNSUPPORTED("multimem.st.b32", "[%rd1], %r1");
    UNSUPPORTED("ld.mmio.relaxed.sys.global.u32", "%r1, [%rd1]");
    assert_unsupported(KERNEL("mov.u32 %r1, %aggr_smem_size;"), "mov.u32 %aggr_smem_size");
    assert_unsupported(KERNEL("min.f32 %f1, %f1, %f2, %f3;"), "min.f32 %f3");
    assert_unsupported(KERNEL("add.u32 %r1, %r2+1, 1;"), "add.u32 %r2+offset");
    assert_unsupported(KERNEL("vadd.u32.u32.u32 %r1, %r2.b1, %r3;"), "vadd.u32.u32.u32 %r2.b1");
    assert_unsupported(HEADER ".entry k .blocksareclusters { ret; }", ".blocksareclusters");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_are_typed_as_they_are_used),
        cmocka_unit_test(constants_follow_the_rules_of_ptx),
        cmocka_unit_test(modifiers_fill_the_form),
        cmocka_unit_test(what_is_not_built_keeps_its_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
