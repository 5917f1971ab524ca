"""A language's captions and vocabulary, as every later stage reads them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pictolex.storage.tables import TableFormat

CAPTIONS = TableFormat(
    "captions",
    1,
    pa.schema(
        {
            "split": pa.string(),  # train, validation or test
            "image": pa.string(),  # path in the image folder, or a missing photo's name; or null
            "digest": pa.string(),  # of the photo's content; null without a usable photo
            "text": pa.string(),
            "tokens": pa.list_(pa.string()),
        }
    ),
)
# Most frequent first. A word's id is its row.
VOCABULARY = TableFormat("vocabulary", 1, pa.schema({"word": pa.string(), "count": pa.int64()}))

UNKNOWN = -1
NO_PHOTO = -1


@dataclass(frozen=True)
class Corpus:
    """One split of one language, as flat arrays of word ids."""

    captions: pa.Table
    words: list[str]
    counts: np.ndarray

    @classmethod
    def load(cls, captions: Path | str, vocabulary: Path | str, split: str = "train") -> "Corpus":
        table, words = CAPTIONS.read(captions), VOCABULARY.read(vocabulary)
        table = table.filter(pc.equal(table["split"], split))
        return cls(table, words["word"].to_pylist(), words["count"].to_numpy())

    def __len__(self) -> int:
        return len(self.captions)

    @cached_property
    def tokens(self) -> np.ndarray:
        """Every caption's word ids, end to end; `UNKNOWN` outside the vocabulary."""
        return _positions(pc.list_flatten(self.captions["tokens"]), self.words)

    @cached_property
    def offsets(self) -> np.ndarray:
        """Caption `i` is `tokens[offsets[i] : offsets[i + 1]]`."""
        lengths = pc.list_value_length(self.captions["tokens"]).to_numpy()
        return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)

    @cached_property
    def photos(self) -> list[str]:
        """The digests of the distinct photos, sorted."""
        return sorted(pc.unique(self.captions["digest"]).drop_null().to_pylist())

    @cached_property
    def caption_photos(self) -> np.ndarray:
        """Each caption's index in `photos`, or `NO_PHOTO`."""
        return _positions(self.captions["digest"], self.photos)


def _positions(values: pa.ChunkedArray, known: list[str]) -> np.ndarray:
    found = pc.index_in(values, value_set=pa.array(known, pa.string()))
    return np.array(found.fill_null(-1).to_numpy(), np.int32)
