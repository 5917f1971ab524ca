"""The aligners `model3` and `model4`: each direction's best alignment, symmetrized."""

from dataclasses import dataclass
from typing import Any, Self

from pictolex.alignment.aligner import Aligner, Arrays, Words, pack, training_pairs, unpack
from pictolex.alignment.bitext import Bitext
from pictolex.alignment.climbing import Model4Tables
from pictolex.alignment.hmm import train_hmm
from pictolex.alignment.links import Links
from pictolex.alignment.model4 import Model4, train_direction
from pictolex.alignment.symmetrize import symmetrize
from pictolex.config.alignment import MAX_LENGTH, IbmSettings

DIRECTIONS = ("forward", "backward")


@dataclass(frozen=True)
class FertilityAligner(Aligner):
    settings: IbmSettings
    forward: Model4  # generates the target from the source
    backward: Model4

    def _link(self, bitext: Bitext, threads: int) -> Links:
        forward = self.forward.viterbi(bitext, threads)
        backward = self.backward.viterbi(bitext.swapped(), threads)
        return symmetrize(bitext, forward, backward, self.settings.symmetrization)

    def stored(self) -> tuple[Arrays, dict[str, Any]]:
        arrays: Arrays = {}
        for name, model in zip(DIRECTIONS, (self.forward, self.backward), strict=True):
            arrays |= {f"{name}/jumps": model.jumps, **pack(name, model.tables)}
        return arrays, self.settings.model_dump()

    @classmethod
    def restore(cls, words: Words, max_length: int, arrays: Arrays, header: Any) -> Self:
        models = (Model4(unpack(d, Model4Tables, arrays), arrays[f"{d}/jumps"]) for d in DIRECTIONS)
        return cls(words, max_length, IbmSettings(**header), *models)


def train_fertility(
    bitext: Bitext,
    settings: IbmSettings,
    threads: int = 1,
    max_length: int = MAX_LENGTH,
    model3_only: bool = False,
) -> FertilityAligner:
    bitext = training_pairs(bitext, max_length)
    hmm = train_hmm(bitext, settings, threads, max_length)
    models = (train_direction(bitext, hmm, direction, model3_only, threads) for direction in (0, 1))
    return FertilityAligner(hmm.words, max_length, settings, *models)
