"""The network of `best` as a stage of its own, so that other changes do not train it again."""

from pathlib import Path
from typing import TYPE_CHECKING

from pictolex.alignment.bitext import Bitext
from pictolex.config.translation import NetworkSettings
from pictolex.config.vision import Device
from pictolex.storage.arrays import ArrayFormat
from pictolex.translation.phrases.search import LONGEST_SENTENCE

if TYPE_CHECKING:
    from pictolex.translation.neural.model import NeuralModel

# Empty where there is no network. Then torch, which is slow to import, is never needed.
NETWORK = ArrayFormat("translation-network", 1)


def write_network(
    path: Path | str,
    bitext: Bitext,
    settings: NetworkSettings | None,
    synthetic: bool,
    device: Device = "cpu",
    seed: int = 0,
) -> None:
    bitext = bitext.select(bitext.usable(LONGEST_SENTENCE))
    if settings is None or len(bitext) < settings.min_pairs:
        NETWORK.write(path, {})
        return
    from pictolex.translation.neural.model import NeuralModel

    arrays, header = NeuralModel.train(bitext, settings, synthetic, device, seed).stored()
    NETWORK.write(path, arrays, **header)


def read_network(path: Path | str) -> "NeuralModel | None":
    arrays, header = NETWORK.read(path)
    if not arrays:
        return None
    from pictolex.translation.neural.model import NeuralModel

    return NeuralModel.restore(arrays, header)
