"""Finds the photos that cannot be decoded. Each is tried once, whatever the run or language."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import PIL
from PIL import Image
from tqdm import tqdm

from pictolex.corpus import images
from pictolex.errors import PictolexError
from pictolex.storage.digests import UNREADABLE, digest_of, hash_file
from pictolex.storage.files import JsonFormat

# Each photo's fault by digest, or "" for none. Files are only ever added, so runs can share them.
VERDICTS = JsonFormat("image-verdicts", 1)
BATCH = 4096
MAX_THREADS = 8
CANNOT_READ = "cannot be read; check its permissions"


def find_broken(folder: Path, photos: Mapping[str, str], cache_dir: Path) -> dict[str, str]:
    """What is wrong with each broken photo. `photos` maps digests to paths in `folder`."""
    store = cache_dir / "image-verdicts" / digest_of([hash_file(images.__file__), PIL.__version__])
    verdicts = {UNREADABLE: CANNOT_READ}
    for path in store.glob("*.json"):
        with suppress(OSError, ValueError, KeyError, PictolexError):  # its photos are tried again
            verdicts.update(VERDICTS.read(path)["faults"])
    new = [digest for digest in photos if digest not in verdicts]
    with (
        ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1)) as pool,
        tqdm(total=len(new), desc="Checking photos", unit="photo", delay=2) as progress,
    ):
        for start in range(0, len(new), BATCH):
            batch = new[start : start + BATCH]
            faults = pool.map(_fault, (folder / photos[digest] for digest in batch))
            for digest, fault in zip(batch, faults, strict=True):
                verdicts[digest] = fault
                progress.update()
            lasting = {d: verdicts[d] for d in batch if verdicts[d] != CANNOT_READ}
            VERDICTS.write(store / f"{digest_of(batch)}.json", {"faults": lasting})
    return {digest: verdicts[digest] for digest in photos if verdicts[digest]}


def _fault(path: Path) -> str:
    # A JPEG is read to its end at any size, but a small HEIC would come from its thumbnail.
    size = 1 if path.suffix.lower() in (".jpg", ".jpeg") else images.MAX_PIXELS
    try:
        images.open_image(path, size)
    except Image.DecompressionBombError:
        return f"is over the limit of {images.MAX_PIXELS // 10**6} megapixels"
    except PIL.UnidentifiedImageError:
        return "is not an image"
    except MemoryError:
        raise  # no fault of the photo's
    except Exception as error:  # decoders raise every kind of error on damaged data
        return CANNOT_READ if getattr(error, "errno", None) else f"is damaged ({error})"
    return ""
