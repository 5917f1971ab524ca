"""Settings for the joint captioner and for Algorithm 1."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from pictolex.config.base import Settings
from pictolex.config.vision import Precision


class CaptionerSettings(Settings):
    """The network and its training."""

    width: PositiveInt = 256
    """The size of word embeddings, projected regions and the LSTM's state."""
    attention_width: PositiveInt = 64
    """The size of the attention network's hidden layer."""
    pooling: Literal["attention", "mean"] = "attention"
    """`mean` is the paper's variant that sees only the mean of the regions."""
    output_bias: bool = True
    """A bias for each word, which keeps frequency out of its embedding."""
    dropout: float = Field(0.3, ge=0, lt=1)
    """Applied to regions, input words and the LSTM's output."""
    epochs: PositiveInt | None = None
    """By default 8, or as many more as a small corpus needs for 500 updates, up to 40."""
    batch_size: PositiveInt = 128
    """Captions an update."""
    captions_per_photo: PositiveInt = 16
    """How many of a photo's captions share a batch, and with it the photo's projection."""
    learning_rate: PositiveFloat = 2e-3
    """AdamW's rate, at its peak."""
    schedule: Literal["one-cycle", "constant"] = "one-cycle"
    """`one-cycle` rises to the rate and then falls to zero."""
    weight_decay: NonNegativeFloat = 0.01
    """AdamW's weight decay."""
    precision: Precision = "auto"
    """`auto` computes in bfloat16 where the processor has it. Weights stay in float32."""


class LocalizationSettings(Settings):
    """Algorithm 1, which finds each word's regions."""

    max_occurrences: PositiveInt | None = 64
    """A word's visual vector is the mean over a random sample this large. `null` takes all."""
    precision: Precision = "auto"
    """`auto` computes in bfloat16 where the processor has it."""


class BeamSettings(Settings):
    """Generating captions."""

    size: PositiveInt = 5
    """The beam's width."""
    max_length: PositiveInt = 30
    """The most words in a generated caption."""
