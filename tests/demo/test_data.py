import pytest

from pictolex.demo.data import SPEAKERS, write_demo_data
from pictolex.demo.scenes import Group, Statement


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_seed_fixes_every_byte(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        write_demo_data(tmp_path / name, 3, seed)
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")


def test_no_image_or_held_out_sentence_is_shared(tmp_path):
    write_demo_data(tmp_path, 6, 0)
    assert len({path.read_bytes() for path in tmp_path.glob("*/images/*")}) == 4 * 6
    lines = [line for p in tmp_path.glob("parallel/*.en") for line in p.read_text().splitlines()]
    assert len(set(lines)) == len(lines) == 30 + 8 + 8


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "We see a small white bird to the left of two trees in the snow."),
        ("de", "Wir sehen einen kleinen weißen Vogel links von zwei Bäumen im Schnee."),
        ("fr", "Nous voyons un petit oiseau blanc à gauche de deux arbres dans la neige."),
        ("ja", "雪の中の二本の木の左に小さな白い鳥が見える。"),
    ],
)
def test_captions_are_grammatical(language, expected):
    bird, trees = Group("bird", 1, "white", "small"), Group("tree", 2, None, None)
    assert SPEAKERS[language](Statement("see", bird, "left", trees, "snow")) == expected
