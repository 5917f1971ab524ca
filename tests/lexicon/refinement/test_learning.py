import numpy as np
import pytest
from toy_languages import GREEK, HELPERS, ToyLanguage, corpus_of, draw_scenes, features_of

from pictolex.captioner.words import WordVectors
from pictolex.config.refinement import EvidenceWeights, RefinementSettings
from pictolex.corpus.word_pairs import WordPair
from pictolex.lexicon.reading import read_lexicon
from pictolex.lexicon.refinement.confidence import VERDICT, write_with_confidence
from pictolex.lexicon.refinement.learning import refine
from pictolex.lexicon.scores import Scores
from pictolex.lexicon.table import best_candidates

# Another script and the opposite word order.
SOURCE, TARGET = ToyLanguage(1, GREEK, backwards=True), ToyLanguage(2)
OURS, THEIRS = draw_scenes(600, 1), draw_scenes(600, 2)
SOURCE_ROWS, TARGET_ROWS = SOURCE.rows(OURS), TARGET.rows(THEIRS)
NOTHING = dict.fromkeys(EvidenceWeights.model_fields, 0)


def learn(source=SOURCE_ROWS, target=TARGET_ROWS, noise=1, known=(), vectors=None, **settings):
    corpora = corpus_of(source), corpus_of(target)
    features = tuple(features_of(corpus, OURS + THEIRS, noise) for corpus in corpora)
    return refine(corpora, features, RefinementSettings(**settings), vectors, known), *corpora


def accuracy(learned, meanings=SOURCE.words):
    scores = learned[0]
    targets = best_candidates(scores)[0][:, 0]
    best = {s: scores.target_words[t] for s, t in zip(scores.source_words, targets, strict=True)}
    return np.mean([best.get(SOURCE.words[m]) == TARGET.words[m] for m in meanings])


def written(learned, folder):
    write_with_confidence(folder / "lexicon.tsv", folder / "verdict.json", *learned)
    return read_lexicon(folder / "lexicon.tsv").to_pandas(), VERDICT.read(folder / "verdict.json")


def test_it_learns_what_photos_alone_cannot_show():
    learned, looks = learn(), learn(weights=NOTHING | {"photos": 15})

    assert accuracy(learned) > 0.95
    assert accuracy(learned, HELPERS) == 1
    assert accuracy(looks) < 0.8


@pytest.mark.parametrize("named", [True, False], ids=["captions", "plain text"])
def test_words_never_seen_with_a_photo_are_translated(named):
    unseen = ["action3", "place4", "creature2"]

    def rows(language, scenes):
        hidden = [scene for scene in scenes if set(scene) & set(unseen)]
        shown = [scene for scene in scenes if scene not in hidden]
        return language.rows(shown) + language.rows(hidden, photos=False, named=named)

    assert accuracy(learn(rows(SOURCE, OURS), rows(TARGET, THEIRS)), unseen) == 1


def test_text_on_other_subjects_does_no_harm():
    rng = np.random.default_rng(0)
    words = [*TARGET.words.values(), *(f"other{number}" for number in range(150))]
    text = [(None, None, rng.choice(words, 8).tolist()) for _ in range(5000)]

    assert accuracy(learn(target=TARGET_ROWS + text)) > 0.95


def test_photos_captioned_in_both_languages_need_no_features():
    weights = NOTHING | {"shared_photos": 1, "rivals": 1, "frequency": 1}

    assert accuracy(learn(target=TARGET.rows(OURS), weights=weights)) > 0.9
    assert "shared" not in learn(rounds=1)[0].terms


def test_the_captioners_vectors_count():
    rng = np.random.default_rng(0)
    by_meaning = {meaning: rng.normal(size=32) for meaning in SOURCE.words}

    def vectors(language, rows):
        words, meanings = corpus_of(rows).words, {w: m for m, w in language.words.items()}
        matrix = np.array([by_meaning[meanings[word]] for word in words], np.float32)
        return WordVectors(words, np.ones(len(words)), matrix, matrix)

    both = vectors(SOURCE, SOURCE_ROWS), vectors(TARGET, TARGET_ROWS)
    for kind in ("linguistic", "localized"):
        assert accuracy(learn(vectors=both, weights=NOTHING | {kind: 1})) > 0.95


def test_words_beyond_the_learning_words_are_translated_too():
    learned = learn(learning_words=60)  # enough to hold some plurals, which no photo shows
    beyond = [meaning for meaning, word in SOURCE.words.items() if word in learned[1].words[60:]]

    assert len(beyond) > 20
    assert accuracy(learned, beyond) > 0.9


def test_scores_repeat_and_survive_saving(tmp_path):
    for name in "ab":
        learn(rounds=2)[0].save(tmp_path / name)

    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert accuracy([Scores.load(tmp_path / "a")]) > 0.9


def test_confidence_is_higher_for_right_entries_and_falls_with_rank(tmp_path):
    table, verdict = written(learn(SOURCE.rows(OURS[:60]), noise=10), tmp_path)

    gold = {SOURCE.words[meaning]: word for meaning, word in TARGET.words.items()}
    first = table[table["rank"] == 1]
    right = first["source"].map(gold) == first["target"]
    assert first["confidence"][right].mean() > first["confidence"][~right].mean() + 0.1
    assert table["confidence"].between(0, 1).all()
    assert (table.groupby("source")["confidence"].diff().dropna() <= 0).all()
    assert verdict["expected_precision"] == pytest.approx(first["confidence"].mean(), abs=0.01)


@pytest.mark.parametrize("scrambled", [False, True])
def test_scrambled_captions_and_photos_are_said_to_give_no_dictionary(tmp_path, scrambled):
    rows = SOURCE_ROWS
    if scrambled:
        rng = np.random.default_rng(0)
        words = iter(rng.permutation([word for *_, caption in rows for word in caption]).tolist())
        photos = rng.permutation([photo for photo, *_ in rows]).tolist()
        rows = [(p, p, [next(words) for _ in r[2]]) for p, r in zip(photos, rows, strict=True)]

    table, verdict = written(learn(rows), tmp_path)

    assert verdict["usable"] != scrambled
    assert ("share too little" in verdict["message"]) == scrambled
    assert (table["confidence"][table["rank"] == 1].median() < 0.2) == scrambled


def test_known_pairs_are_obeyed(tmp_path):
    given, refused = SOURCE.words["creature0"], SOURCE.words["place1"]
    known = [
        WordPair(given, TARGET.words["colour0"], "wrong", 1),
        WordPair(given, TARGET.words["colour0"], "right", 2),
        WordPair(refused, TARGET.words["place1"], "wrong", 3),
        WordPair(SOURCE.words["action0"], TARGET.words["place0"], "unchecked", 4),
        WordPair("unseen", TARGET.words["place0"], "right", 5),
    ]

    table = written(learn(known=known), tmp_path)[0].set_index(["source", "rank"])

    assert table.loc[(given, 1), "target"] == TARGET.words["colour0"]
    assert table.loc[(given, 1), "confidence"] == 1
    assert TARGET.words["place1"] not in set(table.loc[refused, "target"])
    for meaning in ("action0", "colour0"):
        assert table.loc[(SOURCE.words[meaning], 1), "target"] == TARGET.words[meaning]
        assert table.loc[(SOURCE.words[meaning], 1), "confidence"] > 0.5


def test_known_pairs_teach_other_words():
    meanings = list(SOURCE.words)
    known = [WordPair(SOURCE.words[m], TARGET.words[m], "right", 1) for m in meanings[::3]]
    others = [meaning for meaning in meanings if meaning not in meanings[::3]]

    alone, steered = (accuracy(learn(noise=1000, known=k), others) for k in ([], known))

    assert steered > alone + 0.3


DEGENERATE = {
    "one word": [("1-0", "1-0", ["a"])] * 3,
    "one photo": [("1-0", "1-0", caption) for *_, caption in SOURCE_ROWS[:50]],
    "no photo": SOURCE.rows(OURS[:50], photos=False),
    "plain text alone": SOURCE.rows(OURS[:50], photos=False, named=False),
    "one caption repeated": [(scene[0], scene[0], ["a", "b", "c"]) for scene in OURS[:20]],
    "odd words": [("1-0", "1-0", ["\u0301", "x" * 300, "7", "é", "e"]), ("1-1", "1-1", [])] * 3,
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", DEGENERATE)
def test_degenerate_corpora_give_finite_scores(tmp_path, name):
    odd, usual = DEGENERATE[name], TARGET_ROWS[:200]
    for sides in ((odd, usual), (usual, odd), (odd, odd)):
        table, _ = written(learn(*sides, rounds=2), tmp_path)

        assert np.isfinite(table[["score", "confidence"]].to_numpy()).all()
        assert set(table["source"]) == set(corpus_of(sides[0]).words)
