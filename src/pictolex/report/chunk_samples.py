"""A few test sentences in the chunks that the chunk model translates them by."""

from collections.abc import Callable, Sequence, Sized
from pathlib import Path

from pictolex.storage.files import JsonFormat

# "sentences": for a line's number from 0, each chunk's source and target words.
CHUNK_SAMPLES = JsonFormat("chunk-samples", 1)
SAMPLES = 6
CHUNK_SYSTEMS = ("chunk3", "chunk3+")
Chunker = Callable[[Sequence[str]], list[tuple[list[str], list[str]]]]


def sample_rows(sentences: Sequence[Sized]) -> list[int]:
    """Evenly spaced among the sentences that are not empty."""
    rows = [row for row, sentence in enumerate(sentences) if len(sentence)]
    return rows[:: max(1, len(rows) // SAMPLES)][:SAMPLES]


def write_chunk_samples(
    path: Path | str, chunks: Chunker, sentences: Sequence[Sequence[str]]
) -> None:
    samples = {row: chunks(sentences[row]) for row in sample_rows(sentences)}
    CHUNK_SAMPLES.write(path, {"sentences": samples})
