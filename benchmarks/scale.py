"""Time and memory of each stage on generated corpora of growing size.

Photos are tiny files whose ResNet-50-shaped features are generated straight into the cache, and
captions are drawn from a Zipf distribution. The captioner trains for one epoch.
"""

import argparse
import io
import shutil
import tempfile
from pathlib import Path

import numpy as np
from measure import Run, show
from PIL import Image

from pictolex.config.vision import EncoderSettings
from pictolex.storage.digests import hash_file
from pictolex.vision.extraction import SHARD_PHOTOS
from pictolex.vision.keys import features_folder
from pictolex.vision.shards import write_shard

CAPTIONS_PER_PHOTO, WORDS_PER_CAPTION, LEXICON, ZIPF = 5, 12, 30_000, 1.4
STAGES = {
    "check": ["check"],
    "tokens and the cache's check": [
        "features",
        *(f"languages/{c}/captions.parquet" for c in ("de", "en")),
    ],
    "training, one epoch": ["captioners/joint/model.safetensors"],
    "Algorithm 1": [f"languages/{code}/words.parquet" for code in ("de", "en")],
    "lexicon.tsv": ["de-en/lexicon.tsv"],
    "a second run with nothing to do": ["de-en/lexicon.tsv"],
}


def generate(folder: Path, code: str, photos: int) -> dict[str, str]:
    rng, tiny, images = np.random.default_rng(list(code.encode())), io.BytesIO(), folder / code
    Image.new("RGB", (8, 8)).save(tiny, "JPEG")
    images.mkdir(parents=True)
    for number in range(photos):
        (images / f"{number}.jpg").write_bytes(tiny.getvalue() + f"{code}{number}".encode())

    grids = rng.random((SHARD_PHOTOS, 49, 2048), np.float32).astype(np.float16)
    pooled = grids.mean(1, np.float32).astype(np.float16)
    digests = [hash_file(path) for path in images.iterdir()]
    for start in range(0, photos, SHARD_PHOTOS):
        own = digests[start : start + SHARD_PHOTOS]
        rows = {"grids": grids[: len(own)], "pooled": pooled[: len(own)]}
        write_shard(features_folder(EncoderSettings(), folder / "results/_cache"), own, rows)

    words = ["".join(rng.choice(list("abcdefghiklmnoprstu"), 7)) for _ in range(LEXICON)]
    shares = (np.arange(LEXICON) + 3.0) ** -ZIPF
    drawn = rng.choice(
        words, (photos * CAPTIONS_PER_PHOTO, WORDS_PER_CAPTION), p=shares / shares.sum()
    )
    lines = (f"{row // CAPTIONS_PER_PHOTO}.jpg\t{' '.join(x)}" for row, x in enumerate(drawn))
    (folder / f"{code}.tsv").write_text("\n".join(["image\tcaption", *lines]))
    return {"captions": f"{code}.tsv", "images": code}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=int, nargs="*", default=[7_000, 70_000])
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    for photos in options.photos:
        folder = Path(tempfile.mkdtemp())
        try:
            languages = {code: generate(folder, code, photos // 2) for code in ("de", "en")}
            config = {"run": "scale", "languages": languages, "pairs": {"de-en": {}}}
            run = Run(folder, config | {"captioner": {"epochs": 1}}, options.threads)
            for stage, targets in STAGES.items():
                taken = run.make(*targets)
                figure = f"{taken.seconds:.0f} s, {taken.cpu_seconds:.0f} CPU s"
                show(f"{photos:,} photos: {stage}", figure, taken)
            size = sum(path.stat().st_size for path in run.results.rglob("*")) / 1e6
            words = (run.results / "de-en/lexicon.tsv").read_text().count("\n") // 20
            show(f"{photos:,} photos: results", f"{size:,.0f} MB, {words:,} source words")
        finally:
            shutil.rmtree(folder)


if __name__ == "__main__":
    main()
