"""Commands that use a finished run. Each is a thin wrapper over `pictolex.api`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pictolex.api import Run

commands = click.Group()
PHOTO = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)


def _open(_context: Any, _parameter: Any, run: str | None) -> Run:
    from pictolex.api import open_run  # here, so that `--help` and other commands start quickly

    return open_run(run)


run_option = click.option(
    "--run", callback=_open, help="A run's name or folder; by default the only one in results/."
)
pair_option = click.option("--pair", help="A direction such as de-en.")
method_option = click.option("--method", help="Another method than the one behind lexicon.tsv.")


@commands.command()
@click.argument("word")
@run_option
@pair_option
@method_option
@click.option("--top", type=click.IntRange(1, 20), default=5, show_default=True)
def lookup(word: str, run: Run, **options: Any) -> None:
    """Show a word's translations, or the words that translate to it."""
    if found := run.lookup(word, **options) or run.reverse_lookup(word, **options):
        width = max(len(t.source) + len(t.target) for t in found)
        for t in found:
            certainty = "" if t.confidence is None else f"  confidence {t.confidence:4.0%}"
            target = t.target.ljust(width - len(t.source))
            click.echo(
                f"{t.pair} {t.rank:2}  {t.source} → {target}  score {t.score:6.2f}{certainty}"
            )
        return
    near = run.suggest(word, options["pair"], options["method"])
    hint = f"Did you mean {', '.join(near)}?" if near else "It may be rarer than `min_count`."
    sys.exit(f"{word} is not in the dictionary. {hint}")


@commands.command()
@click.argument("image", type=PHOTO)
@run_option
def caption(image: Path, run: Run) -> None:
    """Describe a photo in each language."""
    for language, text in run.caption(image).items():
        click.echo(f"{language}\t{text}")


@commands.command()
@click.argument("image", type=PHOTO)
@click.argument("sentence")
@run_option
@click.option("--language", help="The sentence's language; by default its words tell.")
@click.option("-o", "--output", type=OUTPUT, help="A .png, .jpg, .pdf or .svg file.")
def ground(image: Path, sentence: str, run: Run, language: str | None, output: Path | None) -> None:
    """Draw where each word of a sentence is in a photo."""
    output = output or Path(f"{image.stem}.grounded.png")
    grounding = run.ground(image, sentence, language)
    grounding.draw(output)
    if grounding.unknown:
        click.echo(f"Not in the vocabulary: {', '.join(grounding.unknown)}", err=True)
    click.echo(f"Wrote {output} ({grounding.language}).")


@commands.command()
@click.argument("first", callback=_open)
@click.argument("second", callback=_open)
@method_option
def compare(first: Run, second: Run, method: str | None) -> None:
    """Show the settings in which two runs differ, and test their difference in P@1."""
    comparison = first.compare(second, method)
    click.echo(
        "Settings that differ:" if len(comparison.settings) else "The settings are the same."
    )
    for name, *values in comparison.settings.itertuples(index=False):
        click.echo(f"  {name}: {' → '.join(json.dumps(v, ensure_ascii=False) for v in values)}")
    if comparison.scores.empty:
        click.echo("No test is possible: the runs share no pair with a gold dictionary's name.")
    for row in comparison.scores.to_dict("records"):
        click.echo(
            "{pair}, {dictionary}, {words} words: P@1 {first:.1f} → {second:.1f}, {difference:+.1f}"
            " (95% interval {low:+.1f} to {high:+.1f}), McNemar p = {p_value:.2g}".format_map(row)
            + ("" if row["same_protocol"] else "\n  Their gold words or vocabularies differ.")
        )
    if first.settings.demo or second.settings.demo:
        click.echo("The demo's scores are on synthetic data.")


@commands.command()
@click.argument("path", type=OUTPUT)
@run_option
@pair_option
@method_option
@click.option("--top", type=click.IntRange(1, 20), default=1, help="Translations for each word.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), default=0, help="From 0 to 1.")
@click.option("--format", type=click.Choice(["muse", "word2vec", "lift", "xlsx"]))
@click.option("--language", help="For word2vec: this language's words alone.")
@click.option("--overwrite", is_flag=True, help="Replace an existing file.")
def export(path: Path, run: Run, **options: Any) -> None:
    """Export a dictionary as .txt (MUSE), .vec, .lift or .xlsx."""
    click.echo(f"Wrote {run.export(path, **options):,} words to {path}.")
