"""Captions for a corpus's photos."""

from pathlib import Path

from tqdm import trange

from pictolex.captioner.beam import beam_search
from pictolex.captioner.model import Captioner
from pictolex.captioner.stored import GENERATED
from pictolex.config.captioner import BeamSettings
from pictolex.vision.devices import choose_device, choose_dtype
from pictolex.vision.features import FeatureCache, Photos

BATCH_PHOTOS = 64


def write_captions(
    model_path: Path,
    language: str,
    photos: Photos,
    cache: FeatureCache,
    settings: BeamSettings,
    path: Path,
) -> None:
    device = choose_device(cache.device)
    model, grids = Captioner.load(model_path, device), cache.grids(photos)
    dtype = choose_dtype(model.settings.precision, device)
    captions = []
    for start in trange(0, len(photos), BATCH_PHOTOS, desc=f"Captioning in {language}"):
        batch = grids[range(start, min(start + BATCH_PHOTOS, len(photos)))]
        captions += beam_search(model, language, batch, settings, dtype)
    GENERATED.write(path, {"digest": list(photos), "tokens": captions})
