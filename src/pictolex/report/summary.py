"""What a run prints when it ends."""

from pictolex.config.run import Pair
from pictolex.evaluation.lexicon import PAIR_METRICS
from pictolex.evaluation.links import LINK_METRICS
from pictolex.evaluation.translations import TRANSLATION_COMPARISON
from pictolex.explore.run_folder import RunFolder
from pictolex.lexicon.reading import read_lexicon
from pictolex.lexicon.refinement.confidence import VERDICT, Verdict

SAMPLES = 8


def closing_summary(run: RunFolder) -> str:
    """Sample translations, the scores, and where the files are."""
    synthetic = (
        " on synthetic data, which says little about real photos" if run.settings.demo else ""
    )
    lines = ["", f"Results of {run.settings.run}{synthetic}:"]
    for pair in run.pairs:
        lines += ["", f"{pair.name}  {_samples(run, pair)}", *_scores(run, pair)]
        if verdict := read_verdict(run, pair):
            lines.append(f"  {'' if verdict.usable else 'WARNING: '}{verdict.message}")
    files = {f"{pair.name} dictionary": run.lexicon(pair) for pair in run.pairs}
    files["Report"] = run.file("report", "index.html")
    width = max(map(len, files))
    return "\n".join([*lines, "", *(f"{name:{width}}  {path}" for name, path in files.items()), ""])


def read_verdict(run: RunFolder, pair: Pair) -> Verdict | None:
    """What the default method makes of its own dictionary, if it is one that can tell."""
    path = run.path / pair.name / "verdicts" / f"{run.settings.default_method(pair)}.json"
    return Verdict(**VERDICT.read(path)) if path.exists() else None


def _samples(run: RunFolder, pair: Pair) -> str:
    """Evenly spaced through the more frequent half of the words, whether right or wrong."""
    table = read_lexicon(run.lexicon(pair))
    columns = (table[name].to_pylist() for name in ("source", "rank", "target"))
    first = [(s, t) for s, rank, t in zip(*columns, strict=True) if rank == 1 and s[0].isalpha()]
    step = max(1, len(first) // (2 * SAMPLES))
    return ", ".join(f"{source} → {target}" for source, target in first[step - 1 :: step][:SAMPLES])


def _scores(run: RunFolder, pair: Pair) -> list[str]:
    methods = PAIR_METRICS.read(run.file(pair.name, "metrics.json"))["methods"]
    lines = []
    for gold, _ in pair.gold:
        results = {method: metrics["dictionaries"][gold] for method, metrics in methods.items()}
        words = results[run.settings.default_method(pair)]["words"]
        figures = ", ".join(
            f"{method} {result['whole_vocabulary']['p@1']:.1f}"
            for method, result in reversed(results.items())
            if result["words"]
        )
        lines.append(f"  P@1 on {words:,} words of {gold}: {figures or 'none to score'}")
    if pair.settings.gold_links:
        models = run.settings.alignment.models
        files = {
            model: run.file(pair.name, "metrics", f"alignment-{model}.json") for model in models
        }
        figures = ", ".join(f"{m} {LINK_METRICS.read(f)['aer']:.1f}" for m, f in files.items())
        lines.append(f"  Alignment error rate: {figures}")
    if pair.settings.tested_systems:
        scores = TRANSLATION_COMPARISON.read(run.file(pair.name, "metrics", "translations.json"))
        figures = ", ".join(f"{name} {own['bleu']:.1f}" for name, own in scores["systems"].items())
        lines.append(f"  BLEU of the sentences in {pair.name}/translations/: {figures}")
    return lines
