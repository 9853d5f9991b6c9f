"""What the instructions of sm_90a compute, after the text of the PTX ISA.

It shares nothing with the simulator.  Where the ISA has only a figure (wgmma's fragments and the
metadata of sparse matrices), the layouts are those that CUTLASS's CuTe declares.  What neither
says is marked as seen on a card.
"""
import functools
import itertools
import math
import operator
from dataclasses import dataclass, replace

from ..formats import FLOATS, FP8, width
from .modelled import pack, unpack, word

# ---- reductions ----


def signed(bits, size):
    return bits - (bits >> size - 1 << size)


def reduce(operation, type_name, old, new, flush=False):
    """The bits that an atomic or a reduction leaves in memory."""
    if fmt := FLOATS.get(type_name):
        def flushed(bits):
            return bits & fmt.sign if flush and bits & ~fmt.sign < fmt.min_normal else bits
        if operation == "add":
            return flushed(fmt.nearest(fmt.value(flushed(old)) + fmt.value(flushed(new))))
        return {"min": min, "max": max}[operation](
            old, new, key=lambda bits: (fmt.value(bits), bits < fmt.sign))
    if type_name[0] == "s":
        old, new = signed(old, width(type_name)), signed(new, width(type_name))
    return {"add": old + new, "min": min(old, new), "max": max(old, new), "exch": new,
            "and": old & new, "or": old | new, "xor": old ^ new,
            "inc": 0 if old >= new else old + 1,
            "dec": new if old == 0 or old > new else old - 1}[operation] % (1 << width(type_name))


def reduce_bytes(operation, type_name, old, new, flush=False):
    size = width(type_name) // 8
    return pack((reduce(operation, type_name, x, y, flush)
                 for x, y in zip(unpack(old, size), unpack(new, size), strict=True)), size)


# ---- matrices ----

def element_bits(type_name):
    return 8 if type_name in FP8 else width(type_name)


@functools.cache
def number(type_name, bits):
    if type_name == "tf32":
        return FLOATS["f32"].value(bits & ~0x1FFF)
    if fmt := FLOATS.get(type_name) or FP8.get(type_name):
        return fmt.value(bits)
    return signed(bits, width(type_name)) if type_name[0] == "s" else bits


@functools.cache
def numbers(type_name, data):
    """The elements that are packed into `data`, lowest first."""
    size, whole = element_bits(type_name), int.from_bytes(data, "little")
    return [number(type_name, whole >> at & (1 << size) - 1)
            for at in range(0, 8 * len(data), size)]


def swizzled(offset, span):
    """Where a byte goes: its 16-byte cell is XORed with the number of its 128-byte line."""
    return offset ^ (offset // 128 % (span // 16) * 16 if span else 0)


@dataclass(frozen=True)
class Tile:
    """A matrix descriptor.  Offsets are bytes from a 1024-byte boundary of shared memory."""
    pattern: int    # where the pattern of the swizzle starts
    start: int
    leading: int
    stride: int
    span: int       # of the swizzle; 0 for none
    mn_major: bool

    @property
    def bits(self):
        return (self.start >> 4 | self.leading >> 4 << 16 | self.stride >> 4 << 32
                | (self.pattern >> 7 & 7) << 49 | {0: 0, 128: 1, 64: 2, 32: 3}[self.span] << 62)

    def offset(self, row, byte):
        """Of a byte along K in a row of A or column of B: the ISA's canonical layouts."""
        line = self.span or 16
        if self.mn_major:  # which only 16-bit types can be
            across, down = ((self.leading, self.stride) if self.span
                            else (self.stride, self.leading))
            k, place = byte // 2, 2 * row + byte % 2
            plain = place % line + place // line * across + k % 8 * line + k // 8 * down
        else:
            plain = (row % 8 * line + row // 8 * self.stride
                     + byte % line + byte // line * self.leading)
        return self.pattern + swizzled(self.start - self.pattern + plain, self.span)

    def rows(self, shared, count, length):
        step = 2 if self.mn_major else 16
        return [b"".join(shared[(at := self.offset(row, byte)):at + step]
                         for byte in range(0, length, step)) for row in range(count)]


def rows_of_a(lanes, registers):
    """From each lane's 16 bytes.  A warp has 16 rows, and a group of four lanes shares two."""
    return [b"".join(lanes[row // 16 * 32 + row % 8 * 4 + t][4 * r:4 * r + 4]
                     for r in range(row // 8 % 2, registers, 2) for t in range(4))
            for row in range(len(lanes) // 2)]


def columns_of_b(lanes, registers):
    return [b"".join(lanes[4 * column + t][4 * r:4 * r + 4]
                     for r in range(registers) for t in range(4)) for column in range(8)]


def sparse_columns(type_name, k, metadata, selector, row):
    """The column of each element that a row of a sparse A stores.  `metadata` is by lane."""
    size = element_bits(type_name)
    chunk = {32: 2, 16: 4, 8: 4, 4: 8}[size]
    chunks, lower_half, columns = k // chunk, row // 8 % 2, []
    for c in range(chunks):
        if size >= 16:
            lane, nibble = selector * chunks // 4 + c // 4, 4 * lower_half + c % 4
        else:
            lane, nibble = 2 * selector + 2 * (c // 8) + lower_half, c % 8
        code = metadata[row // 16 * 32 + row % 8 * 4 + lane] >> 4 * nibble & 15
        first, second = code & 3, code >> 2
        places = ([{0b0100: 0, 0b1110: 1}[code]] if size == 32 else [first, second] if size > 4
                  else [2 * first, 2 * first + 1, 2 * second, 2 * second + 1])
        columns += [c * chunk + place for place in places]
    return columns


def product(a_type, a_rows, b_type, b_columns, metadata=None, selector=0):
    """A times B, unrounded."""
    b = [numbers(b_type, column) for column in b_columns]
    result = []
    for row, data in enumerate(a_rows):
        a, chosen = numbers(a_type, data), b
        if metadata:
            chosen = map(operator.itemgetter(
                *sparse_columns(a_type, len(b[0]), metadata, selector, row)), b)
        result.append([sum(map(operator.mul, a, column)) for column in chosen])
    return result


def accumulator_fragment(matrix, lane):
    row = lane // 32 * 16 + lane % 32 // 4
    return [matrix[row + i // 2 % 2 * 8][i // 4 * 8 + lane % 4 * 2 + i % 2]
            for i in range(len(matrix[0]) // 2)]


@functools.cache
def accumulator_bytes(type_name, value, saturate):
    if type_name == "s32":
        return pack([max(-2**31, min(value, 2**31 - 1)) if saturate else value])
    return pack([FLOATS[type_name].nearest(value + 0.0)], width(type_name) // 8)


# ---- tensor maps ----

# In the order of CUtensorMapDataType.
TENSOR_TYPES = "u8 u16 u32 s32 u64 s64 f16 f32 f64 bf16 f32.ftz tf32 tf32.ftz".split()
SWIZZLES = (0, 32, 64, 128)
OOB_NAN = b"\xf7\x7f"  # seen on a card, in each 16 bits


@dataclass(frozen=True)
class TensorMap:
    type: str
    dims: tuple
    box: tuple           # im2col: channels and pixels
    steps: tuple = (1, 1, 1, 1, 1)
    swizzle: int = 0
    nan_fill: bool = False
    lower: tuple = ()    # the corners of im2col, W first
    upper: tuple = ()
    base: int = 0        # within the memory that the tensor lies in
    strides: tuple = ()  # by default a little more than each dimension needs

    def __post_init__(self):
        strides = [self.size]
        for dim in self.dims[:-1]:
            strides.append(strides[-1] * dim // 16 * 16 + 16)
        object.__setattr__(self, "strides", self.strides or tuple(strides[1:]))

    @property
    def size(self):
        return width(self.type) // 8

    @property
    def extent(self):
        return self.base + self.dims[-1] * (self.size, *self.strides)[len(self.dims) - 1]

    def setup(self, buffer, offset):
        return (word(buffer, offset + self.base) + word("type", TENSOR_TYPES.index(self.type))
                + word("dims", *self.dims) + word("box", *self.box)
                + word("steps", *self.steps[:len(self.dims)])
                + word("swizzle", SWIZZLES.index(self.swizzle)) + word("fill", int(self.nan_fill))
                + "".join(word(key, *getattr(self, key)) for key in ("strides", "lower", "upper")
                          if getattr(self, key)))

    def tile_rows(self, start):
        ranges = [range(first, first + count, step)
                  for first, count, step in list(zip(start, self.box, self.steps))[1:]]
        return [row[::-1] for row in itertools.product(*ranges[::-1])]

    def im2col_rows(self, start, offsets):
        """The filter's base walks the bounding box along W, then H, then D, and image by image."""
        pixel, rows = list(start[1:]), []
        for _ in range(self.box[1]):
            rows.append([at + offset for at, offset
                         in itertools.zip_longest(pixel, offsets, fillvalue=0)])
            for axis, (lower, upper) in enumerate(zip(self.lower, self.upper)):
                pixel[axis] += self.steps[axis + 1]
                if pixel[axis] < self.dims[axis + 1] + upper:
                    break
                pixel[axis] = lower
            else:
                pixel[-1] += 1
        return rows

    def elements(self, start, at, offsets=()):
        """(place in shared memory, place in the tensor or None) for a box put at `at`."""
        pitch = self.swizzle or self.box[0] * self.size  # seen on a card, for short rows
        rows = self.im2col_rows(start, offsets) if self.lower else self.tile_rows(start)
        for (index, row), x in itertools.product(enumerate(rows), range(self.box[0])):
            point = (start[0] + x, *row)
            inside = all(0 <= c < dim for c, dim in zip(point, self.dims, strict=True))
            place = self.base + sum(map(operator.mul, point, (self.size, *self.strides)))
            yield (swizzled(at + index * pitch + x * self.size, self.swizzle),
                   place if inside else None)

    @property
    def box_rows(self):
        return self.box[1] if self.lower else len(self.tile_rows([0] * len(self.dims)))

    @property
    def box_bytes(self):
        return self.box_rows * self.box[0] * self.size

    def load(self, tensor, shared, start, at, offsets=()):
        for to, place in self.elements(start, at, offsets):
            if place is None:
                data = OOB_NAN * (self.size // 2) if self.nan_fill else bytes(self.size)
            else:
                data = tensor[place:place + self.size]
                if self.type.startswith("tf32"):  # seen on a card: to the nearest, ties to even
                    data = pack([round(unpack(data)[0] / 0x2000) * 0x2000])
            shared[to:to + self.size] = data

    def store(self, tensor, shared, start, at, operation=None):
        """A card writes all of the 16 bytes in which a row of the tensor ends."""
        padded = replace(self, dims=(round_up(self.dims[0], 16 // self.size), *self.dims[1:]))
        for source, place in padded.elements(start, at):
            if place is not None:
                data = shared[source:source + self.size]
                if operation:
                    data = reduce_bytes(operation, self.type.removesuffix(".ftz"),
                                        tensor[place:place + self.size], data, "ftz" in self.type)
                tensor[place:place + self.size] = data


def round_up(value, unit):
    return math.ceil(value / unit) * unit
