"""Where a run keeps its results. Its settings, and not what lies in the folder, say what it has."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pictolex.config.corpus import TokenizerSettings
from pictolex.config.run import UNTRAINED_METHODS, Pair, RunSettings
from pictolex.errors import PictolexError
from pictolex.storage.settings import recorded_settings

RESULTS = Path("results")
RECORD = "settings.json"


def trains_captioner(settings: RunSettings) -> bool:
    pairs = (settings.directions[name] for name in settings.pairs)
    methods = {method for pair in pairs for method in settings.methods(pair)}
    if "bootstrapped" in methods:
        methods.add(settings.translation.back_translation.lexicon)
    return bool(methods - {*UNTRAINED_METHODS, "quick", "bootstrapped", "aligned"})


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def find(cls, run: Path | str | None = None) -> "RunFolder":
        """By its folder or its name under `results/`; with neither, the only run there."""
        runs = sorted(record.parent for record in RESULTS.glob(f"*/{RECORD}"))
        if run is not None:
            found = [path for path in (Path(run), RESULTS / run) if (path / RECORD).is_file()]
        else:  # the demo does not stand in the way of a user's first run
            found = [path for path in runs if path.name != "demo"] or runs
        if len(found) == 1 or (found and run is not None):
            return cls(found[0])
        names = ", ".join(path.name for path in runs)
        if found:
            raise PictolexError(f"There are several runs here; name one of {names}.")
        cause = "There is no run here" if run is None else f"{run} is not a run's folder or name"
        fix = f"The runs here are {names}." if runs else "Name a folder such as results/demo."
        raise PictolexError(f"{cause}. {fix}")

    @cached_property
    def settings(self) -> RunSettings:
        return recorded_settings(self.path / RECORD)

    @property
    def pairs(self) -> list[Pair]:
        return [self.settings.directions[name] for name in self.settings.pairs]

    def pair(self, name: str | None) -> Pair:
        """Any direction by its name; without one, the run's only pair."""
        if name is None and len(self.pairs) == 1:
            return self.pairs[0]
        if name not in self.settings.directions:
            cause = f"has no pair {name}" if name else "has several pairs"
            names = ", ".join(self.settings.pairs)
            raise PictolexError(f"The run {self.settings.run} {cause}; name one of {names}.")
        return self.settings.directions[name]

    def tokenized_sides(self, pair: Pair) -> tuple[str, TokenizerSettings, str, TokenizerSettings]:
        """What the readers of a pair's files take."""
        source, target = (self.settings.languages[code] for code in (pair.source, pair.target))
        return pair.source, source.tokenizer, pair.target, target.tokenizer

    def file(self, *parts: str) -> Path:
        """A result that has to be there."""
        if not (path := self.path.joinpath(*parts)).exists():
            target = "/".join([RESULTS.name, self.settings.run, *parts])
            raise PictolexError(f"{path} has not been made. Run the workflow for {target}.")
        return path

    def lexicon(self, pair: Pair, method: str | None = None) -> Path:
        return self.file(pair.name, *(("methods", f"{method}.tsv") if method else ["lexicon.tsv"]))

    def language(self, code: str, table: str) -> Path:
        return self.file("languages", code, f"{table}.parquet")

    def captioner(self, *parts: str) -> Path:
        return self.file("captioners", "joint", *parts)
