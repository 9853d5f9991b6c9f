"""The families of clusters and their distributed shared memory."""
import functools
import itertools

from ..formats import TYPES, width
from ..template import spell, vector
from .bulk import CLUSTER_REDUCTIONS, reductions
from .modelled import (CLUSTER_SYNC, COMPLETE_TX, Modelled, family, pack, unpack, until,
                       wait, word)
from .reference import reduce, signed

THREADS, CTAS, CLUSTERS = 64, 3, 2


def points(shape):
    """Every (x, y, z) of a shape, x fastest."""
    return [point[::-1] for point in itertools.product(*map(range, shape[::-1]))]


@family
def cluster_registers():
    names = [f"%{name}.{axis}" for name in ("clusterid", "nclusterid", "cluster_ctaid",
                                            "cluster_nctaid") for axis in "xyz"]
    names += ["%cluster_ctarank", "%cluster_nctarank"]
    body = "".join(f"mov.u32 %d{k}, {name};" for k, name in enumerate(names)) + """
        mov.pred %p0, %is_explicit_cluster; selp.u32 %d14, 1, 0, %p0;"""
    for grid, shape, how in (
            ((3, 2, 2), (1, 1, 1), "no cluster"), ((3, 1, 1), (1, 1, 1), "attribute"),
            ((6, 1, 1), (2, 1, 1), "attribute"), ((4, 4, 4), (2, 2, 2), "attribute"),
            ((2, 6, 2), (1, 3, 2), "attribute"), ((14, 1, 1), (7, 1, 1), "attribute"),
            ((4, 8, 1), (4, 4, 1), "attribute"), ((8, 2, 1), (4, 1, 1), ".reqnctapercluster 4"),
            ((4, 2, 4), (2, 1, 2), ".explicitcluster .reqnctapercluster 2, 1, 2"),
            ((4, 2, 1), (2, 2, 1), ".explicitcluster"),
            ((8, 1, 1), (4, 1, 1), ".maxclusterrank 4")):
        def model(_, grid=grid, shape=shape, how=how):
            return b"".join(2 * pack([
                *(c // n for c, n in zip(cta, shape)), *(g // n for g, n in zip(grid, shape)),
                *(inner := tuple(c % n for c, n in zip(cta, shape))), *shape,
                points(shape).index(inner), len(points(shape)), how != "no cluster"])
                for cta in points(grid))
        blocks, cluster = ("x".join(map(str, dims)) for dims in (grid, shape))
        by_attribute = how != "no cluster" and "req" not in how
        yield Modelled(f"cluster registers (grid {blocks}, cluster {cluster}, {how})", "b32.any",
                       "u32*15", body, threads=2, blocks=blocks, model=model,
                       directives=how if how[0] == "." else "",
                       setup=f"cluster={cluster}" if by_attribute else "")


def in_cluster(text, inputs, output, body, lane_model, ctas=CTAS, arrivals=1, **more):
    """Each thread has a cell of 16 bytes, at %r0, and a partner in the CTA of the next rank (%r3),
    whose cell and mbarrier are at %r4 and %r5, or at the generic %rd4 and %rd5.  %r2 is the rank.

    `lane_model` takes a Lane and gives its outputs."""
    kernel = f"""
        .shared .align 16 .b8 cells[{16 * THREADS}]; .shared .align 8 .b64 gate;
        mov.u32 %r6, %tid.x; setp.eq.u32 %p2, %r6, 0; mov.u32 %r7, cells; mov.u32 %r1, gate;
        mad.lo.u32 %r0, %r6, 16, %r7; xor.b32 %r8, %r6, 37; mad.lo.u32 %r8, %r8, 16, %r7;
        mov.u32 %r2, %cluster_ctarank; add.u32 %r3, %r2, 1; rem.u32 %r3, %r3, {ctas};
        mapa.shared::cluster.u32 %r4, %r8, %r3; mapa.shared::cluster.u32 %r5, %r1, %r3;
        cvt.u64.u32 %rd4, %r8; cvta.shared.u64 %rd4, %rd4; mapa.u64 %rd4, %rd4, %r3;
        cvta.shared.u64 %rd5, gate; mapa.u64 %rd5, %rd5, %r3;
        st.shared.v4.b32 [%r0], {{0, 0, 0, 0}}; @%p2 mbarrier.init.shared.b64 [gate], {arrivals};
        {CLUSTER_SYNC} {body} {CLUSTER_SYNC}"""
    size, lanes = TYPES[inputs.split(".")[0].split()[0].split("*")[0]][0], THREADS * ctas * CLUSTERS

    def model(data):
        values = unpack(data, size)
        count = len(values) // lanes
        rows = [values[at:at + count] for at in range(0, len(values), count)]
        return b"".join(pack(lane_model(Lane(rows, ctas, t)), TYPES[output.split("*")[0]][0])
                        for t in range(lanes))
    return Modelled(text, inputs, output, kernel, threads=THREADS, blocks=ctas * CLUSTERS,
                    model=model, setup=word("cluster", ctas, 1, 1).strip(), **more)


class Lane:
    """A thread's view of the inputs of its cluster."""

    def __init__(self, rows, ctas, t):
        first = t - t % (ctas * THREADS)
        self.cluster, self.ctas = rows[first:first + ctas * THREADS], ctas
        self.rank, self.thread = divmod(t - first, THREADS)
        self.own = rows[t]
        self.next, self.previous = (self.of(self.rank + step, self.thread ^ 37) for step in (1, -1))

    def of(self, rank, thread):
        return self.cluster[rank % self.ctas * THREADS + thread]


PUT = "st.shared.b32 [%r0], %a;"
GET = "ld.shared::cluster.b32 %d, [%r4];"


@family
def cluster_barrier():
    def exchange(text, sync, **more):
        return in_cluster(text, "b32.any", "b32", PUT + sync + GET, lambda lane: lane.next, **more)

    for arrive, awaits in (("", ""), (".aligned", ".aligned"), (".release", ".acquire"),
                           (".release.aligned", ".acquire.aligned")):
        sync = f"barrier.cluster.arrive{arrive}; barrier.cluster.wait{awaits};"
        yield exchange(sync[:-1], sync)
    for before, after in (
            ("fence.acq_rel.cluster", "fence.acq_rel.cluster"),
            ("fence.sc.cluster", "fence.cluster"),
            ("fence.release.cluster", "fence.acquire.cluster"),
            ("fence.release.sync_restrict::shared::cta.cluster",
             "fence.acquire.sync_restrict::shared::cluster.cluster")):
        yield exchange(f"{before}; barrier.cluster.arrive.relaxed; {after}",
                       f"{before}; barrier.cluster.arrive.relaxed; barrier.cluster.wait; {after};")
    for ctas in (1, 2, 8, 16):
        yield exchange(f"barrier.cluster ({ctas} CTAs)", CLUSTER_SYNC, ctas=ctas)
    yield exchange("barrier.cluster with bar.sync between its halves",
                   "barrier.cluster.arrive; bar.sync 0; barrier.cluster.wait;")
    yield exchange("barrier.cluster in both arms of a branch", f"""
        and.b32 %r8, %t, 1; setp.eq.u32 %p0, %r8, 0; @%p0 bra even;
        nanosleep.u32 100; {CLUSTER_SYNC} bra joined;
        even:
        {CLUSTER_SYNC}
        joined:
        """)
    yield in_cluster("barrier.cluster with one CTA late", "b32.any", "b32", f"""
        setp.eq.u32 %p0, %r2, 1; @%p0 nanosleep.u32 5000; {PUT} {CLUSTER_SYNC} {GET}""",
                     lambda lane: lane.next)
    yield in_cluster("barrier.cluster over seven rounds", "b32.any", "b32", f"""
        mov.b32 %d, %a; mov.u32 %r9, 0;
        round:
        st.shared.b32 [%r0], %d; {CLUSTER_SYNC} {GET} add.u32 %d, %d, %r9; {CLUSTER_SYNC}
        add.u32 %r9, %r9, 1; setp.lt.u32 %p0, %r9, 7; @%p0 bra round;""",
                     lambda lane: [lane.next[0] + 21])
    for text, leaves, gone in (
            ("a warp", "setp.ge.u32 %p0, %r6, 32;", lambda lane: lane.thread >= 32),
            ("some lanes", "setp.ge.u32 %p0, %r6, 41;", lambda lane: lane.thread >= 41),
            ("a CTA", "setp.eq.u32 %p0, %r2, 2;", lambda lane: lane.rank == 2)):
        yield in_cluster(f"barrier.cluster after {text} exited", "b32.any", "b32", f"""
            {leaves} @%p0 st.global.b32 [%out], 7; @%p0 exit; {PUT} {CLUSTER_SYNC}
            mapa.shared::cluster.u32 %r4, %r0, 0; {GET}""",
                         lambda lane, gone=gone: [7] if gone(lane) else lane.of(0, lane.thread))


@family
def cluster_memory():
    filled = f"st.shared.v4.b32 [%r0], {vector('a', 4)}; {CLUSTER_SYNC}"
    addresses = ((".shared::cluster", "%r4"), ("", "%rd4"))
    types = "u8 s8 u16 s16 b32 v2.b32 v4.b32".split()
    for (space, address), t in itertools.product(addresses, types):
        count, bits = int(t[1]) if t[0] == "v" else 1, width(t.split(".")[-1])

        def loaded(lane, t=t, count=count, bits=bits):
            first = lane.next[0] % (1 << bits)
            return [signed(first, bits) if t[0] == "s" else first] + lane.next[1:count]
        yield in_cluster(f"ld{space}.{t}", "b32.any*4", f"b32*{count}",
                         f"{filled} ld{space}.{t} {vector('d', count)}, [{address}];", loaded)
        if t[0] != "s":
            yield in_cluster(f"st{space}.{t}", "b32.any*4", "b32*4", f"""
                st{space}.{t} [{address}], {vector("a", count)}; {CLUSTER_SYNC}
                ld.shared.v4.b32 {vector("d", 4)}, [%r0];""",
                             lambda lane, count=count, bits=bits:
                             [x % (1 << bits) for x in lane.previous[:count]] + [0] * (4 - count))
    for text, code in (
            ("mapa.shared::cluster.u64", "cvt.u64.u32 %rd0, %r8; mapa.shared::cluster.u64 %rd0, "
             "%rd0, %r3; ld.shared::cluster.b32 %d, [%rd0];"),
            ("mapa.shared::cluster.u32 of a variable and an offset",
             "mapa.shared::cluster.u32 %r4, cells+16, %r3; sub.u32 %r8, %r8, %r7;"
             "add.u32 %r4, %r4, %r8; ld.shared::cluster.b32 %d, [%r4+-16];"),
            ("mapa of what mapa gave", "mapa.shared::cluster.u32 %r4, %r8, 2;"
             f"mapa.shared::cluster.u32 %r4, %r4, %r3; {GET}"),
            ("mapa.u64 of what mapa gave",
             "mapa.u64 %rd4, %rd4, 0; mapa.u64 %rd4, %rd4, %r3; ld.b32 %d, [%rd4];"),
            ("cvta.shared::cluster", "cvt.u64.u32 %rd0, %r4; cvta.shared::cluster.u64 %rd0, %rd0;"
             "ld.b32 %d, [%rd0];"),
            ("cvta.to.shared::cluster",
             "cvta.to.shared::cluster.u64 %rd0, %rd4; ld.shared::cluster.b32 %d, [%rd0];"),
            *((f"{name}.shared::cluster.b32", f"{name}.shared::cluster.b32 %d, [%r4];")
              for name in spell("ld.{volatile,relaxed.cluster,acquire.cluster}"))):
        yield in_cluster(text, "b32.any", "b32", PUT + CLUSTER_SYNC + code, lambda lane: lane.next)
    yield in_cluster("ld.shared::cluster (a plain address, and mapa to the own rank)", "b32.any",
                     "b32*2", f"""{PUT} ld.shared::cluster.b32 %d0, [%r0];
        mapa.shared::cluster.u32 %r4, %r0, %r2; ld.shared::cluster.b32 %d1, [%r4];""",
                     lambda lane: lane.own * 2)
    yield in_cluster("st.shared::cluster to the own rank; ld.shared", "b32.any", "b32", """
        mapa.shared::cluster.u32 %r4, %r0, %r2; st.shared::cluster.b32 [%r4], %a;
        ld.shared.b32 %d, [%r0];""", lambda lane: lane.own)
    yield in_cluster("st.shared::cluster; ld.shared::cluster of the same cell", "b32.any", "b32",
                     f"st.shared::cluster.b32 [%r4], %a; {GET}", lambda lane: lane.own)
    yield in_cluster("ld.shared::cluster (each lane another CTA)", "b32.any", "b32", f"""
        {PUT} {CLUSTER_SYNC} rem.u32 %r3, %r6, 8; mapa.shared::cluster.u32 %r4, %r0, %r3; {GET}""",
                     lambda lane: lane.of(lane.thread % 8, lane.thread), ctas=8)
    yield in_cluster("ld (lanes in global, own and other shared memory)", "b32.any", "b32", f"""
        {PUT} {CLUSTER_SYNC} rem.u32 %r8, %r6, 3; setp.eq.u32 %p0, %r8, 0; setp.eq.u32 %p1, %r8, 1;
        cvt.u64.u32 %rd0, %r0; @%p0 cvta.global.u64 %rd4, %in; @%p1 cvta.shared.u64 %rd4, %rd0;
        ld.b32 %d, [%rd4];""", lambda lane: lane.next if lane.thread % 3 == 2 else lane.own)
    yield in_cluster("ld.shared::cluster before and after the cell changes", "b32.any b32.any",
                     "b32*2", "".join(f"""st.shared.b32 [%r0], %{value}; {CLUSTER_SYNC}
        ld.shared::cluster.b32 %d{k}, [%r4]; {CLUSTER_SYNC}""" for k, value in enumerate("ab")),
                     lambda lane: lane.next)
    yield in_cluster("ld.shared::cluster of neighbouring words, into its own address", "b32.any*4",
                     "b32*4", filled + "".join(f"ld.shared::cluster.b32 %d{k}, [%r4+{4 * k}];"
                                               for k in (1, 2, 3))
                     + "ld.shared::cluster.b32 %r4, [%r4]; mov.b32 %d0, %r4;",
                     lambda lane: lane.next)
    yield in_cluster("@p ld.shared::cluster", "b32.any", "b32", f"""{PUT} {CLUSTER_SYNC}
        mov.b32 %d, 5; setp.lt.s32 %p0, %a, 0; @%p0 {GET}""",
                     lambda lane: lane.next if lane.own[0] >> 31 else [5])
    yield in_cluster("ld in a function, of what mapa gave its caller", "b32.any", "b32",
                     f"{PUT} {CLUSTER_SYNC} call (%d), SELF_read, (%rd4);", lambda lane: lane.next,
                     prelude=""".func (.reg .b32 %value) SELF_read(.reg .b64 %address)
        {
        ld.b32 %value, [%address]; ret;
        }""")
    yield in_cluster("getctarank", "b32.any", "u32*7", """
        getctarank.shared::cluster.u32 %d0, %r4; getctarank.shared::cluster.u32 %d1, %r0;
        getctarank.u64 %d2, %rd4; cvta.shared.u64 %rd0, gate; getctarank.u64 %d3, %rd0;
        getctarank.shared::cluster.u32 %d4, cells; getctarank.shared::cluster.u32 %d5, cells+16;
        cvt.u64.u32 %rd0, %r5; getctarank.shared::cluster.u64 %d6, %rd0;""",
                     lambda lane: [(lane.rank + step) % 5 for step in (1, 0, 1, 0, 0, 0, 1)],
                     ctas=5)
    yield in_cluster("isspacep of own, other and global memory", "b32.any", "u32*6", """
        cvta.shared.u64 %rd0, gate; cvta.global.u64 %rd1, %in;""" + "".join(
        f"isspacep.{space} %p0, {address}; selp.u32 %d{k}, 1, 0, %p0;" for k, (space, address) in
        enumerate(itertools.product(("shared::cta", "shared::cluster"), ("%rd0", "%rd4", "%rd1")))),
        lambda _: [1, 0, 0, 1, 1, 0])
    yield in_cluster("st.release.cluster; polling with ld.acquire.cluster", "b32.any", "b32", """
        st.shared::cluster.b32 [%r4], %a; st.release.cluster.shared::cluster.b32 [%r4+4], 1;"""
                     + until("poll", "ld.acquire.cluster.shared.b32 %r8, [%r0+4];"
                             "setp.ne.u32 %p0, %r8, 0;") + "ld.shared.b32 %d, [%r0];",
                     lambda lane: lane.previous)
    yield in_cluster("polling another CTA with ld.acquire.cluster", "b32.any", "b32", PUT + """
        st.release.cluster.shared.b32 [%r0+4], 1;"""
                     + until("poll", "ld.acquire.cluster.shared::cluster.b32 %r8, [%r4+4];"
                             "setp.ne.u32 %p0, %r8, 0;") + GET, lambda lane: lane.next)


def operand_domains(operation, t):
    return " ".join(2 * ["b32.few" if operation in ("inc", "dec") else
                         f"{t}.unit" if "f" in t else t])


@family
def cluster_atomics():
    for operation, t in reductions("add.{u32,s32,u64,f32,f64,f16,bf16} {inc,dec}.u32 "
                                   "{min,max}.{u32,s32,u64,s64} {and,or,xor,exch}.{b32,b64}"):
        bits = f"b{width(t)}"
        suffix = f"{operation}{'.noftz' * ('16' in t)}.{t}"
        forms = [(f"atom.shared::cluster.{suffix}", "%d0, [%r4]"),
                 (f"atom.relaxed.cluster.{suffix}", "%d0, [%rd4]"),
                 (f"red.cluster.shared::cluster.{suffix}", "[%r4]")]
        for name, operands in forms[:2 if operation == "exch" else 3]:
            yield in_cluster(name, operand_domains(operation, t), f"{bits}*2", f"""
                st.shared.{bits} [%r0], %a; {CLUSTER_SYNC} mov.{bits} %d0, 0;
                {name} {operands}, %b; {CLUSTER_SYNC} ld.shared.{bits} %d1, [%r0];""",
                             lambda lane, operation=operation, t=t, name=name: [
                                 lane.next[0] if "atom" in name else 0,
                                 reduce(operation, t, lane.own[0], lane.previous[1])], ctas=2)
    for t in ("b32", "b64"):
        yield in_cluster(f"atom.shared::cluster.cas.{t}", f"{t}.few {t}.few {t}.any", f"{t}*2", f"""
            st.shared.{t} [%r0], %a; {CLUSTER_SYNC} atom.shared::cluster.cas.{t} %d0, [%r4], %b, %c;
            {CLUSTER_SYNC} ld.shared.{t} %d1, [%r0];""", lambda lane: [
                lane.next[0], lane.previous[2] if lane.own[0] == lane.previous[1] else lane.own[0]])
    yield in_cluster("atom.shared::cluster.exch.b128", "b64.any*2 b64.any*2", "b64*4", f"""
        .reg .b128 %wide; st.shared.v2.b64 [%r0], {vector("a", 2)}; {CLUSTER_SYNC}
        mov.b128 %wide, {vector("b", 2)}; atom.shared::cluster.exch.b128 %wide, [%r4], %wide;
        mov.b128 {vector("d", 2)}, %wide; {CLUSTER_SYNC}
        ld.shared.v2.b64 {vector("d", 2, 2)}, [%r0];""",
                     lambda lane: lane.next[:2] + lane.previous[2:], ctas=2)
    first_cell = "mapa.shared::cluster.u32 %r4, %r7, 0;"
    for name in spell("{atom,red}.cluster.shared::cluster.{add.u32,max.u32,xor.b32}"):
        operation, t = name.split(".")[-2:]
        yield in_cluster(f"{name} (all on one cell)", "b32.any", "b32", f"""{first_cell}
            {name} {"%r8, " * ("atom" in name)}[%r4], %a; {CLUSTER_SYNC} {GET}""",
                         lambda lane, operation=operation, t=t: [functools.reduce(
                             lambda x, row: reduce(operation, t, x, row[0]), lane.cluster, 0)])
    yield in_cluster("atom.shared::cluster.add.u32 (each ticket once)", "b32.any", "b32", f"""
        {first_cell} atom.cluster.shared::cluster.add.u32 %r8, [%r4], 1;
        div.u32 %r3, %r8, {THREADS}; rem.u32 %r9, %r8, {THREADS}; mad.lo.u32 %r9, %r9, 16, %r7;
        mapa.shared::cluster.u32 %r4, %r9, %r3; st.shared::cluster.b32 [%r4+4], %r8; {CLUSTER_SYNC}
        ld.shared.b32 %d, [%r0+4];""", lambda lane: [lane.rank * THREADS + lane.thread])
    lock = until("lock", "atom.acquire.cluster.shared::cluster.cas.b32 %r8, [%r4+4], 0, 1;"
                         "setp.eq.u32 %p0, %r8, 0;")
    yield in_cluster("a lock in the first CTA", "b32.any", "b32", f"""{first_cell} @!%p2 bra done;
        {lock} {GET} add.u32 %d, %d, %a; st.shared::cluster.b32 [%r4], %d;
        st.release.cluster.shared::cluster.b32 [%r4+4], 0;
        done:
        {CLUSTER_SYNC} {GET}""", lambda lane: [sum(row[0] for row in lane.cluster[::THREADS])])


LANDED = wait("landed", order=".acquire.cluster")


@family
def cluster_async():
    def expecting(length):
        return f"@%p2 mbarrier.arrive.expect_tx.shared.b64 _, [gate], {length * THREADS};"

    for modifiers, t in [(".shared::cluster", t) for t in spell(
            "{,v2.}{b32,u32,s32,f32,b64,u64,s64,f64}") + spell("v4.{b32,f32}")] + [
            (".weak.shared::cluster", "b32"), ("", "b32"), ("", "v2.b64")]:
        count, bits = int(t[1]) if t[0] == "v" else 1, width(t.split(".")[-1])
        name, whole = f"st.async{modifiers}{COMPLETE_TX}.{t}", 128 // bits
        cell, gate = ("%r4", "%r5") if modifiers else ("%rd4", "%rd5")
        yield in_cluster(name, f"b{bits}.any*{whole}", f"b{bits}*{whole}", f"""
            {expecting(count * bits // 8)}
            {name} [{cell}], {vector("a", count) if count > 1 else "%a0"}, [{gate}]; {LANDED}
            ld.shared.v{whole}.b{bits} {vector("d", whole)}, [%r0];""",
                         lambda lane, count=count, whole=whole:
                         lane.previous[:count] + [0] * (whole - count), ctas=2)
    for (operation, t), space in [(row, ".shared::cluster") for row in reductions(
            CLUSTER_REDUCTIONS)] + [(("add", "u32"), "")]:
        name, bits = f"red.async.relaxed.cluster{space}{COMPLETE_TX}.{operation}.{t}", width(t)
        cell, gate = ("%r4", "%r5") if space else ("%rd4", "%rd5")
        yield in_cluster(name, operand_domains(operation, t), f"b{bits}", f"""
            st.shared.b{bits} [%r0], %a; {CLUSTER_SYNC} {expecting(bits // 8)}
            {name} [{cell}], %b, [{gate}]; {LANDED} ld.shared.b{bits} %d, [%r0];""",
                         lambda lane, operation=operation, t=t: [
                             reduce(operation, t, lane.own[0], lane.previous[1])])


@family
def cluster_mbarrier():
    send, receive = "st.shared::cluster.b32 [%r4], %a;", "ld.shared.b32 %d, [%r0];"

    def form(text, code, arrivals=THREADS):
        return in_cluster(text, "b32.any", "b32", send + code + LANDED + receive,
                          lambda lane: lane.previous, arrivals=arrivals)

    remote = "release.cluster.shared::cluster.b64"
    for name, operands, arrivals in (
            (f"arrive.{remote}", "[%r5]", 1), (f"arrive.{remote}", "[%r5], 3", 3),
            ("arrive.release.cluster.b64", "[%rd5]", 1), (f"arrive_drop.{remote}", "[%r5]", 1),
            (f"arrive_drop.{remote}", "[%r5], 2", 2)):
        # One more arrival, since a count may not be dropped to zero.
        yield form(f"mbarrier.{name} {operands}", f"""mbarrier.{name} _, {operands};
            @%p2 mbarrier.arrive.shared.b64 _, [gate];""", arrivals * THREADS + 1)
    yield form("mbarrier.arrive.relaxed.cluster after a fence", """fence.acq_rel.cluster;
        mbarrier.arrive.relaxed.cluster.shared::cluster.b64 _, [%r5];""")
    complete = "mbarrier.complete_tx.relaxed.cluster.shared::cluster.b64"
    for name in ("arrive", "arrive_drop"):
        yield form(f"mbarrier.{name}.expect_tx.{remote}; complete_tx", f"""
            mbarrier.{name}.expect_tx.{remote} _, [%r5], 48; {complete} [%r5], 48;
            @%p2 mbarrier.arrive.shared.b64 _, [gate];""", THREADS + 1)
    yield form("mbarrier.expect_tx.shared::cluster; complete_tx", f"""
        mbarrier.expect_tx.relaxed.cluster.shared::cluster.b64 [%r5], 1000; {CLUSTER_SYNC}
        mbarrier.arrive.{remote} _, [%r5]; {complete} [%r5], 1000;""")

    def probe(k):
        return f"""{CLUSTER_SYNC} mbarrier.test_wait.parity.shared.b64 %p0, [gate], 0;
            selp.u32 %d{k}, 1, 0, %p0; {CLUSTER_SYNC}"""
    own = "relaxed.cta.shared.b64 [gate]"
    for text, first, second, last in (
            ("bytes hold a phase open", "arrive.expect_tx.shared.b64 _, [gate], 100",
             f"complete_tx.{own}, 99", f"complete_tx.{own}, 1"),
            ("bytes that complete before they are expected", f"complete_tx.{own}, 64",
             f"expect_tx.{own}, 32", "arrive.expect_tx.shared.b64 _, [gate], 32"),
            ("the largest count of bytes", f"expect_tx.{own}, 1048575",
             "arrive.shared.b64 _, [gate]", f"complete_tx.{own}, 1048575"),
            ("bytes alone end no phase", f"expect_tx.{own}, 16", f"complete_tx.{own}, 16",
             "arrive.shared.b64 _, [gate]")):
        yield in_cluster(f"mbarrier: {text}", "b32.any", "u32*3", "".join(
            f"@%p2 mbarrier.{step}; {probe(k)}" for k, step in enumerate((first, second, last))),
            lambda _: [0, 0, 1], ctas=2)
    yield in_cluster("a ring of CTAs with full and empty mbarriers, over seven phases", "b32.any",
                     "b32", f"""
        .shared .align 8 .b64 empty; @%p2 mbarrier.init.shared.b64 [empty], {THREADS};
        {CLUSTER_SYNC} add.u32 %r3, %r2, {CTAS - 1}; rem.u32 %r3, %r3, {CTAS};
        mapa.shared::cluster.u32 %r11, empty, %r3; mov.b32 %d, %a; mov.u32 %r10, 0;
        round:
        and.b32 %r12, %r10, 1; mbarrier.arrive.expect_tx.shared.b64 _, [gate], 4;
        st.async.shared::cluster{COMPLETE_TX}.b32 [%r4], %d, [%r5];
        {wait("full", "%r12", order=".acquire.cluster")} {receive} add.u32 %d, %d, %r10;
        mbarrier.arrive.{remote} _, [%r11]; {wait("drained", "%r12", "empty", ".acquire.cluster")}
        add.u32 %r10, %r10, 1; setp.lt.u32 %p3, %r10, 7; @%p3 bra round;""",
                     lambda lane: [lane.previous[0] + 21], arrivals=THREADS)
