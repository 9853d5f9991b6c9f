"""Types, and floating-point formats as bit patterns."""
import functools
import math
import re

# Type name: (bytes in memory, register type, element type for comparison).
TYPES = {f"{k}{n}": (n // 8, f"b{n}", f"{k}{n}") for k in "bus" for n in (16, 32, 64)}
TYPES.update(
    pred=(1, "pred", "u8"), f32=(4, "f32", "f32"), f64=(8, "f64", "f64"),
    f16=(2, "b16", "f16"), bf16=(2, "b16", "bf16"),
    f16x2=(4, "b32", "f16"), bf16x2=(4, "b32", "bf16"),
    u16x2=(4, "b32", "u16"), s16x2=(4, "b32", "s16"), b8x2=(2, "b16", "u8"))


@functools.cache
def width(type_name):
    """Bits in a scalar type such as s8 or bf16."""
    return int(re.search(r"\d+", type_name).group())


class Float:
    """A binary floating-point format.  Values are handled as bit patterns."""

    def __init__(self, exponent_bits, fraction_bits):
        self.fraction_bits = fraction_bits
        self.bias = (1 << exponent_bits - 1) - 1
        self.sign = 1 << exponent_bits + fraction_bits
        self.min_normal = 1 << fraction_bits
        self.inf = self.sign - self.min_normal
        self.max = self.inf - 1
        self.one = self.bias << fraction_bits
        self.quiet_nan = self.inf | self.min_normal >> 1

    def encode(self, value):
        """Round a finite number toward zero."""
        sign = self.sign if math.copysign(1, value) < 0 else 0
        if value == 0:
            return sign
        exponent = max(math.frexp(value)[1] - 1, 1 - self.bias)
        digits = int(math.ldexp(abs(value), self.fraction_bits - exponent))
        return sign | min(((exponent + self.bias - 1) << self.fraction_bits) + digits, self.max)

    def nearest(self, value):
        """Round any number to the nearest, ties to even.  A NaN becomes the card's usual one."""
        if math.isnan(value):
            return self.sign - 1
        sign = self.sign if math.copysign(1, value) < 0 else 0
        if math.isinf(value) or value == 0:
            return sign | (self.inf if value else 0)
        exponent = max(math.frexp(value)[1] - 1, 1 - self.bias)
        digits = round(math.ldexp(abs(value), self.fraction_bits - exponent))
        return sign | min(((exponent + self.bias - 1) << self.fraction_bits) + digits, self.inf)

    def value(self, bits):
        """Like decode, but for infinities and NaNs too."""
        if self.is_finite(bits):
            return self.decode(bits)
        return math.nan if self.is_nan(bits) else -math.inf if bits & self.sign else math.inf

    def decode(self, bits):
        exponent, digits = divmod(bits & ~self.sign, self.min_normal)
        if exponent:
            digits += self.min_normal
        value = math.ldexp(digits, max(exponent, 1) - self.bias - self.fraction_bits)
        return -value if bits & self.sign else value

    def is_finite(self, bits):
        return bits & ~self.sign < self.inf

    def is_nan(self, bits):
        return bits & ~self.sign > self.inf

    def edges(self):
        """Most important first: crossing takes a prefix of this list."""
        s, e = self.sign, self.encode
        return [0, s | self.one, self.inf, self.quiet_nan | 5, s | 1, self.max, s, self.one,
                s | self.inf, s | self.inf | 3, self.min_normal, self.min_normal - 1, 1,
                s | self.max, e(0.5), self.one + 1, e(-3.0), s | self.min_normal, self.one - 1,
                s | self.min_normal - 1, e(2.0), e(1.5), e(-0.5), e(4.0), e(1 / 3),
                self.quiet_nan, s | self.quiet_nan, s - 1, self.inf | 1]

    def hard_rows(self, arity):
        """Ties, cancellation, double rounding, and results at the ends of the range."""
        s, e, one, low = self.sign, self.encode, self.one, self.min_normal
        half_ulp = e(2.0 ** (-self.fraction_bits - 1))
        top_half_ulp = e(2.0 ** (self.bias - self.fraction_bits - 1))
        pairs = [(one, half_ulp), (one + 1, half_ulp), (one, half_ulp + 1), (one, half_ulp - 1),
                 (one, s | half_ulp - low), (self.max, top_half_ulp), (self.max, top_half_ulp - 1),
                 (low, one - 1), (low + 1, one - 2), (low, one + 1), (low + 1, s | low),
                 (3, e(0.5)), (3, e(2.0)), (one + 1, e(1.5)), (one + 3, e(1.5)), (one, e(3.0))]
        triples = [(one + 1, one + 1, s | one), (one + 1, one - 2, s | one), (one, half_ulp, one),
                   (one, half_ulp, one + 1), (self.max, e(2.0), s | self.max), (low, one - 1, 0),
                   (low + 1, one - 2, 0), (one + 1, e(1.5), low), (one + 1, e(1.5), s | low),
                   (one + 3, e(1.5), low), (low, low, s), (low, low, one), (low, s | low, low),
                   (one, one, s | one), (low, e(0.5), low), (low - 1, e(4.0), 0)]
        if arity == 2:
            return pairs + [(a ^ s, b ^ s) for a, b in pairs]
        return triples + [(a ^ s, b, c ^ s) for a, b, c in triples] if arity == 3 else []

    def draw(self, rng):
        kind = rng.random()
        fraction = rng.getrandbits(self.fraction_bits)
        if kind < 0.25:  # few digits, which makes exact results and ties likely
            fraction &= -1 << rng.randint(self.fraction_bits // 3, self.fraction_bits)
        if kind < 0.75:
            exponent = self.bias + rng.randint(-5, 3)
        else:
            exponent = rng.randint(0, 2 if kind < 0.83 else 2 * self.bias)
        return rng.choice((0, self.sign)) | exponent << self.fraction_bits | fraction


FLOATS = {"f16": Float(5, 10), "bf16": Float(8, 7), "f32": Float(8, 23), "f64": Float(11, 52)}
FP8 = {"e4m3": Float(4, 3), "e5m2": Float(5, 2)}  # used for small finite values only
