"""Settings for `quick` and `refined`."""

from pydantic import Field, NonNegativeFloat, PositiveInt

from pictolex.config.base import Settings


class EvidenceWeights(Settings):
    """How much each kind of evidence counts, in log odds. Zero leaves it out."""

    photos: NonNegativeFloat = 15.5
    """The likeness of the photos that two words describe."""
    linguistic: NonNegativeFloat = 9.0
    """The likeness of the captioner's word embeddings. `quick` has none."""
    localized: NonNegativeFloat = 2.0
    """The likeness of the regions where the captioner finds two words. `quick` has none."""
    neighbours: NonNegativeFloat = 13.0
    """Standing next to words that translate each other."""
    topic: NonNegativeFloat = 15.0
    """Describing a photo along with words that translate each other."""
    form: NonNegativeFloat = 8.0
    """Endings and word classes that go together in the anchor pairs."""
    length: NonNegativeFloat = 1.35
    """Lengths that go together in the anchor pairs."""
    spelling: NonNegativeFloat = 0.95
    """Spelling alike."""
    frequency: NonNegativeFloat = 0.45
    """Marks down a target that is rarer than its source."""
    hubness: NonNegativeFloat = 0.58
    """Marks down a target that is close to everything."""
    rivals: NonNegativeFloat = 1.2
    """Marks down a target whose uses other source words account for."""
    shared_photos: NonNegativeFloat = 1.2
    """Describing the very same photos, where both languages have captions for them."""


class RefinementSettings(Settings):
    """How `quick` and `refined` learn from their own best pairs."""

    rounds: PositiveInt = 5
    """Rounds of self-learning."""
    learning_words: PositiveInt = 3000
    """Anchor pairs come from this many of each language's most frequent words."""
    context_words: PositiveInt = 800
    """The number of anchored target words that make up a context."""
    relatives: bool = True
    """Whether inflections and compounds, found by their spelling, lend each other evidence."""
    weights: EvidenceWeights = Field(default_factory=EvidenceWeights)
