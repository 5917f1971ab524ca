"""Settings for word alignment."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, NonNegativeInt, PositiveInt

from pictolex.config.base import Settings, as_list

MAX_LENGTH = 100
AlignerName = Literal["model1", "hmm", "model3", "model4", "best"]
Symmetrization = Literal[
    "intersection", "union", "grow-diag", "grow-diag-final", "grow-diag-final-and"
]


class AgreementSettings(Settings):
    """The aligner `best`: two hidden Markov models, one each way, trained to agree."""

    model1_rounds: PositiveInt = 2
    """Rounds of EM with Model 1."""
    hmm_rounds: PositiveInt = 4
    """Rounds of EM with the HMM."""
    stem_length: PositiveInt = 5
    """Words that begin with the same this many letters count as one, unless very many do."""
    threshold: float = Field(default=0.53, gt=0, lt=1)
    """What the two directions' mean probability must pass for a link. Lower gives more links."""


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
    classes: int = Field(default=50, ge=1, le=500)
    """The number of word classes learnt for each language."""
    symmetrization: Symmetrization = "grow-diag-final-and"
    """How the two directions' links are joined."""


class AlignmentSettings(Settings):
    """Word alignment of parallel text."""

    models: Annotated[tuple[AlignerName, ...], BeforeValidator(as_list)] = ("model4", "best")
    """The aligners that a whole run makes and scores. Any other can be asked for as a target."""
    max_length: int = Field(default=MAX_LENGTH, ge=1, le=500)
    """Pairs with more words than this on either side are left out, and get no links."""
    best: AgreementSettings = Field(default_factory=AgreementSettings)
    ibm: IbmSettings = Field(default_factory=IbmSettings)
