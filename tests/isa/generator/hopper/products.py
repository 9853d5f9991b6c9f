"""The families of wgmma and of sparse mma."""
import itertools
from dataclasses import dataclass, replace

from ..formats import width
from ..matrices import MATRIX_DATA, dimensions, matrix_operand, matrix_rule
from ..template import spell, vector
from . import reference
from .modelled import Modelled, copy_loop, family, split, unpack
from .reference import SWIZZLES, Tile, element_bits, round_up

A_BYTES, B_BYTES = 12 * 1024, 34 * 1024  # of shared memory, all filled with elements
C_BYTES = 512                            # for each lane
FP8_TYPES = "{e4m3,e5m2}.{e4m3,e5m2}"
BYTE_TYPES = "{s8,u8}.{s8,u8}"


def domains(types, data):
    """Of A, B and C."""
    d, a, b = types.split(".")[:3]
    plain = "small" if data in ("dirty", "denormal") else data
    c = "s32.pack" if d == "s32" and data != "limit" else matrix_operand(d, plain, 0)[0]
    return [spec.split("*")[0] for spec in (
        matrix_operand(a, data, 0)[0],
        matrix_operand(b, "small" if data == "denormal" else data, 0)[0], c)]


def metadata_domain(a, ordered):
    return "b32." + ("tf32" if a == "tf32" else "ordered" if ordered else "distinct") + "_pairs"


def by_lane(data, length):
    return [data[at:at + length] for at in range(0, len(data), length)]


def load(registers, offset, stride):
    """Each lane reads consecutive words from its record in the array at `offset`."""
    return f"mad.wide.u32 %rd0, %t, {stride}, %in;" + "".join(
        f"ld.global.b32 {register}, [%rd0+{offset + 4 * k}];"
        for k, register in enumerate(registers.strip("{}").split(", ")))


def accumulate(d, matrix, c_lanes, saturate):
    """The registers of each lane after `matrix` is added to those in `c_lanes`."""
    count = len(matrix[0]) // 2
    return [b"".join(reference.accumulator_bytes(d, x + y, saturate) for x, y in zip(
        reference.accumulator_fragment(matrix, lane),
        (reference.number(d, bits) for bits in unpack(c[:count * width(d) // 8], width(d) // 8))))
        for lane, c in enumerate(c_lanes)]


@dataclass(frozen=True)
class Layout:
    """How a matrix lies in shared memory."""
    span: int = 0
    transposed: bool = False
    other_order: bool = False  # the tiles follow each other along the other axis, with gaps
    advance: int = 0           # bytes from the start of the pattern to that of the matrix
    base_offset: int = 0

    def tile(self, area, rows, length):
        atom = 8 * (self.span or 16)
        if self.transposed:
            along_k, along_mn = length // 16, -(-2 * rows // (self.span or 16))
        else:
            along_k, along_mn = 1 if self.span else length // 16, rows // 8
        k_step, mn_step = atom, along_k * atom
        if self.other_order:
            mn_step = 2 * atom if along_k == 1 else atom if self.span else atom + 16
            k_step = (along_mn + 1) * mn_step
        if self.span:
            steps = (mn_step, k_step) if self.transposed else (16, mn_step)
        else:
            steps = k_step, mn_step
        pattern = area + 128 * self.base_offset
        return Tile(pattern, pattern + self.advance, *steps, self.span, self.transposed)

    def __str__(self):
        return " ".join(filter(None, (
            f"swizzle {self.span}", self.transposed and "transposed",
            self.other_order and "with gaps", self.advance and f"advanced by {self.advance}",
            self.base_offset and f"base offset {self.base_offset}")))


@dataclass(frozen=True)
class Step:
    """The operands of one wgmma.  A is in registers if it has no layout."""
    a: Layout = None
    b: Layout = Layout()
    scale_d: str = "1"  # or 0, or a predicate: %p2 is true and %p3 false
    signs: tuple = (1, 1)
    selector: int = 0
    guard: str = ""     # %p2 or %p3
    then: str = ""      # code after it

    def __str__(self):
        return ", ".join(filter(None, (
            f"A {self.a or 'in registers'}", f"B {self.b}",
            self.scale_d != "1" and f"scale-d {self.scale_d}",
            self.signs != (1, 1) and f"signs {self.signs[0]} {self.signs[1]}",
            self.selector and f"selector {self.selector}")))


def wgmma(types, n, *steps, sparse=False, data="small", saturate=False, ordered=True, groups=1,
          note=""):
    """Runs `steps` on one accumulator.  Each warpgroup has its own registers."""
    d, a, b = types.split(".")
    threads, b_length, count = 128 * groups, 64 if sparse else 32, n * width(d) // 64
    mnemonic = (f"wgmma.mma_async{'.sp' * sparse}.sync.aligned.m64n{n}"
                f"k{8 * b_length // element_bits(a)}{'.satfinite' * saturate}.{types}"
                + ".and.popc" * (a == "b1"))
    a_domain, b_domain, c_domain = domains(types, data)
    arrays = ((a_domain, A_BYTES), (b_domain, B_BYTES), (a_domain, 16 * threads),
              (metadata_domain(a, ordered), 4 * threads), (c_domain, C_BYTES * threads))
    tiles = [(step.a and step.a.tile(0, 64, 32), step.b.tile(A_BYTES, n, b_length))
             for step in steps]
    ends = [max(a_tile.offset(63, 31) if a_tile else 0, b_tile.offset(n - 1, b_length - 1))
            for a_tile, b_tile in tiles]
    used = round_up(max(ends) + 1, 1024)
    assert used <= A_BYTES + B_BYTES, (mnemonic, steps)
    at = A_BYTES + B_BYTES
    body = f"""
        .shared .align 1024 .b8 cells[{used}]; mov.u64 %rd1, cells;
        {copy_loop("fill", ("global", "%in"), ("shared", "%rd1"), used, threads)}
        fence.proxy.async.shared::cta; bar.sync 0; shr.u64 %rd1, %rd1, 4;
        {load(vector("r", 4), at, 16)} {load("%r4", at + 16 * threads, 4)}
        {load(vector("d", count), at + 20 * threads, C_BYTES)}
        setp.ne.u64 %p2, %in, 0; setp.eq.u64 %p3, %in, 0; wgmma.fence.sync.aligned;"""
    for step, (a_tile, b_tile) in zip(steps, tiles):
        operands = [vector("d", count), "%rd2" if a_tile else vector("r", 4), "%rd3",
                    *(["%r4", step.selector] if sparse else []), step.scale_d,
                    *(step.signs if d != "s32" else []),
                    *(int(t.mn_major) for t in (a_tile, b_tile) if t and element_bits(a) == 16)]
        body += "".join(f"add.u64 {register}, %rd1, {tile.bits:#x};"
                        for register, tile in (("%rd2", a_tile), ("%rd3", b_tile)) if tile)
        body += f"@{step.guard} " * bool(step.guard)
        body += f"{mnemonic} {', '.join(map(str, operands))}; {step.then}"
    body += "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"

    def model(memory):
        _, _, a_lanes, metadata, c = split(memory, arrays)
        result = []
        for group in (slice(at, at + 128) for at in range(0, threads, 128)):
            lanes = by_lane(c, C_BYTES)[group]
            for step, (a_tile, b_tile) in zip(steps, tiles):
                if step.guard == "%p3":
                    continue
                rows = (a_tile.rows(memory, 64, 32) if a_tile
                        else reference.rows_of_a(by_lane(a_lanes, 16)[group], 4))
                matrix = reference.product(a, rows, b, b_tile.rows(memory, n, b_length),
                                           sparse and unpack(metadata)[group], step.selector)
                if step.signs[0] != step.signs[1]:
                    matrix = [[-x for x in row] for row in matrix]
                if step.scale_d in ("0", "%p3", "!%p2"):
                    lanes = [bytes(C_BYTES)] * 128
                lanes = accumulate(d, matrix, lanes, saturate)
            result += lanes
        return b"".join(result)

    notes = [note or steps[0], data != "small" and MATRIX_DATA[data],
             not ordered and "unordered metadata"]
    return Modelled(f"{mnemonic} ({'; '.join(map(str, filter(None, notes)))})", "",
                    f"{'f16x2' if d == 'f16' else d}*{count}", body, matrix_rule(data, d, 0),
                    threads, model=model, arrays=arrays)


PLAIN, WIDE = Layout(), Layout(128)
WGMMA_TYPES = spell("{f16.f16.f16,f32.f16.f16,f32.bf16.bf16,f32.tf32.tf32}") + spell(
    "{f16,f32}." + FP8_TYPES) + spell("s32." + BYTE_TYPES) + ["s32.b1.b1"]
ONE_OF_EACH_WIDTH = ("f32.tf32.tf32", "f32.e4m3.e5m2", "s32.s8.u8", "s32.b1.b1")


def densities(types):
    return (False,) if "b1" in types else (False, True)


@family
def wgmma_shapes():
    for n in range(8, 257, 8):
        yield wgmma("f32.f16.f16", n, Step(WIDE, WIDE))


@family
def wgmma_sparse_shapes():
    for n in range(8, 257, 8):
        yield wgmma("f32.f16.f16", n, Step(None, WIDE), sparse=True)


@family
def wgmma_types():
    for types in WGMMA_TYPES:
        for sparse in densities(types):
            yield wgmma(types, 8, Step(), sparse=sparse)
            yield wgmma(types, 24, Step(PLAIN), sparse=sparse)
    for types, sparse in itertools.product(spell("s32." + BYTE_TYPES), (False, True)):
        for saturate in (False, True):
            yield wgmma(types, 8, Step(), sparse=sparse, data="limit", saturate=saturate)
    for types, kinds in (("{f16.f16.f16,f32.f16.f16,f32.bf16.bf16}", "special denormal"),
                         ("f32.tf32.tf32", "special dirty")):
        for t, data, sparse in itertools.product(spell(types), kinds.split(), (False, True)):
            step = Step(PLAIN if sparse else None, scale_d="0" if data == "denormal" else "1")
            yield wgmma(t, 16, step, sparse=sparse, data=data)


@family
def wgmma_wide_types():
    for types in ("f16.f16.f16", "f32.bf16.bf16", "f16.e5m2.e4m3", *ONE_OF_EACH_WIDTH):
        for n, a in ((48, None), (144, WIDE), (256, None)):
            yield wgmma(types, n, Step(a, WIDE))
        if "b1" not in types:
            yield wgmma(types, 256, Step(WIDE, WIDE), sparse=True)


@family
def wgmma_layouts():
    for span, transposed, gaps in itertools.product(SWIZZLES, (False, True), (False, True)):
        layout = Layout(span, transposed, gaps)
        yield wgmma("f32.f16.f16", 8, Step(layout))
        yield wgmma("f16.f16.f16", 72, Step(None, layout))
        # A sparse B has 64 bytes along K, more than a span of 32: those forms come last.
        b = layout if transposed or span != 32 else PLAIN
        yield wgmma("f32.bf16.bf16", 24, Step(layout, b), sparse=True)
    for span in SWIZZLES:
        yield wgmma("f16.f16.f16", 256, Step(Layout(span, True), Layout(span, True)))
        for types in ONE_OF_EACH_WIDTH:
            for sparse in densities(types):
                b = PLAIN if sparse and span == 32 else Layout(span)
                yield wgmma(types, 16, Step(Layout(span), b), sparse=sparse)
    for layout in (Layout(0, advance=16), Layout(0, True, advance=48), Layout(64, advance=32),
                   *(Layout(128, advance=k) for k in (32, 64, 96, 1024)),
                   Layout(128, True, advance=1024)):
        yield wgmma("f32.f16.f16", 16, Step(layout, layout))
    yield wgmma("f32.f16.f16", 16, Step(WIDE, Layout(128, True, advance=32)))
    for (span, offset), transposed in itertools.product(
            ((128, 1), (128, 4), (128, 7), (64, 1), (64, 3), (32, 1)), (False, True)):
        layout = Layout(span, transposed, base_offset=offset)
        yield wgmma("f32.f16.f16", 16, Step(layout, layout))
    for gaps in (False, True):
        yield wgmma("f32.f16.f16", 16, Step(None, Layout(32, False, gaps)), sparse=True)


@family
def wgmma_operands():
    commit, fence = "wgmma.commit_group.sync.aligned;", "wgmma.fence.sync.aligned;"
    for types, a in itertools.product(("f16.f16.f16", "f32.bf16.bf16", *ONE_OF_EACH_WIDTH),
                                      (None, PLAIN)):
        for scale_d in ("0", "%p2", "%p3"):
            yield wgmma(types, 8, Step(a, scale_d=scale_d))
        for signs in ((-1, 1), (1, -1), (-1, -1)) if types[0] == "f" else ():
            yield wgmma(types, 8, Step(a, signs=signs), sparse=signs == (1, -1))
    yield wgmma("f32.f16.f16", 16, Step(scale_d="%p3"), data="special")
    for scale_d in ("!%p2", "!%p3"):
        yield wgmma("f32.f16.f16", 8, Step(scale_d=scale_d))
    yield wgmma("f32.f16.f16", 8, Step(guard="%p2"), Step(PLAIN, scale_d="0", guard="%p3"),
                note="under a true and a false guard")
    for types, a in itertools.product(spell("f32.{f16.f16,bf16.bf16,tf32.tf32}"), (None, PLAIN)):
        yield wgmma(types, 8, Step(a, selector=1), sparse=True)
    for types in ("f32.f16.f16", "f32.e4m3.e4m3", "s32.s8.s8"):
        yield wgmma(types, 8, Step(), sparse=True, ordered=False)
    along_k = [Step(Layout(128, advance=k), Layout(128, advance=k)) for k in (0, 32, 64, 96)]
    for types in ("f32.f16.f16", "f16.f16.f16", "s32.s8.s8"):
        yield wgmma(types, 32, replace(along_k[0], scale_d="0"), *along_k[1:],
                    note="four in one group")
    for note, then in (("a group each", commit), ("empty groups between", commit * 3),
                       ("one group left pending", commit + "wgmma.wait_group.sync.aligned 1;"),
                       ("each awaited", commit + "wgmma.wait_group.sync.aligned 0;" + fence)):
        yield wgmma("f32.f16.f16", 32, *(replace(step, then=then) for step in along_k), note=note)
    yield wgmma("f32.f16.f16", 16, Step(), Step(PLAIN, WIDE), groups=3, note="three warpgroups")
    yield wgmma("f32.f16.f16", 16, Step(PLAIN), groups=2, sparse=True, note="two warpgroups")


def sparse_mma(variant, shape, types, selector, data="small", modifier=""):
    d, a, b, _ = types.split(".")
    k = dimensions(shape)[2]
    count, d_count = k * element_bits(a) // 128, width(d) // 8
    mnemonic = f"mma.{variant}.sync.aligned.{shape}.row.col{modifier}.{types}"
    arrays = (*((domain, 16 * 64) for domain in domains(types, data)),
              (metadata_domain(a, variant != "sp"), 4 * 64))
    registers = [vector("r", count), vector("r", count, 4), vector("r", d_count, 8)]
    body = "".join(load(names, 1024 * i, 16) for i, names in enumerate(registers)) + f"""
        {load("%r12", 3072, 4)}
        {mnemonic} {vector("d", d_count)}, {", ".join(registers)}, %r12, {selector};"""

    def model(memory):
        *matrices, metadata = split(memory, arrays)
        result = []
        for warp in (slice(0, 32), slice(32, 64)):
            a_lanes, b_lanes, c_lanes = (by_lane(part, 16)[warp] for part in matrices)
            matrix = reference.product(a, reference.rows_of_a(a_lanes, count), b,
                                       reference.columns_of_b(b_lanes, count),
                                       unpack(metadata)[warp], selector)
            result += accumulate(d, matrix, c_lanes, bool(modifier))
        return b"".join(result)

    return Modelled(f"{mnemonic} (selector {selector}; {MATRIX_DATA[data]})", "",
                    f"{'f16x2' if d == 'f16' else d}*{d_count}", body, matrix_rule(data, d, k), 64,
                    model=model, arrays=arrays)


@family
def mma_sparse():
    halves, nibbles = "{f16.f16.f16.f16,f32.f16.f16.f32,f32.bf16.bf16.f32}", "{s4,u4}.{s4,u4}"
    for k, pattern, selectors in (
            (16, halves, 4), (32, halves, 2), (8, "f32.tf32.tf32.f32", 4),
            (16, "f32.tf32.tf32.f32", 2), (64, f"f32.{FP8_TYPES}.f32", 1),
            (32, f"s32.{BYTE_TYPES}.s32", 2), (64, f"s32.{BYTE_TYPES}.s32", 1),
            (64, f"s32.{nibbles}.s32", 2), (128, f"s32.{nibbles}.s32", 1)):
        shape = f"m16n8k{k}"
        for types in spell(pattern):
            for variant, selector in itertools.product(("sp", "sp::ordered_metadata"),
                                                       range(selectors)):
                yield sparse_mma(variant, shape, types, selector,
                                 "any" if types[0] == "s" else "small")
            for data, modifier in ((("limit", ""), ("limit", ".satfinite")) if types[0] == "s"
                                   else () if "e" in types else (("special", ""),)):
                yield sparse_mma("sp::ordered_metadata", shape, types, 0, data, modifier)
            if "tf32" in types:
                yield sparse_mma("sp::ordered_metadata", shape, types, 0, "dirty")
