"""Runs Algorithm 1 over one shard of a language's photos."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from pictolex.captioner.batches import rank_in_run
from pictolex.captioner.localization import Localizer, Sentence
from pictolex.captioner.model import Captioner
from pictolex.captioner.symbols import to_symbols
from pictolex.captioner.words import OCCURRENCES, VECTOR_SUMS
from pictolex.config.vision import Precision
from pictolex.corpus.tables import NO_PHOTO, UNKNOWN, Corpus
from pictolex.storage.tables import to_list_column
from pictolex.vision.devices import batch_workers, choose_device, choose_dtype
from pictolex.vision.features import FeatureCache

ROW_GROUP_CAPTIONS = 2048
# A few captions' states on every region fit a core's cache; an accelerator wants many.
CPU_CAPTIONS, ACCELERATOR_CAPTIONS = 20, 256


class Shard:
    """The word occurrences that one job localizes. `tokens` index the corpus's, photo by photo."""

    def __init__(self, corpus: Corpus, index: int, count: int, most: int | None, seed: int) -> None:
        self.corpus, self.symbols = corpus, to_symbols(corpus.tokens, len(corpus.words))
        self.caption = np.arange(len(corpus)).repeat(np.diff(corpus.offsets))  # of each token
        self.photo = corpus.caption_photos[self.caption]
        tokens = np.flatnonzero((corpus.tokens != UNKNOWN) & (self.photo != NO_PHOTO))
        if most:
            # One order of captions for all words puts the frequent ones' samples in the same few.
            turn = np.random.default_rng(seed).permutation(len(corpus))[self.caption[tokens]]
            tokens = tokens[np.lexsort((turn, corpus.tokens[tokens]))]
            tokens = np.sort(tokens[rank_in_run(corpus.tokens[tokens]) < most])
        tokens = tokens[self.photo[tokens] % count == index]
        self.tokens = tokens[np.argsort(self.photo[tokens], kind="stable")]
        self.photos = np.unique(self.photo[tokens])

    def split(self, tokens: np.ndarray, captions: int) -> list[np.ndarray]:
        """Runs of tokens from so many captions each."""
        starts = np.flatnonzero(np.diff(self.caption[tokens], prepend=-1))
        return np.split(tokens, starts[::captions])[1:]

    def sentences(self, tokens: np.ndarray) -> tuple[np.ndarray, list[Sentence]]:
        """The places in `photos` of these tokens' photos, and their captions."""
        photos, sentences = np.unique(self.photo[tokens]), []
        for own in self.split(tokens, 1):
            start = self.corpus.offsets[self.caption[own[0]]]
            photo = int(photos.searchsorted(self.photo[own[0]]))
            symbols = self.symbols[start : own[-1] + 1]
            sentences.append(Sentence(photo, symbols.tolist(), (own - start).tolist()))
        return self.photos.searchsorted(photos), sentences

    def rows(self, tokens: np.ndarray, weights: np.ndarray) -> dict[str, object]:
        return {
            "word": [self.corpus.words[word] for word in self.corpus.tokens[tokens].tolist()],
            "caption": self.caption[tokens],
            "position": tokens - self.corpus.offsets[self.caption[tokens]],
            "digest": [self.corpus.photos[photo] for photo in self.photo[tokens].tolist()],
            "weights": to_list_column(weights),
        }


def localize_shard(
    model_path: Path,
    language: str,
    shard: Shard,
    paths: Mapping[str, Path],
    cache: FeatureCache,
    precision: Precision,
    occurrences_path: Path,
    sums_path: Path,
) -> None:
    device, corpus = choose_device(cache.device), shard.corpus
    model = Captioner.load(model_path, device)
    localizer = Localizer(model, language, choose_dtype(precision, device))
    digests = [corpus.photos[photo] for photo in shard.photos]
    grids = cache.grids({digest: paths[digest] for digest in digests})
    sums = torch.zeros(len(corpus.words), model.settings.width, dtype=torch.float64)

    def localize(tokens: np.ndarray) -> tuple[Tensor, Tensor]:
        photos, sentences = shard.sentences(tokens)
        return localizer.localize(grids[photos], sentences)

    with (
        OCCURRENCES.writer(occurrences_path) as append,
        batch_workers(device) as pool,
        tqdm(desc=f"Localizing {language}", total=len(shard.tokens), unit="word") as progress,
    ):
        for group in shard.split(shard.tokens, ROW_GROUP_CAPTIONS):
            size = CPU_CAPTIONS if device.type == "cpu" else ACCELERATOR_CAPTIONS
            results = pool.map(localize, shard.split(group, size))
            weights, vectors = map(torch.cat, zip(*results, strict=True))
            sums.index_add_(0, torch.from_numpy(corpus.tokens[group]), vectors.double())
            append(shard.rows(group, weights.numpy()))
            progress.update(len(group))
    counts = np.bincount(corpus.tokens[shard.tokens], minlength=len(sums))
    VECTOR_SUMS.write(sums_path, {"sums": sums.numpy(), "counts": counts})
