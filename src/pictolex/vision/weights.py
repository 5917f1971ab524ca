"""An encoder's pretrained weights, fetched once into the cache."""

from pathlib import Path

import timm
import torch
from torch import nn

from pictolex.config.vision import EncoderSettings
from pictolex.errors import PictolexError
from pictolex.storage.arrays import ArrayFormat
from pictolex.vision.keys import weights_path

WEIGHTS = ArrayFormat("encoder-weights", 1)


def fetch_weights(settings: EncoderSettings, cache_dir: Path) -> Path:
    """Compute nodes often have no network, so the workflow calls this where it was started."""
    path = weights_path(settings, cache_dir)
    if not path.exists():
        network = _from_file(settings) if settings.weights else _create(settings, pretrained=True)
        WEIGHTS.write(path, {name: x.numpy() for name, x in network.state_dict().items()})
    return path


def load_network(settings: EncoderSettings, cache_dir: Path) -> nn.Module:
    arrays, _ = WEIGHTS.read(fetch_weights(settings, cache_dir))
    network = _create(settings, pretrained=False)
    network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    return network.eval().requires_grad_(False)


def _create(settings: EncoderSettings, pretrained: bool) -> nn.Module:
    try:
        return timm.create_model(settings.model, pretrained=pretrained, num_classes=0)
    except Exception as error:  # timm and the hub's client raise many kinds
        raise PictolexError(
            f"The encoder {settings.model} could not be loaded: {error}\n"
            "Check its name. With no network, set `encoder.weights` to a local file."
        ) from error


def _from_file(settings: EncoderSettings) -> nn.Module:
    network = _create(settings, pretrained=False)
    try:
        # Not strict, since a file may hold a classifier too. Nothing of ours may stay random.
        state = timm.models.load_state_dict(str(settings.weights), weights_only=True)
        missing = network.load_state_dict(state, strict=False).missing_keys
    except Exception as error:
        raise PictolexError(
            f"{settings.weights}: not readable as weights for {settings.model}: {error}"
        ) from error
    if missing:
        raise PictolexError(
            f"{settings.weights}: lacks {len(missing)} of the weights of {settings.model}, "
            f"such as {missing[0]}."
        )
    return network
