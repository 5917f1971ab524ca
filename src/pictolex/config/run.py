"""A whole config file."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    StringConstraints,
    model_validator,
)

from pictolex.config.alignment import AlignmentSettings
from pictolex.config.base import Settings, as_list
from pictolex.config.captioner import BeamSettings, CaptionerSettings, LocalizationSettings
from pictolex.config.chunks import ChunkSettings
from pictolex.config.corpus import LanguageSettings
from pictolex.config.evaluation import EvaluationSettings
from pictolex.config.parallel import ParallelSettings
from pictolex.config.ranking import RankingSettings
from pictolex.config.refinement import RefinementSettings
from pictolex.config.report import ReportSettings
from pictolex.config.translation import TranslationSettings
from pictolex.config.vision import Device, EncoderSettings
from pictolex.config.word_pairs import WordPairsFile

Method = Literal[
    "cnn-mean",
    "cnn-avgmax",
    "linguistic",
    "visual",
    "fused",
    "quick",
    "refined",
    "bootstrapped",
    "aligned",
]
UNTRAINED_METHODS: tuple[Method, ...] = ("cnn-mean", "cnn-avgmax", "quick")
CAPTIONER_METHODS: tuple[Method, ...] = ("linguistic", "visual", "fused")
THOROUGH: dict[str, Any] = {
    "method": "bootstrapped",
    "refinement": {"rounds": 10, "context_words": 1500},
}


def _named_entries(entries: Any) -> Any:
    """YAML reads Norwegian's unquoted `no` as false, and a bare key as null."""
    if not isinstance(entries, Mapping):
        return entries
    return {"no" if key is False else key: value or {} for key, value in entries.items()}


def _laid_over(given: Any, preset: Any) -> Any:
    if not (isinstance(given, Mapping) and isinstance(preset, Mapping)):
        return given
    return {**preset, **{key: _laid_over(value, preset.get(key)) for key, value in given.items()}}


def _in_key_order(entries: dict[str, Any]) -> dict[str, Any]:
    return dict(sorted(entries.items()))


def _as_text(value: Any) -> Any:
    """YAML reads `run: 2027` as a number and `run: 2027-01-04` as a date."""
    return value if value is None or isinstance(value, Mapping | list) else str(value)


Folder = Annotated[Path, AfterValidator(Path.expanduser)]
LanguageCode = Annotated[
    str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*$")
]
RunName = Annotated[str, StringConstraints(pattern=r"^[^\W_][\w .+-]*$"), BeforeValidator(_as_text)]
ByName = (BeforeValidator(_named_entries), AfterValidator(_in_key_order))


class PairSettings(ParallelSettings):
    """One direction between two languages. Its key is `{source}-{target}`."""

    gold: Annotated[tuple[WordPairsFile, ...], BeforeValidator(as_list)] = ()
    """A dictionary to score against, or a list of them. Each is named after its file."""
    known: WordPairsFile | None = None
    """Pairs known to be right or wrong. They steer the refinement, and are not scored."""


class DemoSettings(Settings):
    """Draws a synthetic corpus into `data_dir` before the run."""

    images_per_language: PositiveInt = 400
    """How many scenes each language describes."""


@dataclass(frozen=True)
class Pair:
    source: str
    target: str
    settings: PairSettings

    @property
    def name(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def gold(self) -> list[tuple[str, WordPairsFile]]:
        """The gold dictionaries with distinct names, in the config's order."""
        stems = [file.path.stem for file in self.settings.gold]
        return [
            (stem if stems.count(stem) == 1 else f"{stem}-{number}", file)
            for number, (stem, file) in enumerate(zip(stems, self.settings.gold, strict=True), 1)
        ]


class RunSettings(Settings):
    """The top level of a config file."""

    run: RunName
    """The run's name. Its outputs go to `results/{run}/`."""
    languages: Annotated[dict[LanguageCode, LanguageSettings], *ByName, Field(min_length=2)]
    """Each language's data, by its code."""
    pairs: Annotated[dict[str, PairSettings], *ByName, Field(min_length=1)]
    """The directions that a run builds by default. Any other can be asked for as a target."""
    data_dir: Folder = Path()
    """The folder that relative paths of data start from."""
    cache_dir: Folder = Path("results/_cache")
    """Where image features and encoder weights are kept. Runs can share it."""
    preset: Literal["default", "thorough"] = "default"
    """`thorough` takes the method `bootstrapped`, with 10 rounds of refinement on 1,500 context
    words. Settings that the config gives still hold."""
    method: Method = "refined"
    """The method behind `lexicon.tsv`. A pair without captions uses `aligned`."""
    compare: Annotated[tuple[Method, ...], BeforeValidator(as_list)] | None = None
    """Other methods to run and score. By default, all that need no further training."""
    seed: NonNegativeInt = 0
    """Seeds every random choice."""
    device: Device = "auto"
    """`auto` takes CUDA, then Apple's MPS, then the CPU. On a cluster, `cuda` requests GPUs."""
    photos_per_job: PositiveInt = 8192
    """Encoding and Algorithm 1 are split into jobs of about this many photos at most."""
    encoder: EncoderSettings = Field(default_factory=EncoderSettings)
    captioner: CaptionerSettings = Field(default_factory=CaptionerSettings)
    localization: LocalizationSettings = Field(default_factory=LocalizationSettings)
    beam: BeamSettings = Field(default_factory=BeamSettings)
    ranking: RankingSettings = Field(default_factory=RankingSettings)
    refinement: RefinementSettings = Field(default_factory=RefinementSettings)
    alignment: AlignmentSettings = Field(default_factory=AlignmentSettings)
    chunks: ChunkSettings = Field(default_factory=ChunkSettings)
    translation: TranslationSettings = Field(default_factory=TranslationSettings)
    evaluation: EvaluationSettings = Field(default_factory=EvaluationSettings)
    report: ReportSettings = Field(default_factory=ReportSettings)
    demo: DemoSettings | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_preset(cls, config: Any) -> Any:
        if isinstance(config, Mapping) and config.get("preset") == "thorough":
            return _laid_over(config, THOROUGH)
        return config

    @property
    def directions(self) -> dict[str, Pair]:
        """Every ordered pair of languages by name. A name is looked up here, and never split."""
        return {
            f"{source}-{target}": Pair(
                source, target, self.pairs.get(f"{source}-{target}", PairSettings())
            )
            for source, target in permutations(self.languages, 2)
        }

    @property
    def captioned(self) -> list[str]:
        """The languages that have captioned photos."""
        return [
            code
            for code, language in self.languages.items()
            if language.images and language.captions
        ]

    def is_captioned(self, pair: Pair) -> bool:
        return {pair.source, pair.target} <= set(self.captioned)

    def default_method(self, pair: Pair) -> Method:
        return self.method if self.is_captioned(pair) else "aligned"

    def methods(self, pair: Pair) -> list[Method]:
        """The methods that a run scores for a pair, with its default last."""
        default, others = self.default_method(pair), self.compare
        if others is None:
            trains = default not in (*UNTRAINED_METHODS, "aligned")
            others = (*UNTRAINED_METHODS, *(CAPTIONER_METHODS if trains else ()), "aligned")
        possible = [
            method
            for method in dict.fromkeys(others)
            if (pair.settings.parallel if method == "aligned" else self.is_captioned(pair))
        ]
        return [*(method for method in possible if method != default), default]
