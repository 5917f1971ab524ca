"""What a run leaves, and what it says."""

import csv
import json
from collections import Counter

import numpy as np
import pytest
from project import ROOT, Project, rules_of

from pictolex.captioner.words import OCCURRENCES, WordVectors
from pictolex.corpus.tables import Corpus


def test_the_lexicon_has_twenty_ranked_targets_for_every_word(finished):
    with (finished.results / "de-en/lexicon.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))

    assert list(rows[0]) == ["source", "rank", "target", "score", "confidence"]
    words = WordVectors.load(finished.results / "languages/de/words.parquet").words
    assert Counter(row["source"] for row in rows) == dict.fromkeys(words, 20)
    assert [row["rank"] for row in rows[:20]] == [str(rank) for rank in range(1, 21)]


def test_each_occurrence_points_at_its_word_and_its_weights_sum_to_one(finished):
    folder = finished.results / "languages/de"
    corpus = Corpus.load(folder / "captions.parquet", folder / "vocabulary.parquet")
    captions, rows = (
        corpus.captions.to_pylist(),
        OCCURRENCES.read(folder / "occurrences.parquet").to_pylist(),
    )

    for row in rows:
        caption = captions[row["caption"]]
        assert (caption["tokens"][row["position"]], caption["digest"]) == (
            row["word"],
            row["digest"],
        )
        assert sum(row["weights"]) == pytest.approx(1, abs=1e-4)
    assert Counter(row["word"] for row in rows) == dict(
        zip(corpus.words, np.minimum(corpus.counts, 64), strict=True)
    )


def test_shards_add_up_to_the_whole(project, finished):
    project.set("photos_per_job", 16)

    ran = project.jobs_run("results/small/languages/de/words.parquet")

    assert {"encode_photos/3", "localize/de.1"} <= ran
    whole, sharded = (
        WordVectors.load(p.results / "languages/de/words.parquet") for p in (finished, project)
    )
    np.testing.assert_array_equal(sharded.localized, whole.localized)
    np.testing.assert_allclose(sharded.visual, whole.visual, atol=0.01)


def test_any_direction_is_a_target_and_needs_no_gold(project):
    ran = project.jobs_run("results/small/en-de/metrics/cnn-avgmax.json")

    assert rules_of(ran) == {"rank_by_photos", "gather_gold", "evaluate_lexicon"}
    assert (
        json.loads((project.results / "en-de/metrics/cnn-avgmax.json").read_text())["dictionaries"]
        == {}
    )


def test_all_problems_are_reported_before_any_work(tmp_path):
    project = Project.create(tmp_path)
    (tmp_path / "data/de/captions.tsv").write_bytes(
        "image\tcaption\na.jpg\tgrün\n".encode("cp1252")
    )
    project.set("languages.en.images", "data/nowhere")
    project.set("pairs.de-en.gold", "data/missing.txt")

    output = project.run("results/small/de-en/lexicon.tsv", fails=True)

    for cause in ("data/de/captions.tsv, line 2", "encoding", "data/nowhere", "data/missing.txt"):
        assert cause in output.rsplit("Complete log", 1)[0]
    assert {name.split("/")[0] for name in project.outputs()} == {"checks"}


def test_hyphenated_and_unquoted_language_codes(tmp_path):
    project = Project.create(tmp_path)
    (tmp_path / "config.yaml").write_text(
        "run: small\n"
        "languages:\n"
        "  no: {captions: data/de/captions.tsv, images: data/de/images}\n"
        "  pt-BR: {captions: data/fr/captions.tsv, images: data/fr/images}\n"
        "pairs: {pt-BR-no: }\n"
    )

    assert {"tokenize/no", "tokenize/pt-BR", "lexicon/pt-BR-no"} <= project.jobs_due()


def test_the_demo_is_the_default_and_only_the_default(tmp_path):
    project = Project(tmp_path)
    project.command[-1] = "snakemake"

    output = project.call(
        "-s", ROOT / "Snakefile", "-n", "--config", "demo={images_per_language: 8}"
    )

    assert "results/demo/ja-en/lexicon.tsv" in output
