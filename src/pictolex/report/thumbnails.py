"""Small copies of photos, with nothing in them but pixels."""

import base64
import io
from pathlib import Path

import numpy as np
from PIL import Image

from pictolex.corpus.images import open_image

THUMBNAIL_PIXELS, THUMBNAIL_BYTES = 224, 12_000


def thumbnail(photo: Path) -> bytes:
    """A WebP file. It is square, as the encoder saw the photo, so a heat map's grid fits it."""
    image, side = open_image(photo, THUMBNAIL_PIXELS), THUMBNAIL_PIXELS
    while True:
        # A new image has no EXIF data, no colour profile and no comments.
        bare = Image.fromarray(np.asarray(image.resize((side, side), Image.Resampling.BICUBIC)))
        bare.save(encoded := io.BytesIO(), "WEBP", quality=60, method=0)
        if encoded.tell() <= THUMBNAIL_BYTES:
            return encoded.getvalue()
        side = side * 4 // 5


def thumbnail_address(photo: Path) -> str:
    """A thumbnail to put in the page itself."""
    return f"data:image/webp;base64,{base64.b64encode(thumbnail(photo)).decode()}"
