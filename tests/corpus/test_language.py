import json
import shutil
import subprocess
import sys

import pytest
from PIL import Image

from pictolex.config.corpus import LanguageSettings
from pictolex.corpus.checks import SUMMARY, require_clean
from pictolex.corpus.language import check_language, load_language, write_language
from pictolex.corpus.selection import named_photos
from pictolex.corpus.tables import Corpus
from pictolex.errors import InputError


class Project:
    """Forty photos, each with a caption that holds its number."""

    def __init__(self, folder):
        self.folder, self.cache = folder, folder / "cache"
        for n in range(40):
            self.photo(f"p{n}.png", n)
        self.captions(f"p{n}.png" for n in range(40))

    def photo(self, name, n):
        path = self.folder / "photos" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (4, 4), (n, 0, 0)).save(path, "PNG")

    def write(self, name, lines):
        (self.folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return name

    def captions(self, images, name="c.tsv"):
        return self.write(name, (f"{image}\tEin Hund {n}" for n, image in enumerate(images)))

    def settings(self, **given):
        given = {"captions": "c.tsv", "images": "photos", "min_count": 1, **given}
        return LanguageSettings.model_validate(given, context={"data_dir": self.folder})

    def load(self, seed=0, **given):
        return load_language("de", self.settings(**given), self.cache, seed)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def numbers(language, *splits):
    rows = language.captions.to_pylist()
    return {int(row["tokens"][-1]) for row in rows if not splits or row["split"] in splits}


def test_tables_hold_tokens_and_a_vocabulary_of_training_text(project, tmp_path):
    text = project.write("more.txt", ["Ein Haus", "", "Haus"])
    paths = tmp_path / "captions.parquet", tmp_path / "vocabulary.parquet"
    write_language("de", project.settings(text=text, min_count=2), project.cache, 0, *paths)
    train = Corpus.load(*paths)
    assert dict(zip(train.words, train.counts, strict=True)) == {"ein": 39, "hund": 38, "haus": 2}
    assert (len(train), len(train.photos)) == (40, 38)
    assert len(Corpus.load(*paths, "validation").photos) == 2


@pytest.mark.parametrize(
    ("written", "file"),
    [
        ("x1.jpg", "X1.JPG"),
        ("x1.jpg", "x1.webp"),
        ("x1", "trip/day 1/x1.jpeg"),
        ("x.1", "x.1.jpg"),
        ("C:\\Users\\me\\trip\\x1.jpg", "trip/x1.jpg"),
        ("https://example.org/img/x%201.jpg?size=2", "x 1.jpg"),
        ("caf\u00e9.jpg", "cafe\u0301.jpg"),
        ("139", "000000000139.jpg"),
    ],
)
def test_names_match_as_users_hold_them(project, written, file):
    project.photo(file, 99)
    (project.folder / "photos" / file).with_suffix(".txt").write_text("notes")
    project.captions([written])
    assert project.load().captions["image"].to_pylist() == [file]


def test_ambiguous_names_are_errors_unless_the_files_are_identical(project):
    project.photo("cats/x.jpg", 98)
    project.photo("dogs/x.jpg", 98)
    project.captions(["p0.png", "x.jpg"])
    assert numbers(project.load()) == {0, 1}
    project.photo("dogs/x.jpg", 99)
    with pytest.raises(InputError, match=r"line 2: .* could be cats/x.jpg or dogs/x.jpg"):
        project.load()
    project.captions(["a/p0.png", "b/p0.png"])
    with pytest.raises(InputError, match=r"both match p0\.png"):
        project.load()


def test_a_missing_photo_does_not_borrow_its_neighbour(project):
    project.photo("cats/x.jpg", 99)
    project.captions(["p0.png", "p0.jpg", "dogs/x.jpg"])
    assert numbers(project.load(missing_images="drop")) == {0}


def test_missing_and_broken_photos_follow_the_setting(project):
    (project.folder / "photos/p0.png").unlink()
    (project.folder / "photos/p1.png").write_bytes(b"")
    few = project.load()
    assert numbers(few) == set(range(2, 40))
    assert [note.items for note in few.check.notes] == [["p0.png"], ["p1.png is not an image"]]
    with pytest.raises(InputError, match=r"c.tsv, line 1: the image 'p0.png' is not in"):
        project.load(missing_images="error")

    project.captions([*(f"p{n}.png" for n in range(39)), ""])
    with pytest.raises(InputError, match=r"3 of the 40 images.*5%.*`missing_images`"):
        project.load()
    assert numbers(project.load(missing_images="drop")) == set(range(2, 39))
    kept = project.load(missing_images="keep")
    assert {"0", "1", "39"} <= set(kept.check.words)
    assert kept.captions["digest"].null_count == 3


def test_validation_captions_never_enter_training(project):
    shutil.copy(project.folder / "photos/p0.png", project.folder / "photos/copy.png")
    project.write("val.tsv", ["copy.png\tKatze 50", "gone.png\tKatze 51"])
    language = project.load(validation="val.tsv", missing_images="keep")
    assert numbers(language, "validation") == {50}
    assert numbers(language, "train") == set(range(1, 40))
    assert "katze" not in language.check.words


def test_lists_cut_all_splits_from_one_file(project):
    project.captions(f"p{n}_ab12.jpg#zhc#0" for n in range(60))
    options = {
        "only_images": project.write("train.txt", ["p0.png", "P1", "p2.jpg"]),
        "validation": {"only_images": project.write("val.txt", ["p3.png"])},
        "test": {"only_images": project.write("test.txt", ["p4.png"])},
    }
    with pytest.raises(InputError, match="`image_name`"):
        project.load(**options)
    language = project.load(image_name=r"^p\d+", **options)
    splits = [numbers(language, split) for split in ("train", "validation", "test")]
    assert splits == [{0, 1, 2}, {3}, {4}]
    photos = named_photos(project.settings(image_name=r"^p\d+", **options), project.cache, 0)
    table = language.captions.to_pydict()
    assert photos == dict(zip(table["digest"], table["image"], strict=True))


def test_karpathy_files_bring_their_own_splits(project):
    images = [
        {"filename": f"p{n}.png", "split": split, "sentences": [{"raw": f"Hund {n}"}]}
        for n, split in enumerate(["train", "restval", "val", "test"])
    ]
    language = project.load(captions=project.write("k.json", [json.dumps({"images": images})]))
    splits = [numbers(language, split) for split in ("train", "validation", "test")]
    assert splits == [{0, 1}, {2}, {3}]


def test_parts_are_disjoint_whatever_the_names(project):
    first = project.captions((f"p{n}.png" for n in range(50)), "first.tsv")
    second = project.captions((f"data/P{n}" for n in range(50)), "second.tsv")
    parts = [
        numbers(project.load(captions=name, part={"index": index}, missing_images="keep"))
        for index, name in ((1, first), (2, second))
    ]
    assert sorted([*parts[0], *parts[1]]) == list(range(50))
    assert min(map(len, parts)) > 15


def test_held_out_photos_survive_renaming_and_additions(project):
    before = project.load(held_out=0.25)
    assert numbers(before, "validation") != numbers(project.load(1, held_out=0.25), "validation")
    for n in range(40):
        (project.folder / f"photos/p{n}.png").rename(project.folder / f"photos/q{99 - n}.png")
    project.captions(f"q{99 - n}.png" for n in range(40))
    renamed = project.load(held_out=0.25)
    assert renamed.captions.drop_columns("image") == before.captions.drop_columns("image")

    project.photo("q59.png", 40)
    project.captions(f"q{99 - n}.png" for n in range(41))
    after = project.load(held_out=0.25)
    assert len(numbers(before, "validation") & numbers(after, "validation")) >= 9


def test_a_language_needs_no_captions(project):
    language = project.load(captions=[], images=None)
    assert (len(language.captions), len(language.vocabulary)) == (0, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"images": None}, "no `images` folder"),
        ({"images": "nowhere"}, "nowhere: no such folder"),
        ({"min_count": 99}, "lower `min_count`"),
        ({"validation": "c.tsv"}, "leaves none to train on"),
        ({"captions": "zh.tsv", "tokenizer": {"method": "whitespace"}}, "no spaces between"),
    ],
)
def test_settings_that_leave_nothing_to_learn_from(project, options, message):
    project.write("zh.tsv", ["p0.png\t两只狗在草地上奔跑。"])
    with pytest.raises(InputError, match=message):
        project.load(**options)


def test_checks_report_every_language_at_once(project, tmp_path):
    (tmp_path / "latin.tsv").write_bytes(b"p0.png\tgr\xfcn")
    languages = {
        "de": project.settings(),
        "fr": project.settings(captions=["gone.tsv", "latin.tsv"]),
        "cs": project.settings(captions=project.captions(range(100, 200), "cs.tsv")),
    }
    for code, settings in languages.items():
        check_language(code, settings, project.cache, 0, tmp_path / f"{code}.json")
    summary = tmp_path / "summary.json"
    with pytest.raises(InputError, match=r"(?s)gone.tsv: no.*latin.tsv, line 1.*100 of.*80 more"):
        require_clean([tmp_path / f"{code}.json" for code in languages], summary)
    assert not summary.exists()
    assert named_photos(languages["fr"], project.cache, 0) == {}

    require_clean([tmp_path / "de.json"], summary)
    assert SUMMARY.read(summary)["checks"][0]["statistics"]["train_photos"] == 38


def test_planning_loads_no_heavy_library():
    code = "import sys, pictolex.corpus.selection; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pyarrow", "PIL", "sacremoses"} & set(loaded)
