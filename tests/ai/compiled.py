"""The Triton kernels as make_ptx.py has left them."""

import json
import re
import tarfile
from dataclasses import dataclass
from pathlib import Path

WAIT_LOOP = re.compile(r"(waitLoop:\s+mbarrier\.try_wait[^;]*;)\s+@!complete bra(\.uni)? waitLoop;")
BOUNDED_LOOP = r""".reg .u32 tries; mov.u32 tries, 0;
    \1
    @complete bra.uni waited;
    add.u32 tries, tries, 1; setp.lt.u32 complete, tries, 100000; @complete bra.uni waitLoop;
    trap;
    waited:"""


@dataclass
class Kernel:
    name: str
    ptx: str
    triton: str  # the version that made it
    threads: int
    shared: int
    scratch: int  # bytes of global memory for each program
    constants: dict[str, int]
    maps: list[dict]  # for each descriptor among its parameters, if the target has tensor maps

    @property
    def takes_descriptors(self) -> bool:
        return self.name.endswith("_described")

    @property
    def bounded_ptx(self) -> str:
        """For a card, which a wait without end would hang: each wait gives up with a trap."""
        ptx, loops = WAIT_LOOP.subn(BOUNDED_LOOP, self.ptx)
        assert loops == ptx.count("mbarrier.try_wait"), f"{self.name} waits in an unknown way"
        return ptx


def read_archive() -> dict[str, Kernel]:
    with tarfile.open(Path(__file__).with_name("ptx.tar.xz")) as archive:
        files = {member.name: archive.extractfile(member).read() for member in archive}
    names = [name.removesuffix(".ptx") for name in files if name.endswith(".ptx")]
    return {name: Kernel(name.split(".")[0], files[f"{name}.ptx"].decode(),
                         **json.loads(files[f"{name}.json"])) for name in names}


KERNELS = read_archive()  # by names such as "softmax.sm_80"
