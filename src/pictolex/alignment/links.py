"""Links between the words of sentence pairs, and their `i-j` text form."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pictolex.alignment.bitext import Bitext, offsets_of, take_runs
from pictolex.storage.files import write_lines


@dataclass(frozen=True)
class Links:
    """Pair `n` has the rows `pairs[offsets[n] : offsets[n + 1]]`, sorted."""

    pairs: np.ndarray  # int32, links × 2: positions in the source and in the target, from 0
    offsets: np.ndarray  # int64

    @classmethod
    def from_lists(cls, links: Iterable[Iterable[Sequence[int]]]) -> "Links":
        rows = [sorted(map(tuple, row)) for row in links]
        pairs = np.array([link for row in rows for link in row], np.int32).reshape(-1, 2)
        return cls(pairs, offsets_of([len(row) for row in rows]))

    @classmethod
    def from_cells(cls, linked: np.ndarray, bitext: Bitext) -> "Links":
        """From a flag for each cell of each pair's source × target matrix, end to end."""
        widths, chosen = bitext.target.lengths, np.flatnonzero(linked)
        cells = offsets_of(bitext.source.lengths * widths)
        offsets = np.searchsorted(chosen, cells)
        counts = np.diff(offsets)
        pairs = np.divmod(chosen - np.repeat(cells[:-1], counts), np.repeat(widths, counts))
        return cls(np.stack(pairs, axis=1).astype(np.int32), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, n: int) -> np.ndarray:
        return self.pairs[self.offsets[n] : self.offsets[n + 1]]

    @property
    def sentences(self) -> np.ndarray:
        """The number of each link's sentence pair."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def swapped(self) -> "Links":
        order = np.lexsort((self.pairs[:, 0], self.pairs[:, 1], self.sentences))
        return Links(np.ascontiguousarray(self.pairs[order, ::-1]), self.offsets)

    def select(self, rows: np.ndarray) -> "Links":
        positions, offsets = take_runs(self.offsets, rows)
        return Links(self.pairs[positions], offsets)

    def spread(self, mask: np.ndarray) -> "Links":
        """The inverse of `select(mask)`: the pairs that were left out get no links."""
        return Links(self.pairs, self.offsets[offsets_of(mask)])

    def words(self, bitext: Bitext) -> tuple[np.ndarray, np.ndarray]:
        """The source word and the target word of each link."""
        source, target, sentences = bitext.source, bitext.target, self.sentences
        return (
            source.tokens[source.offsets[sentences] + self.pairs[:, 0]],
            target.tokens[target.offsets[sentences] + self.pairs[:, 1]],
        )

    def lines(self) -> Iterator[str]:
        return (" ".join(f"{i}-{j}" for i, j in self[n].tolist()) for n in range(len(self)))

    def save(self, path: Path | str) -> None:
        write_lines(path, self.lines())

    @classmethod
    def load(cls, path: Path | str) -> "Links":
        lines = Path(path).read_text(encoding="utf-8").splitlines()
        numbers = np.fromstring(" ".join(lines).replace("-", " ").strip(), np.int32, sep=" ")
        return cls(numbers.reshape(-1, 2), offsets_of([line.count("-") for line in lines]))
