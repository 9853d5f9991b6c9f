"""The values that operands take: edge cases, then random ones."""
import itertools
import math
import random
from dataclasses import dataclass
from typing import Callable

from .formats import FLOATS, FP8, Float


@dataclass
class Domain:
    """The values of one operand.  Its name in DOMAINS is TYPE or TYPE.variant."""
    edges: list
    draw: Callable
    crossed: bool = True  # False: too many edges to cross, so each is used once


def integer_domain(n):
    top = 1 << n - 1
    edges = [0, -1, top, 1, top - 1, 2, -2, top + 1, 1 << n // 2, (1 << n // 2) - 1, 7, -7,
             (1 << n) // 3, 3, top >> 1]
    for k in (7, 8, 15, 16, 23, 24, 31, 32):
        if k < n - 1:
            edges += [(1 << k) - 1, 1 << k, -(1 << k), -(1 << k) - 1]

    def draw(rng):
        if rng.random() < 0.5:
            return rng.getrandbits(n)
        return rng.choice((1, -1)) * rng.getrandbits(rng.randint(1, n))
    return Domain(edges, draw)


def integer_cvt_domain(n):
    """Adds the integers that lie on and next to a tie in each float format."""
    plain = integer_domain(n)
    edges = plain.edges + [65504, 65519, 65520]
    for precision in (8, 11, 24, 53):
        for top in sorted({precision, n - 2, n - 1}):
            if precision <= top < n:
                tie = 1 << top | 1 << top - precision
                odd_tie = tie | 2 << top - precision
                edges += [tie, tie + 1, tie - 1, odd_tie, -tie, -odd_tie]
    return Domain(edges, plain.draw, crossed=False)


def float_to_integer_domain(fmt):
    points = [0.5, 1.5, 2.5, 3.5, 127.5, 128.5, 255.5, 32767.5, 32768.5, 65535.5, 2**31 - 0.5,
              2**32 - 0.5,
              2**fmt.fraction_bits - 0.5] + [2.0**k for k in (7, 8, 15, 16, 31, 32, 63, 64)]
    edges = fmt.edges() + [sign | fmt.encode(x) + step for x in points
                           for step in (0, -1, 1) for sign in (0, fmt.sign)]

    def draw(rng):
        return fmt.encode(rng.uniform(-1, 1) * 2.0 ** rng.choice((2, 4, 8, 12, 16, 24, 32, 48, 64)))
    return Domain(list(dict.fromkeys(edges)), draw, crossed=False)


def narrowing_domain(fmt):
    """Ties, overflow thresholds and denormal thresholds of every narrower format."""
    points = [448.0, 464.0, 480.0]  # e4m3 has no infinity, so its range is special
    for to in (FLOATS["f32"], FLOATS["f16"], FLOATS["bf16"], Float(8, 10), *FP8.values()):
        if to.fraction_bits < fmt.fraction_bits:
            ulp, tiny = 2.0**-to.fraction_bits, to.decode(1)
            points += [1 + ulp / 2, 1 + ulp * 1.5, tiny / 2, tiny * 1.5, tiny * 2.5,
                       to.decode(to.min_normal) - tiny / 2, (2 - ulp / 2) * 2.0**to.bias]
    edges = fmt.edges() + [sign | max(fmt.encode(x) + step, 0) for x in points
                           for step in (0, -1, 1) for sign in (0, fmt.sign)]

    def draw(rng):
        if rng.random() < 0.5:
            return fmt.draw(rng)
        return fmt.encode(rng.uniform(-1, 1) * 2.0 ** rng.randint(-26, 17))
    return Domain(list(dict.fromkeys(edges)), draw, crossed=False)


def interval_domain(fmt, low, high, points=()):
    """Special values, the given points, then uniform values in [low, high]."""
    edges = [x for x in fmt.edges() if not fmt.is_finite(x) or low <= fmt.decode(x) <= high]
    return Domain(edges + [fmt.encode(x) for x in points],
                  lambda rng: fmt.encode(rng.uniform(low, high)))


def packed_domain(element, bits, count):
    n = len(element.edges)
    edges = [sum((element.edges[(i + 3 * k) % n] % (1 << bits)) << bits * k for k in range(count))
             for i in range(n)]
    return Domain(edges, lambda rng: sum((element.draw(rng) % (1 << bits)) << bits * k
                                         for k in range(count)),
                  element.crossed)


def choice_domain(edges, low, high):
    return Domain(list(edges), lambda rng: rng.randint(low, high))


def build_domains():
    d = {}
    for n in (16, 32, 64):
        for kind in "bus":
            d[f"{kind}{n}"] = integer_domain(n)
        d[f"b{n}.cvt"] = integer_cvt_domain(n)
        d[f"b{n}.any"] = choice_domain([], 0, (1 << n) - 1)
        d[f"u32.shift{n}"] = choice_domain(
            [0, 1, n - 1, n, n + 1, -1, 256, 2 * n, n // 2, 255, 257, 1 << 31, 65537], 0, n + 4)
        d[f"u32.field{n}"] = choice_domain([0, n, 1, n - 1, 255, 8, n + 1, n // 2, 128], 0, n)
    for name, fmt in {**FLOATS, **FP8}.items():
        d[name] = Domain(fmt.edges(), fmt.draw)
        d[name + ".small"] = Domain([], lambda rng, f=fmt: f.encode(rng.randint(-4, 4)))
        d[name + ".unit"] = Domain([], lambda rng, f=fmt: f.encode(rng.uniform(-1, 1)))
    for name, fmt in FLOATS.items():
        d[name + ".toint"] = float_to_integer_domain(fmt)
        d[name + ".narrow"] = narrowing_domain(fmt)
        d[name + ".tanh"] = interval_domain(fmt, -5, 5, [20.0, -20.0, 1e-3, -1e-4, 6e4])
        lowest = 1 - fmt.bias - fmt.fraction_bits
        d[name + ".ex2"] = interval_domain(fmt, lowest - 2, fmt.bias + 2,
                                           [lowest, 1 - fmt.bias, -fmt.bias, fmt.bias, fmt.bias + 1,
                                            6e4, -6e4])
        d[name + ".special"] = Domain([], lambda rng, f=fmt: rng.choice(
            (f.inf, f.sign | f.inf, f.quiet_nan))
                                      if rng.random() < 0.015 else f.encode(rng.randint(-4, 4)))
        d[name + ".tiny"] = Domain([], lambda rng, f=fmt: rng.choice((0, f.sign)) | rng.randrange(
            3 * f.min_normal))
        d[name + ".denormal"] = Domain([], lambda rng, f=fmt: rng.choice((0, f.sign)) | (
            rng.randint(1, 3) << f.fraction_bits - 3))
    for name in [n for n in d if n.split(".")[0] in ("f16", "bf16", "u16", "s16")]:
        d[name.replace("16", "16x2", 1)] = packed_domain(d[name], 16, 2)
    for name, data in itertools.product(FP8, ("small", "unit")):
        d[f"b32.{name}_{data}"] = packed_domain(d[f"{name}.{data}"], 8, 4)
    f32, f64 = FLOATS["f32"], FLOATS["f64"]
    angles = [k * math.pi / 4 for k in range(-7, 8)]
    d.update({
        "pred": choice_domain([0, 1], 0, 1),
        "pred.votes": choice_domain([0] * 32 + [1] * 32 + [0] * 31 + [1] + [0] + [1] * 31, 0, 1),
        "u32.bit": choice_domain([0, 1], 0, 1),
        "u32.lane": choice_domain([0, 31, 1, 16, 15], 0, 31),
        "s32.nth": choice_domain([0, 1, -1, 2, -2, 32, -32], -12, 12),
        "b32.bytes": packed_domain(choice_domain([0, 255, 128, 127, 1, 254, 129], 0, 255), 8, 4),
        "b32.selector": choice_domain([0x3210, 0x89AB, 0x7654, 0xFFFF0001, 2, 0xCDEF, 3, 0x4567], 0,
                                      2**32 - 1),
        "b32.few": choice_domain([7] * 32 + list(range(32)) + [k // 8 for k in range(32)], -2, 2),
        "b64.few": Domain([7] * 32 + [k << 32 for k in range(32)] + [k // 8 for k in range(32)],
                          lambda rng: rng.getrandbits(1) << 40 | rng.getrandbits(1)),
        "b8x2": choice_domain([k | (255 - k) << 8 for k in range(256)], 0, 65535),
        "s32.limit": Domain([], lambda rng: 2**31 + rng.randint(-300, 300) * rng.choice((1, 100))),
        "s32.pack": choice_domain([0, -1, 255, 256, -129, 65536, 1 << 31, 32767, -32769], -20, 20),
        "f32.2pi": interval_domain(f32, -2 * math.pi, 2 * math.pi, angles),
        "f32.100pi": interval_domain(f32, -100 * math.pi, 100 * math.pi),
        "f32.mostly_positive": Domain(f32.edges(), lambda rng: f32.draw(rng) & ~f32.sign),
        "f64.mostly_positive": Domain(f64.edges(), lambda rng: f64.draw(rng) & ~f64.sign),
        "f64.one_nan": d["f64"],
        "f64.nans": Domain([f64.quiet_nan | 1, f64.sign | f64.quiet_nan | 2, f64.inf | 3,
                            f64.inf | 4, f64.one],
                           lambda rng: f64.inf | rng.getrandbits(52) | 1),
        "b32.ordered_pairs": packed_domain(Domain([], lambda rng: rng.choice(
            (4, 8, 9, 12, 13, 14))), 4, 8),
        "b32.distinct_pairs": packed_domain(Domain([], lambda rng: rng.choice(
            [k for k in range(16) if k % 5])), 4, 8),
        "b32.tf32_pairs": packed_domain(Domain([], lambda rng: rng.choice((4, 14))), 4, 8),
        "b32.tf32_ties": Domain([], lambda rng: d["f32.unit"].draw(rng) & ~0x1FFF | rng.choice(
            (0, 1, 0xFFF, 0x1000, 0x1000, 0x1001, 0x1FFF))),
        "b32.tf32_small": d["f32.small"],
        "b32.tf32_special": d["f32.special"],
        "b32.tf32_unit": Domain([], lambda rng: d["f32.unit"].draw(rng) & ~0x1FFF),
        "b32.tf32_dirty": Domain([], lambda rng: f32.encode(rng.choice((-3, -2, -1, 1, 2,
                                                                        3))) | rng.getrandbits(13)),
    })
    return d


DOMAINS = build_domains()


def crossed_edges(domains, room):
    """The cross product of the longest edge-list prefixes that fit in `room` lanes."""
    counts = [len(d.edges) for d in domains]
    while math.prod(counts) > room:
        counts[counts.index(max(counts))] -= 1
    return list(itertools.product(*(d.edges[:n] for d, n in zip(domains, counts))))


def random_row(rng, names, fmt):
    domains = [DOMAINS[n] for n in names]
    with_edges = len(names) > 1 and all(d.edges for d in domains)
    row = [rng.choice(d.edges) if with_edges and rng.random() < 0.15 else d.draw(rng)
           for d in domains]
    if with_edges and names[0] == names[1] and rng.random() < 0.2:  # related operands
        if fmt and len(row) == 3 and all(map(fmt.is_finite, row)):
            product = fmt.decode(row[0]) * fmt.decode(row[1])
            if math.isfinite(product):
                row[2] = fmt.encode(-product)
        else:
            row[1] = (row[0] ^ rng.choice((0, 0, 1, 2))) ^ (rng.choice((0, fmt.sign)) if fmt else 0)
    return row


def input_rows(seed, names, lanes):
    """One row of operand values for each lane: edge cases, then random values."""
    rng = random.Random(f"{seed} {' '.join(names)} {lanes}")
    domains = [DOMAINS[n] for n in names]
    fmt = FLOATS.get(names[0].split(".")[0]) if len(set(names)) == 1 else None
    if len(names) == 1:
        rows = [(x,) for x in domains[0].edges]
    elif len(names) > 4:  # too many operands to cross; random_row mixes edges in
        rows = []
    elif all(d.crossed for d in domains):
        rows = crossed_edges(domains, lanes * 0.68)
        rows += fmt.hard_rows(len(names)) if fmt and rows else []
    else:
        rows = list(zip(domains[0].edges, reversed(domains[1].edges)))
    assert len(rows) <= lanes, names
    rows += [random_row(rng, names, fmt) for _ in range(lanes - len(rows))]
    if names[0] == "f64.one_nan":  # the ISA does not say which of two payloads survives
        rows = [[fmt.draw(rng) if fmt.is_nan(x) and any(map(fmt.is_nan, row[:i])) else x
                 for i, x in enumerate(row)] for row in rows]
    return rows
