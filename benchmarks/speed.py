"""Times each stage through `pictolex`, beside a plain PyTorch baseline on the same threads.

A stage's time is its whole job's, with Python's start-up and all reading and writing. The
baseline's is its inner loop's alone.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from measure import Run, pictolex, show
from PIL import Image

from pictolex.captioner.stored import CURVE
from pictolex.captioner.words import OCCURRENCES
from pictolex.corpus.tables import Corpus
from pictolex.evaluation.lexicon import LEXICON_METRICS

PHOTOS = Path(__file__).parent.parent / "config/benchmarks/photos-de-en.yaml"
LANGUAGES = ("de", "en")
BASELINE_EPOCHS = 8
WIDE = {"width": 512, "attention_width": 512, "epochs": 1}
# The baseline draws each caption on its own. The default keeps a photo's captions together.
BATCHES = {"plain": {"captions_per_photo": 1}, "grouped": {}}


@dataclass(frozen=True)
class Baseline:
    script: Path
    threads: int

    @cache  # noqa: B019
    def rate(self, stage: str) -> float:
        options = [stage, f"--threads={self.threads}", "--seconds=8"]
        result = json.loads(subprocess.check_output([sys.executable, self.script, *options]))
        show(f"Baseline, {stage}", f"{result['per_second']:,.1f} {result['unit']}/s")
        return float(result["per_second"])


def tokens(run: Run) -> int:
    """In one epoch, with each caption's end, as the baseline counts them."""
    folders = [run.results / "languages" / code for code in LANGUAGES]
    corpora = [Corpus.load(f / "captions.parquet", f / "vocabulary.parquet") for f in folders]
    return sum(len(corpus.tokens) + len(corpus) for corpus in corpora)


def encoded(run: Run) -> int:
    return sum(json.loads((run.results / "features/plan.json").read_text())["shard_sizes"])


def from_scratch(run: Run, baseline: Baseline, work: str) -> None:
    rates = {stage: baseline.rate(stage) for stage in ("features", "train", "localize")}
    whole = run.make("de-en/lexicon.tsv")
    photos, epoch = encoded(run), tokens(run)
    implied = {
        "encode_photos": photos / rates["features"],
        "train": BASELINE_EPOCHS * epoch / rates["train"],
        "localize": epoch / rates["localize"],
    }
    total = sum(implied.values())
    show(work, f"{whole.seconds:.0f} s, against {total:.0f} s", whole, total / whole.seconds)
    for rule, theirs in implied.items():
        ours = sum(run.job_seconds(rule))
        rate = f", {photos / ours:.0f} images/s" if rule == "encode_photos" else ""
        show(f"  {rule}", f"{ours:.0f} s{rate}, against {theirs:.0f} s", ratio=theirs / ours)


def show_precision(run: Run) -> None:
    """What a faster recipe must not cost."""
    for method in ("visual", "fused", "refined"):
        run.make(target := f"de-en/metrics/{method}.json")
        [scores] = LEXICON_METRICS.read(run.results / target)["dictionaries"].values()
        show(f"  P@1 of {method}", f"{scores['whole_vocabulary']['p@1']:.1f}")


def defaults(run: Run, baseline: Baseline) -> None:
    from_scratch(run, baseline, "Empty cache to lexicon.tsv")
    again = run.make("de-en/lexicon.tsv")
    show("A second run with nothing to do", f"{again.seconds:.1f} s", again)

    rest = run.make("all")
    show("Every other method, the scores and the report", f"{rest.seconds:.0f} s", rest)
    for rule in sorted(path.stem for path in (run.results / "benchmarks").iterdir()):
        seconds = run.job_seconds(rule)
        show(f"  {rule}", f"{min(seconds):.1f} to {max(seconds):.1f} s a job")
    show_precision(run)


def commands(run: Run, _: Baseline) -> None:
    photo = min(Path(run.config["data_dir"], "photos").iterdir())
    for arguments in (
        ["--help"],
        ["check", "config.yaml"],
        ["cache"],
        ["lookup", "hund"],
        ["export", "pairs.xlsx"],
        ["caption", photo],
        ["ground", photo, "a dog runs", "--language=en"],
    ):
        taken = pictolex(run.folder, *arguments)
        show(f"pictolex {arguments[0]}", f"{taken.seconds:.2f} s", taken)


def exact(run: Run, _: Baseline) -> None:
    """Algorithm 1 on every occurrence, with the captioner that `defaults` left."""
    run = run.changed(localization={"max_occurrences": None})
    taken = run.make("de-en/lexicon.tsv")
    show("Algorithm 1, exact, default width", f"{sum(run.job_seconds('localize')):.0f} s", taken)
    show_precision(run)


def validation_loss(run: Run) -> float:
    epochs = CURVE.read(run.results / "captioners/joint/curve.json")["epochs"]
    return float(min(epoch["validation_loss"] for epoch in epochs))


def wide(run: Run, baseline: Baseline, precision: str = "auto") -> None:
    """The baseline's own network, which is the paper's, on the vocabulary size that it assumes."""
    every = {"max_occurrences": None, "precision": precision}
    run = run.changed(localization=every, photos_per_job=1024)
    for batches, recipe in BATCHES.items():
        captioner = WIDE | recipe | {"precision": precision}
        run = run.changed(run=f"wide-{precision}-{batches}", captioner=captioner)
        taken = run.make("captioners/joint/model.safetensors")
        rate = tokens(run) / sum(run.job_seconds("train"))
        show(
            f"Training, width 512, {precision}, {batches} batches",
            f"{rate:,.0f} tokens/s, loss {validation_loss(run):.3f}",
            taken,
            rate / baseline.rate("train"),
        )

    shard = "languages/en/shards/0.parquet"
    taken = run.make(shard)
    rate = OCCURRENCES.open(run.results / shard).metadata.num_rows / sum(
        run.job_seconds("localize")
    )
    ratio = rate / baseline.rate("localize")
    show(f"Algorithm 1, exact, width 512, {precision}", f"{rate:,.0f} tokens/s", taken, ratio)


def loss(run: Run, _: Baseline) -> None:
    """Whether a whole training learns as much from grouped batches as from the baseline's."""
    for batches, recipe in BATCHES.items():
        own = run.changed(run=f"loss-{batches}", captioner=recipe) if recipe else run
        own.make("captioners/joint/curve.json")
        show(f"Validation loss at the end, {batches} batches", f"{validation_loss(own):.3f}")


def float32(run: Run, baseline: Baseline) -> None:
    """What a processor without bfloat16 runs."""
    stages = {key: {"precision": "float32"} for key in ("encoder", "captioner", "localization")}
    run = run.changed(run="float32", **stages)
    from_scratch(run, baseline, "Empty cache to lexicon.tsv, float32")
    show_precision(run)
    wide(run, baseline, "float32")


def camera(run: Run, baseline: Baseline) -> None:
    """12-megapixel JPEGs: enlarged photos with a sensor's noise, so that they are as large."""
    folder, rng = run.folder / "camera", np.random.default_rng(0)
    folder.mkdir()
    noise = rng.integers(0, 12, (3000, 4000, 3), np.uint8)
    for number, path in enumerate(sorted(Path(run.config["data_dir"], "photos").iterdir())[:10]):
        large = np.asarray(Image.open(path).resize((4000, 3000)).point(lambda x: min(x, 243)))
        Image.fromarray(large + noise).save(folder / "photo", "JPEG", quality=90)
        for copy in range(50):  # a trailing byte makes each a new photo
            content = (folder / "photo").read_bytes() + bytes([copy])
            (folder / f"{number}-{copy}.jpg").write_bytes(content)
    lines = [f"{path.name}\ta photo" for path in folder.glob("*.jpg")]
    (run.folder / "camera.tsv").write_text("\n".join(["image\tcaption", *lines]))
    language = {"captions": str(run.folder / "camera.tsv"), "images": str(folder)}
    run = run.changed(
        run="camera", languages=dict.fromkeys(LANGUAGES, language), pairs={"de-en": {}}
    )
    megabytes = (folder / "photo").stat().st_size / 1e6
    taken = run.make("features")
    rate = encoded(run) / sum(run.job_seconds("encode_photos"))
    show(f"ResNet-50 features, camera JPEGs of {megabytes:.1f} MB", f"{rate:.1f} images/s", taken)
    show("  check_language", f"{len(lines) / max(run.job_seconds('check_language')):.0f} images/s")


def demo(run: Run, _: Baseline) -> None:
    folder = run.folder / "demo"
    folder.mkdir()
    taken = pictolex(folder, "demo", f"--cores={run.threads}")
    show("pictolex demo", f"{taken.seconds:.0f} s", taken)


def main() -> None:
    in_order = defaults, commands, exact, wide, loss, float32, camera, demo
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument("--baseline", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=min(os.cpu_count() or 1, 4))
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--keep", type=Path, help="work in this folder, and keep it")
    options = parser.parse_args()

    config = yaml.safe_load(PHOTOS.read_text()) | {"data_dir": str(options.data_dir.resolve())}
    baseline = Baseline(options.baseline, options.threads)
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(exist_ok=True)
        for name in options.parts:
            parts[name](Run(folder, config | {"device": "cpu"}, options.threads), baseline)


if __name__ == "__main__":
    main()
