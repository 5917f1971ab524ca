"""Trains the captioner by maximum likelihood, and keeps the epoch that validates best."""

import logging
import math
import time
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
import xxhash
from tqdm import tqdm

from pictolex.captioner.batches import Batch, CaptionSet
from pictolex.captioner.checkpoints import Checkpoint, Progress, weights_of
from pictolex.captioner.model import Captioner
from pictolex.captioner.stored import CURVE, StoredCaptioner
from pictolex.config.captioner import CaptionerSettings
from pictolex.corpus.tables import Corpus
from pictolex.errors import PictolexError
from pictolex.storage.code import code_digest
from pictolex.storage.digests import digest_of
from pictolex.vision.devices import choose_device, choose_dtype
from pictolex.vision.features import FeatureCache

USUAL_EPOCHS, MOST_EPOCHS, LEAST_UPDATES = 8, 40, 500
WARM_UP = 0.2  # the share of a one-cycle schedule in which the rate rises
CHECKPOINT_SECONDS = 300
log = logging.getLogger(__name__)


def train_captioner(
    training: Mapping[str, Corpus],
    validation: Mapping[str, Corpus],
    folders: Mapping[str, Path],
    cache: FeatureCache,
    settings: CaptionerSettings,
    seed: int,
    model_path: Path,
    curve_path: Path,
) -> None:
    """Train on the given languages: all of them for the joint model, one for a monolingual one."""
    captions, held_out = (CaptionSet.gather(c, folders, cache) for c in (training, validation))
    words = {code: corpus.words for code, corpus in training.items()}
    trainer = Trainer(captions, words, settings, seed, choose_device(cache.device))
    key = [
        *(_contents(part) for part in (captions, held_out)),
        *(words, cache.folder.name, settings.model_dump(), seed),
        code_digest(Path(__file__), cache.cache_dir),
    ]
    # Beside the model and not a declared output, which a workflow would delete before the job.
    progress = trainer.run(held_out, model_path.with_name("checkpoint.safetensors"), digest_of(key))
    StoredCaptioner(settings, words, progress.best).save(model_path)
    CURVE.write(curve_path, {"chosen_epoch": _best_epoch(progress), "epochs": progress.curve})


class Trainer:
    def __init__(
        self,
        captions: CaptionSet,
        words: Mapping[str, list[str]],
        settings: CaptionerSettings,
        seed: int,
        device: torch.device,
    ) -> None:
        self.captions, self.settings, self.seed, self.device = captions, settings, seed, device
        self.dtype = choose_dtype(settings.precision, device)
        self.per_epoch = math.ceil(len(captions) / settings.batch_size)
        enough = min(max(math.ceil(LEAST_UPDATES / self.per_epoch), USUAL_EPOCHS), MOST_EPOCHS)
        self.epochs = settings.epochs or enough
        torch.manual_seed(seed)
        self.model = _initial_model(captions, words, settings).to(device)
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(), weight_decay=settings.weight_decay, fused=True
        )

    def run(self, held_out: CaptionSet, checkpoint_path: Path, key: str) -> Progress:
        checkpoint = Checkpoint(checkpoint_path, key, self.model, self.optimizer)
        progress, saved = checkpoint.resume(), time.monotonic()
        total = self.epochs * self.per_epoch
        with tqdm(desc="Training", total=total, initial=progress.updates, unit="batch") as bar:
            for epoch in range(len(progress.curve), self.epochs):
                remaining = self.plan(epoch)[progress.updates - epoch * self.per_epoch :]
                for batch in self.captions.batches(remaining, self.device):
                    progress.epoch_loss += self.update(batch, progress.updates)
                    progress.updates += 1
                    bar.update()
                    if time.monotonic() - saved > CHECKPOINT_SECONDS:
                        checkpoint.save(progress)
                        saved = time.monotonic()
                self._close_epoch(progress, held_out)
                checkpoint.save(progress)
        return progress

    def plan(self, epoch: int) -> list[np.ndarray]:
        rng = np.random.default_rng([self.seed, epoch])
        return self.captions.shuffled(
            self.settings.batch_size, self.settings.captions_per_photo, rng
        )

    def update(self, batch: Batch, number: int) -> float:
        """One step of the optimizer. Returns the batch's summed loss."""
        _seed_dropout(self.seed << 32 | number, self.device)
        self.optimizer.param_groups[0]["lr"] = self._learning_rate(number)
        loss = self.model.train()(batch, self.dtype).sum()
        self.optimizer.zero_grad()
        (loss / len(batch.targets)).backward()
        self.optimizer.step()
        if not math.isfinite(value := float(loss.item())):
            raise PictolexError("Training diverged. Lower `captioner.learning_rate`.")
        return value

    @torch.no_grad()
    def losses(self, captions: CaptionSet) -> tuple[np.ndarray, np.ndarray]:
        """Each language's summed loss, and its number of tokens."""
        losses, tokens = np.zeros((2, len(self.model.words)))
        plan = captions.shuffled(self.settings.batch_size, 16, np.random.default_rng(0))
        for batch in captions.batches(plan, self.device):
            losses += self.model.eval()(batch, self.dtype).cpu().numpy()
            tokens += batch.language_tokens
        return losses, tokens

    def _learning_rate(self, update: int) -> float:
        if self.settings.schedule == "constant":
            return self.settings.learning_rate
        done = (update + 0.5) / (self.epochs * self.per_epoch)
        return self.settings.learning_rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))

    def _close_epoch(self, progress: Progress, held_out: CaptionSet) -> None:
        losses, tokens = self.losses(held_out)
        by_language = zip(self.model.words, losses, tokens, strict=True)
        entry = {
            "epoch": len(progress.curve) + 1,
            "training_loss": progress.epoch_loss / int(self.captions.lengths.sum()),
            "validation_loss": losses.sum() / tokens.sum() if len(held_out) else None,
            "languages": {code: loss / n for code, loss, n in by_language if n},
        }
        progress.curve.append(entry)
        progress.epoch_loss = 0.0
        if _best_epoch(progress) == entry["epoch"]:
            progress.best = weights_of(self.model)
        validated = f"{entry['validation_loss']:.3f}" if len(held_out) else "unknown"
        log.info(
            "Epoch %d of %d: loss %.3f in training, %s in validation.",
            *(entry["epoch"], self.epochs, entry["training_loss"], validated),
        )


def _best_epoch(progress: Progress) -> int:
    """The latest of the epochs with the least validation loss."""
    return int(min(reversed(progress.curve), key=lambda e: e["validation_loss"] or 0)["epoch"])


def _seed_dropout(seed: int, device: torch.device) -> None:
    """A seed for each update, so that a checkpoint needs no generator's state."""
    # `torch.manual_seed` would also visit every other kind of device, on every update.
    generators = (
        torch.default_generator if device.type == "cpu" else torch.get_device_module(device)
    )
    generators.manual_seed(xxhash.xxh32_intdigest(str(seed).encode()))


def _initial_model(
    captions: CaptionSet, words: Mapping[str, list[str]], settings: CaptionerSettings
) -> Captioner:
    # Photos are in the order of their digests, so the first are a fair sample.
    sample = torch.from_numpy(captions.grids[range(min(256, len(captions.grids)))]).float()
    model = Captioner(settings, words, sample.shape[2])
    model.grid_mean = sample.mean((0, 1))
    model.grid_scale = sample.sub_(model.grid_mean).std().clamp(min=1e-6)
    if settings.output_bias:
        rows = captions.symbols + captions.first_rows[captions.languages].repeat(captions.lengths)
        counts = torch.from_numpy(np.bincount(rows, minlength=captions.first_rows[-1]) + 1.0)
        shares = [own / own.sum() for own in counts.split(list(model.symbols.values()))]
        model.output_bias.data.copy_(torch.cat(shares).log())
    return model


def _contents(captions: CaptionSet) -> list[str]:
    arrays = (captions.symbols, captions.lengths, captions.languages, captions.photos)
    return [*(xxhash.xxh3_128_hexdigest(x.tobytes()) for x in arrays), digest_of(captions.digests)]
