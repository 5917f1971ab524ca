"""Exactly what changed is recomputed."""

import shutil
import time

import pytest
from PIL import Image
from project import ROOT, Project, rules_of

REPORT = {"report"}
SETTINGS = {"record_settings", *REPORT}
SCORING = {"evaluate_lexicon", "gather_metrics", *REPORT}
RANKING = {"rank_by_captioner", "rank_by_photos", *SCORING}
REFINEMENT = {"refine", "lexicon", *SCORING}
FROM_LOCALIZING = {"localize", "gather_words", "illustrate_words", "rank_by_captioner", *REFINEMENT}
FROM_TRAINING = {"train", "generate_captions", "evaluate_captions", *FROM_LOCALIZING}
CHECKS = {"check_language", "check_dictionary", "check", *REPORT}
FROM_TEXT = {"tokenize", "gather_gold", *CHECKS, *FROM_TRAINING, *RANKING}


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def append_to(path, text):
    path.write_text(path.read_text() + text)


def first_photo(project):
    return min((project.folder / "data/de/images").iterdir())


def own_code(project):
    """Give the project a copy of pictolex to edit."""
    copy = project.folder / "checkout"
    if not copy.exists():
        for name in ("src", "workflow", "profiles", "envs"):
            shutil.copytree(ROOT / name, copy / name)
        shutil.copy(ROOT / "Snakefile", copy)
        project.environment["PYTHONPATH"] = str(copy / "src")
    return copy


def setting(path, value):
    return lambda project: project.set(path, value)


def code_edit(module, text="\nEDITED = True\n"):
    return lambda project: append_to(own_code(project) / "src/pictolex" / module, text)


def harmless_changes(project):
    def reordered(node):
        return {k: reordered(node[k]) for k in reversed(node)} if isinstance(node, dict) else node

    project.write_config(reordered(project.config))
    replace_in(project.folder / "config.yaml", "0.0001", "1e-4")
    code_edit("captioner/model.py", "# A comment.\n")(project)
    for folder in ("data", "checkout", "results"):
        for path in sorted((project.folder / folder).rglob("*")):
            path.touch()
    time.sleep(0.05)  # so that this folder is surely newer than the report made from it
    (project.results / "report/languages/.snakemake_timestamp").touch()


def gold_edit(project):
    append_to(project.folder / "data/gold/de-en.tsv", "ein\tone\n")


def gold_and_captioner(project):
    gold_edit(project)
    project.set("captioner.dropout", 0.1)


def caption_edit(project):
    append_to(project.folder / "data/de/captions.tsv", f"{first_photo(project).name}\tEin Bild.\n")


def photo_added(project):
    Image.new("RGB", (64, 64), "teal").save(project.folder / "data/de/images/new.png")
    append_to(project.folder / "data/de/captions.tsv", "new.png\tEin Bild.\n")


def photo_replaced(project):
    """With its old time, as an archive restores it."""
    replacement = project.folder / "replacement.jpg"
    Image.new("RGB", (64, 64), "navy").save(replacement)
    shutil.copystat(first_photo(project), replacement)
    shutil.copy2(replacement, first_photo(project))


def photo_removed(project):
    first_photo(project).unlink()


def photo_renamed(project):
    photo, captions = first_photo(project), project.folder / "data/de/captions.tsv"
    captions.write_text(captions.read_text().replace(photo.name, "renamed.jpg"))
    photo.rename(photo.with_name("renamed.jpg"))


def folder_moved(project):
    (project.folder / "data/en/images").rename(project.folder / "data/elsewhere")
    project.set("languages.en.images", "data/elsewhere")


CHANGES = {
    "nothing that matters": (harmless_changes, set()),
    "a gold dictionary": (gold_edit, {"check_dictionary", "check", "gather_gold", *SCORING}),
    "a ranking setting": (setting("ranking.neighbours", 3), RANKING | SETTINGS),
    "a refinement setting": (setting("refinement.rounds", 3), REFINEMENT | SETTINGS),
    "a new pair": (setting("pairs.en-de", {}), {"gather_gold", *RANKING, *REFINEMENT, *SETTINGS}),
    "a captioner setting": (setting("captioner.width", 24), FROM_TRAINING | SETTINGS),
    "gold and a captioner setting": (
        gold_and_captioner,
        {"check_dictionary", "check", "gather_gold", *FROM_TRAINING, *SETTINGS},
    ),
    "one caption": (caption_edit, FROM_TEXT),
    "a tokenizer setting": (
        setting("languages.de.tokenizer.method", "unicode"),
        FROM_TEXT | SETTINGS,
    ),
    "a photo added": (photo_added, {"encode_photos", *FROM_TEXT}),
    "a photo replaced": (photo_replaced, {"encode_photos", *FROM_TEXT}),
    "a photo removed": (photo_removed, {"encode_photos", *FROM_TEXT}),
    "a photo renamed": (photo_renamed, FROM_TEXT),
    "a folder moved": (folder_moved, CHECKS | SETTINGS),
    "the encoder": (
        setting("encoder.image_size", 96),
        {"fetch_weights", "encode_photos", *FROM_TRAINING, *RANKING, *SETTINGS},
    ),
    "the report's code": (code_edit("report/page.py"), REPORT),
    "Algorithm 1's code": (code_edit("captioner/localization.py"), FROM_LOCALIZING),
    "training's code": (code_edit("captioner/checkpoints.py"), FROM_TRAINING),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_makes_exactly_its_jobs_due(project, change):
    make, expected = CHANGES[change]
    make(project)

    due = project.jobs_due()

    assert rules_of(due) == expected
    assert "tokenize/en" not in due


def test_losing_snakemakes_records_leaves_nothing_stale(project):
    shutil.rmtree(project.folder / ".snakemake")
    project.set("captioner.width", 24)

    assert "train/joint" in project.jobs_due()


def test_a_mistake_in_gold_stops_the_run_and_its_fix_retrains_nothing(project):
    gold = project.folder / "data/gold/de-en.tsv"
    right = gold.read_text()
    gold.write_text("".join("\t".join(x.split("\t")[::-1]) + "\n" for x in right.splitlines()))
    assert "swapped" in project.run(fails=True)

    gold.write_text(right)

    assert "train/joint" not in project.jobs_due()


@pytest.mark.system
def test_every_change_in_turn_runs_exactly_its_jobs_and_ends_as_a_clean_run(project, tmp_path):
    for change, (make, expected) in CHANGES.items():
        make(project)
        before = project.cached_shards()

        ran = project.jobs_run()

        assert rules_of(ran) == expected, change
        assert before.items() <= project.cached_shards().items(), change
        new_bytes = sum(path.stat().st_size for path in project.cached_shards().keys() - before)
        if change != "the encoder":
            one_photo = 2 * 2 * 512 * 2
            assert new_bytes == one_photo * (change in ("a photo added", "a photo replaced")), (
                change
            )

    before = project.cached_shards()
    project.set("encoder.image_size", 64)
    project.run()
    project.run("--config", "run=second", "--", "features")
    assert project.cached_shards() == before

    clean = Project(tmp_path / "clean", environment=project.environment)
    shutil.copytree(project.folder / "data", clean.folder / "data")
    clean.write_config(project.config)
    clean.run()
    ours, theirs = project.outputs(), clean.outputs()
    assert [name for name in theirs if ours[name] != theirs[name]] == []
