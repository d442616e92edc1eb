"""Choose the device, the precision and the helpers for the machine that a run is on."""

import ctypes
import os
import platform
from collections.abc import Iterable

import torch
from accelerate import Accelerator

from zhengzi.language.arrays import Array
from zhengzi.training.recipe import Schedule

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


class Hardware:
    """One process of a run. `accelerate launch` and `torchrun` start several."""

    def __init__(self, schedule: Schedule) -> None:
        gpu = torch.cuda.is_available()
        # Accelerate fixes its precision for the life of a process, so autocast is left to us.
        self.accelerator = Accelerator(cpu=not gpu, mixed_precision="no")
        self.device: torch.device = self.accelerator.device
        bf16 = schedule.precision == "bf16" or (schedule.precision == "auto" and _has_bf16(gpu))
        self.dtype = torch.bfloat16 if bf16 else torch.float32
        self.compile = gpu if schedule.compile is None else schedule.compile
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        spare = min(16, max(0, (cores or 1) // self.accelerator.num_processes - 1))
        self.workers = spare * gpu if schedule.workers is None else schedule.workers
        if not gpu and platform.libc_ver()[0] == "glibc":
            # Or each step gives its large tensors back to the system, and faults them in again.
            for option in _M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD:
                ctypes.CDLL(None).mallopt(option, 2**31 - 1)

    def __str__(self) -> str:
        precision = "bf16" if self.dtype == torch.bfloat16 else "fp32"
        return f"{self.accelerator.num_processes} x {self.device.type} in {precision}"

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)

    def tensors(self, batch: Iterable[Array | torch.Tensor]) -> list[torch.Tensor]:
        return [torch.as_tensor(x).to(self.device, non_blocking=True) for x in batch]

    def agreed(self, value: float | torch.Tensor) -> float:
        """The mean over the processes, so that all of them take the same decision."""
        if self.accelerator.num_processes == 1:
            return float(value)
        return float(self.accelerator.reduce(torch.as_tensor(value, device=self.device), "mean"))


def _has_bf16(gpu: bool) -> bool:
    """Where bfloat16 is only emulated, it is several times slower than float32."""
    if gpu:
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
