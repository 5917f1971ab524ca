"""`quick`, known pairs and gold, through the workflow."""

import shutil

from project import RUN, rules_of

from pictolex.lexicon.reading import read_lexicon

LEXICON = f"results/{RUN}/de-en/lexicon.tsv"


def test_quick_trains_nothing(project):
    shutil.rmtree(project.results)
    project.write_config(project.config | {"method": "quick", "compare": None})

    due = rules_of(project.jobs_due())

    assert "refine" in due
    assert not due & {"train", "localize"}


def test_another_gold_file_gives_the_same_lexicon(project, finished):
    gold = project.folder / "data/gold/de-en.tsv"
    pairs = [line.split("\t") for line in gold.read_text("utf-8").splitlines()]
    wrong = (f"{word}\t{other}\n" for (word, _), (_, other) in zip(pairs, pairs[7:], strict=False))
    gold.write_text("".join(wrong), "utf-8")
    shutil.rmtree(project.results / "de-en")

    project.run(LEXICON)

    assert (project.folder / LEXICON).read_bytes() == (finished.folder / LEXICON).read_bytes()


def test_a_review_reruns_the_refinement_alone_and_is_obeyed(project):
    first, _, third = read_lexicon(project.folder / LEXICON).slice(0, 3).to_pylist()
    verdicts = [f"{e['source']}\t{e['target']}\t{v}\n" for e, v in ((first, "no"), (third, "yes"))]
    (project.folder / "known.tsv").write_text("".join(verdicts), "utf-8")
    project.set("pairs.de-en.known", "known.tsv")

    assert rules_of(project.jobs_run(LEXICON)) == {"check_known", "check", "refine", "lexicon"}

    entries = read_lexicon(project.folder / LEXICON).slice(0, 20).to_pylist()
    assert (entries[0]["target"], entries[0]["confidence"]) == (third["target"], 1)
    assert first["target"] not in [entry["target"] for entry in entries]
