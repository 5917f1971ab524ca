"""Commands for sentences: align and translate standard input, and rank translations by hand."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

import click

from pictolex.config.alignment import AlignerName
from pictolex.config.parallel import System
from pictolex.errors import InputError, PictolexError, Problem

STDIN = "standard input"
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

commands = click.Group()
run_option = click.option("--run", help="A run's name or folder; by default the only one here.")
pair_option = click.option("--pair", help="A direction such as de-en.")
threads_option = click.option(
    "--threads", type=click.IntRange(1), default=min(8, os.cpu_count() or 1), show_default=True
)


def _model_option(names: Any, *flags: str) -> Any:
    text = f"One of {', '.join(get_args(names))}, or a stored model's file."
    return click.option(*flags, "model", default="best", show_default=True, help=text)


@commands.command()
@run_option
@pair_option
@_model_option(AlignerName, "--model")
@click.option("--words", is_flag=True, help="Put the words that the links count before them.")
@threads_option
def align(run: str | None, pair: str | None, model: str, words: bool, threads: int) -> None:
    """Link the words of `source ||| target` lines on standard input, with a stored model."""
    # Imported here, so that `--help` and other commands start quickly.
    from pictolex.alignment.bitext import Bitext
    from pictolex.alignment.languages import Languages
    from pictolex.alignment.models import load_with_about
    from pictolex.alignment.parallel import BARS, split_pairs
    from pictolex.alignment.sentences import tokenize_pairs

    aligner, about = load_with_about(_model_file(run, pair, "aligners", model, AlignerName))
    languages = Languages.from_about(about)
    for lines in _input_batches():
        pairs = split_pairs(lines, STDIN)
        sides = tokenize_pairs(pairs, languages)
        bitext = Bitext.from_sentences(*sides)
        links = aligner.align(bitext, threads).lines()
        for source, target, own in zip(*sides, links, strict=True):
            _print(" ".join([*source, BARS, *target, BARS, own]) if words else own)
        if skipped := int((~bitext.usable(aligner.max_length)).sum()):
            limit = f"an empty side, or more than {aligner.max_length} words on one"
            click.echo(f"{skipped} of {len(bitext)} pairs have no links: {limit}.", err=True)


@commands.command()
@run_option
@pair_option
@_model_option(System, "--system", "--model")
@threads_option
def translate(run: str | None, pair: str | None, model: str, threads: int) -> None:
    """Translate each line of standard input, with a stored model."""
    from pictolex.alignment.languages import Languages
    from pictolex.corpus.lines import MAX_CHARACTERS, too_long
    from pictolex.translation.load import load_translator

    translator, about = load_translator(_model_file(run, pair, "translators", model, System))
    source, target = Languages.from_about(about)
    for lines in _input_batches():
        for number, line in enumerate(lines, 1):
            if len(line) > MAX_CHARACTERS:
                raise InputError(too_long(Path(STDIN), number, line))
        for line in target.detokenize(translator.translate(source.tokenize(lines), threads)):
            _print(line)


@commands.command("export-ranks")
@click.argument("sheet", type=click.Path(dir_okay=False, path_type=Path))
@run_option
@pair_option
@click.option("--sentences", type=click.IntRange(1), help="A random sample of this many.")
def export_ranks(sheet: Path, run: str | None, pair: str | None, sentences: int | None) -> None:
    """Write an .xlsx sheet on which a judge ranks test translations from A to D, blind."""
    from pictolex.explore.rank_sheet import Translations

    rows = Translations.of_run(run, pair).export(sheet, sentences)
    click.echo(f"Wrote {rows:,} translations to {sheet}.")


@commands.command("read-ranks")
@click.argument("sheets", type=FILE, nargs=-1, required=True)
@run_option
@pair_option
def read_ranks(sheets: tuple[Path, ...], run: str | None, pair: str | None) -> None:
    """Show each system's share of the ranks in the sheets that judges filled in."""
    from pictolex.explore.rank_sheet import Translations

    ranks = Translations.of_run(run, pair).read(sheets)
    click.echo("system\tA\tA+B\tA+B+C\tranked")
    for system, shares in ranks.shares.items():
        click.echo("\t".join([system, *(f"{share:.1f}" for share in shares), str(ranks.counted)]))
    if ranks.incomplete:
        click.echo(f"Left out: {ranks.incomplete} sentences that lack a rank.", err=True)


def _model_file(run: str | None, pair: str | None, folder: str, model: str, names: Any) -> Path:
    if model not in get_args(names):
        if not (model.endswith(".safetensors") and Path(model).is_file()):
            choices = ", ".join(get_args(names))
            raise PictolexError(f"{model} is no .safetensors file, nor one of {choices}.")
        return Path(model)
    from pictolex.explore.run_folder import RunFolder

    found = RunFolder.find(run)
    with_models = [own.name for own in found.pairs if (found.path / own.name / folder).is_dir()]
    if pair is None and len(with_models) == 1:
        pair = with_models[0]
    return found.file(found.pair(pair).name, folder, f"{model}.safetensors")


def _input_batches() -> Iterator[list[str]]:
    """All lines at once, so that bad input stops before any output; at a terminal, one by one."""
    from pictolex.corpus.lines import all_lines

    for content in sys.stdin.buffer if sys.stdin.isatty() else [sys.stdin.buffer.read()]:
        try:
            yield all_lines(content.decode("utf-8-sig"))
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            raise InputError(Problem(STDIN, "is not UTF-8 text; convert it first", line)) from None


def _print(line: str) -> None:
    click.echo(line.encode())  # UTF-8, like the input, whatever the locale
