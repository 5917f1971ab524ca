"""`best` on an invented pair: adjectives follow nouns, verbs come last, and there is no article."""

from dataclasses import replace

import numpy as np
import pytest

from pictolex.alignment.agreement import train_best
from pictolex.alignment.bitext import Bitext, Text
from pictolex.alignment.links import Links
from pictolex.config.alignment import FAST
from pictolex.config.translation import (
    BackTranslationSettings,
    NetworkSettings,
    PhraseSearchSettings,
    TargetSettings,
    TranslationSettings,
)
from pictolex.lexicon.scores import Product, Scores
from pictolex.translation.best.network import read_network, write_network
from pictolex.translation.best.training import Recipe
from pictolex.translation.language_model.arpa import write_arpa
from pictolex.translation.load import load_translator
from pictolex.translation.phrases.model import WEIGHTS
from pictolex.translation.phrases.training import learn_target
from pictolex.translation.translator import save_translator
from pictolex.translation.unsupervised.bootstrapped import add_links
from pictolex.translation.unsupervised.rounds import back_translate
from pictolex.translation.unsupervised.synthetic import (
    FUNCTION_WORDS,
    SOURCE_TEXT,
    TARGET_TEXT,
    Synthetic,
)

ADJECTIVES, VERBS = ["red", "old", "big", "wet"], ["sees", "holds", "paints"]
AGENTS, THINGS = ["man", "girl", "dog", "cook"], ["ball", "hat", "kite", "drum"]
WORDS = [*AGENTS, *THINGS, *ADJECTIVES, *VERBS]
SETTINGS = TranslationSettings(
    language_models=TargetSettings(order=3, classes=6, class_order=6),
    search=PhraseSearchSettings(beam=10, tries=60),
    tuning_rounds=2,
)
NETWORK = NetworkSettings(
    min_pairs=1,
    min_count=5,
    width=32,
    epochs=8,
    batch_words=100,
    learning_rate=0.02,
    precision="float32",
)


def pairs(count, seed):
    random, sources, targets = np.random.default_rng(seed), [], []
    for _ in range(count):
        agent, thing, verb = (str(random.choice(kind)) for kind in (AGENTS, THINGS, VERBS))
        first, second = (random.choice(ADJECTIVES, random.integers(2)).tolist() for _ in range(2))
        sources.append([word.upper() for word in (agent, *first, thing, *second, verb)])
        targets.append(["the", *first, agent, verb, "the", *second, thing])
    return sources, targets


def share_right(translator):
    sources, targets = pairs(60, seed=9)
    return np.mean([a == b for a, b in zip(translator.translate(sources), targets, strict=True)])


@pytest.fixture(scope="module")
def bitext():
    sources, targets = pairs(300, seed=0)
    # Too rare for the network to have a word for it.
    sources += [[agent.upper(), "HARP", "HOLDS"] for agent in AGENTS]
    targets += [["the", agent, "holds", "the", "harp"] for agent in AGENTS]
    return Bitext.from_sentences(sources, targets)


@pytest.fixture(scope="module")
def aligner(bitext):
    return train_best(bitext, FAST)


@pytest.fixture(scope="module")
def dev():
    sources, targets = pairs(60, seed=1)
    return {"sources": sources, "references": [[words] for words in targets]}


@pytest.fixture(scope="module")
def network(bitext, tmp_path_factory):
    path = tmp_path_factory.mktemp("best") / "network.safetensors"
    write_network(path, bitext, NETWORK, synthetic=False)
    return read_network(path)


@pytest.fixture(scope="module", params=["phrases", "network"])
def translator(request, bitext, aligner, network):
    recipe = Recipe(SETTINGS, network if request.param == "network" else None)
    return recipe.from_parallel(bitext, aligner)


def test_it_learns_words_and_their_order(translator):
    assert share_right(translator) > 0.9


def test_every_line_is_answered_and_unknown_words_pass_through(translator):
    long = ["MAN", "BALL", "SEES", "."] * 100
    lines = [[], ["Zoë"], ["DOG", "RED", "Zoë", "SEES"], long, [], ["GIRL", "HARP", "SEES"]]
    empty, alone, among, pieces, also_empty, rare = translator.translate(lines)
    assert empty == also_empty == []
    assert "Zoë" in alone
    assert {"Zoë", "dog", "red", "sees"} <= set(among)
    assert pieces.count("man") == pieces.count(".") == 100
    assert {"girl", "sees", "harp"} <= set(rare)
    assert translator.translate([long]) == [pieces]
    assert translator.translate([[]]) == [[]]
    assert translator.translate([]) == []


def test_a_stored_translator_is_the_same_on_any_threads(translator, tmp_path):
    save_translator(tmp_path / "best.safetensors", translator, note="kept")
    loaded, about = load_translator(tmp_path / "best.safetensors")
    sources = pairs(40, seed=5)[0]
    assert loaded.translate(sources, threads=2) == translator.translate(sources)
    assert about == {"note": "kept"}


def test_the_network_mends_bad_drafts(bitext, aligner, network):
    translator = Recipe(SETTINGS, network).from_parallel(bitext, aligner)
    word_for_word = replace(
        translator,
        search=PhraseSearchSettings(window=0),
        weights=np.array([*(WEIGHTS | {"phrases": 20.0}).values()]),
    )
    assert share_right(replace(word_for_word, rewriter=None)) < 0.1
    assert share_right(word_for_word) > 0.6


def test_tuning_keeps_no_network_that_does_harm(bitext, aligner, dev, tmp_path):
    misled = Bitext(bitext.source, bitext.target.select(np.arange(len(bitext))[::-1]))
    write_network(tmp_path / "n", misled, NETWORK.model_copy(update={"epochs": 1}), synthetic=True)
    translator = Recipe(SETTINGS, read_network(tmp_path / "n"), dev).from_parallel(bitext, aligner)
    assert translator.rewriter is None
    assert share_right(translator) > 0.95


def test_a_short_text_gets_no_network(bitext, tmp_path):
    write_network(tmp_path / "network", bitext, NetworkSettings(), synthetic=False)
    assert read_network(tmp_path / "network") is None


def test_an_arpa_file_chooses_among_translations(tmp_path):
    bitext = Bitext.from_sentences([["A"], ["A"], ["B"]] * 9, [["a"], ["an"], ["b"]] * 9)
    for preferred in ("a", "an"):
        text = Text.from_sentences([["new"], *[[preferred]] * 20])
        write_arpa(tmp_path / "lm.arpa", learn_target(text, TargetSettings()).word_model)
        recipe = Recipe(SETTINGS, arpa=tmp_path / "lm.arpa")
        translator = recipe.from_parallel(bitext, train_best(bitext, FAST))
        assert translator.translate([["A"], ["new"]]) == [[preferred], ["new"]]


def test_back_translation_corrects_the_lexicon_it_starts_from(tmp_path):
    source, target = pairs(400, seed=2)[0], pairs(400, seed=3)[1]
    odds = np.random.default_rng(0).random((len(WORDS), len(WORDS) + 1)).astype(np.float32)
    odds += 6 * np.eye(*odds.shape, dtype=np.float32)
    # The best guess for "RED" is a verb, which only its place in sentences can show to be wrong.
    odds[WORDS.index("red"), WORDS.index("paints")] = odds[WORDS.index("red")].max() + 0.2
    words = [word.upper() for word in WORDS], [*WORDS, "the"]
    lexicon = Scores(*words, {"context": Product(odds, np.eye(odds.shape[1], dtype=np.float32))})
    texts = Text.from_sentences(source), Text.from_sentences(target)
    for threads in (1, 3):
        made = back_translate(*texts, lexicon, BackTranslationSettings(rounds=2), threads=threads)
        made.save(tmp_path / str(threads))
    assert (tmp_path / "1").read_bytes() == (tmp_path / "3").read_bytes()

    synthetic = Synthetic.load(tmp_path / "1")
    assert sorted(synthetic.into_real_text(0).target.sentences()) == sorted(target)
    best = add_links(lexicon, synthetic).rows(np.arange(len(WORDS))).argmax(axis=1)
    assert best.tolist() == list(range(len(WORDS)))
    translator = Recipe(SETTINGS, target_text=target).from_synthetic(synthetic)
    assert share_right(translator) > 0.8
    save_translator(tmp_path / "best", translator)
    inflected = load_translator(tmp_path / "best")[0].translate([["COOKS", "KITE", "HOLDS"]])
    assert inflected == [["the", "cook", "holds", "the", "kite"]]


def test_the_network_sees_synonyms_that_the_decoder_never_chose():
    common = [f"word{n}" for n in range(FUNCTION_WORDS)]
    source = [[*common, "VAN"]] * 50 + [[*common, "LORRY"]] * 200 + [common]
    target = [[*common, "truck"]] * 250 + [common]
    links = Links.from_lists([[(n, n) for n in range(len(words))] for words in source])
    origins = np.repeat([SOURCE_TEXT, TARGET_TEXT], [50, 201])
    synthetic = Synthetic(Bitext.from_sentences(source, target), links, origins, 0.0, None)

    varied = list(synthetic.into_real_text(0).source.sentences())

    assert all(words[: len(common)] == common for words in varied)
    assert 70 < sum(words[-1] == "VAN" for words in varied) < 130
