"""Checks a pair's parallel text, held-out sentences and gold links before anything is trained."""

from pathlib import Path

import numpy as np

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.languages import Languages
from pictolex.alignment.parallel import Pair, read_pairs, read_references
from pictolex.alignment.sentences import tokenize_pairs
from pictolex.config.parallel import HeldOutFiles, ParallelFiles, ParallelSettings
from pictolex.corpus.checks import Check
from pictolex.corpus.lines import MAX_CHARACTERS, too_long
from pictolex.errors import Problem
from pictolex.evaluation.links import read_gold_links

# The lengths of sentences and their translations correlate at 0.6 to 0.95.
WINDOW, LEAST_CORRELATION = 500, 0.15


def check_parallel(settings: ParallelSettings, languages: Languages, max_length: int) -> Check:
    check = Check(f"{languages.source.code}-{languages.target.code} sentences")
    pairs: list[Pair] = []
    if settings.parallel:
        with check.gathering():
            pairs = read_pairs(settings.parallel, languages)
            bitext = Bitext.from_sentences(*tokenize_pairs(pairs, languages))
            _check_training(settings.parallel, pairs, bitext, max_length, check)
            if settings.gold_links:
                _check_gold_links(settings.gold_links, pairs, bitext, check)
    for name, files in (("dev", settings.dev), ("test", settings.test)):
        if files:
            with check.gathering():
                _check_held_out(name, files, languages, pairs, check)
    return check


def _check_training(
    files: ParallelFiles, pairs: list[Pair], bitext: Bitext, max_length: int, check: Check
) -> None:
    usable = bitext.usable(max_length)
    overlong = np.maximum(bitext.source.lengths, bitext.target.lengths) > max_length
    overlong |= np.array([max(map(len, pair)) > MAX_CHARACTERS for pair in pairs], bool)
    empty = ~usable & ~overlong
    check.note("Pairs with an empty side were left out of training", _numbered(empty))
    message = f"Pairs of more than {max_length} words (`alignment.max_length`) were left out"
    check.note(message, _numbered(overlong))
    check.statistics |= {
        "pairs": len(pairs),
        "empty": int(empty.sum()),
        "overlong": int(overlong.sum()),
        "tokens": [len(side.tokens) for side in bitext.sides],
        "types": [len(side.words) for side in bitext.sides],
    }
    if not usable.any():
        cause = f"holds no pair with 1 to {max_length} words on both sides"
        check.refuse([Problem(_first(files), cause)])

    rows, stretches = np.flatnonzero(usable), []
    for window in np.array_split(rows, len(rows) // WINDOW) if len(rows) >= WINDOW else []:
        lengths = np.array([list(map(len, pairs[n])) for n in window]).T
        if lengths.std(axis=1).all() and np.corrcoef(lengths)[0, 1] < LEAST_CORRELATION:
            stretches.append(f"pairs {window[0] + 1} to {window[-1] + 1}")
    check.note("The sides' lengths are unrelated here; lines may be out of step", stretches)


def _check_gold_links(path: Path, pairs: list[Pair], bitext: Bitext, check: Check) -> None:
    gold = read_gold_links(path)
    check.statistics["gold_sentences"] = len(gold)
    if len(gold) > len(pairs):
        check.refuse([Problem(path, f"has {len(gold)} lines for {len(pairs)} sentence pairs")])
        return
    split, outside = [], []
    for n, links in enumerate(gold):
        size = [len(side[n]) for side in bitext.sides]
        if links.possible and size != [len(side.split()) for side in pairs[n]]:
            cause = "counts words between spaces, which the tokenizer splits further"
            split.append(Problem(path, f"{cause}; set `tokenizer.method` to `whitespace`", n + 1))
        elif wrong := sorted((i, j) for i, j in links.possible if i >= size[0] or j >= size[1]):
            cause = "{}-{} is outside a pair of {} and {} words".format(*wrong[0], *size)
            outside.append(Problem(path, f"{cause}; count from 0, source first", n + 1))
    check.refuse(split[:1] or outside)


def _check_held_out(
    name: str, files: HeldOutFiles, languages: Languages, training: list[Pair], check: Check
) -> None:
    sources, references = read_references(files, languages)
    sentences = list(zip(sources, references, strict=True))
    texts = ((n, text) for n, (source, own) in enumerate(sentences, 1) for text in (source, *own))
    check.refuse([too_long(_first(files), n, t) for n, t in texts if len(t) > MAX_CHARACTERS])
    if not any(source.strip() and own for source, own in sentences):
        check.refuse([Problem(_first(files), "holds no sentence with a reference translation")])
    check.statistics[f"{name}_sentences"] = len(sources)
    unscored = np.array([bool(source.strip()) and not own for source, own in sentences])
    check.note(f"Sentences of `{name}` that have no reference are not scored", _numbered(unscored))
    trained = {source.strip() for source, _ in training} - {""}
    seen = np.array([source.strip() in trained for source in sources])
    check.note(f"Sentences of `{name}` are also in the training text", _numbered(seen))


def _numbered(chosen: np.ndarray) -> list[str]:
    return [f"pair {n + 1}" for n in np.flatnonzero(chosen)]


def _first(files: ParallelFiles) -> Path:
    return (files.both or files.source)[0]
