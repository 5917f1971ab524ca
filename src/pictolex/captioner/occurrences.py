"""Runs Algorithm 1 over one shard of a language's photos."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from tqdm import tqdm

from pictolex.captioner.batches import rank_in_run
from pictolex.captioner.localization import Localizer, Sentence
from pictolex.captioner.model import Captioner
from pictolex.captioner.symbols import to_symbols
from pictolex.captioner.words import OCCURRENCES, VECTOR_SUMS
from pictolex.config.captioner import LocalizationSettings
from pictolex.corpus.tables import NO_PHOTO, UNKNOWN, Corpus
from pictolex.storage.tables import to_list_column
from pictolex.vision.devices import choose_device, choose_dtype
from pictolex.vision.features import FeatureCache, photos_of

ROW_GROUP_CAPTIONS = 4096


def localize_shard(
    model_path: Path,
    language: str,
    corpus: Corpus,
    folder: Path,
    cache: FeatureCache,
    settings: LocalizationSettings,
    seed: int,
    shard: tuple[int, int],
    occurrences_path: Path,
    sums_path: Path,
) -> None:
    """`shard` is an index from 0 and the number of shards."""
    device = choose_device(cache.device)
    model = Captioner.load(model_path, device)
    localizer = Localizer(model, language, choose_dtype(settings.precision, device))
    owner = np.arange(len(corpus)).repeat(np.diff(corpus.offsets))  # each token's caption
    photo = corpus.caption_photos[owner]
    tokens = sample_occurrences(corpus.tokens, owner, photo, settings.max_occurrences, seed)
    tokens = tokens[photo[tokens] % shard[1] == shard[0]]
    tokens = tokens[np.argsort(photo[tokens], kind="stable")]

    paths, used = list(photos_of(corpus, folder).items()), np.unique(photo[tokens])
    grids = cache.grids(dict(paths[number] for number in used))
    symbols = to_symbols(corpus.tokens, len(corpus.words))
    words, digests = pa.array(corpus.words), pa.array(corpus.photos)
    sums = np.zeros((len(corpus.words), model.settings.width))
    # A few captions' states on every region fit a core's cache; an accelerator wants many.
    batch_captions = 24 if device.type == "cpu" else 512

    def localize(batch: np.ndarray) -> np.ndarray:
        photos = np.unique(photo[batch])
        sentences = []
        for own in np.split(batch, np.flatnonzero(np.diff(owner[batch])) + 1):
            start, place = corpus.offsets[owner[own[0]]], int(photos.searchsorted(photo[own[0]]))
            sentences.append(
                Sentence(place, symbols[start : own[-1] + 1].tolist(), (own - start).tolist())
            )
        weights, vectors = localizer.localize(grids[used.searchsorted(photos)], sentences)
        np.add.at(sums, corpus.tokens[batch], vectors.double().numpy())
        progress.update(len(batch))
        return weights.numpy()

    with (
        OCCURRENCES.writer(occurrences_path) as append,
        tqdm(desc=f"Localizing {language}", total=len(tokens), unit="word") as progress,
    ):
        for group in _whole_captions(tokens, owner, ROW_GROUP_CAPTIONS):
            weights = [localize(batch) for batch in _whole_captions(group, owner, batch_captions)]
            append(
                {
                    "word": words.take(corpus.tokens[group]),
                    "caption": owner[group],
                    "position": group - corpus.offsets[owner[group]],
                    "digest": digests.take(photo[group]),
                    "weights": to_list_column(np.concatenate(weights)),
                }
            )
    counts = np.bincount(corpus.tokens[tokens], minlength=len(sums))
    VECTOR_SUMS.write(sums_path, {"sums": sums, "counts": counts})


def sample_occurrences(
    words: np.ndarray, owner: np.ndarray, photo: np.ndarray, most: int | None, seed: int
) -> np.ndarray:
    """The tokens to localize: each word's first `most`, with the captions in a random order.

    One order for all words puts the frequent words' samples in the same few captions.
    """
    tokens = np.flatnonzero((words != UNKNOWN) & (photo != NO_PHOTO))
    if most is None:
        return tokens
    turn = np.random.default_rng(seed).permutation(owner.max(initial=0) + 1)
    tokens = tokens[np.lexsort((turn[owner[tokens]], words[tokens]))]
    return np.sort(tokens[rank_in_run(words[tokens]) < most])


def _whole_captions(tokens: np.ndarray, owner: np.ndarray, captions: int) -> Iterator[np.ndarray]:
    starts = np.flatnonzero(np.diff(owner[tokens], prepend=-1))
    yield from np.split(tokens, starts[::captions])[1:]
