"""Encodes photos into cache shards."""

import logging
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from pictolex.config.vision import Device, EncoderSettings
from pictolex.storage.digests import hash_file
from pictolex.vision.devices import batch_workers
from pictolex.vision.encoder import Encoder
from pictolex.vision.shards import write_shard

SHARD_PHOTOS = 512  # about 100 MB, and all that a crash can cost
log = logging.getLogger(__name__)


def extract(
    photos: Mapping[str, Path],
    folder: Path,
    settings: EncoderSettings,
    cache_dir: Path,
    device: Device,
) -> None:
    if not photos:
        return
    encoder, items = Encoder(settings, cache_dir, device), list(photos.items())
    with (
        batch_workers(encoder.device) as pool,
        tqdm(desc="Encoding", total=len(items), unit="photo") as progress,
    ):
        for shard in _chunks(items, SHARD_PHOTOS):
            results = []
            for batch in pool.map(partial(_encode, encoder), _chunks(shard, encoder.batch_size)):
                results += batch
                progress.update(len(batch))
            if results:
                digests, grids, pooled = zip(*results, strict=True)
                write_shard(folder, digests, {"grids": np.stack(grids), "pooled": np.stack(pooled)})


def _encode(
    encoder: Encoder, photos: list[tuple[str, Path]]
) -> list[tuple[str, np.ndarray, np.ndarray]]:
    images = {}
    for digest, path in photos:
        try:
            image = encoder.read(path)
        except Exception as error:  # the input check has listed it, and its captions are left out
            log.info("Skipped %s: %s", path, error)
            continue
        if hash_file(path) == digest:  # a file replaced meanwhile must not enter under this digest
            images[digest] = image
    if not images:
        return []
    grids = encoder.encode(list(images.values()))
    pooled = torch.from_numpy(grids).float().mean(1).half().numpy()
    return list(zip(images, grids, pooled, strict=True))


def _chunks(items: list[tuple[str, Path]], size: int) -> list[list[tuple[str, Path]]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
