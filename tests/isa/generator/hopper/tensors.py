"""The families of copies through a tensor map."""
import itertools
from dataclasses import replace

from ..template import vector
from .bulk import GLOBAL_REDUCTIONS, HINT, reduction_domains, reductions
from .memories import CACHE_HINT, COMMIT_AND_WAIT, MAP_ROOM, copying, expect_if_in, ranks, to_next
from .modelled import COMPLETE_TX, family, word
from .reference import SWIZZLES, TENSOR_TYPES, TensorMap

PARAMETER = ", .param .align 64 .b8 map[128]"
# Each of these leaves the map's generic address in %rd4.
IN_PARAMETER = "mov.u64 %rd4, map; cvta.param.u64 %rd4, %rd4;"
IN_GLOBAL = "cvta.global.u64 %rd4, %in;"
IN_CONSTANT = "mov.u64 %rd4, constant_map; cvta.const.u64 %rd4, %rd4;"
ACQUIRE = "fence.proxy.tensormap::generic.acquire.gpu [%rd4], 128;"


def describe(tensor, start, at, offsets=(), note=""):
    def shape(values):
        return "x".join(map(str, values))
    steps = tensor.steps[:len(tensor.dims)]
    return "(" + ", ".join(filter(None, (
        note, f"{tensor.type} {shape(tensor.dims)}", f"box {shape(tensor.box)} at {shape(start)}",
        max(steps) > 1 and f"steps {shape(steps)}", tensor.swizzle and f"swizzle {tensor.swizzle}",
        tensor.nan_fill and "NaN fill", at and f"shared offset {at}",
        tensor.lower and f"corners {shape(tensor.lower)} and {shape(tensor.upper)}",
        any(offsets) and f"offsets {shape(offsets)}"))) + ")"


def coordinates(start, offsets=()):
    """Code that sets the registers, and the two operands that name them."""
    code = "".join(f"mov.s32 %r{10 + k}, {value};" for k, value in enumerate(start))
    code += "".join(f"mov.u16 %rs{1 + k}, {value};" for k, value in enumerate(offsets))
    return (code, f"[%rd4, {vector('r', len(start), 10)}]",
            ", " + vector("rs", len(offsets), 1) if offsets else "")


def room(tensor, at):
    """Enough for rows that are padded to the swizzle's span."""
    return at + tensor.box_rows * max(tensor.swizzle, tensor.box[0] * tensor.size) + 16


def load(tensor, start, at=0, offsets=(), *, mode="", space="cluster", hint=False, mask=0, ctas=1,
         remote=False, prefetch=False, find=IN_PARAMETER, encoded=None, setup="", note="",
         domain=None, **more):
    """`encoded` is the map that the host makes, if `find` changes it into `tensor`."""
    mode = ".im2col" if tensor.lower else mode
    name = (f"cp.async.bulk.tensor.{len(start)}d.shared::{space}.global{mode}{COMPLETE_TX}"
            + ".multicast::cluster" * bool(mask) + HINT * hint)
    body, box, im2col = coordinates(start, offsets)
    body += find + CACHE_HINT * hint + expect_if_in(mask or 1 + remote, tensor.box_bytes)
    text = name
    if prefetch:
        text = f"cp.async.bulk.prefetch.tensor.{len(start)}d.L2.global{mode}" + HINT * hint
        body += f"@%p3 {text} {box}{im2col}{', %rd5' * hint};"
    cells, gate = ("%r4", "%r5") if remote else ("%r0", "%r1")
    body += to_next(ctas) * remote + (f"@%p3 {name} [{cells}+{at}], {box}, [{gate}]{im2col}"
                                      f"{', %rs0' * bool(mask)}{', %rd5' * hint};")

    def model(m):
        for rank in ranks(mask or 1 + remote):
            tensor.load(m.source, m.shared[rank], start, at, offsets)
    encoded = encoded or tensor
    return copying(f"{text} {describe(tensor, start, at, offsets, note)}", body, model,
                   shared=room(tensor, at), source=max(tensor.extent, encoded.extent), ctas=ctas,
                   domain=domain or ("b32.tf32_ties" if "f32" in tensor.type else "b32.any"),
                   setup=encoded.setup("input", MAP_ROOM) + setup, parameters=PARAMETER, **more)


def store(tensor, start, at=0, *, mode="", operation=None, hint=False, domain="b32.any"):
    mode = ".im2col_no_offs" if tensor.lower else mode
    name = (f"cp{'.reduce' * bool(operation)}.async.bulk.tensor.{len(start)}d.global.shared::cta"
            f"{'.' + operation if operation else ''}{mode}.bulk_group" + HINT * hint)
    body, box, _ = coordinates(start)
    body += IN_PARAMETER + CACHE_HINT * hint + f"@%p3 {name} {box}, [%r0+{at}]{', %rd5' * hint};"
    return copying(f"{name} {describe(tensor, start, at, note='near zero' * ('tiny' in domain))}",
                   body + COMMIT_AND_WAIT,
                   lambda m: tensor.store(m.target, m.shared[0], start, at, operation),
                   shared=room(tensor, at), target=tensor.extent, domain=domain, waits=False,
                   setup=tensor.setup("output", 0), parameters=PARAMETER)


def of_rank(rank, type_name="f16", **more):
    return TensorMap(type_name, (40, 7, 4, 3, 3)[:rank], (16, 4, 2, 2, 2)[:rank], **more)


def of_type(type_name, **more):
    """Rows of 96 bytes and boxes of 48."""
    size = TensorMap(type_name, (1,), (1,)).size
    return TensorMap(type_name, (96 // size, 9), (48 // size, 6), **more)


INSIDE, BEYOND, BEFORE = (8, 2, 1, 1, 0), (32, 5, 3, 2, 2), (-8, -1, -1, 0, -1)
FLOAT_TYPES = [t for t in TENSOR_TYPES if "f" in t]


def tiles():
    """(tensor, start, place in shared memory) for loads and stores alike."""
    for rank, start in itertools.product(range(1, 6), (INSIDE, BEYOND)):
        yield of_rank(rank), start[:rank], 0
    for steps in ((1, 2), (1, 3), (1, 8), (1, 2, 2), (1, 1, 3, 2, 1), (1, 3, 1, 2, 2)):
        rank = len(steps)
        yield (TensorMap("u32", (12, 11, 5, 3, 3)[:rank], (8, 10, 4, 3, 3)[:rank], steps),
               (4, 2, 1, 0, 0)[:rank], 0)
    for span in SWIZZLES[1:]:
        for at in (0, 128, 384, 896):
            yield TensorMap("f16", (80, 21), (span // 2, 19), swizzle=span), (8, 1), at
        yield TensorMap("u8", (160, 5, 4), (span, 3, 4), swizzle=span), (48, 3, 1), 0
        yield TensorMap("f64", (40,), (span // 8,), swizzle=span), (2,), 128
    yield TensorMap("u8", (300, 3), (256, 2)), (32, 1), 128
    yield TensorMap("u32", (4, 300), (4, 256)), (0, 40), 0
    yield TensorMap("f16", (37, 5), (16, 4), base=48), (24, 0), 0
    yield TensorMap("u8", (5, 2), (32, 4)), (0, 0), 0
    yield of_rank(2), (48, 9), 0


def short_rows():
    for span, length in ((32, 16), (64, 16), (64, 32), (64, 48), (128, 16), (128, 64), (128, 112)):
        yield TensorMap("f16", (80, 14), (length // 2, 11), swizzle=span), (8, 1), 0


@family
def tensor_load():
    for tensor, start, at in tiles():
        yield load(tensor, start, at)
    for rank in range(1, 6):
        yield load(of_rank(rank), BEFORE[:rank], mode=".tile")
        yield load(of_rank(rank), INSIDE[:rank], space="cta", hint=rank % 2)
        yield load(of_rank(rank), BEYOND[:rank], prefetch=True, hint=rank == 2)
    for t in TENSOR_TYPES:
        if "tf32" not in t:
            yield load(of_type(t), (64 // of_type(t).size, 5))
    yield load(of_rank(2), (2**31 - 64, -2**31))
    yield load(replace(of_rank(2), steps=(1, 2), box=(16, 8)), (0, -3))
    yield load(TensorMap("u32", (16, 6), (8, 4), strides=(16,), base=0), (0, 0),
               note="rows that overlap")
    for ctas, mask in ((2, 3), (4, 6), (8, 0xFF)):
        yield load(TensorMap("f16", (80, 21), (64, 8), swizzle=128), (32, 15), mask=mask,
                   ctas=ctas, hint=ctas == 4, note=f"mask {mask:#x} of {ctas}")
    yield load(of_rank(3), BEYOND[:3], remote=True, ctas=2, note="into the other CTA")
    yield load(of_rank(2), INSIDE[:2], setup=word("promotion", 3), note="L2 promotion")
    yield load(of_rank(2), INSIDE[:2], find=IN_GLOBAL + ACQUIRE, setup=word("global_map", 1),
               note="map in global memory")
    yield load(of_rank(2), INSIDE[:2], find=IN_CONSTANT, setup=word("constant_map", 1),
               prelude=".visible .const .align 64 .b8 constant_map[128];",
               note="map in constant memory")
    yield load(of_rank(2), INSIDE[:2], find=IN_PARAMETER + "prefetch.tensormap [%rd4];"
               "prefetch.param.tensormap [map];", note="after prefetch.tensormap")


@family
def tensor_store():
    for tensor, start, at in tiles():
        yield store(tensor, start, at)
    for t in TENSOR_TYPES:
        if "tf32" not in t:
            yield store(of_type(t), (64 // of_type(t).size, 5), mode=".tile", hint=t == "u8",
                        domain="b32.tf32_ties")
    for operation, t in reductions(GLOBAL_REDUCTIONS):
        if t != "f64":
            tensor = of_type(t.replace("b", "u") if t != "bf16" else t)
            for domain in ["f32.unit"] if t == "f32" else reduction_domains(operation, t):
                yield store(tensor, (64 // tensor.size, 5), operation=operation, domain=domain)
    for rank in range(1, 6):
        yield store(of_rank(rank, "u32"), BEYOND[:rank], operation="add", mode=".tile",
                    hint=rank == 3)
    yield store(TensorMap("f32", (40, 21), (32, 16), swizzle=128), (16, 8), operation="add",
                domain="f32.unit")


@family
def tensor_im2col():
    def image(rank, lower, upper, pixels=24, channels=8, **more):
        dims = (24, *(7, 5, 3)[:rank - 2], 3)
        return TensorMap("f16", dims, (channels, pixels), lower=lower[:rank - 2],
                         upper=upper[:rank - 2], **more)

    for rank in (3, 4, 5):
        def at(channel, *pixel, batch=0, rank=rank):
            return (channel, *pixel[:rank - 2], batch)
        none, padded = (0, 0, 0)[:rank - 2], (-1, -1, -1)
        whole = image(rank, none, none, 16)
        yield load(whole, at(8, 2, 4, 2), offsets=none)
        yield load(whole, at(8, 2, 4, 2), offsets=none, prefetch=True)
        yield load(whole, at(0, 3, 4, 2, batch=2), offsets=none, note="past the last image")
        for offsets in ((0, 0, 0), (1, 1, 1), (2, 0, 1)):
            yield load(image(rank, padded, padded, 64), at(16, -1, 2, 0),
                       offsets=offsets[:rank - 2])
        yield load(image(rank, (-2, 0, -1), (1, -2, 0), 64), at(0, 4, 1, 1),
                   offsets=(1, 2, 0)[:rank - 2])
        yield load(image(rank, padded, padded, steps=(1, 2, 2, 2, 1)[:rank - 1] + (1,)),
                   at(0, 1, -1, 1), offsets=(1, 0, 1)[:rank - 2])
        yield load(image(rank, none, none, steps=(1, 3, 1, 2, 1)[:rank - 1] + (1,)),
                   at(0, 3, 3, 0), offsets=none)
        yield store(whole, at(8, 2, 4, 2))
        yield store(image(rank, (1, 1, 0), (-1, -2, -1), 12), at(16, 2, 2, 1))
        yield store(whole, at(0, 3, 4, 2, batch=2))
        yield store(whole, at(8, 2, 4, 2), operation="add", domain="f16")
    for span in SWIZZLES[1:]:
        yield load(image(4, (-1, -1), (-1, -1), 40, span // 2, swizzle=span), (8, 3, 1, 0),
                   offsets=(2, 1))
    yield load(image(4, (-1, -1), (-1, -1)), (0, 3, 1, 0), offsets=(0, 2), mask=3, ctas=2,
               hint=True)


@family
def tensor_replace():
    before = TensorMap("u32", (24, 9), (8, 4))
    base = {"dims": before.dims, "box": before.box, "strides": before.strides, "type": "u32"}
    rows = [
        ("global_address.b64 %rd5", {"base": 224}),
        ("global_dim.b32 0, 21", {"dims": (21, 9)}), ("global_dim.b32 1, 7", {"dims": (24, 7)}),
        ("global_stride.b64 0, 160", {"strides": (160,)}),
        ("box_dim.b32 0, 12", {"box": (12, 4)}), ("box_dim.b32 1, %r7", {"box": (8, 3)}),
        ("element_stride.b32 1, 2", {"steps": (1, 2)}),
        ("swizzle_mode.b32 1", {"swizzle": 32}),
        ("box_dim.b32 0, 16; swizzle_mode.b32 2", {"box": (16, 4), "swizzle": 64}),
        ("box_dim.b32 0, 32; swizzle_mode.b32 3", {"box": (32, 4), "swizzle": 128}),
        ("interleave_layout.b32 0; fill_mode.b32 0", {}),
        ("rank.b32 0", {"dims": (24,), "box": (8,)}),
        ("rank.b32 2; global_dim.b32 2, 2; global_stride.b64 1, 1008; box_dim.b32 2, 2; "
         "element_stride.b32 2, 1",
         {"dims": (24, 9, 2), "box": (8, 4, 2), "strides": (112, 1008)}),
        ("elemtype.b32 0; box_dim.b32 0, 16", {"type": "u8", "box": (16, 4)}),
        *((f"elemtype.b32 {code}", {"type": t})
          for code, t in ((1, "u16"), (3, "s32"), (6, "f16"), (7, "f32"), (8, "f32.ftz"),
                          (10, "bf16"))),
        *((f"elemtype.b32 {code}; global_stride.b64 0, 208", {"type": t, "strides": (208,)})
          for code, t in ((4, "u64"), (5, "s64"), (9, "f64")))]
    for index, (changes, fields) in enumerate(rows):
        tensor = TensorMap(**{**base, **fields})
        for space in (".global", ".shared::cta", "")[:3 if index < 2 else 2]:
            yield replaced(before, tensor, changes, space, ("gpu", "cta", "cluster", "sys")[
                index % 4])


def replaced(before, tensor, changes, space, scope="gpu"):
    """Changes the map in place, or in shared memory and then copies it back."""
    in_shared = space == ".shared::cta"
    address = "draft" if in_shared else "%in" if space else "%rd4"
    code = IN_GLOBAL + "add.u64 %rd5, %rd1, 224; mov.u32 %r7, 3;"
    if in_shared:
        code += """.shared .align 128 .b8 draft[128];""" + "".join(
            f"@%p2 ld.global.v2.b64 {{%rd6, %rd7}}, [%in+{at}];"
            f"@%p2 st.shared.v2.b64 [draft+{at}], {{%rd6, %rd7}};" for at in range(0, 128, 16))
    for change in changes.split("; "):
        field, operands = change.split(" ", 1)
        code += (f"@%p2 tensormap.replace.tile.{field.replace('.', space + '.b1024.')} "
                 f"[{address}], {operands};")
    release = f"tensormap::generic.release.{scope}"
    if in_shared:
        code += f"""bar.sync 0; setp.ge.u32 %p0, %t, 32; @%p0 bra published;
            tensormap.cp_fenceproxy.global.shared::cta.{release}.sync.aligned [%in], [draft], 128;
            published:
            """
    else:
        code += f"fence.proxy.{release};"
    form = load(tensor, (16, 6, 0)[:len(tensor.dims)], encoded=before, setup=word("global_map", 1),
                find=code + "bar.sync 0;" + ACQUIRE.replace("gpu", scope))
    return replace(form, text=f"tensormap.replace{space} {changes.replace('%', '')}")


@family
def tensor_unspecified():
    """What the ISA leaves unsaid, so that the model follows the card."""
    for tensor, start, at in short_rows():
        yield load(tensor, start, at)
        yield store(tensor, start, at)
    for t in FLOAT_TYPES:
        yield load(of_type(t, nan_fill=True), (64 // of_type(t).size, 5))
    for t in ("tf32", "tf32.ftz"):
        yield load(of_type(t), (4, 1))
        yield store(of_type(t), (4, 1), domain="b32.tf32_ties")
    for t in ("f32", "f32.ftz"):
        yield load(of_type(t), (4, 1), domain="f32.tiny", note="near zero")
        yield store(of_type(t), (4, 1), operation="add", domain="f32.tiny")
    yield load(TensorMap("f16", (24, 7, 5, 3), (8, 24), nan_fill=True, lower=(-1, -1),
                         upper=(-1, -1)), (0, -1, -1, 0), offsets=(0, 0))
    before = TensorMap("f32", (24, 9), (8, 4))
    yield replaced(before, replace(before, nan_fill=True), "fill_mode.b32 1", ".global")
    yield replaced(before, replace(before, type="tf32"), "elemtype.b32 11", ".global")
