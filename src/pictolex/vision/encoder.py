"""Equation 1: a photo becomes a grid of region features."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
from PIL import Image
from torch import Tensor, nn

from pictolex.config.vision import Device, EncoderSettings
from pictolex.corpus.images import open_image
from pictolex.errors import PictolexError
from pictolex.vision.devices import choose_device, choose_dtype
from pictolex.vision.fusion import fuse_resnet
from pictolex.vision.weights import load_network


class LastGrid(nn.Module):
    """Any timm network's last feature map, as images × channels × height × width."""

    def __init__(self, network: Any) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> Tensor:
        features: Tensor = self.network.forward_features(pixels)
        if isinstance(self.network, timm.models.ResNet):
            return features
        if features.ndim == 3:  # a transformer's tokens
            patches = features[:, getattr(self.network, "num_prefix_tokens", 0) :]
            return patches.mT.unflatten(2, (round(patches.shape[1] ** 0.5), -1))
        channels_last = getattr(self.network, "output_fmt", "NCHW") == "NHWC"
        return features.permute(0, 3, 1, 2) if channels_last else features


class Encoder:
    """Safe to call from several threads at once."""

    def __init__(self, settings: EncoderSettings, cache_dir: Path, device: Device = "auto") -> None:
        self.settings, self.device = settings, choose_device(device)
        self.dtype = choose_dtype(settings.precision, self.device)
        # A few images fit a core's cache; an accelerator wants many.
        self.batch_size = 4 if self.device.type == "cpu" else 64
        network: Any = load_network(settings, cache_dir)
        if hasattr(network, "set_input_size"):
            network.set_input_size(img_size=(settings.image_size,) * 2)
        self.mean, self.std = (
            255 * torch.tensor(network.pretrained_cfg[key], device=self.device).view(3, 1, 1)
            for key in ("mean", "std")
        )
        trunk: nn.Module = LastGrid(network).eval()
        if isinstance(network, timm.models.ResNet):
            trunk = fuse_resnet(trunk, self.device)
        self.trunk = trunk.to(self.device, self.dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]

    def read(self, path: Path) -> np.ndarray:
        size = self.settings.image_size
        image = open_image(path, size)
        return np.asarray(image.resize((size, size), Image.Resampling.BILINEAR))

    @torch.inference_mode()
    def encode(self, images: Sequence[np.ndarray]) -> np.ndarray:
        """Up to `batch_size` images from `read`, as images × regions × channels in float16."""
        # Always a full batch: rounding depends on the shape, and must not on an image's company.
        padded = np.stack([*images, *[images[0]] * (self.batch_size - len(images))])
        pixels = torch.from_numpy(padded).to(self.device).permute(0, 3, 1, 2)
        grid = self.trunk(((pixels - self.mean) / self.std).to(self.dtype))
        if grid.shape[-1] > self.settings.grid:
            grid = nn.functional.adaptive_avg_pool2d(grid.float(), self.settings.grid)
        features = grid[: len(images)].flatten(2).mT.contiguous().half()
        if not features.sum(dtype=torch.float32).isfinite():
            raise PictolexError(f"{self.settings.model} gave features that float16 cannot hold.")
        result: np.ndarray = features.cpu().numpy()
        return result
