"""config/paper, on small files in the real corpora's layouts and with a small network."""

import gzip
import json
import shutil
from collections import defaultdict

import pytest
import yaml
from project import ROOT, SMALL, Project

from pictolex.demo.data import write_demo_data

SPLITS = {"train": slice(0, 40), "val": slice(40, 44), "test": slice(44, 48)}


def write(path, text, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    content = text.encode(encoding)
    path.write_bytes(gzip.compress(content) if path.suffix == ".gz" else content)


@pytest.fixture
def data(tmp_path):
    """Every language describes the same photos, as in both real corpora."""
    drawn, data = tmp_path / "drawn", tmp_path / "data"
    write_demo_data(drawn, 48)
    shutil.copytree(drawn / "en/images", data / "flickr30k-images")
    shutil.copytree(drawn / "en/images", data / "coco/train2014")
    names = sorted(path.name for path in (drawn / "en/images").iterdir())
    captions = {}
    for code in ("en", "de", "fr", "ja"):
        by_photo = defaultdict(list)
        for line in (drawn / code / "captions.tsv").read_text().splitlines()[1:]:
            by_photo[line.split("\t")[0]].append(line.split("\t")[1])
        captions[code] = list(by_photo.values())

    for split, rows in SPLITS.items():
        task1, task2 = ("test_2016_flickr", "test_2016") if split == "test" else (split, split)
        lists = (
            f"multi30k/task1/image_splits/{task1}",
            f"multi30k/task2/image_splits/{task2}_images",
        )
        for name in (*lists, f"karpathy/{split}"):
            write(data / f"{name}.txt", "\n".join(names[rows]))
        write(
            data / f"multi30k/task1/raw/{task1}.fr.gz",
            "\n".join(c[0] for c in captions["fr"][rows]),
        )
        for code, number in ((code, number) for code in ("en", "de") for number in range(5)):
            lines = "\n".join(own[number] for own in captions[code][rows])
            write(data / f"multi30k/task2/raw/{task2}.{number + 1}.{code}.gz", lines)

    for code, path in (
        ("en", "annotations/captions_{}2014"),
        ("ja", "stair/stair_captions_v1.2_{}"),
    ):
        for split, ids in (("train", range(30)), ("val", range(30, 48))):
            images = [{"id": i, "file_name": names[i]} for i in ids]
            notes = [{"image_id": i, "caption": text} for i in ids for text in captions[code][i]]
            write(
                data / f"{path.format(split)}.json",
                json.dumps({"images": images, "annotations": notes}),
            )

    gold = {code: (drawn / f"gold/{code}-en.tsv").read_text() for code in ("de", "fr", "ja")}
    write(data / "dictionaries/mmid/dict.de", gold["de"])
    write(data / "dictionaries/mmid/dict.fr", gold["fr"])
    write(data / "dictionaries/muse/ja-en.txt", gold["ja"].replace("\t", " "))
    english_first = ("\t".join(line.split("\t")[::-1]) for line in gold["de"].splitlines())
    bergsma = "\n".join(["original\tforeign", *english_first])
    write(data / "dictionaries/bergsma/pictureWords.de.txt", bergsma, "latin-1")
    return data


@pytest.mark.system
@pytest.mark.parametrize(
    ("name", "pair", "targets"),
    [
        ("multi30k", "de-en", ["all", "monolingual"]),
        ("multi30k-mean-pooling", "de-en", ["results/multi30k-mean-pooling/de-en/metrics.json"]),
        ("coco-stair", "ja-en", ["all", "monolingual"]),
    ],
)
def test_a_paper_config_gives_its_tables(name, pair, targets, data):
    project, config = (
        Project(data.parent),
        yaml.safe_load((ROOT / f"config/paper/{name}.yaml").read_text()),
    )
    config["captioner"] |= {"width": 16, "attention_width": 16, "epochs": 1}
    project.write_config(config | {key: SMALL[key] for key in ("encoder", "evaluation")})

    project.run(*targets, "--config", "data_dir=data")

    results = project.folder / "results" / name
    for method in ("cnn-mean", "cnn-avgmax", "linguistic", "visual", "fused"):
        metrics = json.loads((results / pair / f"metrics/{method}.json").read_text())
        assert len(metrics["dictionaries"]) == (2 if pair == "de-en" else 1)
        assert all(0 < d["whole_vocabulary"]["mrr"] <= 1 for d in metrics["dictionaries"].values())
    if "monolingual" in targets:
        for captioner in ("joint", pair[:2]):
            assert (
                "cider"
                in (results / f"captioners/{captioner}/metrics/{pair[:2]}.json").read_text().lower()
            )
