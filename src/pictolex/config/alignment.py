"""Settings for word alignment."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from pictolex.config.base import Settings

Symmetrization = Literal[
    "intersection", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"
]


class AgreementSettings(Settings):
    """The aligner `best`: two hidden Markov models, one each way, trained to agree."""

    model1_rounds: PositiveInt = 4
    """Rounds of EM with Model 1."""
    hmm_rounds: PositiveInt = 5
    """Rounds of EM with the HMM."""
    stem_length: PositiveInt = 4
    """Words that begin with the same this many letters share what is learnt about them."""
    threshold: float = Field(0.5, gt=0, lt=1)
    """The probability that a link needs. Lower gives more links."""


# For callers that align many times over, as back-translation does.
FAST = AgreementSettings(model1_rounds=2, hmm_rounds=3)


class IbmSettings(Settings):
    """The aligners `model1`, `hmm`, `model3` and `model4`. Each starts from the one before."""

    model1_rounds: PositiveInt = 5
    """Rounds of EM with Model 1."""
    hmm_rounds: PositiveInt = 5
    """Rounds of EM with the HMM."""
    model3_rounds: NonNegativeInt = 3
    """Rounds of EM with Model 3."""
    model4_rounds: PositiveInt = 3
    """Rounds of EM with Model 4."""
    classes: int = Field(50, ge=1, le=500)
    """The number of word classes learnt for each language."""
    symmetrization: Symmetrization = "grow-diag-final-and"
    """How the two directions' links are joined."""


class AlignmentSettings(Settings):
    """Word alignment of parallel text."""

    max_length: int = Field(100, ge=1, le=1000)
    """Pairs with more words than this on either side are left out of training."""
    best: AgreementSettings = Field(default_factory=AgreementSettings)
    ibm: IbmSettings = Field(default_factory=IbmSettings)
