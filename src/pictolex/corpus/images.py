"""Any photo as upright RGB. Cached features depend on this file's code, so it holds no more."""

from pathlib import Path

import numpy as np
from PIL import ExifTags, Image
from pillow_heif import register_heif_opener

MAX_PIXELS = 250_000_000
FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "GIF", "BMP", "PPM", "JPEG2000")
# ImageOps.exif_transpose also rewrites the other tags, and fails on cameras' malformed ones.
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS  # Pillow's own limit is below a 200-megapixel phone's


def open_image(path: Path | str, size: int) -> Image.Image:
    """The whole photo, reduced only as far as leaves both sides `size` pixels or more."""
    with Image.open(path, formats=FORMATS) as file:
        if file.width * file.height > MAX_PIXELS:
            raise Image.DecompressionBombError(f"{file.width}×{file.height} pixels")
        file.draft("RGB", (size, size))
        file.load()
        turn = UPRIGHT.get(file.getexif().get(ExifTags.Base.Orientation, 1))
        image = _as_rgb(file)
        # A margin of two leaves the last halving to the caller's better filter.
        image = image.reduce(max(1, min(image.size) // (2 * size)))
    return image if turn is None else image.transpose(turn)


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # convert() would clip these to white
        values = np.nan_to_num(np.asarray(image, np.float32))
        white = 65535 if image.mode.startswith("I;16") else _full_scale(float(values.max()))
        image = Image.fromarray((values * (255 / white)).round().clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def _full_scale(brightest: float) -> float:
    """32-bit files do not say which value is white."""
    return next((white for white in (1, 255, 65535) if brightest <= white), brightest)
