"""Settings for the image encoder."""

from typing import Literal

from pydantic import Field, PositiveInt

from pictolex.config.base import DataPath, Settings

Device = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["auto", "float32", "bfloat16"]


class EncoderSettings(Settings):
    """The frozen network that turns a photo into a grid of features."""

    model: str = "resnet50.a1_in1k"
    """Any timm model, such as `resnet152.tv_in1k` or `vit_small_patch14_dinov2.lvd142m`."""
    weights: DataPath | None = None
    """A local safetensors or PyTorch file of weights for `model`, in place of a download."""
    image_size: int = Field(224, ge=32, le=1024)
    """The whole photo is resized to this many pixels a side."""
    grid: PositiveInt = 7
    """A finer grid is average-pooled to this many regions a side."""
    precision: Precision = "auto"
    """`auto` computes in bfloat16 where the processor has it."""
