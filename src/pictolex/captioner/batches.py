"""Captions of all languages, gathered by photo into batches."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pictolex.captioner.recurrence import Packing
from pictolex.captioner.symbols import START, symbol_count, to_symbols
from pictolex.corpus.tables import NO_PHOTO, Corpus
from pictolex.vision.features import FeatureCache, Rows, photos_of


@dataclass(frozen=True)
class Batch:
    grids: Tensor  # photos × regions × channels
    packing: Packing
    previous: Tensor  # for each packed token, the embedding row of the word before it
    by_language: Tensor  # the packed tokens, ordered by language
    targets: Tensor  # their symbols, in that order
    language_tokens: list[int]


@dataclass(frozen=True)
class CaptionSet:
    """The captions that have a photo."""

    symbols: np.ndarray  # of all captions, end to end, each closed by its end symbol
    starts: np.ndarray
    lengths: np.ndarray
    languages: np.ndarray  # each caption's, as an index
    photos: np.ndarray  # each caption's, as an index into `grids`
    first_rows: np.ndarray  # each language's first row in the stacked embeddings, then their end
    digests: list[str]
    grids: Rows

    @classmethod
    def gather(
        cls, corpora: Mapping[str, Corpus], folders: Mapping[str, Path], cache: FeatureCache
    ) -> "CaptionSet":
        paths: dict[str, Path] = {}
        for code, corpus in corpora.items():
            paths |= photos_of(corpus, folders[code])
        paths = dict(sorted(paths.items()))
        index = {digest: i for i, digest in enumerate(paths)}
        columns = []
        for language, corpus in enumerate(corpora.values()):
            words, seen = len(corpus.words), corpus.caption_photos != NO_PHOTO
            lengths = np.diff(corpus.offsets) + 1
            symbols = np.insert(to_symbols(corpus.tokens, words), corpus.offsets[1:], words + 1)
            own = np.array([index[digest] for digest in corpus.photos], np.int64)
            photos = own[corpus.caption_photos[seen]]
            columns.append(
                (
                    symbols[seen.repeat(lengths)],
                    lengths[seen],
                    np.full(len(photos), language),
                    photos,
                )
            )
        symbols, lengths, languages, photos = map(np.concatenate, zip(*columns, strict=True))
        first_rows = np.cumsum([0, *(symbol_count(len(c.words)) for c in corpora.values())])
        starts = np.cumsum(lengths) - lengths
        return cls(
            symbols, starts, lengths, languages, photos, first_rows, list(paths), cache.grids(paths)
        )

    def __len__(self) -> int:
        return len(self.lengths)

    def shuffled(
        self, batch_size: int, per_photo: int, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """One epoch's batches. A photo's captions stay together, `per_photo` at most."""
        order = np.lexsort((rng.random(len(self)), self.photos))
        group = np.cumsum(rank_in_run(self.photos[order]) % per_photo == 0) - 1
        order = order[np.argsort(rng.permutation(len(self))[group], kind="stable")]
        return [order[start : start + batch_size] for start in range(0, len(order), batch_size)]

    def batch(self, captions: np.ndarray, device: torch.device) -> Batch:
        captions = captions[np.argsort(-self.lengths[captions], kind="stable")]
        photos, owners = np.unique(self.photos[captions], return_inverse=True)
        by_photo = np.argsort(owners, kind="stable")
        places = np.empty_like(owners)
        places[by_photo] = rank_in_run(owners[by_photo])
        per_photo = int(places.max()) + 1

        lengths = self.lengths[captions]
        steps, rows = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        tokens, languages = self.starts[captions][rows] + steps, self.languages[captions][rows]
        previous = np.where(steps > 0, self.symbols[tokens - 1] + self.first_rows[languages], START)
        by_language = np.argsort(languages, kind="stable")

        def send(array: np.ndarray) -> Tensor:
            return to_device(array, device)

        return Batch(
            send(self.grids[photos]),
            Packing(
                np.bincount(steps).tolist(),
                send(owners),
                send(owners * per_photo + places),
                per_photo,
            ),
            send(previous),
            send(by_language),
            send(self.symbols[tokens[by_language]]),
            np.bincount(languages, minlength=len(self.first_rows) - 1).tolist(),
        )

    def batches(self, plan: Iterable[np.ndarray], device: torch.device) -> Iterator[Batch]:
        """Each batch is read from disk while the one before it is in use."""
        with ThreadPoolExecutor(1) as reader:
            ahead = []
            for captions in plan:
                ahead.append(reader.submit(self.batch, captions, device))
                if len(ahead) > 1:
                    yield ahead.pop(0).result()
            yield from (last.result() for last in ahead)


def rank_in_run(ordered: np.ndarray) -> np.ndarray:
    """For sorted values, how many equal ones come before each."""
    ranks: np.ndarray = np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
    return ranks


def to_device(array: np.ndarray, device: torch.device) -> Tensor:
    tensor, pinned = torch.from_numpy(array), device.type == "cuda"
    return (tensor.pin_memory() if pinned else tensor).to(device, non_blocking=pinned)
