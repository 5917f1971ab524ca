import numpy as np
import pytest
from PIL import Image, ImageOps

from pictolex.corpus import images
from pictolex.corpus.broken_images import find_broken
from pictolex.corpus.images import open_image

RED = Image.new("RGB", (64, 48), (200, 30, 30))
CLEAR_PALETTE = Image.new("P", (64, 48))
CLEAR_PALETTE.info["transparency"] = 0
NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (96, 128, 3), np.uint8))


@pytest.mark.parametrize(
    ("name", "image", "colour"),
    [
        *(
            (f"a.{kind}", RED, (200, 30, 30))
            for kind in ["JPG", "webp", "heic", "avif", "gif", "bmp"]
        ),
        ("cmyk.jpg", RED.convert("CMYK"), (200, 30, 30)),
        ("grey.jpg", Image.new("L", (64, 48), 90), (90, 90, 90)),
        ("clear.png", Image.new("RGBA", (64, 48)), (255, 255, 255)),
        ("half-clear.png", Image.new("LA", (64, 48), (0, 128)), (127, 127, 127)),
        ("palette.png", CLEAR_PALETTE, (255, 255, 255)),
        ("deep.png", Image.new("I;16", (64, 48), 90 * 257), (90, 90, 90)),
        ("deep.tif", Image.new("I;16B", (64, 48), 90 * 257), (90, 90, 90)),
        ("float.tif", Image.new("F", (64, 48), 0.5), (128, 128, 128)),
    ],
)
def test_every_kind_of_image_keeps_its_colour(tmp_path, name, image, colour):
    image.save(tmp_path / name)
    opened = open_image(tmp_path / name, 48)
    assert (opened.mode, opened.size) == ("RGB", (64, 48))
    assert opened.getpixel((9, 9)) == pytest.approx(colour, abs=4)


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "heic"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_are_upright(tmp_path, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    path = tmp_path / f"a.{kind}"
    NOISE.resize((32, 16)).save(path, exif=exif.tobytes())
    with Image.open(path) as file:
        expected = ImageOps.exif_transpose(file)
    opened = open_image(path, 16)
    assert opened.size == ((16, 32) if orientation > 4 else (32, 16))
    assert opened.tobytes() == expected.tobytes()


@pytest.mark.parametrize("kind", ["jpg", "png"])
def test_large_photos_are_reduced_but_not_below_the_size(tmp_path, kind):
    RED.resize((1200, 900)).save(tmp_path / f"a.{kind}")
    assert 100 <= min(open_image(tmp_path / f"a.{kind}", 100).size) < 400


def test_broken_photos_are_found_once(tmp_path, monkeypatch):
    for name in ("good.jpg", "cut.jpg", "cut.png", "cut.heic"):
        NOISE.save(tmp_path / name)
    for path in tmp_path.glob("cut.*"):
        path.write_bytes(path.read_bytes()[:-1500])
    (tmp_path / "page.jpg").write_text("<html>Not found</html>")
    (tmp_path / "huge.ppm").write_bytes(b"P6 30000 30000 255 ")
    photos = {path.name: path.name for path in tmp_path.iterdir()}

    broken = find_broken(tmp_path, photos, tmp_path / "cache")
    assert set(broken) == set(photos) - {"good.jpg"}
    assert "250 megapixels" in broken["huge.ppm"]
    assert "damaged" in broken["cut.jpg"]

    with monkeypatch.context() as patch:
        patch.setattr(images, "open_image", None)  # any decoding would now count as a fault
        assert find_broken(tmp_path, photos, tmp_path / "cache") == broken
    next((tmp_path / "cache").rglob("*.json")).write_text("{")
    assert find_broken(tmp_path, photos, tmp_path / "cache") == broken
