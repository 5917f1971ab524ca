"""Settings for the chunk model, and for the translators `model4`, `chunk3` and `chunk3+`."""

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from pictolex.config.base import Settings


class ChunkModelSettings(Settings):
    """The chunk model and its training."""

    size: int = Field(3, ge=1, le=5)
    """The most words in a chunk, in either language. The systems keep their names at any size."""
    rounds: PositiveInt = 9
    """Rounds of EM."""
    reach: NonNegativeFloat = 0.0
    """EM sums over the neighbours of every chunking whose log-probability is within this of the
    best one's. 0 is the paper's Viterbi chunking and its neighbours; more is nearer exact."""
    smoothing: PositiveFloat = 5.0
    """The counts that each row of a table borrows from the rows like it."""


class SearchSettings(Settings):
    """The search that all three systems share."""

    translations: PositiveInt = 12
    """The translations of each input word that the inverted lexicon offers."""
    insertions: PositiveInt = 12
    """The ways of putting untranslated words around each of those."""
    candidates: PositiveInt = 60
    """The outputs of each length that are scored for a piece of input, in the first stage."""
    options: PositiveInt = 40
    """The best of those that the second stage gets."""
    size: PositiveInt = 200
    """The partial translations kept for each number of input words covered."""
    threshold: PositiveFloat = 20.0
    """Partial translations that score this much less than the best of their beam are dropped."""


class ChunkSettings(Settings):
    """The translators of Watanabe, Sumita and Okuno (2003)."""

    model: ChunkModelSettings = Field(default_factory=ChunkModelSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
    language_model_order: int = Field(3, ge=1, le=10)
    """The longest n-gram in their language model."""
    tuning_rounds: NonNegativeInt = 6
    """Rounds of decoding `dev` and refitting each system's weights."""
