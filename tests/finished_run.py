"""A run's folder made without training, by the stages' own writers, from awkward words."""

from contextlib import chdir
from pathlib import Path

import numpy as np
from PIL import Image

from pictolex.captioner.stored import CURVE, GENERATED
from pictolex.captioner.words import OCCURRENCES, WORDS
from pictolex.config.run import RunSettings
from pictolex.corpus.checks import Check, require_clean
from pictolex.corpus.tables import CAPTIONS, VOCABULARY, Corpus
from pictolex.evaluation.captions import CAPTION_METRICS, evaluate_captions
from pictolex.evaluation.lexicon import (
    LEXICON_METRICS,
    evaluate_lexicon,
    gather_metrics,
    read_confidence,
)
from pictolex.evaluation.lexicon_words import GoldWords
from pictolex.explore.run_folder import RunFolder
from pictolex.lexicon.scores import Product, Scores
from pictolex.lexicon.table import write_lexicon
from pictolex.report.examples import Illustrated, write_examples
from pictolex.report.page import write_report
from pictolex.storage.settings import record_settings

MARKUP = "</script><img/src=x/onerror=window.injected=1>"
# Most frequent first: a word, its translation, and the confidence in it.
ENTRIES = [
    ("hund", "dog", 0.95),
    ("läuft", "runs", 0.3),
    ("straße", "street", 0.8),
    ("كلب", "hound", 0.6),
    ("犬", "puppy", 0.5),
    ("null", "true", 0.9),
    ("007", "1/2", 0.9),
    ("=1+1", "@sum(a1)", 0.9),
    ('"so"', "<r>x</r>", 0.1),
    ("constructor", "__proto__", 0.9),
    (MARKUP, "{{7*7}}&amp;", 0.9),
]
SECRET = "A Photographer's Home Address"


def finished_run(directory, name="words", gold=True, wrong=0, entries=ENTRIES, **settings):
    """The first `wrong` words have their translations swapped around."""
    data = directory / "private folder"
    languages = {code: {"captions": "c.tsv", "images": code} for code in ("de", "en")}
    pair = {"gold": "gold.tsv" if gold else (), "known": settings.pop("known", None)}
    config = {"method": "fused", "compare": [], "languages": languages, "pairs": {"de-en": pair}}
    config |= {"run": name, "data_dir": data, **settings}
    config = RunSettings.model_validate(config, context={"data_dir": data})
    with chdir(directory):
        record_settings(config.model_dump(mode="json"), Path("results", name, "settings.json"))
    run = RunFolder(directory / "results" / name)
    sources, targets, confidence = map(list, zip(*entries, strict=True))
    corpora = [_language(run, "de", sources, data), _language(run, "en", targets, data)]

    folder, method = run.path / "de-en", config.method
    vectors = np.random.default_rng(0).normal(size=(len(entries), 64)).astype(np.float32) / 8
    moved = np.concatenate([np.roll(vectors[:wrong], 1, axis=0), vectors[wrong:]])
    terms = {"visual": Product(moved, vectors), "context": Product(moved / 2, vectors)}
    scores = Scores(sources, targets, terms)
    scores.save(folder / "scores" / f"{method}.safetensors")
    write_lexicon(
        folder / "lexicon.tsv",
        scores,
        lambda best, _: np.outer(confidence, 0.01 ** np.arange(best.shape[1])),
    )
    answers = {"gold": {source: {target} for source, target, _ in entries}} if gold else {}
    words = GoldWords.gather(answers, ("de", "en"), corpora=corpora)
    words.save(folder / "gold-words.json")
    metrics = evaluate_lexicon(scores, words, read_confidence(folder / "lexicon.tsv"), 100)
    LEXICON_METRICS.write(folder / "metrics" / f"{method}.json", metrics)
    gather_metrics({method: folder / "metrics" / f"{method}.json"}, method, folder / "metrics.json")

    check = Check("de", statistics={"tokens": 1234})
    check.note("Captions without a photo were left out", [MARKUP])
    check.write(run.path / "checks/de.json")
    require_clean([run.path / "checks/de.json"], run.path / "checks/summary.json")
    if method == "fused":
        _captioner(run, dict(zip(("de", "en"), corpora, strict=True)), vectors)
    return run


def build_report(run):
    languages = {}
    for code, language in run.settings.languages.items():
        corpus = Corpus.load(run.language(code, "captions"), run.language(code, "vocabulary"))
        occurrences = next(run.path.glob(f"languages/{code}/occurrences.parquet"), None)
        languages[code] = Illustrated(corpus, language.images, occurrences)
    folder = run.path / "report"
    write_examples(folder / "languages", languages, run.settings.report)
    write_report(run, folder / "index.html", folder / "results.html")
    return folder


def _language(run, code, words, data, photos=30):
    """Each word has one caption."""
    (data / code).mkdir(parents=True, exist_ok=True)
    exif, random = Image.Exif(), np.random.default_rng(0)
    exif[315] = SECRET
    for number in range(min(photos, len(words))):
        pixels = random.integers(0, 255, (48, 64, 3), np.uint8)
        Image.fromarray(pixels).save(data / code / f"{number}.jpg", exif=exif)
    captions = {
        "split": ["train"] * len(words),
        "image": [f"{number % photos}.jpg" for number in range(len(words))],
        "digest": [f"{code}{number % photos}" for number in range(len(words))],
        "text": [f"{word.capitalize()}, {word}x.".replace("&", "&amp;") for word in words],
        "tokens": [[word, "rare"] for word in words],
    }
    paths = [run.path / "languages" / code / f"{n}.parquet" for n in ("captions", "vocabulary")]
    CAPTIONS.write(paths[0], captions)
    VOCABULARY.write(paths[1], {"word": words, "count": 5 + 300 // np.arange(1, len(words) + 1)})
    return Corpus.load(*paths)


def _captioner(run, corpora, vectors):
    """It finds every word in the top right of four regions."""
    folder = run.path / "captioners/joint"
    epoch = {"epoch": 1, "training_loss": 3.0, "languages": {"de": 3.5, "en": 3.2}}
    CURVE.write(folder / "curve.json", {"chosen_epoch": 1, "epochs": [epoch]})
    for code, corpus in corpora.items():
        size, own = len(corpus), run.path / "languages" / code
        columns = {"word": corpus.words, "caption": range(size), "position": [0] * size}
        columns |= {"digest": corpus.captions["digest"], "weights": [[0, 1, 0, 0]] * size}
        OCCURRENCES.write(own / "occurrences.parquet", columns)
        columns |= {"count": corpus.counts, "localized": corpus.counts}
        both = dict.fromkeys(("linguistic", "visual"), vectors.tolist())
        WORDS.write(own / "words.parquet", columns | both)
        generated = corpus.captions.slice(size - 2)
        GENERATED.write(folder / "captions" / f"{code}.parquet", generated)
        scores = evaluate_captions(generated, corpus.captions, meteor=False)
        CAPTION_METRICS.write(folder / "metrics" / f"{code}.json", scores)
