"""The families of cp.async.bulk without a tensor map, and of proxy fences."""
from ..template import spell
from .memories import (CACHE_HINT, COMMIT_AND_WAIT, THREADS, copying, expect, expect_if_in, ranks,
                       to_next)
from .modelled import CLUSTER_SYNC, COMPLETE_TX, family, wait
from .reference import reduce_bytes

LOAD = "cp.async.bulk.shared::cluster.global" + COMPLETE_TX
STORE = "cp.async.bulk.global.shared::cta.bulk_group"
HINT = ".L2::cache_hint"


def loads(length, to=0, start=0, ctas=(0,)):
    def model(m):
        for rank in ctas:
            m.shared[rank][to:to + length] = m.source[start:start + length]
    return model


def stores(length, to=0, start=0):
    def model(m):
        m.target[to:to + length] = m.shared[0][start:start + length]
    return model


@family
def bulk_copy():
    for length in (16, 48, 1040, 16384):
        sizes = {"shared": length + 48}
        yield copying(f"{LOAD} ({length} bytes)",
                      expect(length) + f"@%p2 {LOAD} [%r0+16], [%rd1+112], {length}, [%r1];",
                      loads(length, 16, 112), source=length + 112, **sizes)
        yield copying(f"{STORE} ({length} bytes)",
                      f"@%p2 {STORE} [%rd2+112], [%r0+16], {length};" + COMMIT_AND_WAIT,
                      stores(length, 112, 16), target=length + 112, waits=False, **sizes)
    small = {"shared": 1024, "source": 1024}
    for name, operands in (
            (LOAD.replace("cluster", "cta"), "[%r0], [%rd1], 512, [%r1]"),
            (LOAD, "[cells], [%rd1], %r7, [gate]"), (LOAD, "[%rd0], [%rd1], 512, [%r1]"),
            (LOAD, "[%r4+-64], [%rd1], 512, [%r5+24]"),
            (LOAD + HINT, "[%r0], [%rd1], 512, [%r1], %rd5")):
        yield copying(f"{name} {operands}", f"""{CACHE_HINT} mov.u32 %r7, 512; {expect(512)}
            add.u32 %r4, %r0, 64; sub.u32 %r5, %r1, 24;
            @%p2 {name} {operands};""", loads(512), **small)
    yield copying(f"{LOAD} (bytes expected after the copy starts)",
                  f"@%p2 {LOAD} [%r0], [%rd1], 512, [%r1]; nanosleep.u32 2000;" + expect(512),
                  loads(512), **small)
    own_cell = "mad.lo.u32 %r4, %t, 16, %r0;"
    yield copying(f"{LOAD} (every thread its own)", f"""{own_cell} mad.wide.u32 %rd4, %t, 16, %rd1;
        mbarrier.arrive.expect_tx.shared.b64 _, [gate], 16; {LOAD} [%r4], [%rd4], 16, [%r1];""",
                  loads(1024), arrivals=THREADS, **small)
    yield copying(f"{LOAD} (an elected thread of each warp)", f"""{expect(1024)}
        shr.u32 %r6, %t, 5; mad.lo.u32 %r4, %r6, 512, %r0; mad.wide.u32 %rd4, %r6, 512, %rd1;
        elect.sync _|%p4, -1; @%p4 {LOAD} [%r4], [%rd4], 512, [%r1];""", loads(1024), **small)
    yield copying(f"{LOAD} (three phases)", "".join(
        expect(256) + f"@%p2 {LOAD} [%r0+{256 * k}], [%rd1+{256 * k}], 256, [%r1];"
        + wait(f"phase{k}", k % 2) + "bar.sync 0;" for k in range(3)), loads(768), **small)
    for hint, policy in (("", ""), (HINT, ", %rd5")):
        prefetch = f"cp.async.bulk.prefetch.L2.global{hint}"
        yield copying(prefetch, f"""{CACHE_HINT} {prefetch} [%rd1], 1024{policy}; {expect(512)}
            @%p2 {LOAD} [%r0], [%rd1], 512, [%r1];""", loads(512), **small)

    out = {"shared": 1024, "target": 1024, "waits": False}
    yield copying(STORE + HINT, f"{CACHE_HINT} @%p2 {STORE}{HINT} [%rd2], [cells], 512, %rd5;"
                  + COMMIT_AND_WAIT, stores(512), **out)
    yield copying(f"{STORE} (every thread its own)", f"""{own_cell}
        mad.wide.u32 %rd4, %t, 16, %rd2; {STORE} [%rd4], [%r4], 16;""" + COMMIT_AND_WAIT,
                  stores(1024), **out)
    groups = "".join(f"@%p2 {STORE} [%rd2+{256 * k}], [%r0+{256 * k}], 256;"
                     "cp.async.bulk.commit_group;" for k in range(3))

    def read_back(m):
        stores(768)(m)
        for k in range(3):
            m.shared[0][1000 + 4 * k:1004 + 4 * k] = m.target[256 * k:256 * k + 4]
    yield copying("cp.async.bulk.wait_group 2, 1 and 0 over three groups", groups + "".join(
        f"""cp.async.bulk.wait_group {2 - k}; @%p2 ld.global.u32 %r4, [%rd2+{256 * k}];
        @%p2 st.shared.u32 [%r0+{1000 + 4 * k}], %r4;""" for k in range(3)), read_back, **out)

    def overwrite(m):
        stores(768)(m)
        for k in range(3):
            m.shared[0][256 * k:256 * k + 4] = bytes(4)
    yield copying("cp.async.bulk.wait_group.read frees the source", groups + "".join(
        f"cp.async.bulk.wait_group.read {2 - k}; @%p2 st.shared.u32 [%r0+{256 * k}], 0;"
        for k in range(3)) + "cp.async.bulk.wait_group 0;", overwrite, **out)
    yield copying("cp.async.bulk.commit_group with nothing to commit",
                  COMMIT_AND_WAIT + groups + "cp.async.bulk.commit_group;" * 2
                  + "cp.async.bulk.wait_group 2;", stores(768), **out)

    def there_and_back(m):
        stores(512)(m)
        m.shared[0][512:] = m.target[:512]
    yield copying(f"{STORE}; {LOAD} of the same bytes", f"""
        @%p2 {STORE} [%rd2], [%r0], 512; {COMMIT_AND_WAIT} {expect(512)}
        @%p2 {LOAD} [%r0+512], [%rd2], 512, [%r1];""", there_and_back, shared=1024, target=1024)


@family
def bulk_cluster():
    for ctas, mask in ((2, 3), (2, 2), (4, 15), (4, 5), (8, 0xB6), (16, 0x8181)):
        for hint, policy in (("", ""), (HINT, ", %rd5"))[:1 + (mask == 15)]:
            name = f"{LOAD}.multicast::cluster{hint}"
            yield copying(f"{name} (mask {mask:#x} of {ctas})", f"""
                {CACHE_HINT} {expect_if_in(mask, 528)}
                @%p3 {name} [%r0+32], [%rd1+16], 528, [%r1], %rs0{policy};""",
                          loads(528, 32, 16, ranks(mask)), shared=1024, source=1024, ctas=ctas)
    yield copying(f"{LOAD}.multicast::cluster (each CTA a quarter)", f"""{expect(1024)}
        mad.lo.u32 %r4, %r2, 256, %r0; mad.wide.u32 %rd4, %r2, 256, %rd1;
        @%p2 {LOAD}.multicast::cluster [%r4], [%rd4], 256, [%r1], 15;""",
                  loads(1024, ctas=range(4)), shared=1024, source=1024, ctas=4)

    def from_global(m):
        for rank, cells in enumerate(m.shared):
            start = (rank - 1) % 3 * 256
            cells[:256] = m.source[start:start + 256]
    yield copying(f"{LOAD} (into the next CTA)", f"""{to_next(3)} {expect(256)}
        mad.wide.u32 %rd4, %r2, 256, %rd1; @%p2 {LOAD} [%r4], [%rd4], 256, [%r5];""",
                  from_global, shared=1024, source=1024, ctas=3)

    name = "cp.async.bulk.shared::cluster.shared::cta" + COMPLETE_TX
    for ctas, length in ((2, 16), (4, 496), (2, 8192)):
        def model(m, length=length):
            for rank, cells in enumerate(m.shared):
                cells[length + 16:2 * length + 16] = m.shared[rank - 1][:length]
        yield copying(f"{name} ({length} bytes, {ctas} CTAs)", f"""{to_next(ctas)} {expect(length)}
            @%p2 {name} [%r4+{length + 16}], [%r0], {length}, [%r5];""", model,
                      shared=2 * length + 16, ctas=ctas)


def reduction_domains(operation, type_name):
    if type_name[0] == "b" and type_name != "bf16":
        return [f"{type_name}.any"]
    if operation in ("inc", "dec"):
        return ["b32.few"]
    return [type_name] + [f"{type_name}.tiny"] * ("f" in type_name)


CLUSTER_REDUCTIONS = "add.{u32,s32,u64} {min,max}.{u32,s32} {inc,dec}.u32 {and,or,xor}.b32"
GLOBAL_REDUCTIONS = ("add.{u32,s32,u64,f32,f64,f16,bf16} {min,max}.{u32,s32,u64,s64,f16,bf16} "
                     "{inc,dec}.u32 {and,or,xor}.{b32,b64}")


def reductions(patterns):
    return [name.split(".") for pattern in patterns.split() for name in spell(pattern)]


@family
def bulk_reduce():
    prefix = "cp.reduce.async.bulk.global.shared::cta.bulk_group"
    for operation, t in reductions(GLOBAL_REDUCTIONS):
        name = f"{prefix}.{operation}{'.noftz' * (operation == 'add' and '16' in t)}.{t}"

        def model(m, operation=operation, t=t):
            m.target[16:] = reduce_bytes(operation, t, m.target[16:], m.shared[0][:1008])
        for domain in reduction_domains(operation, t):
            yield copying(name + " (near zero)" * ("tiny" in domain),
                          f"@%p2 {name} [%rd2+16], [%r0], 1008;" + COMMIT_AND_WAIT, model,
                          shared=1024, target=1024, domain=domain, waits=False)

    def everyone(m):
        for cells in m.shared * THREADS:
            m.target[:64] = reduce_bytes("add", "u32", m.target[:64], cells[:64])
    yield copying(f"{prefix}{HINT}.add.u32 (every thread of four CTAs)",
                  f"{CACHE_HINT} {prefix}{HINT}.add.u32 [%rd2], [%r0], 64, %rd5;" + COMMIT_AND_WAIT,
                  everyone, shared=1024, target=1024, ctas=4, waits=False)

    def sum_and_back(m):
        m.target[:512] = reduce_bytes("add", "u32", m.target[:512], m.shared[0][:512])
        for cells in m.shared:
            cells[512:] = m.target[256:768]
    yield copying(f"{prefix}.add.u32; a multicast of the sums", f"""
        @%p3 {prefix}.add.u32 [%rd2], [%r0], 512; {COMMIT_AND_WAIT} {expect(512)}
        @%p3 {LOAD}.multicast::cluster [%r0+512], [%rd2+256], 512, [%r1], 3;""", sum_and_back,
                  shared=1024, target=1024, ctas=2)

    prefix = "cp.reduce.async.bulk.shared::cluster.shared::cta" + COMPLETE_TX
    for operation, t in reductions(CLUSTER_REDUCTIONS):
        def model(m, operation=operation, t=t):
            for rank, cells in enumerate(m.shared):
                cells[512:] = reduce_bytes(operation, t, cells[512:], m.shared[rank - 1][:512])
        yield copying(f"{prefix}.{operation}.{t}", f"""{to_next(2)} {expect(512)}
            @%p2 {prefix}.{operation}.{t} [%r4+512], [%r0], 512, [%r5];""", model, shared=1024,
                      ctas=2, domain=reduction_domains(operation, t)[0])

    def gathered(m):
        for cells in m.shared[1:]:
            m.shared[0][:] = reduce_bytes("add", "u32", m.shared[0], cells)
    yield copying(f"{prefix}.add.u32 (three CTAs into one)", f"""{expect_if_in(1, 3072)}
        mapa.shared::cluster.u32 %r4, %r0, 0; mapa.shared::cluster.u32 %r5, %r1, 0;
        xor.pred %p4, %p2, %p3; @%p4 {prefix}.add.u32 [%r4], [%r0], 1024, [%r5];""", gathered,
                  shared=1024, ctas=4)


@family
def proxy_fences():
    """Each thread inverts a word, and after the fence a copy must see that."""
    def invert(cells):
        cells[:4 * THREADS] = bytes(255 - byte for byte in cells[:4 * THREADS])

    def from_shared(m):
        invert(m.shared[0])
        stores(512)(m)

    def from_global(m):
        invert(m.target)
        m.shared[0][:512] = m.target[:512]

    def inverting(space, base):
        return f"""mad.wide.u32 %rd4, %r3, 4, {base}; ld.{space}.b32 %r7, [%rd4]; not.b32 %r7, %r7;
            st.{space}.b32 [%rd4], %r7;"""

    for fence in spell("fence.proxy.async{,.shared::cta,.shared::cluster}"):
        yield copying(fence, inverting("shared", "%rd0") + f"""{fence}; bar.sync 0;
            @%p2 {STORE} [%rd2], [%r0], 512;""" + COMMIT_AND_WAIT, from_shared, shared=1024,
                      target=1024, waits=False)
    for fence in ("fence.proxy.async.global", "fence.proxy.alias; fence.proxy.async",
                  "membar.proxy.alias; fence.proxy.async"):
        yield copying(fence, inverting("global", "%rd2") + f"""{fence}; bar.sync 0; {expect(512)}
            @%p2 {LOAD} [%r0], [%rd2], 512, [%r1];""", from_global, shared=1024, target=1024)

    def to_neighbour(m):
        for cells in m.shared:
            invert(cells)
        for rank, cells in enumerate(m.shared):
            cells[512:] = m.shared[rank - 1][:512]
    release = "fence.proxy.async::generic.release.sync_restrict::shared::cta.cluster"
    acquire = "fence.proxy.async::generic.acquire.sync_restrict::shared::cluster.cluster"
    yield copying(f"{release}; {acquire}", inverting("shared", "%rd0") + f"""
        {release}; {CLUSTER_SYNC} {acquire}; {to_next(2)} {expect(512)}
        @%p2 cp.async.bulk.shared::cluster.shared::cta{COMPLETE_TX} [%r4+512], [%r0], 512, [%r5];
        """, to_neighbour, shared=1024, ctas=2)
