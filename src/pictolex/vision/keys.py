"""Where in the cache an encoder's weights and features are."""

import re
from pathlib import Path

from pictolex.config.vision import EncoderSettings
from pictolex.storage.code import PACKAGE, logic_digest
from pictolex.storage.digests import digest_of
from pictolex.storage.fingerprints import path_digest

FEATURE_CODE = ("corpus/images.py", "vision/encoder.py", "vision/fusion.py")
# Edited code gets a cache of its own. A release lists its digest here, with the last
# release's number if it computes the same features, so that users keep their caches.
RECIPES = {"ad8aec5e5672c441367aac8ae8a7b26a": "1"}


def recipe() -> str:
    digest = digest_of([logic_digest(PACKAGE / source) for source in FEATURE_CODE])
    return RECIPES.get(digest, digest)


def weights_path(settings: EncoderSettings, cache_dir: Path) -> Path:
    return cache_dir / "weights" / f"{_name(settings, cache_dir)}.safetensors"


def features_folder(settings: EncoderSettings, cache_dir: Path) -> Path:
    details = (settings.image_size, settings.grid, settings.precision, recipe())
    return cache_dir / "features" / _name(settings, cache_dir, *details)


def _name(settings: EncoderSettings, cache_dir: Path, *details: object) -> str:
    weights = settings.weights and path_digest(settings.weights, cache_dir)
    readable = re.sub(r"[^\w.]", "_", settings.model)
    return f"{readable}-{digest_of([settings.model, weights, *details])[:12]}"
