"""The processes of a data-parallel run, as torchrun and accelerate start them. A lone one is a team too.

Every process holds the whole model and takes its part of each batch, so a team of any size takes the same
steps. Only the leader reads and writes files, so machines need share no disk but for the data.
"""

import atexit
import os
import sys
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any

import torch
from torch import Tensor, distributed

from deadpan.support import messages

_LONGEST_WAIT = timedelta(hours=12)  # while the leader alone exports, or asks a teacher


def join() -> None:
    if int(os.environ.get("WORLD_SIZE", 1)) == 1 or "RANK" not in os.environ or distributed.is_initialized():
        return
    if os.environ.get("MASTER_ADDR") in ("127.0.0.1", "localhost") and _is_one_machine():
        # Gloo would listen on the address of the host's name, which others can reach.
        os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo", timeout=_LONGEST_WAIT)
    atexit.register(distributed.destroy_process_group)
    messages.muted = not leads()


def size() -> int:
    return distributed.get_world_size() if distributed.is_available() and distributed.is_initialized() else 1


def leads() -> bool:
    return size() == 1 or distributed.get_rank() == 0


def own_part[T](items: Sequence[T]) -> Sequence[T]:
    if size() == 1:
        return items
    rank = distributed.get_rank()
    return items[len(items) * rank // size() : len(items) * (rank + 1) // size()]


def all_parts[T](part: T) -> list[T]:
    if size() == 1:
        return [part]
    parts: list[Any] = [None] * size()
    distributed.all_gather_object(parts, part)
    return parts


def from_the_leader[T](work: Callable[[], T]) -> T:
    """The leader does the work, and everyone gets its result."""
    result: list[Any] = [work() if leads() else None]
    if size() > 1:
        distributed.broadcast_object_list(result)
        # Gloo's thread needs the interpreter to free the message, and aborts if that is shutting down.
        distributed.barrier()
    return result[0]  # type: ignore[no-any-return]


def add_up(loss: Tensor, weights: Sequence[Tensor]) -> float:
    """Give each weight the sum of everyone's gradients, and return the sum of their losses."""
    if size() == 1:
        return loss.item()
    own = [torch.zeros_like(weight) if weight.grad is None else weight.grad for weight in weights]
    sums = torch.cat([loss.detach().reshape(1), *(gradient.flatten() for gradient in own)])  # one message
    distributed.all_reduce(sums)
    for weight, gradient in zip(weights, sums[1:].split([w.numel() for w in weights]), strict=True):
        weight.grad = gradient.view_as(weight)
    return sums[0].item()


def _is_one_machine() -> bool:
    return os.environ.get("LOCAL_WORLD_SIZE") == os.environ["WORLD_SIZE"]
