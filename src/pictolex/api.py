"""Use a finished run from Python.

    run = open_run("demo")
    run.lookup("Katze")
    run.lexicon("de-en", min_confidence=0.8)

Methods import what they need when called, so that a lookup loads neither pandas nor torch.
"""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pictolex.config.run import RunSettings
from pictolex.errors import PictolexError
from pictolex.explore.lookup import Lexicon, Translation, near_spellings
from pictolex.explore.run_folder import RunFolder

if TYPE_CHECKING:
    import pandas as pd

    from pictolex.explore.comparison import Comparison
    from pictolex.explore.grounding import Grounding
    from pictolex.explore.new_photos import PhotoReader

ExportFormat = Literal["muse", "word2vec", "lift", "xlsx"]
EXPORT_SUFFIXES: dict[str, ExportFormat] = {
    ".txt": "muse",
    ".vec": "word2vec",
    ".lift": "lift",
    ".xlsx": "xlsx",
}


def open_run(run: Path | str | None = None) -> Run:
    """Open a run by its folder, or by its name under `results/`. The only run needs neither."""
    return Run(RunFolder.find(run))


class Run:
    """`pair` may be left out where a run has one. Without `method`, it is `lexicon.tsv`'s."""

    def __init__(self, folder: RunFolder) -> None:
        self.folder = folder
        self._opened: dict[Path, Lexicon] = {}

    @property
    def settings(self) -> RunSettings:
        return self.folder.settings

    @property
    def pairs(self) -> list[str]:
        return list(self.settings.pairs)

    def lookup(
        self, word: str, pair: str | None = None, method: str | None = None, top: int = 5
    ) -> list[Translation]:
        """A source word's translations, best first, in one pair or in each."""
        return [t for each in self._lexicons(pair, method) for t in each.translations(word, top)]

    def reverse_lookup(
        self, word: str, pair: str | None = None, method: str | None = None, top: int = 5
    ) -> list[Translation]:
        """The source words whose first translation is `word`, most frequent first."""
        return [t for each in self._lexicons(pair, method) for t in each.sources(word, top)]

    def suggest(
        self, word: str, pair: str | None = None, method: str | None = None, top: int = 5
    ) -> list[str]:
        """Words in the dictionary that are spelled like `word`."""
        words = [known for each in self._lexicons(pair, method) for known in each.words()]
        return near_spellings(word, words, top)

    def lexicon(
        self,
        pair: str | None = None,
        method: str | None = None,
        top: int | None = None,
        min_confidence: float = 0,
    ) -> pd.DataFrame:
        """Rows of `source`, `rank`, `target`, `score` and, if the method gives it, `confidence`."""
        (opened,) = self._lexicons(self.folder.pair(pair).name, method)
        table: pd.DataFrame = opened.table.to_pandas()
        if min_confidence:
            if "confidence" not in table:
                raise PictolexError("This method gives no confidence, so it takes no threshold.")
            table = table[table["confidence"] >= min_confidence]
        return (table[table["rank"] <= top] if top else table).reset_index(drop=True)

    def metrics(self) -> pd.DataFrame:
        """A row for each pair, gold dictionary, method and `protocol`, with MRR and P@k."""
        from pictolex.explore.tables import metrics_table

        return metrics_table(self.folder)

    def vectors(self, language: str) -> pd.DataFrame:
        """Each word's vector in the captioner's joint space, indexed by word."""
        from pictolex.explore.tables import joint_vectors

        return joint_vectors(self.folder, language)

    def caption(self, image: Path | str) -> dict[str, str]:
        """Describe a photo in each language."""
        return self._photo_reader.caption(Path(image))

    def ground(self, image: Path | str, sentence: str, language: str | None = None) -> Grounding:
        """Find each word of a sentence in a photo. Its words tell its language, unless given."""
        return self._photo_reader.ground(Path(image), sentence, language)

    def compare(self, other: Run, method: str | None = None) -> Comparison:
        """The settings that differ, and a paired test of each shared gold dictionary."""
        from pictolex.explore.comparison import compare_runs

        return compare_runs(self.folder, other.folder, method)

    def export(
        self,
        path: Path | str,
        pair: str | None = None,
        method: str | None = None,
        top: int = 1,
        min_confidence: float = 0,
        format: ExportFormat | None = None,
        language: str | None = None,
        overwrite: bool = False,
    ) -> int:
        """Write the dictionary in the format of `path`'s suffix. Returns the number of words.

        word2vec files hold both of the pair's languages, or `language` alone.
        """
        from pictolex.explore import exports

        path = Path(path)
        if not (format := format or EXPORT_SUFFIXES.get(path.suffix.lower())):
            suffixes = ", ".join(f"{s} ({name})" for s, name in EXPORT_SUFFIXES.items())
            raise PictolexError(f"{path}: name a format, or end the name with one of {suffixes}.")
        if path.exists() and not overwrite:  # it may hold hours of someone's review
            raise PictolexError(f"{path} exists. Choose another name, or ask to overwrite it.")
        sides, table = self.folder.pair(pair), self.lexicon(pair, method, top, min_confidence)
        if format == "word2vec":
            words = {sides.source: table["source"], sides.target: table["target"]}
            if language and language not in words:
                raise PictolexError(f"{language} is not a language of the pair {sides.name}.")
            vectors = {code: self.vectors(code) for code in ([language] if language else words)}
            if min_confidence:
                vectors = {code: v[v.index.isin(words[code])] for code, v in vectors.items()}
            exports.write_word2vec(path, vectors)
            return sum(map(len, vectors.values()))
        if format == "lift":
            exports.write_lift(path, table, sides.source, sides.target)
        else:
            {"muse": exports.write_muse, "xlsx": exports.write_spreadsheet}[format](path, table)
        return table["source"].nunique()

    def _lexicons(self, pair: str | None, method: str | None) -> list[Lexicon]:
        lexicons = []
        for each in [self.folder.pair(pair)] if pair else self.folder.pairs:
            if (path := self.folder.lexicon(each, method)) not in self._opened:
                self._opened[path] = Lexicon(path, each.name, each.source, each.target)
            lexicons.append(self._opened[path])
        return lexicons

    @cached_property
    def _photo_reader(self) -> PhotoReader:
        from pictolex.explore.new_photos import PhotoReader

        return PhotoReader(self.folder)
