"""Settings for scoring dictionaries and captions."""

from pydantic import Field

from pictolex.config.base import Settings


class EvaluationSettings(Settings):
    """How results are scored. Nothing here changes a dictionary."""

    resamples: int = Field(2000, ge=100, le=20_000)
    """Bootstrap samples behind each 95% interval."""
    meteor: bool = True
    """Whether to add METEOR to the caption scores. It needs Java, and is left out without it."""
