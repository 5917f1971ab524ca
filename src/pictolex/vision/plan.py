"""Which photos a run needs features for, and how they divide into jobs."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pictolex.config.corpus import LanguageSettings
from pictolex.corpus.selection import named_photos
from pictolex.storage.digests import digest_of
from pictolex.storage.files import JsonFormat
from pictolex.storage.fingerprints import fingerprint

PLAN = JsonFormat("photo-plan", 1)
COUNTS = JsonFormat("photo-counts", 1)


@dataclass(frozen=True)
class PhotoPlan:
    """A summary small enough for every job to read. The photos themselves are in `photos.json`."""

    key: str
    per_language: dict[str, int]
    shard_sizes: list[int]
    shard_digests: list[str]

    @classmethod
    def load(cls, folder: Path) -> "PhotoPlan":
        return cls(**COUNTS.read(folder / "plan.json"))


def plan_photos(
    languages: Mapping[str, LanguageSettings],
    per_job: int,
    cache_dir: Path,
    seed: int,
    folder: Path,
) -> PhotoPlan:
    """Captions are read only when they, the photos or the code have changed since the last plan."""
    key = fingerprint([languages, per_job, seed], [Path(__file__)], cache_dir, locations=True)
    stored = all((folder / name).exists() for name in ("plan.json", "photos.json"))
    if stored and (plan := PhotoPlan.load(folder)).key == key:
        return plan
    named = {code: named_photos(language, cache_dir, seed) for code, language in languages.items()}
    paths = {
        digest: str(Path(language.images or "") / name)
        for code, language in languages.items()
        for digest, name in named[code].items()
    }
    # By digest, so that a new photo disturbs one shard and a renamed one none.
    shards: list[dict[str, str]] = [{} for _ in range(shard_count(len(paths), per_job))]
    for digest in sorted(paths):
        shards[int(digest, 16) % len(shards)][digest] = paths[digest]
    plan = PhotoPlan(
        key,
        {code: len(photos) for code, photos in named.items()},
        [len(shard) for shard in shards],
        [digest_of(list(shard)) for shard in shards],
    )
    (folder / "plan.json").unlink(missing_ok=True)
    PLAN.write(folder / "photos.json", {"shards": shards})
    COUNTS.write(folder / "plan.json", vars(plan))
    return plan


def shard_count(photos: int, per_job: int) -> int:
    """A power of two, which seldom changes as a corpus grows."""
    return 1 << (max(photos - 1, 0) // per_job).bit_length()


def planned_photos(folder: Path, shard: int) -> dict[str, Path]:
    paths = PLAN.read(folder / "photos.json")["shards"][shard]
    return {digest: Path(path) for digest, path in paths.items()}
