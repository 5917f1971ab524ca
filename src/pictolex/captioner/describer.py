"""A trained captioner at work on a new photo."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from pictolex.captioner.beam import beam_search
from pictolex.captioner.localization import Localizer, Sentence
from pictolex.captioner.model import Captioner
from pictolex.captioner.symbols import to_symbols
from pictolex.config.captioner import BeamSettings
from pictolex.corpus.tables import UNKNOWN
from pictolex.vision.encoder import Encoder


class Describer:
    def __init__(self, model_path: Path, encoder: Encoder) -> None:
        self.encoder, self.model = encoder, Captioner.load(model_path, encoder.device)

    def caption(self, image: Path, settings: BeamSettings) -> dict[str, list[str]]:
        """The photo's caption in each language, as tokens."""
        grids = self._grids(image)
        return {
            language: beam_search(self.model, language, grids, settings, torch.float32)[0]
            for language in self.model.words
        }

    def ground(self, image: Path, language: str, tokens: Sequence[str]) -> np.ndarray:
        """Algorithm 1's weights, as tokens × regions."""
        ids = {word: number for number, word in enumerate(self.model.words[language])}
        symbols = to_symbols(np.array([ids.get(token, UNKNOWN) for token in tokens]), len(ids))
        sentence = Sentence(0, symbols.tolist(), range(len(tokens)))
        localizer = Localizer(self.model, language, torch.float32)
        return localizer.localize(self._grids(image), [sentence])[0].numpy()

    def _grids(self, image: Path) -> np.ndarray:
        return self.encoder.encode([self.encoder.read(image)])
