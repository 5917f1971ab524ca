"""Write the synthetic corpus as a user would hold a real one."""

from collections.abc import Callable
from pathlib import Path
from random import Random

from pictolex.demo import english, french, german, japanese
from pictolex.demo.drawing import draw_scene
from pictolex.demo.scenes import Statement, random_scene, random_statement
from pictolex.storage.files import atomic_path, write_lines

SPEAKERS = {"en": english.say, "de": german.say, "fr": french.say, "ja": japanese.say}
DICTIONARIES = {"de": german.translations, "fr": french.translations, "ja": japanese.translations}
CAPTIONS_PER_IMAGE = 5


def write_demo_data(folder: Path | str, images_per_language: int = 400, seed: int = 0) -> None:
    """Write `{language}/captions.tsv` and `images/`, `gold/{language}-en.tsv` and `parallel/`."""
    folder = Path(folder)
    for language, say in SPEAKERS.items():
        _write_language(folder / language, say, images_per_language, Random(f"{seed} {language}"))
    for language, translations in DICTIONARIES.items():
        pairs = sorted({f"{source.lower()}\t{target}" for source, target in translations()})
        write_lines(folder / "gold" / f"{language}-en.tsv", pairs)
    held_out = max(8, images_per_language // 4)
    sizes = {"dev": held_out, "test": held_out, "train": CAPTIONS_PER_IMAGE * images_per_language}
    _write_parallel(folder / "parallel", sizes, Random(f"{seed} parallel"))


def _write_language(
    folder: Path, say: Callable[[Statement], str], images: int, random: Random
) -> None:
    rows = ["image\tcaption"]
    for number in range(images):
        scene, name = random_scene(random), f"{folder.name}-{number:04}.jpg"
        with atomic_path(folder / "images" / name) as scratch:
            draw_scene(scene, random).save(scratch, "JPEG", quality=90)
        rows += [
            f"{name}\t{say(random_statement(scene, random))}" for _ in range(CAPTIONS_PER_IMAGE)
        ]
    write_lines(folder / "captions.tsv", rows)


def _write_parallel(folder: Path, sizes: dict[str, int], random: Random) -> None:
    """No sentence occurs twice, so the held-out ones are unseen."""
    seen: set[str] = set()
    for split, size in sizes.items():
        statements: list[Statement] = []
        while len(statements) < size:
            statement = random_statement(random_scene(random), random)
            if (text := english.say(statement)) not in seen:
                seen.add(text)
                statements.append(statement)
        for language in ("de", "en"):
            write_lines(folder / f"{split}.{language}", map(SPEAKERS[language], statements))
