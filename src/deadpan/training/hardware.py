"""Where training runs, and in what precision."""

import os
import platform
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import torch

from deadpan.support.machine import available_cores
from deadpan.training import team


@dataclass(frozen=True)
class Hardware:
    device: str
    bfloat16: bool  # for the matrix products; weights and the optimiser stay in float32

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device, torch.bfloat16, enabled=self.bfloat16)

    def __str__(self) -> str:
        processes = f", {team.size()} processes" if team.size() > 1 else ""
        return f"{self.device}, {'bfloat16' if self.bfloat16 else 'float32'}{processes}"


def choose_hardware(allow_bfloat16: bool = True) -> Hardware:
    """CUDA when present, and bfloat16 where it is the faster."""
    if torch.cuda.is_available():
        return Hardware("cuda", allow_bfloat16 and torch.cuda.is_bf16_supported(including_emulation=False))
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(min(torch.get_num_threads(), available_cores()))  # torch ignores CPU quotas
    return Hardware("cpu", allow_bfloat16 and is_faster_in_bfloat16(torch.cpu.get_capabilities()))


def is_faster_in_bfloat16(cpu: Mapping[str, Any]) -> bool:
    """Without AMX, Intel's bfloat16 products are no faster than float32, and the conversions cost extra."""
    return bool(cpu.get("amx_bf16") or (cpu.get("avx512_bf16") and _is_amd(cpu)))


def is_faster_in_onednn(cpu: Mapping[str, Any]) -> bool:
    """torch multiplies float32 matrices with MKL, which has half of oneDNN's speed on AMD's AVX-512 cores."""
    return bool(cpu.get("avx512_f")) and _is_amd(cpu)


def _is_amd(cpu: Mapping[str, Any]) -> bool:
    return "AMD" in str(cpu.get("cpu_name"))


def describe_machine() -> dict[str, Any]:
    """For the record of a measurement."""
    cpu = torch.cpu.get_capabilities()
    return {
        **({"gpu": torch.cuda.get_device_name()} if torch.cuda.is_available() else {}),
        "cpu": cpu.get("cpu_name"),
        "cores": available_cores(),
        "instructions": [
            flag for flag in ("avx2", "avx512_vnni", "avx512_bf16", "amx_bf16") if cpu.get(flag)
        ],
        "python": platform.python_version(),
        **{package: version(package) for package in ("torch", "transformers", "onnxruntime")},
    }
