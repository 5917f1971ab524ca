"""The trained captioner's files. Reading them needs no torch."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from pictolex.captioner.symbols import symbol_count
from pictolex.config.captioner import CaptionerSettings
from pictolex.storage.arrays import ArrayFormat
from pictolex.storage.files import JsonFormat
from pictolex.storage.tables import TableFormat

CAPTIONER = ArrayFormat("captioner", 1)
# `chosen_epoch`, and `epochs`: each one's losses in nats a token, overall and by language.
CURVE = JsonFormat("training-curve", 1)
GENERATED = TableFormat(
    "generated-captions", 1, pa.schema({"digest": pa.string(), "tokens": pa.list_(pa.string())})
)


@dataclass(frozen=True)
class StoredCaptioner:
    settings: CaptionerSettings
    words: dict[str, list[str]]  # by language, in the order of the stacked embeddings
    weights: dict[str, np.ndarray]

    def save(self, path: Path | str) -> None:
        CAPTIONER.write(path, self.weights, settings=self.settings.model_dump(), words=self.words)

    @classmethod
    def load(cls, path: Path | str) -> "StoredCaptioner":
        weights, header = CAPTIONER.read(path)
        return cls(CaptionerSettings(**header["settings"]), header["words"], weights)

    def linguistic_vectors(self, language: str) -> np.ndarray:
        """The embedding of each of a language's words."""
        before = list(self.words)[: list(self.words).index(language)]
        first = sum(symbol_count(len(self.words[code])) for code in before)
        return self.weights["embeddings"][first : first + len(self.words[language])]
