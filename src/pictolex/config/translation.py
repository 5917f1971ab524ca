"""Settings for the translator `best`, with parallel text and without."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from pictolex.config.base import DataPath, Settings
from pictolex.config.vision import Precision


class PhraseSearchSettings(Settings):
    """How widely the phrase-based decoder looks."""

    beam: int = Field(50, ge=1, le=10_000)
    """Partial translations kept for each number of source words covered."""
    tries: int = Field(400, ge=1, le=100_000)
    """Extensions scored to find them."""
    options: PositiveInt = 20
    """Translations considered for each source phrase."""
    window: int = Field(20, ge=0, le=62)
    """How many words past the first untranslated one a phrase may reach. 0 keeps the order."""


class NetworkSettings(Settings):
    """The small neural translator that rewrites the phrase-based decoder's translations."""

    min_pairs: PositiveInt = 20_000
    """With fewer sentence pairs than this, the phrase-based decoder translates alone."""
    min_count: PositiveInt = 2
    """Rarer words reach the output only through the phrase-based decoder."""
    width: int = Field(256, ge=8, multiple_of=8)
    """The size of word embeddings and of every layer."""
    epochs: PositiveInt = 6
    """Passes over the training text. Back-translated text gets half as many, with noise."""
    batch_words: PositiveInt = 2000
    """Source words an update."""
    learning_rate: PositiveFloat = 4e-3
    """The rate at its peak."""
    dropout: float = Field(0.15, ge=0, lt=1)
    """Applied to embeddings and to each layer's output."""
    precision: Precision = "auto"
    """`auto` trains in bfloat16 where the processor has it. Translation is in float32."""


class TargetSettings(Settings):
    """The two language models of the target language."""

    order: int = Field(5, ge=1, le=12)
    """The longest n-gram of words."""
    classes: int = Field(150, ge=1, le=500)
    """The number of word classes."""
    class_order: int = Field(7, ge=1, le=12)
    """The longest n-gram of classes."""


class BackTranslationSettings(Settings):
    """Makes parallel text for a pair that has none, from its lexicon and each language's text."""

    lexicon: Literal["refined", "quick"] = "refined"
    """The method to start from. `quick` needs no captioner."""
    rounds: PositiveInt = 4
    """Each translates both languages' text, with a model learnt from the round before."""
    sentences: PositiveInt = 12_000
    """How many sentences of each language a round translates."""
    last_sentences: PositiveInt = 200_000
    """The same for the last round, whose translations are kept."""
    longest_phrase: int = Field(4, ge=1, le=20)
    """The most words on either side of a phrase pair."""
    window: int = Field(6, ge=0, le=62)
    """As in `search`. Languages whose word orders differ much need more."""


class TranslationSettings(Settings):
    """The translator `best` and the lexicon method `bootstrapped`."""

    longest_phrase: int = Field(7, ge=1, le=20)
    """The most words on either side of a phrase pair."""
    language_models: TargetSettings = Field(default_factory=TargetSettings)
    arpa: dict[str, DataPath] = Field(default_factory=dict)
    """By language code: an ARPA file to use in place of the learnt model of words."""
    search: PhraseSearchSettings = Field(default_factory=PhraseSearchSettings)
    network: NetworkSettings | None = Field(default_factory=NetworkSettings)
    """`null` leaves it out, which trains many times faster and translates worse."""
    network_beam: int = Field(6, ge=1, le=100)
    """Partial translations that the network keeps at each word."""
    tuning_rounds: NonNegativeInt = 5
    """Rounds of decoding `dev` and refitting the weights."""
    back_translation: BackTranslationSettings = Field(default_factory=BackTranslationSettings)
