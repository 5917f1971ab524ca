"""The network with its vocabularies: from the decoder's candidates to better translations."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

from pictolex.alignment.bitext import Bitext, Text
from pictolex.config.translation import NetworkSettings
from pictolex.config.vision import Device
from pictolex.translation.neural.guidance import Guidance
from pictolex.translation.neural.network import RARE, RESERVED, Network, as_matrix, padded_lengths
from pictolex.translation.neural.search import search
from pictolex.translation.neural.training import train_network
from pictolex.translation.phrases.model import Translations
from pictolex.translation.tuning import Candidates
from pictolex.vision.devices import choose_device

MAX_WORDS = 16_000
BATCH = 64
# A network drops or repeats words when it is lost, so its length stays near the decoder's.
LENGTH_RANGE = np.array([0.6, 1.5])


@dataclass(frozen=True)
class NeuralModel:
    source_words: list[str]
    target_words: list[str]
    longest: int  # the network has seen too few longer source sentences to be trusted with them
    network: Network

    @classmethod
    def train(
        cls, bitext: Bitext, settings: NetworkSettings, synthetic: bool, device: Device, seed: int
    ) -> "NeuralModel":
        source, target = (_frequent_words(text, settings.min_count) for text in bitext.sides)
        numbered = Bitext(_renumbered(bitext.source, source), _renumbered(bitext.target, target))
        network = train_network(numbered, settings, synthetic, choose_device(device), seed)
        longest = int(np.quantile(bitext.source.lengths, 0.999) * 1.25)
        return cls(source, target, longest, network)

    def rewrite(
        self, source: Text, drafts: Translations, weights: np.ndarray, beam: int, threads: int = 1
    ) -> list[Candidates]:
        """Each sentence's new translations, from the phrase-based decoder's `drafts`."""
        torch.set_num_threads(threads)
        source, text = _renumbered(source, self.source_words), drafts.text
        columns = _renumbered(text, self.target_words).tokens
        known = RESERVED + len(self.target_words)
        text = replace(text, tokens=np.where(columns == RARE, known + text.tokens, columns))
        names = [""] * RESERVED + self.target_words + text.words
        firsts = drafts.firsts
        chances = np.exp(drafts.scores - drafts.scores[firsts][drafts.sentences])
        chances /= np.add.reduceat(chances, firsts)[drafts.sentences]
        lengths = (text.lengths[firsts, None] * LENGTH_RANGE).astype(np.int64) + np.array([0, 2])
        results: dict[int, Candidates] = {}
        widths = padded_lengths(source)
        for width in np.unique(widths):
            alike = np.flatnonzero(widths == width)
            for batch in np.array_split(alike, -(-len(alike) // BATCH)):
                rows = np.flatnonzero(np.isin(drafts.sentences, batch))
                owners = np.searchsorted(batch, drafts.sentences[rows])
                own = text.select(rows)
                used = np.union1d(np.arange(known), own.tokens)
                words = [names[n] for n in used.tolist()]
                own = Text(words, np.searchsorted(used, own.tokens), own.offsets)
                guidance = Guidance(own, owners, chances[rows])
                matrix = as_matrix(source.select(batch), width)
                found = search(self.network, matrix, guidance, lengths[batch], weights, beam)
                for sentence, ended in zip(batch, found, strict=True):
                    results[sentence] = Candidates(
                        [[words[n] for n in tokens] for _, tokens, _ in ended],
                        np.array([features for _, _, features in ended]),
                    )
        return [results[sentence] for sentence in range(len(source))]

    def stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        weights = self.network.state_dict().items()
        header = {"source": self.source_words, "target": self.target_words, "longest": self.longest}
        return {f"network/{name}": weight.half().numpy() for name, weight in weights}, header

    @classmethod
    def restore(cls, arrays: Mapping[str, np.ndarray], header: Mapping[str, Any]) -> "NeuralModel":
        network = Network(len(arrays["network/source"]), *arrays["network/target"].shape)
        network.load_state_dict(
            {name: torch.from_numpy(arrays[f"network/{name}"]) for name in network.state_dict()}
        )
        return cls(header["source"], header["target"], header["longest"], network.eval())


def _frequent_words(text: Text, min_count: int) -> list[str]:
    counts = text.counts
    order = np.argsort(-counts, kind="stable")[:MAX_WORDS]
    return [text.words[word] for word in order[counts[order] >= min_count]]


def _renumbered(text: Text, words: list[str]) -> Text:
    """In the ids of a network that knows these words."""
    ids = {word: n for n, word in enumerate(words, RESERVED)}
    mapping = np.array([ids.get(word, RARE) for word in text.words], np.int32)
    return Text([""] * RESERVED + words, mapping[text.tokens], text.offsets)
