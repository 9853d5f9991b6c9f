"""The kernel around a copy, and the memories that its model works on."""
from dataclasses import dataclass

from ..formats import TYPES
from .modelled import CLUSTER_SYNC, Modelled, copy_loop, split, wait, word
from .reference import round_up

THREADS = 64
MAP_ROOM = 256  # the input starts with room for a tensor map, and then the source
CACHE_HINT = "createpolicy.fractional.L2::evict_last.b64 %rd5, 1.0;"
COMMIT_AND_WAIT = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"


@dataclass
class Memories:
    source: bytes      # global memory, at %rd1
    target: bytearray  # global memory, at %rd2
    shared: list       # of each CTA, at %r0


def expect(length, guard="%p2"):
    return f"@{guard} mbarrier.arrive.expect_tx.shared.b64 _, [gate], {length};"


def copying(text, body, model, *, shared, source=0, target=0, ctas=1, domain="b32.any",
            arrivals=1, waits=True, setup="", **more):
    """A kernel of one cluster that fills all three memories, runs `body`, and writes out the target
    and then each CTA's shared memory.  `model` changes a Memories.

    %r1 is the mbarrier `gate`, and %r2 the CTA's rank.  %p2 holds in each CTA's first thread, and
    %p3 only in that of rank 0."""
    shared, source, target = (round_up(n, 1024) for n in (shared, source, target))
    target = round_up(target, 1024 * ctas)
    arrays = (("b32.any", MAP_ROOM), (domain, source), (domain, target), (domain, shared * ctas))
    sync = CLUSTER_SYNC if ctas > 1 else "bar.sync 0;"
    fill_target = copy_loop("preset", ("global", "%rd3"), ("global", "%rd2"), target, THREADS)
    kernel = f"""
        .shared .align 1024 .b8 cells[{shared}]; .shared .align 8 .b64 gate;
        mov.u32 %r0, cells; mov.u32 %r1, gate; mov.u32 %r2, %cluster_ctarank; mov.u64 %rd0, cells;
        mov.u32 %r3, %tid.x; setp.eq.u32 %p2, %r3, 0; setp.eq.u32 %p3, %t, 0;
        add.u64 %rd1, %in, {MAP_ROOM}; mov.u64 %rd2, %out; add.u64 %rd3, %rd1, {source};
        setp.ne.u32 %p0, %r2, 0; @%p0 bra own;
        {fill_target if target else ""}
        own:
        add.u64 %rd3, %rd3, {target}; mad.wide.u32 %rd3, %r2, {shared}, %rd3;
        {copy_loop("fill", ("global", "%rd3"), ("shared", "%rd0"), shared, THREADS)}
        @%p2 mbarrier.init.shared.b64 [gate], {arrivals}; fence.mbarrier_init.release.cluster;
        fence.proxy.async; {sync}
        {body}
        {wait("landed", order=".acquire.cluster" * (ctas > 1)) if waits else ""} {sync}
        add.u64 %rd3, %out, {target}; mad.wide.u32 %rd3, %r2, {shared}, %rd3;
        {copy_loop("dump", ("shared", "%rd0"), ("global", "%rd3"), shared, THREADS)}"""

    def whole_model(data):
        _, source_bytes, target_bytes, cells = split(data, arrays)
        memories = Memories(source_bytes, bytearray(target_bytes),
                            [bytearray(cells[k * shared:(k + 1) * shared]) for k in range(ctas)])
        model(memories)
        return b"".join([memories.target, *memories.shared])

    element = domain.split(".")[0]
    count = (target // ctas + shared) // THREADS // TYPES[element][0]
    setup += word("cluster", ctas, 1, 1) if ctas > 1 else ""
    return Modelled(text, "", f"{element}*{count}", kernel, threads=THREADS, blocks=ctas,
                    matrices=True, model=whole_model, arrays=arrays, setup=setup.strip(), **more)


def to_next(ctas):
    """Sets %r4 and %r5 to the cells and the gate of the CTA of the next rank."""
    return f"""add.u32 %r6, %r2, 1; rem.u32 %r6, %r6, {ctas};
        mapa.shared::cluster.u32 %r4, %r0, %r6; mapa.shared::cluster.u32 %r5, %r1, %r6;"""


def expect_if_in(mask, length):
    """The CTAs of a multicast expect its bytes, and the others none."""
    return (f"shr.u32 %r6, {mask}, %r2; and.b32 %r6, %r6, 1; mul.lo.u32 %r6, %r6, {length};"
            + expect("%r6") + f"mov.b16 %rs0, {mask};")


def ranks(mask):
    return [rank for rank in range(16) if mask >> rank & 1]
