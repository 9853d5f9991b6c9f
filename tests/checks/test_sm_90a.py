"""Misuse of the instructions of sm_90a is named, and a sound pipeline is left alone."""

import pytest

MODES = ["timing", "functional"]
SMALL = ("--set", "sm.count=4", "--set", "gpc.count=1")
RACE = ("--check", "race")

KERNEL = """.version 8.7
.target {target}
.address_size 64
.visible .entry k(.param .u64 data, .param {map})
{{
.reg .pred %p, %q, %first; .reg .b16 %h; .reg .b32 %r<8>, %t, %cells, %gate; .reg .f32 %f<4>;
.reg .b64 %rd<4>, %data, %map, %tile;
.shared .align 1024 .b8 cells[4096]; .shared .align 8 .b64 gate; .shared .align 8 .b64 empty;
mov.u32 %t, %tid.x; setp.eq.u32 %first, %t, 0; mov.u32 %cells, cells; mov.u32 %gate, gate;
ld.param.u64 %data, [data]; mov.u64 %map, map; cvta.param.u64 %map, %map;
mov.u64 %tile, cells; shr.u64 %tile, %tile, 4; or.b64 %tile, %tile, 0x1000080000;
{body}
ret;
}}
"""
LAUNCH = """format = 1;
ptx = "kernel.ptx";
buffers = {{ data = {{ type = "f16"; count = 4096; fill = 1.0; }}; }};
{maps}
launches = ({{ kernel = "k"; {shape} args = ("data", "{second}"); }});
"""
MAPS = 'tensor_maps = { map = { buffer = "data"; size = [64, 64]; box = [64, 32]; }; };'
ONE_CTA, PAIR = "grid = 1; block = 128;", "grid = 2; cluster = 2; block = 128;"

SYNC = "barrier.cluster.arrive; barrier.cluster.wait;"
INIT = "@%first mbarrier.init.shared.b64 [gate], 1; bar.sync 0;"
TX = ".mbarrier::complete_tx::bytes"
COPY = f"cp.async.bulk.shared::cluster.global{TX}"
BOX = f"cp.async.bulk.tensor.2d.shared::cluster.global{TX}"
WGMMA = "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"
OTHER = """mov.u32 %r0, %cluster_ctarank; xor.b32 %r0, %r0, 1;
    mapa.shared::cluster.u32 %r1, %cells, %r0; mapa.shared::cluster.u32 %r2, %gate, %r0;"""


def wait(label, barrier="gate", parity=0):
    return f"""
        {label}: mbarrier.try_wait.parity.shared.b64 %p, [{barrier}], {parity}; @!%p bra {label};"""


def expect(count):
    return f"@%first mbarrier.arrive.expect_tx.shared.b64 _, [gate], {count};"


def multiply(b="%tile"):
    return f"""wgmma.fence.sync.aligned; {WGMMA} {{%f0, %f1, %f2, %f3}}, %tile, {b}, 0, 1, 1, 0, 0;
        wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;
        st.global.f32 [%data+4096], %f0;"""


def with_map(*changes):
    """Copies the map to global memory, and changes it there."""
    return "".join(f"ld.param.b64 %rd0, [map+{at}]; @%first st.global.b64 [%data+{at}], %rd0;"
                   for at in range(0, 128, 8)) + "".join(
        f"@%first tensormap.replace.tile.{field}.global.b1024.b32 [%data], {operands};"
        for field, operands in changes)


LOAD_BOX = f"@%first {BOX} [%cells], [%data, {{0, 0}}], [%gate];"
FAULTS = {
    "no_map": (INIT + LOAD_BOX, [BOX, "a tensor map"]),
    "null_map": (INIT + "mov.u64 %data, 0;" + LOAD_BOX, [BOX, "null"]),
    "other_rank": (INIT + f"@%first {BOX.replace('2d', '1d')} [%cells], [%map, {{0}}], [%gate];",
                   ["its tensor map has other dimensions"]),
    "row_beyond_swizzle": (INIT + with_map(("swizzle_mode", 1)) + LOAD_BOX,
                           ["no longer than its swizzle"]),
    "interleaved": (INIT + with_map(("interleave_layout", 1)) + LOAD_BOX, ["interleaved"]),
    "endless_box": (with_map(("rank", 4), *((field, f"{axis}, {value}") for axis in (2, 3, 4) for
                                            field, value in (("box_dim", 256),
                                                             ("element_stride", 1))))
                    + "@%first cp.async.bulk.prefetch.tensor.5d.L2.global "
                    "[%data, {0, 0, 0, 0, 0}];",
                    ["larger than any shared memory"]),
    "tensor_beyond_its_buffer": (
        INIT + with_map(("global_dim", "1, 99")) + LOAD_BOX.replace("0, 0", "0, 64"),
        [BOX, "'data'", "past its end"]),
    "box_beyond_shared": (INIT + f"@%first {BOX} [%cells+1024], [%map, {{0, 0}}], [%gate];",
                          [BOX, "shared"]),
    "misaligned_box": (INIT + f"@%first {BOX} [%cells], [%map, {{3, 0}}], [%gate];",
                       ["a multiple of 16 bytes in its tensor"]),
    "reduction_of_other_type": (
        "@%first cp.reduce.async.bulk.tensor.2d.global.shared::cta.inc.bulk_group "
        "[%map, {0, 0}], [%cells];", ["does not go with the type"]),
    "odd_size": (INIT + f"mov.u32 %r0, 24; @%first {COPY} [%cells], [%data], %r0, [%gate];",
                 ["not a multiple of 16"]),
    "mbarrier_beyond_shared": (f"@%first {COPY} [%cells], [%data], 16, [%gate+8192];",
                               ["its mbarrier"]),
    "descriptor_beyond_shared": ("add.u64 %rd0, %tile, 256;" + multiply("%rd0"),
                                 [WGMMA, "descriptor reaches beyond"]),
    "store_to_missing_cta": (
        "mapa.shared::cluster.u32 %r1, %cells, 2; st.shared::cluster.u32 [%r1], 0;",
        ["'st.shared::cluster.u32'", "a CTA that its cluster does not have"]),
    "load_from_missing_cta": (
        "cvta.shared.u64 %rd0, cells; mapa.u64 %rd0, %rd0, 4000; ld.u32 %r0, [%rd0];"
        "st.global.u32 [%data], %r0;", ["'ld.u32'", "a CTA that its cluster does not have"]),
    "multicast_to_missing_cta": (
        INIT + f"@%first {COPY}.multicast::cluster [%cells], [%data], 16, [%gate], 5;",
        ["multicast", "a CTA that its cluster does not have"]),
    "beyond_other_shared": (OTHER + "st.shared::cluster.u32 [%r1+8192], 0;" + SYNC,
                            ["'st.shared::cluster.u32'", "shared"]),
    "load_from_ended_cta": (OTHER + "setp.eq.u32 %p, %r0, 0; @%p exit;" + SYNC + """
        ld.shared::cluster.u32 %r3, [%r1]; st.global.u32 [%data], %r3;""",
                            ["a CTA that has ended"]),
    "other_mbarrier_not_initialized": (
        OTHER + "mbarrier.arrive.shared::cluster.b64 _, [%r2];" + SYNC, ["not initialized"]),
}

STUCK = {
    "too_many_bytes_expected": (
        INIT + expect(32) + f"@%first {COPY} [%cells], [%data], 16, [%gate];" + wait("full"),
        ["mbarrier.try_wait"]),
    "other_cta_never_arrives": (
        INIT + SYNC + OTHER + """setp.eq.and.u32 %p, %r0, 0, %first;
        @%p mbarrier.arrive.shared::cluster.b64 _, [%r2];""" + wait("full") + SYNC,
        ["mbarrier.try_wait", "waiting for its cluster"]),
    "warp_at_another_barrier": (
        "setp.lt.u32 %p, %t, 32; @%p bra aside;" + SYNC + "ret; aside: bar.sync 0;",
        ["waiting for its cluster", "waiting for barrier 0"]),
    "warp_misses_its_warpgroup": (
        "setp.lt.u32 %p, %t, 32; @%p bra aside;" + multiply() + "ret; aside: bar.sync 0;",
        ["warpgroup", "waiting for barrier 0"]),
}


def pipeline(paired, waits_full=True, waits_empty=True):
    """Over five rounds, the fifth warp fills one stage and a warpgroup multiplies it. In a pair,
    each producer fills half of both stages."""
    ctas, sync = (2, SYNC) if paired else (1, "bar.sync 0;")
    fill = (f"""mov.u32 %r3, %cluster_ctarank; mad.lo.u32 %r3, %r3, 2048, %cells;
        {COPY}.multicast::cluster [%r3], [%data], 2048, [%gate], 3;""" if paired
            else f"{BOX} [%cells], [%map, {{0, 0}}], [%gate];")
    release = ("".join(f"""mapa.shared::cluster.u32 %r3, empty, {rank};
        @%first mbarrier.arrive.shared::cluster.b64 _, [%r3];""" for rank in (0, 1)) if paired
               else "@%first mbarrier.arrive.shared.b64 _, [empty];")
    again = "add.u32 %r5, %r5, 1; xor.b32 %r6, %r6, 1; setp.lt.u32 %q, %r5, 5; @%q bra"
    return f"""@%first mbarrier.init.shared.b64 [gate], 1;
        @%first mbarrier.init.shared.b64 [empty], {ctas}; {sync}
        mov.u32 %r5, 0; mov.u32 %r6, 0; setp.lt.u32 %p, %t, 128; @%p bra consume;
        setp.ne.u32 %p, %t, 128; @%p bra done;
        produce: mbarrier.arrive.expect_tx.shared.b64 _, [gate], 4096; {fill}
        {wait("drained", "empty" if waits_empty else "gate", "%r6")} {again} produce; bra done;
        consume: {wait("full", "gate", "%r6") if waits_full else ""}
        {multiply()} {release} {again} consume;
        done: {sync.replace("bar.", "barrier.")}"""


@pytest.fixture
def run(batch, launch_file):
    def go(body, *options, shape=PAIR, target="sm_90a", maps=MAPS):
        launch = LAUNCH.format(shape=shape, maps=maps, second="map" if maps else "data")
        kernel = KERNEL.format(target=target, body=body,
                               map=".align 64 .b8 map[128]" if maps else ".u64 map")
        return batch(*SMALL, *options, launch_file(launch, kernel))

    return go


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", [*FAULTS, *STUCK])
def test_misuse_is_named(run, name, mode):
    body, parts = (FAULTS | STUCK)[name]
    done = run(body, "--mode", mode)

    assert done.status == (123 if name in STUCK else 122), done.stderr
    said = "\n".join(line for line in done.stderr.splitlines() if " | " not in line)
    assert [part for part in ["kernel.ptx:", "kernel 'k'", *parts] if part not in said] == [], said


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("paired", [False, True])
def test_a_pipeline_races_only_without_a_wait(run, mode, paired):
    def checked(**waits):
        shape = (PAIR if paired else ONE_CTA).replace("128", "160")
        return run(pipeline(paired, **waits), "--mode", mode, *RACE, shape=shape)

    sound = checked()
    assert sound.status == 0, sound.stderr
    assert ("each other's shared memory is not checked" in sound.stderr) == paired
    for broken in (checked(waits_full=False), checked(waits_empty=False)):
        assert broken.status == 122, broken.stderr
        assert all(part in broken.stderr for part in ("race on byte", WGMMA, "cp.async.bulk"))


def test_a_cluster_barrier_orders_a_cta_too(run):
    def exchange(between):
        return run(f"""mad.lo.u32 %r3, %t, 4, %cells; st.shared.u32 [%r3], %t; {between}
            xor.b32 %r3, %r3, 128; ld.shared.u32 %r4, [%r3]; st.global.u32 [%data], %r4; {SYNC}""",
                   *RACE)

    assert exchange(SYNC).status == 0
    assert "read-write race" in exchange("").stderr


NEWER = {
    WGMMA: multiply().removeprefix("wgmma.fence.sync.aligned;"),
    "wgmma.fence.sync.aligned": "",
    "wgmma.wait_group.sync.aligned": "0",
    COPY: "[%cells], [%data], 16, [%gate]",
    BOX: "[%cells], [%map, {0, 0}], [%gate]",
    "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32": "[%data], [%cells], 16",
    "cp.async.bulk.commit_group": "",
    "tensormap.replace.tile.rank.global.b1024.b32": "[%data], 1",
    "barrier.cluster.arrive": "",
    "mapa.u64": "%rd0, %data, 1",
    "getctarank.u64": "%r0, %data",
    f"st.async{TX}.b32": "[%data], %t, [%data]",
    f"red.async.relaxed.cluster{TX}.add.u32": "[%data], %t, [%data]",
    "setmaxnreg.dec.sync.aligned.u32": "40",
    "griddepcontrol.wait": "",
    "mov.u32": "%r0, %cluster_ctarank",
}


@pytest.mark.parametrize("name", NEWER)
def test_an_older_gpu_or_target_refuses_by_name(run, name):
    body = NEWER[name] if name == WGMMA else f"{name} {NEWER[name]};"
    for gpu, target, cause in (("a100", "sm_90a", "the simulated GPU"),
                               ("a100", "sm_80", "the simulated GPU"),
                               ("h100", "sm_80", "the module's .target")):
        done = run(body, "--gpu", gpu, shape=ONE_CTA, target=target, maps="")

        assert done.status == 121
        assert f"'{name}' needs sm_90, but {cause} is sm_80" in done.stderr


@pytest.mark.parametrize("name, operands, limit", [
    ("mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16",
     "{%r0, %r1}, {%t, %t}, {%t, %t}, {%t, %t}, %t, {}", 4),
    ("mma.sp.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32",
     "{%r0, %r1, %r2, %r3}, {%t, %t}, {%t, %t}, {%t, %t, %t, %t}, %t, {}", 2),
    ("wgmma.mma_async.sp.sync.aligned.m64n8k64.s32.s8.s8",
     "{%r0, %r1, %r2, %r3}, %tile, %tile, %t, {}, 0", 1)])
def test_a_selector_beyond_the_quad_is_refused(run, name, operands, limit):
    assert run(f"{name} {operands.replace('{}', str(limit - 1))};").status == 0
    assert f"must be below {limit}" in run(f"{name} {operands.replace('{}', str(limit))};").stderr


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("count", [5, 8])
def test_a_tensor_may_end_with_its_buffer_within_a_piece(batch, launch_file, count, mode):
    """The padding that a card writes is no overrun of the program's."""
    store = """st.shared.v4.u32 [cells], {7, 7, 7, 7}; st.shared.v4.u32 [cells+16], {7, 7, 7, 7};
        fence.proxy.async;
        cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%map, {0}], [%cells];
        cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"""
    run = batch("--mode", mode, launch_file(f"""format = 1; ptx = "kernel.ptx";
        buffers = {{ data = {{ type = "u32"; count = {count}; fill = 1; }}; }};
        tensor_maps = {{ map = {{ buffer = "data"; size = 5; box = 8; }}; }};
        launches = ({{ kernel = "k"; grid = 1; block = 1; args = ("data", "map"); }});
        expect = {{ data = {{ values = {[7] * count}; }}; }};
        """, KERNEL.format(target="sm_90a", map=".align 64 .b8 map[128]", body=store)))
    assert run.status == 0, run.stderr
