"""The tables of docs/refinement.md, from a finished `photos` run."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lexicon_trials import Trial, row

from pictolex.config.refinement import EvidenceWeights
from pictolex.corpus.language import load_language
from pictolex.corpus.word_pairs import WordPair
from pictolex.explore.run_folder import RunFolder

TUNING_PAIRS = ("de-en", "cs-en")


def without(*evidence: str) -> dict[str, dict[str, float]]:
    return {"weights": dict.fromkeys(evidence, 0)}


def ablation(run: RunFolder) -> None:
    trials = [Trial.of(run, pair).with_captioner() for pair in TUNING_PAIRS]
    changes = {
        "nothing": {},
        **{name: without(name) for name in EvidenceWeights.model_fields if name != "shared_photos"},
        "relatives": {"relatives": False},
        "all rounds but one": {"rounds": 1},
        "the captioner": without("linguistic", "localized"),
        "the captioner and the photos": without("linguistic", "localized", "photos"),
        "those and spelling": without("linguistic", "localized", "photos", "spelling"),
    }
    row("Removed", *TUNING_PAIRS, "Log loss on both")
    for name, settings in changes.items():
        outcomes = [trial.outcome(**settings) for trial in trials]
        row(name, *(o.precision for o in outcomes), f"{np.mean([o.loss for o in outcomes]):.3f}")


def confidence(run: RunFolder) -> None:
    edges = [0, 0.2, 0.4, 0.6, 0.8, 1]
    row("Pair", "P@1", "Mean confidence", "Most confident third", *(f"{e} up" for e in edges[:-1]))
    for pair in run.pairs:
        found = Trial.of(run, pair.name).with_captioner().outcome()
        band = np.digitize(found.confidence, edges[1:-1])
        bands = [found.right[band == number] for number in range(len(edges) - 1)]
        row(
            *(pair.name, found.precision, 100 * found.confidence.mean()),
            found.most_confident(1 / 3),
            *(f"{right.sum()} of {len(right)}" for right in bands),
        )


def known(run: RunFolder) -> None:
    """Every row is scored on the same words: those outside the largest list."""
    trial = Trial.of(run, "de-en").with_captioner()
    source, target = trial.corpora
    listed = [w for w in source.words if not trial.gold.get(w, set()).isdisjoint(target.words)]
    choices = {"most frequent": listed, "random": np.random.default_rng(0).permutation(listed)}
    row("Known words", "Test words", "None", "50", "200")
    for name, words in choices.items():
        rest = replace(trial, gold={word: trial.gold[word] for word in words[200:]})
        outcomes = [
            rest.outcome([WordPair(w, t, "right", 0) for w in words[:size] for t in trial.gold[w]])
            for size in (0, 50, 200)
        ]
        row(name, len(rest.gold), *(outcome.precision for outcome in outcomes))


def shared(run: RunFolder) -> None:
    """The same languages without their split, so that every photo has captions in both."""
    trial, settings = Trial.of(run, "de-en"), run.settings
    tables = []
    for code in trial.codes:
        language = settings.languages[code].model_copy(update={"only_images": None})
        captions = load_language(code, language, settings.cache_dir, settings.seed).captions
        tables.append(captions.filter(pc.field("split") == "train"))
    german = pc.field("digest").isin(trial.corpora[0].photos)
    same = trial.with_captions(*(table.filter(german) for table in tables))
    row("Photos a side", "Shared", "Test words", "P@1", "Without `shared_photos`")
    for own in (trial, same, trial.with_captions(*tables)):
        ours, theirs = (set(corpus.photos) for corpus in own.corpora)
        found, blind = own.outcome(), own.outcome(**without("shared_photos"))
        row(len(ours), len(ours & theirs), len(found.right), found.precision, blind.precision)


def robustness(run: RunFolder) -> None:
    """`quick`, with the German changed as another language might differ from it."""
    trial, rng = Trial.of(run, "de-en"), np.random.default_rng(0)
    source, target = (corpus.captions for corpus in trial.corpora)
    tokens = source["tokens"].to_pylist()
    everything = iter(rng.permutation([word for caption in tokens for word in caption]).tolist())

    def other_script(word: str) -> str:
        return "".join(chr(0x1200 + ord(c) % 256) if c.isalpha() else c for c in word)

    changes = {
        "none": (tokens, str),
        "word order reversed": ([caption[::-1] for caption in tokens], str),
        "words shuffled in each caption": ([rng.permutation(c).tolist() for c in tokens], str),
        "another alphabet": (tokens, other_script),
        "each word backwards": (tokens, lambda word: word[::-1]),
        "captions given to random photos": ([tokens[i] for i in rng.permutation(len(tokens))], str),
        "words dealt out at random": ([[next(everything) for _ in c] for c in tokens], str),
    }
    row("Change", "P@1", "Mean confidence", "Verdict's expected precision")
    for name, (captions, spell) in changes.items():
        column = pa.array([list(map(spell, caption)) for caption in captions])
        changed = trial.with_captions(source.drop("tokens").append_column("tokens", column), target)
        found = replace(changed, gold={spell(w): t for w, t in trial.gold.items()}).outcome()
        row(name, found.precision, 100 * found.confidence.mean(), 100 * found.expected)


if __name__ == "__main__":
    tables = {table.__name__: table for table in (ablation, confidence, known, shared, robustness)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="such as results/photos")
    parser.add_argument("table", choices=tables)
    options = parser.parse_args()
    tables[options.table](RunFolder.find(options.run))
