"""Settings for a pair's parallel text."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, model_validator

from pictolex.config.base import DataPath, DataPaths, Encoding, Settings, as_list

System = Literal["model4", "chunk3", "chunk3+", "best"]


class ParallelFiles(Settings):
    """Sentences and their translations. A path on its own stands for `both`."""

    both: DataPaths = ()
    """Files with a pair a line: a table of two columns, or `source ||| target`."""
    source: DataPaths = ()
    """Files with a sentence a line, read one after another."""
    target: DataPaths = ()
    """Their translations, line for line."""
    encoding: Encoding = "utf-8"
    """The text encoding of these files."""

    @model_validator(mode="before")
    @classmethod
    def _from_paths(cls, value: Any) -> Any:
        return {"both": value} if isinstance(value, str | list) else value

    @model_validator(mode="after")
    def _one_layout(self) -> Self:
        if not bool(self.source) == bool(self.target) != bool(self.both):
            raise ValueError("give either one file of pairs, or both `source` and `target`")
        return self


class HeldOutFiles(ParallelFiles):
    """Sentences to translate, and their reference translations."""

    references: DataPaths = ()
    """Further references: each file translates every sentence once more."""


class ParallelSettings(Settings):
    """The sentences of a pair of languages."""

    parallel: ParallelFiles | None = None
    """Parallel text to train on."""
    dev: HeldOutFiles | None = None
    """Parallel text that tunes the translators."""
    test: HeldOutFiles | None = None
    """Parallel text that scores the translators."""
    gold_links: DataPath | None = None
    """True links for the first lines of `parallel`, from 0: `i-j` is sure and `i?j` possible."""
    systems: Annotated[tuple[System, ...], BeforeValidator(as_list)] = get_args(System)
    """The systems that translate `test`. Without `parallel`, only `best` can."""

    @model_validator(mode="after")
    def _links_need_text(self) -> Self:
        if self.gold_links and not self.parallel:
            raise ValueError("`gold_links` needs the `parallel` text that it links")
        return self

    @property
    def tested_systems(self) -> list[System]:
        possible = [system for system in self.systems if self.parallel or system == "best"]
        return list(dict.fromkeys(possible)) if self.test else []
