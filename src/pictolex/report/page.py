"""Put the report together."""

import logging
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from pictolex.config.run import Pair
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.evaluation.lexicon_words import GoldWords
from pictolex.explore.run_folder import RunFolder
from pictolex.lexicon.reading import read_lexicon
from pictolex.lexicon.scores import Scores
from pictolex.report import charts
from pictolex.report.data_files import SHARD_WORDS, write_script
from pictolex.report.dictionary import Dictionary, write_dictionary
from pictolex.report.results import pair_results, run_results
from pictolex.storage.files import write_lines

STATIC = Path(__file__).parent / "static"
SCRIPTS = ("core", "decisions", "word", "dictionary", "review", "main")
TIMES_BYTES = 10_000
log = logging.getLogger(__name__)


def write_report(run: RunFolder, index: Path, results_page: Path) -> None:
    """`index` loads the data files around it. `results_page` is the results alone, in one file."""
    _write_pages(run, index, results_page)
    # Apart from the page, which is then the same whenever the results are.
    write_script(index.parent / "times.js", _times(run))
    settings = run.settings.report
    taken = _size(index) + _size(results_page) + _size(index.parent / "languages") + TIMES_BYTES
    left = settings.megabytes * 1e6 - taken
    for number, pair in enumerate(run.pairs):
        folder, share = index.parent / "pairs" / pair.name, left / (len(run.pairs) - number)
        write_dictionary(folder, pair.name, _dictionary(run, pair), settings.candidates, share)
        left -= _size(folder)
    if left < 0:
        log.warning(
            "With one translation a word, the report is still %.1f MB too big.", -left / 1e6
        )


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def _write_pages(run: RunFolder, index: Path, results_page: Path) -> None:
    settings = run.settings
    templates = Environment(
        loader=PackageLoader("pictolex.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    context = {
        "settings": settings,
        "style": _static("style.css"),
        **run_results(run),
        "pairs": [pair_results(run, pair) for pair in run.pairs],
    }
    results = Markup(templates.get_template("results.html").render(context, charts=charts))
    write_lines(
        results_page, [templates.get_template("base.html").render(context, results=results)]
    )
    manifest = {
        "name": settings.run,
        "shard_words": SHARD_WORDS,
        "pairs": list(settings.pairs),
        "illustrated": settings.captioned,
    }
    script = _static(*(f"{name}.js" for name in SCRIPTS))
    page = templates.get_template("index.html")
    write_lines(index, [page.render(context, results=results, manifest=manifest, script=script)])


def _static(*names: str) -> Markup:
    return Markup("\n".join((STATIC / name).read_text("utf-8") for name in names))


def _dictionary(run: RunFolder, pair: Pair) -> Dictionary:
    settings, file = run.settings, pair.settings.known
    known = read_word_pairs(file, *run.tokenized_sides(pair)) if file else []
    return Dictionary(
        pair.source,
        pair.target,
        read_lexicon(run.lexicon(pair)).to_pandas(),
        Scores.load(run.file(pair.name, "scores", f"{settings.default_method(pair)}.safetensors")),
        GoldWords.load(run.file(pair.name, "gold-words.json")),
        [(p.source, p.target, p.verdict) for p in known if p.verdict != "unchecked"],
    )


def _times(run: RunFolder) -> list[Any]:
    """Each rule with its jobs' number, seconds and peak megabytes, from Snakemake's benchmarks."""
    seconds: dict[str, list[float]] = {}
    memory: Counter[str] = Counter()
    folder = run.path / "benchmarks"
    for path in sorted(folder.rglob("*.tsv")):
        rule = path.relative_to(folder).parts[0].removesuffix(".tsv")
        with suppress(ValueError, IndexError):  # a job that was killed as it wrote its record
            job = pd.read_csv(path, sep="\t", na_values="-").fillna(0).iloc[-1]
            seconds.setdefault(rule, []).append(float(job["s"]))
            memory[rule] = max(memory[rule], round(job.get("max_rss", 0)))
    rows = [(rule, len(times), round(sum(times)), memory[rule]) for rule, times in seconds.items()]
    return sorted(rows, key=lambda row: -row[2])
