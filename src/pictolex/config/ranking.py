"""Settings for the paper's methods and its baselines."""

from typing import Literal

from pydantic import PositiveInt

from pictolex.config.base import Settings


class RankingSettings(Settings):
    """How `linguistic`, `visual`, `fused`, `cnn-mean` and `cnn-avgmax` rank translations."""

    similarity: Literal["csls", "cosine"] = "csls"
    """`cosine` is the paper's. `csls` marks down words that are close to everything."""
    neighbours: PositiveInt = 10
    """How many nearest words CSLS measures that closeness on."""
    photos_per_word: PositiveInt = 100
    """`cnn-avgmax` compares at most this many photos of a word, as in the paper's MMID data."""
