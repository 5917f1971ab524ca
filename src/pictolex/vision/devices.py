"""Where torch computes, and in which precision."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

from pictolex.config.vision import Device, Precision
from pictolex.errors import PictolexError


def choose_device(wanted: Device) -> torch.device:
    present = {
        "cuda": torch.cuda.is_available(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if wanted == "auto":
        return torch.device(next(name for name in present if present[name]))
    if not present[wanted]:
        raise PictolexError(f"The config asks for the device {wanted}, and torch finds none.")
    return torch.device(wanted)


def choose_dtype(wanted: Precision, device: torch.device) -> torch.dtype:
    """`auto` avoids bfloat16 where it is emulated, which is slower than float32."""
    if wanted != "auto":
        return {"float32": torch.float32, "bfloat16": torch.bfloat16}[wanted]
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@contextmanager
def batch_workers(device: torch.device) -> Iterator[ThreadPoolExecutor]:
    """Torch's threads as a pool, a batch each: they never wait for one another, reading overlaps
    computing, and their number changes no result. MPS takes calls from one thread only."""
    threads = torch.get_num_threads()
    workers = 1 if device.type == "mps" else threads
    try:
        with ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads)
