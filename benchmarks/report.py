"""Times the report and `pictolex lookup` on a made-up dictionary of 50,000 words a side.

PYTHONPATH=tests python benchmarks/report.py FOLDER

The run is built in FOLDER the first time. Chromium must be on the PATH.
"""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

from finished_run import build_report, finished_run
from playwright.sync_api import sync_playwright

from pictolex.explore.run_folder import RunFolder

WORDS = 50_000
# From the keystroke until the new list is laid out.
TIME_KEYSTROKES = """word => [...word].map((_, typed) => {
  const box = document.querySelector("#search"), start = performance.now();
  box.value = word.slice(0, typed + 1);
  box.dispatchEvent(new Event("input"));
  document.body.offsetHeight;
  return performance.now() - start;
})"""


def made_up_words(seed: int) -> list[str]:
    choices = random.Random(seed).choices
    words = ("".join(choices("aeiouäöbdfghklmnprstwz", k=9)) for _ in range(2 * WORDS))
    return list(dict.fromkeys(words))[:WORDS]


def main(folder: Path) -> None:
    sources, run = made_up_words(0), RunFolder(folder / "results/words")
    if not run.path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        entries = [(*pair, 0.5) for pair in zip(sources, made_up_words(1), strict=True)]
        finished_run(folder, gold=False, entries=entries)

    start = time.perf_counter()
    report = build_report(run)
    megabytes = sum(path.stat().st_size for path in report.rglob("*") if path.is_file()) / 1e6
    print(f"report: {time.perf_counter() - start:.1f} s, {megabytes:.0f} MB")

    for kind, word in (("known", sources[-1]), ("unknown", sources[-1][1:])):
        start = time.perf_counter()
        command = [sys.executable, "-m", "pictolex", "lookup", word, "--run", run.path]
        subprocess.run(command, capture_output=True, check=kind == "known")
        print(f"lookup, {kind} word: {time.perf_counter() - start:.2f} s")

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto((report / "index.html").as_uri())
        page.wait_for_selector("#word h2")
        print(f"opening: {page.evaluate('performance.now()'):.0f} ms")
        page.wait_for_timeout(500)
        print(f"slowest keystroke: {max(page.evaluate(TIME_KEYSTROKES, sources[-1])):.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
