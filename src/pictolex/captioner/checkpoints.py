"""Training's whole state on disk, so that a killed job carries on where it was."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from pictolex.errors import PictolexError
from pictolex.storage.arrays import ArrayFormat

CHECKPOINT = ArrayFormat("checkpoint", 1)
log = logging.getLogger(__name__)


@dataclass
class Progress:
    updates: int = 0
    epoch_loss: float = 0.0  # summed over the epoch so far
    curve: list[dict[str, Any]] = field(default_factory=list)  # an entry an epoch
    best: dict[str, np.ndarray] = field(default_factory=dict)  # the best epoch's weights


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    key: str  # of all that decides the result; a checkpoint with another key is ignored
    model: nn.Module
    optimizer: torch.optim.Optimizer

    def save(self, progress: Progress) -> None:
        groups = {"model": weights_of(self.model), "best": progress.best}
        for index, state in self.optimizer.state_dict()["state"].items():
            groups[str(index)] = {name: x.cpu().numpy() for name, x in state.items()}
        CHECKPOINT.write(
            self.path,
            {f"{group}/{name}": x for group in groups for name, x in groups[group].items()},
            key=self.key,
            progress=[progress.updates, progress.epoch_loss, progress.curve],
        )

    def resume(self) -> Progress:
        try:
            arrays, header = CHECKPOINT.read(self.path)
        except (FileNotFoundError, PictolexError):
            return Progress()
        if header["key"] != self.key:
            return Progress()
        groups: dict[str, dict[str, torch.Tensor]] = {"best": {}}
        for key, array in arrays.items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = torch.from_numpy(array)
        self.model.load_state_dict(groups.pop("model"))
        best = {name: x.numpy() for name, x in groups.pop("best").items()}
        state = {int(index): moments for index, moments in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state})
        updates, epoch_loss, curve = header["progress"]
        log.info("Resuming from the checkpoint at update %d.", updates)
        return Progress(updates, epoch_loss, curve, best)


def weights_of(model: nn.Module) -> dict[str, np.ndarray]:
    return {name: x.cpu().numpy().copy() for name, x in model.state_dict().items()}
