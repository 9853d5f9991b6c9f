"""Importing this makes Triton launch its kernels on the simulated GPU, with PyTorch's CPU tensors.

The warpscope command puts it on Python's path. docs/triton.md shows its use.
"""

import copy
import ctypes
import re
import struct
from collections.abc import Callable, Mapping, Sequence
from ctypes import byref, c_float, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import torch
import triton
from triton.backends.nvidia.driver import CudaDriver, CudaLauncher, CudaUtils
from triton.runtime.jit import TensorWrapper

CUDA = ctypes.CDLL("libcuda.so.1")
CAPABILITY_MAJOR, CAPABILITY_MINOR, ATTACH_GLOBAL = 75, 76, 1
ALIGNMENT = 16  # that Triton assumes of a pointer, if the tensor has it
FAT_BINARY, PTX_ENTRY, CUBIN_ENTRY = 0xba55ed50, 1, 2


def call(name: str, *arguments: object) -> None:
    if status := getattr(CUDA, name)(*arguments):
        text = ctypes.c_char_p()
        CUDA.cuGetErrorString(status, byref(text))
        raise RuntimeError(f"{name}: {(text.value or b'').decode()}")


def make(name: str, *arguments: object) -> c_void_p:
    """For the calls whose first parameter receives a handle or an address."""
    made = c_void_p()
    call(name, byref(made), *arguments)
    return made


def capability(device: int = 0) -> tuple[int, int]:
    major, minor = c_int(), c_int()
    call("cuDeviceGetAttribute", byref(major), CAPABILITY_MAJOR, device)
    call("cuDeviceGetAttribute", byref(minor), CAPABILITY_MINOR, device)
    return major.value, minor.value


def at_callers_lines(ptx: str) -> str:
    """Makes tl.sum and its kin count at the line that calls them, which only a comment names."""
    own = {Path(path).name: number for number, path in re.findall(r'\.file\s+(\d+) "(.*?)"', ptx)
           if "/triton/language/" not in path}

    def move(place: re.Match[str]) -> str:
        for file, line, column in re.findall(r"(?://|@\[) (.+?):(\d+):(\d+)", place[0]):
            if file in own:
                return f".loc\t{own[file]} {line} {column}"
        return place[0]

    return re.sub(r"\.loc\b.*@\[.*", move, ptx)


def fat_binary(ptx: str, cubin: bytes) -> bytes:
    """The PTX is simulated, and the machine code gives its register count."""
    major, minor = capability()
    entries = b""
    for kind, payload in (PTX_ENTRY, ptx.encode()), (CUBIN_ENTRY, cubin):
        payload += bytes(8 - len(payload) % 8)
        entries += struct.pack("<HHIQ12xI32x", kind, 0x101, 64, len(payload), 10 * major + minor)
        entries += payload
    return struct.pack("<IHHQ", FAT_BINARY, 1, 16, len(entries)) + entries


class DeviceTensor:
    """All that Triton's launcher asks of a tensor."""

    def __init__(self, address: int) -> None:
        self.data_ptr = lambda: address


class Copies:
    """The tensors of one launch, in managed memory, so that copying takes no simulated time.
    Views of one storage share a copy."""

    def __init__(self) -> None:
        self.starts: dict[tuple[int, int], int] = {}  # by the storage's address and size

    def of(self, argument: Any) -> Any:
        if isinstance(argument, tuple):
            return tuple(map(self.of, argument))
        if isinstance(argument, TensorWrapper):
            return self.of(argument.base)
        if hasattr(argument, "block_shape") and hasattr(argument, "base"):
            descriptor = copy.copy(argument)
            descriptor.base = self.of(argument.base)
            return descriptor
        if isinstance(argument, torch.Tensor) and argument.is_cpu and argument.numel():
            return DeviceTensor(self.upload(argument))
        return argument

    def upload(self, tensor: torch.Tensor) -> int:
        storage = tensor.untyped_storage()
        host, size = storage.data_ptr(), storage.nbytes()
        if (host, size) not in self.starts:
            buffer = make("cuMemAllocManaged", c_size_t(host % ALIGNMENT + size), ATTACH_GLOBAL)
            self.starts[host, size] = ctypes.memmove((buffer.value or 0) + host % ALIGNMENT, host,
                                                     size)
        return int(self.starts[host, size] + tensor.data_ptr() - host)

    def bring_back(self) -> None:
        for (host, size), start in self.starts.items():
            ctypes.memmove(host, start, size)
            call("cuMemFree_v2", c_void_p(start - host % ALIGNMENT))


class Launcher(CudaLauncher):  # type: ignore[misc]
    milliseconds = 0.0  # the simulated time of all launches so far

    def __init__(self, *kernel: Any) -> None:
        super().__init__(*kernel)
        self.launch_on_device: Callable[..., None] = self.__dict__.pop("launch")

    def launch(self, *arguments: Any) -> None:
        copies, elapsed = Copies(), c_float()
        on_device = copies.of(arguments)
        start, end = make("cuEventCreate", 0), make("cuEventCreate", 0)
        call("cuEventRecord", start, None)
        self.launch_on_device(*on_device)
        call("cuEventRecord", end, None)
        call("cuCtxSynchronize")
        call("cuEventElapsedTime", byref(elapsed), start, end)
        Launcher.milliseconds += elapsed.value
        for event in start, end:
            call("cuEventDestroy_v2", event)
        copies.bring_back()


def time_once(launches: Callable[[], None], quantiles: Sequence[float] = (),
              **_: object) -> list[float]:
    """For triton.autotune. Simulated time has no noise, so all quantiles are the same."""
    before = Launcher.milliseconds
    launches()
    return [Launcher.milliseconds - before for _ in quantiles]


class Driver(CudaDriver):  # type: ignore[misc]
    """Triton's driver for CUDA, but for what that asks of torch.cuda."""

    launcher_cls = Launcher
    get_device_capability = staticmethod(capability)

    def __init__(self) -> None:
        call("cuInit", 0)
        call("cuCtxSetCurrent", make("cuDevicePrimaryCtxRetain", 0))
        self.utils = CudaUtils()
        self.load_image, self.utils.load_binary = self.utils.load_binary, self.load_with_ptx
        triton.knobs.runtime.kernel_load_start_hook.add(self.read_ptx)

    def read_ptx(self, _module: object, _function: object, name: str, files: Mapping[str, str],
                 _hash: str) -> None:
        path, = (path for path in files.values() if path.endswith(".ptx"))
        self.ptx = at_callers_lines(Path(path).read_text(encoding="utf-8"))

    def load_with_ptx(self, name: str, cubin: bytes, *rest: object) -> Any:
        return self.load_image(name, fat_binary(self.ptx, cubin), *rest)

    def get_current_device(self) -> int:
        return 0

    def get_current_stream(self, device: int) -> int:
        return 0

    def get_active_torch_device(self) -> torch.device:
        return torch.device("cpu")

    def get_benchmarker(self) -> Callable[..., list[float]]:
        return time_once


triton.runtime.driver.set_active(Driver())
