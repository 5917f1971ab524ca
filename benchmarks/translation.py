"""Time from text to each trained translator on `tanaka`, then its scores and its decoding speed."""

import argparse
import os
import tempfile
from pathlib import Path

import yaml
from measure import Run, pictolex, show

from pictolex.evaluation.translations import TRANSLATION_COMPARISON

TANAKA = Path(__file__).parent.parent / "config/benchmarks/tanaka.yaml"
# The first two share no training, so their times are from the text. The others reuse the first's.
SYSTEMS = ("chunk3+", "best", "chunk3", "model4")


def main(run: Run) -> None:
    for system in SYSTEMS:
        taken = run.make(f"ja-en/translators/{system}.safetensors")
        show(f"Training {system}", f"{taken.seconds:.0f} s, {taken.cpu_seconds:.0f} CPU s", taken)
    run.make("all")
    scores = TRANSLATION_COMPARISON.read(run.results / "ja-en/metrics/translations.json")["systems"]
    test = Path(run.config["data_dir"], "tanaka/test.ja")
    lines = test.read_text("utf-8").splitlines()
    (run.folder / "one.ja").write_text(lines[0], "utf-8")
    for system in SYSTEMS:
        command = ("translate", f"--system={system}", "--threads=1")
        one, whole = (
            pictolex(run.folder, *command, stdin=x) for x in (run.folder / "one.ja", test)
        )
        rate = (len(lines) - 1) / (whole.cpu_seconds - one.cpu_seconds)
        show(f"Decoding with {system}", f"{rate:.0f} a CPU s, after {one.seconds:.1f} s", whole)
        show("  scores", ", ".join(f"{m} {scores[system][m]:.1f}" for m in ("bleu", "wer", "per")))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--threads", type=int, default=min(os.cpu_count() or 1, 4))
    parser.add_argument("--keep", type=Path, help="work in this folder, and keep it")
    options = parser.parse_args()
    config = yaml.safe_load(TANAKA.read_text()) | {"data_dir": str(options.data_dir.resolve())}
    with tempfile.TemporaryDirectory() as scratch:
        main(Run((options.keep or Path(scratch)).resolve(), config, options.threads))
