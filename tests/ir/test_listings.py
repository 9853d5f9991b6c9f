"""What lowering makes of small kernels, as their listings show it."""

import re
import subprocess
from dataclasses import dataclass

import pytest

TEMPLATE = """.version 8.7
.target sm_90
.address_size 64
{functions}
.entry k(.param .u64 pointer, .param .u32 n) {directives} {{
    .reg .b32 %r<300>, %t, %n, %s; .reg .b64 %d<8>, %g; .reg .f32 %f<40>; .reg .pred %p<4>;
    .shared .align 16 .b32 tile[1024];
    ld.param.u64 %g, [pointer]; ld.param.u32 %n, [n]; mov.u32 %t, %tid.x; mov.u32 %s, tile;
    {body}
    ret;
}}
"""
LOAD_THREE = "ld.global.v4.f32 {%f0, %f1, %f2, %f3}, [%g];"
COUNTED_LOOP = """again: {pragma} ld.global.f32 %f1, [%g]; add.f32 %f0, %f0, %f1; add.u64 %g, %g, 4;
    add.u32 %r0, %r0, {step}; setp.lt.u32 %p0, %r0, %n; @%p0 bra again; st.global.f32 [%g], %f0;"""


@dataclass
class Listing:
    head: dict[str, int]
    lines: list[str]

    @property
    def names(self):
        """Of the operations but the reads of special registers, with + before one that joins."""
        found = [re.match(r"(\+?) *(?:@\S+ )?(\S+)", line) for line in self.lines]
        return [match[1] + match[2] for match in found if not match[2].startswith("special")]

    def find(self, text):
        return [pc for pc, line in enumerate(self.lines) if text in line]


@pytest.fixture
def run(build_dir, tmp_path):
    def list_file(body, functions="", directives=""):
        text = TEMPLATE.format(body=body, functions=functions, directives=directives)
        (tmp_path / "k.ptx").write_text(text)
        return subprocess.run([build_dir / "tests/ir/list_ptx", "k.ptx"], cwd=tmp_path, text=True,
                              capture_output=True, check=False)

    return list_file


@pytest.fixture
def lower(run):
    def listing(body, **parts):
        result = run(body, **parts)
        assert result.returncode == 0, result.stderr
        head, *lines = result.stdout.splitlines()
        return Listing({key: int(value) for key, value in re.findall(r"(\w+) (\d+)", head)},
                       [line.split(maxsplit=2)[2] for line in lines])

    return listing


@pytest.mark.parametrize("body, names", [
    ("cvta.to.global.u64 %g, %g; mul.wide.u32 %d0, %t, 4; add.u64 %d1, %g, %d0;"
     "add.u64 %d2, %d1, 64; st.global.u32 [%d2], %n;", "mad.wide.u32 st.global.u32"),
    ("cvt.s64.s32 %d0, %t; shl.b64 %d0, %d0, 2; add.u64 %d1, %d0, %g; st.global.u32 [%d1], %n;",
     "mad.wide.s32 st.global.u32"),
    ("mul.lo.u32 %r0, %t, %n; add.u32 %r1, %r0, %t; st.global.u32 [%g], %r1;",
     "mad.lo.s32 st.global.u32"),
    ("mov.u32 %r0, 6; mul.lo.u32 %r1, %r0, 7; xor.b32 %r2, %t, %n; st.global.u32 [%g], %r1;",
     "st.global.u32"),
    ("xor.b32 %r0, %t, %n; xor.b32 %r1, %t, %n; st.global.v2.u32 [%g], {%r0, %r1};",
     "xor.b32 st.global.v2.u32"),
    ("cvta.shared.u64 %d0, tile; mul.wide.u32 %d1, %t, 4; add.u64 %d0, %d0, %d1; st.u32 [%d0], %n;",
     "mul.lo.s32 st.shared.u32"),
    ("atom.global.add.u32 %r0, [%g], %t;", "red.global.add.u32"),
    ("add.u32 %r0, %t, %n; sub.u32 %r1, %r0, %t; st.global.u32 [%g], %r1;",
     "+add.u32 sub.u32 st.global.u32"),
    ("setp.lt.u32 %p0, %t, 3; setp.gt.u32 %p1, %t, %n; or.pred %p2, %p0, %p1;"
     "@%p2 st.global.u32 [%g], %t;", "setp.lt.u32 setp.gt.or.u32 st.global.u32"),
    (LOAD_THREE + "mul.f32 %f4, %f0, %f1; sub.f32 %f5, %f4, %f2; st.global.f32 [%g], %f5;",
     "ld.global.v4.f32 +neg.f32 fma.f32 st.global.f32"),
    ("{ .reg .b16 %h<2>; mov.b32 {%h0, %h1}, %t; cvt.f32.f16 %f0, %h1; } st.global.f32 [%g], %f0;",
     "+shr.u32 cvt.f32.f16 st.global.f32"),
    (LOAD_THREE + "mul.rn.f32 %f4, %f0, %f1; add.f32 %f5, %f4, %f2; st.global.f32 [%g], %f5;",
     "ld.global.v4.f32 mul.f32 add.f32 st.global.f32"),
])
def test_operations_are_those_of_the_machine(lower, body, names):
    assert lower(body).names == [*names.split(), "exit"]


@pytest.mark.parametrize("stride, between, loads", [
    (16, "", ["ld.shared.v4.b32"]),
    (8, "", 2 * ["ld.shared.v2.b32"]),
    (4, "", 4 * ["ld.shared.u32"]),
    (16, "st.shared.u32 [%n], %t;", 2 * ["ld.shared.v2.b32"]),
    (16, "bar.sync 0;", 2 * ["ld.shared.v2.b32"]),
])
def test_shared_loads_merge_only_if_aligned_and_undisturbed(lower, stride, between, loads):
    listing = lower(f"""mad.lo.u32 %s, %t, {stride}, %s; ld.shared.u32 %r0, [%s];
        ld.shared.u32 %r1, [%s+4]; {between} ld.shared.u32 %r2, [%s+8]; ld.shared.u32 %r3, [%s+12];
        st.global.v4.u32 [%g], {{%r0, %r1, %r2, %r3}};""")
    assert [name for name in listing.names if name.startswith("ld.")] == loads


@pytest.mark.parametrize("obstacle, passes", [
    ("st.shared.u32 [%s], %r0;", True),
    ("st.global.u32 [%g+8], %r0;", True),
    ("st.global.u32 [%g+4], %r0;", False),
    ("cvt.u64.u32 %d0, %r0; st.u32 [%d0], %t;", False),
    ("st.shared.u32 [%s], %r0; bar.sync 0;", False),
    ("st.shared.u32 [%s], %r0; fence.acq_rel.gpu;", False),
    ("st.shared.u32 [%s], %r0; ld.acquire.gpu.shared.u32 %r2, [%s+64];", False),
    ("st.shared.u32 [%s], %r0; mov.u32 %r2, %clock;", False),
])
def test_a_load_is_hoisted_only_where_that_is_safe(lower, obstacle, passes):
    listing = lower(f"ld.global.u32 %r0, [%g]; {obstacle} ld.global.u32 %r1, [%g+4];"
                    "st.shared.u32 [%s+128], %r1;")
    assert (listing.find("ld.global")[1] < listing.find("st.")[0]) == passes


def test_a_short_branch_becomes_a_guard_and_a_long_one_stays(lower):
    def skipping(stores):
        return lower("setp.lt.u32 %p0, %t, %n; @%p0 bra on;" +
                     stores * "st.global.u32 [%g], %t;" + "on: bar.sync 0;")

    assert not skipping(3).find("bra") and len(skipping(3).find("@!p0 st.global")) == 3
    assert len(skipping(20).find("@p0 bra")) == 1


def test_a_branch_to_ret_is_a_guarded_exit(lower):
    listing = lower("setp.lt.u32 %p0, %t, %n; @%p0 bra done; st.global.u32 [%g], %t; done:")
    assert listing.find("@p0 exit") and not listing.find("bra")


def test_a_join_comes_after_both_arms_wherever_it_was_written(lower):
    listing = lower("""setp.lt.u32 %p0, %t, %n; @%p0 bra cold; bar.sync 1; join: bar.sync 3; ret;
                       cold: bar.sync 2; bra join;""")
    assert listing.find("bar.sync 0x3")[0] > max(listing.find("bar.sync 0x1") +
                                                 listing.find("bar.sync 0x2"))


@pytest.mark.parametrize("read, spins", [
    ("ld.global.u32 %r0, [%g];", False),
    ("atom.global.add.u32 %r1, [%g], 1; add.u32 %r0, %r0, %t;", False),
    ("ld.volatile.global.u32 %r0, [%g];", True),
    ("atom.global.exch.b32 %r0, [%g], 1;", True),
    ("mov.u32 %r0, %clock;", True),
])
def test_loops_that_may_wait_are_marked(lower, read, spins):
    listing = lower(f"again: {read} setp.ne.u32 %p0, %r0, %n; @%p0 bra again;")
    assert bool(listing.find("may spin")) == spins


@pytest.mark.parametrize("pragma, step, loads",
                         [("", "1", 7), ('.pragma "nounroll";', "1", 1), ("", "%t", 1)])
def test_counted_loops_are_unrolled(lower, pragma, step, loads):
    assert len(lower(COUNTED_LOOP.format(pragma=pragma, step=step)).find("ld.global")) == loads


@pytest.mark.parametrize("directives, live, registers", [
    ("", 280, 255), (".maxnreg 40", 60, 40), (".maxntid 1024", 100, 64),
    (".maxntid 256 .minnctapersm 8", 60, 32),
])
def test_values_beyond_the_register_limit_spill(lower, directives, live, registers):
    def holding(count):
        return lower("".join(f"ld.volatile.global.u32 %r{i}, [%g];" for i in range(count)) +
                     "".join(f"st.volatile.global.u32 [%g], %r{i};" for i in range(count)),
                     directives=directives).head

    assert holding(live)["registers"] == registers
    assert 4 * (live - registers) <= holding(live)["local"] <= 4 * (live - registers + 8)
    assert holding(registers - 8)["local"] == 0


def test_a_register_with_only_guarded_writes_is_not_held_from_the_start(lower):
    listing = lower("setp.lt.u32 %p0, %t, %n;" + "".join(
        f"@%p0 ld.volatile.global.u32 %r{i}, [%g]; st.volatile.global.u32 [%g], %r{i};"
        for i in range(100)))
    assert listing.head["rows"] < 40


def test_parameters_and_setup_count_as_overhead(lower):
    listing = lower("st.global.u32 [%g], %n;")
    assert sum(int(count) for count in re.findall(r"\(\+(\d+)\)", "".join(listing.lines))) == 4


def test_divisions_by_one_value_share_its_reciprocal(lower):
    listing = lower(LOAD_THREE + """div.full.f32 %f4, %f0, %f3; div.full.f32 %f5, %f1, %f3;
        div.full.f32 %f6, %f2, %f0; st.global.v4.f32 [%g], {%f4, %f5, %f6, %f6};""")
    assert sorted(listing.lines[pc].split()[-1] for pc in listing.find("div")) == \
        ["(+6)", "(+6)", "(x3)"]


def test_the_zeros_of_a_vector_are_set_in_pairs(lower):
    listing = lower("setp.lt.u32 %p0, %t, %n;" + "".join(f"mov.b32 %r{i}, 0;" for i in range(4)) +
                    """@%p0 ld.global.v4.b32 {%r0, %r1, %r2, %r3}, [%g];
                    st.global.v4.b32 [%g+16], {%r0, %r1, %r2, %r3};""")
    assert [name for name in listing.names if "mov" in name] == 2 * ["+mov.b32", "mov.b32"]


def test_uniform_values_beside_matrix_instructions_cost_no_registers(lower):
    def holding(source):
        return lower("".join(f"xor.b32 %r{i}, {source}, {i + 1};" for i in range(40)) +
                     """bar.sync 0; mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16
                     {%r50, %r51}, {%t, %t}, {%t}, {%t, %t}; st.global.u32 [%g], %r50;
                     again:""" + "".join(f"st.volatile.global.u32 [%g], %r{i};" for i in range(40))
                     + "bra again;").head["registers"]

    assert holding("%t") > 40 and holding("%n") == 16


def test_calls_are_inlined_until_they_would_grow_without_bound(lower):
    def doubling(levels):
        functions = ".func f0() { bar.sync 0; ret; }" + "".join(
            f".func f{i + 1}() {{ call f{i}; call f{i}; ret; }}" for i in range(levels))
        return lower(f"call f{levels};", functions=functions)

    assert doubling(4).names == 16 * ["bar.sync"] + ["exit"]
    assert doubling(40).find("brx") and len(doubling(40).lines) < 100000


@pytest.mark.parametrize("functions, body, message", [
    (".extern .func missing();", "call missing;", "'missing'"),
    (".extern .global .u32 elsewhere;", "st.global.u32 [elsewhere], 1;", "'elsewhere'"),
    ("", ".param .b8 huge[100000000];", "'huge'"),
    ("", "pmevent 1;", "'pmevent'"),
])
def test_what_cannot_run_is_named_with_its_place(run, functions, body, message):
    result = run(body, functions=functions)
    assert result.returncode == 121
    assert result.stderr.startswith("k.ptx:9:") and message in result.stderr


def test_what_the_kernel_does_not_reach_does_not_matter(lower):
    listing = lower("", functions=".extern .func missing(); .func unused() { call missing; ret; }")
    assert listing.names == ["exit"]
