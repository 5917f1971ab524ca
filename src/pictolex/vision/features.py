"""Photos' features from the cache. Whatever is missing or damaged there is encoded first."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from pictolex.config.vision import Device, EncoderSettings
from pictolex.corpus.tables import Corpus
from pictolex.errors import PictolexError
from pictolex.storage.digests import digest_of
from pictolex.vision.keys import features_folder, weights_path
from pictolex.vision.shards import Kind, Shard, discard_damaged, read_shards

Photos = Mapping[str, Path]  # a photo's content digest, and a file with that content
Place = tuple[Shard, int]


def photos_of(corpus: Corpus, folder: Path) -> dict[str, Path]:
    """A corpus's photos, in the order of `corpus.photos`."""
    names = dict(
        zip(*corpus.captions.select(["digest", "image"]).to_pydict().values(), strict=True)
    )
    return {digest: folder / names[digest] for digest in corpus.photos}


@dataclass(frozen=True)
class Rows:
    """One float16 array a photo, read from disk when indexed."""

    places: list[Place]
    kind: Kind

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, photos: Sequence[int] | np.ndarray) -> np.ndarray:
        places = (self.places[photo] for photo in photos)
        return np.stack([shard.rows(self.kind)[row] for shard, row in places])


# The source's photos and the target's, a row each.
Features = tuple[Rows | np.ndarray, Rows | np.ndarray]


@dataclass(frozen=True)
class FeatureCache:
    encoder: EncoderSettings
    cache_dir: Path
    device: Device = "auto"

    @property
    def folder(self) -> Path:
        return features_folder(self.encoder, self.cache_dir)

    def grids(self, photos: Photos) -> Rows:
        """Each photo's regions × channels, in the order given."""
        return self._rows(photos, "grids")

    def pooled(self, photos: Photos) -> Rows:
        """Each photo's mean over its regions."""
        return self._rows(photos, "pooled")

    def fetch_weights(self) -> None:
        if not weights_path(self.encoder, self.cache_dir).exists():
            from pictolex.vision.weights import fetch_weights

            fetch_weights(self.encoder, self.cache_dir)

    def fill(self, photos: Photos) -> None:
        """Encode the photos that the cache lacks, but for any that cannot be decoded."""
        self._complete(photos, "grids")

    def _rows(self, photos: Photos, kind: Kind) -> Rows:
        places = self._complete(photos, kind)
        if lost := [path for photo, path in photos.items() if photo not in places]:
            raise PictolexError(f"{lost[0]} has changed or gone since the run began. Run again.")
        return Rows([places[photo] for photo in photos], kind)

    def _complete(self, photos: Photos, kind: Kind) -> dict[str, Place]:
        folder = self.folder
        places = _find(folder, photos, kind)
        if missing := sorted(photos.keys() - places.keys()):
            # Imported late: with a full cache, the methods that train nothing never load torch.
            from pictolex.vision.extraction import extract

            folder.mkdir(parents=True, exist_ok=True)
            # A second run that wants the same photos waits here, and then finds them.
            with FileLock(folder / f".{digest_of(sorted(photos))}.lock"):
                arrived = _find(folder, dict.fromkeys(missing), kind)
                wanted = {photo: photos[photo] for photo in missing if photo not in arrived}
                extract(wanted, folder, self.encoder, self.cache_dir, self.device)
            places |= _find(folder, dict.fromkeys(missing), kind)
        return places


def _find(folder: Path, photos: Mapping[str, object], kind: Kind) -> dict[str, Place]:
    """The places of those photos whose rows match their checksums."""
    places: dict[str, Place] = {}
    for shard in read_shards(folder):
        rows = {p: row for row, p in enumerate(shard.photos) if p in photos and p not in places}
        if not rows:
            continue
        if shard.is_intact(kind, list(rows.values())):
            places |= {photo: (shard, row) for photo, row in rows.items()}
            with suppress(OSError):  # the time of last use, for pruning; the cache may be another's
                os.utime(shard.index)
        else:
            discard_damaged(shard.index)
    return places
