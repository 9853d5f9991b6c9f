"""Forms that come with a model of what they write."""
import functools
import random
from dataclasses import dataclass
from typing import Callable

from ..control import spin
from ..domains import DOMAINS
from ..formats import TYPES
from ..template import Form


@dataclass
class Modelled(Form):
    model: Callable = None  # from the bytes of the input to those of the output
    arrays: tuple = ()      # (domain, bytes) pairs that make up the input, in place of `inputs`
    setup: str = ""         # what the runner prepares: KEY=N words


FAMILIES = {}


def family(function):
    FAMILIES[function.__name__] = function
    return function


def pack(values, size=4):
    return b"".join((value % (1 << 8 * size)).to_bytes(size, "little") for value in values)


def unpack(data, size=4):
    return [int.from_bytes(data[at:at + size], "little") for at in range(0, len(data), size)]


@functools.cache
def array(seed, domain, position, length):
    """A shorter array is the start of a longer one, which keeps the archive small."""
    rng = random.Random(f"{seed} {domain} {position}")
    size = TYPES[domain.split(".")[0]][0]
    return pack((DOMAINS[domain].draw(rng) for _ in range(length // size)), size)


def array_bytes(seed, arrays):
    return b"".join(array(seed, domain, k, length) for k, (domain, length) in enumerate(arrays))


def split(data, arrays):
    parts, at = [], 0
    for _, length in arrays:
        parts.append(data[at:at + length])
        at += length
    return parts


def word(key, *values):
    """One word of a setup."""
    return f" {key}=" + "x".join(map(str, values))


def until(label, attempt):
    """Repeat `attempt` until it sets %p0, and trap if it never does."""
    return spin(label, attempt) + "@!%p0 trap;"


def wait(label, parity=0, gate="gate", order=""):
    return until(label, f"mbarrier.try_wait.parity{order}.shared.b64 %p0, [{gate}], {parity};")


def copy_loop(label, load, store, length, threads):
    """The CTA copies `length` bytes, 16 at a time.  `load` and `store` are (space, address)."""
    def address(register, base):
        return f"cvt.u64.u32 {register}, %r8; add.u64 {register}, {register}, {base};"
    return f"""
        mov.u32 %r8, %tid.x; shl.b32 %r8, %r8, 4;
        {label}:
        setp.lt.u32 %p0, %r8, {length}; {address("%rd8", load[1])} {address("%rd9", store[1])}
        @%p0 ld.{load[0]}.v2.b64 {{%rd6, %rd7}}, [%rd8];
        @%p0 st.{store[0]}.v2.b64 [%rd9], {{%rd6, %rd7}};
        add.u32 %r8, %r8, {16 * threads}; @%p0 bra {label};
        """


CLUSTER_SYNC = "barrier.cluster.arrive; barrier.cluster.wait;"
COMPLETE_TX = ".mbarrier::complete_tx::bytes"
