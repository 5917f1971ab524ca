"""What the captioner knows of each word: its linguistic and its mean localized vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from pictolex.captioner.stored import StoredCaptioner
from pictolex.corpus.tables import VOCABULARY
from pictolex.storage.arrays import ArrayFormat
from pictolex.storage.tables import TableFormat, to_list_column, to_matrix

OCCURRENCES = TableFormat(
    "occurrences",
    1,
    pa.schema(
        {
            "word": pa.string(),
            "caption": pa.int64(),  # its row among the language's training captions
            "position": pa.int32(),  # in that caption's tokens
            "digest": pa.string(),  # of the photo
            "weights": pa.list_(pa.float32()),  # over the regions, row by row; they sum to one
        }
    ),
)
# One shard's `sums` of localized vectors and `counts` of occurrences, a row a word.
VECTOR_SUMS = ArrayFormat("vector-sums", 1)
WORDS = TableFormat(
    "words",
    1,
    pa.schema(
        {
            "word": pa.string(),
            "count": pa.int64(),  # in the training text
            "localized": pa.int64(),  # occurrences behind `visual`, which is zero without any
            "linguistic": pa.list_(pa.float32()),
            "visual": pa.list_(pa.float32()),
        }
    ),
)


@dataclass(frozen=True)
class WordVectors:
    """Rows are in the vocabulary's order."""

    words: list[str]
    localized: np.ndarray
    linguistic: np.ndarray
    visual: np.ndarray

    @classmethod
    def load(cls, path: Path | str) -> "WordVectors":
        table = WORDS.read(path)
        vectors = (to_matrix(table[name]) for name in ("linguistic", "visual"))
        return cls(table["word"].to_pylist(), table["localized"].to_numpy(), *vectors)


def write_words(
    model: Path, language: str, vocabulary: Path, shards: Sequence[Path], path: Path
) -> None:
    linguistic = StoredCaptioner.load(model).linguistic_vectors(language)
    sums, counts = np.zeros(linguistic.shape), np.zeros(len(linguistic), np.int64)
    for shard in shards:
        arrays, _ = VECTOR_SUMS.read(shard)
        sums += arrays["sums"]
        counts += arrays["counts"]
    visual = (sums / np.maximum(counts, 1)[:, None]).astype(np.float32)
    vectors = {"linguistic": to_list_column(linguistic), "visual": to_list_column(visual)}
    WORDS.write(path, {**VOCABULARY.read(vocabulary).to_pydict(), "localized": counts, **vectors})


def join_occurrences(shards: Sequence[Path], path: Path) -> None:
    with OCCURRENCES.writer(path) as append:
        for shard in map(OCCURRENCES.open, shards):
            for group in range(shard.num_row_groups):
                append(shard.read_row_group(group))
