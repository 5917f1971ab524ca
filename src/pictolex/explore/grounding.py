"""Where each word of a sentence is in a photo, drawn as in the paper's Figure 3."""

import math
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure

from pictolex.corpus.images import open_image
from pictolex.errors import PictolexError
from pictolex.storage.files import atomic_path

COLUMNS, PANEL_INCHES, PHOTO_PIXELS = 5, 2.4, 360
SUFFIXES = (".png", ".jpg", ".pdf", ".svg")


@dataclass(frozen=True)
class Grounding:
    image: Path
    language: str
    tokens: list[str]
    weights: np.ndarray
    """Algorithm 1's, as tokens × rows × columns of the photo. A token's sum to one."""
    unknown: list[str]
    """Tokens outside the vocabulary. Their weights say nothing about them, and are not drawn."""

    def draw(self, path: Path | str) -> None:
        """Save the photo and a panel for each word, in the format that `path` ends with."""
        path = Path(path)
        if (suffix := path.suffix.lower()) not in SUFFIXES:
            raise PictolexError(f"{path}: the name must end with one of {', '.join(SUFFIXES)}.")
        if path.exists() and path.samefile(self.image):
            raise PictolexError(f"{path} is the photo itself. Choose another name.")
        # An SVG file holds text, for the viewer to find fonts for.
        fonts = ["sans-serif"] if suffix == ".svg" else _fonts_for("".join(self.tokens))
        style = {"font.family": fonts, "text.parse_math": False, "svg.fonttype": "none"}
        with rc_context(style), atomic_path(path) as scratch, warnings.catch_warnings():  # type: ignore[arg-type]
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
            self._figure().savefig(scratch, format=suffix[1:], dpi=130)

    def _figure(self) -> Figure:
        photo = open_image(self.image, PHOTO_PIXELS)
        photo.thumbnail((PHOTO_PIXELS, PHOTO_PIXELS))
        panels = zip(self.tokens, self.weights, strict=True)
        words = [(token, weights) for token, weights in panels if any(map(str.isalnum, token))]
        columns, rows = min(COLUMNS, len(words) + 1), math.ceil((len(words) + 1) / COLUMNS)
        height = PANEL_INCHES * min(photo.height / photo.width, 1.5) + 0.4
        figure = Figure((PANEL_INCHES * columns, height * rows), layout="constrained")
        extent = (0, photo.width, photo.height, 0)
        for number in range(len(words) + 1):
            axes = figure.add_subplot(rows, columns, number + 1)
            axes.set_axis_off()
            axes.imshow(photo, extent=extent)
            if not number:
                continue
            token, weights = words[number - 1]
            known = token not in self.unknown
            axes.set_title(token if known else f"{token} (unknown)", fontsize=14)
            veil = np.zeros((*weights.shape, 4))
            veil[..., 3] = 0.8 * (1 - known * weights / weights.max())
            axes.imshow(veil, extent=extent, interpolation="gaussian")
        return figure


def _fonts_for(text: str) -> list[str]:
    """Installed font families that have all of the text's letters between them."""
    families: list[str] = []
    missing = {ord(character) for character in text if character.isalnum()}
    installed = sorted(font_manager.fontManager.ttflist, key=lambda font: font.name)
    sans = (font.name for font in installed if "Sans" in font.name)
    for family in dict.fromkeys(["DejaVu Sans", *sans, *(font.name for font in installed)]):
        if family.startswith("Last Resort"):  # has a box for every character
            continue
        file = font_manager.findfont(font_manager.FontProperties(family=[family]))
        found = missing & font_manager.get_font(file).get_charmap().keys()
        if found or not families:
            families.append(family)
        if not (missing := missing - found):
            return families
    raise PictolexError(
        f"No installed font has {''.join(map(chr, sorted(missing)))}. "
        "Save the picture as .svg and open it in a browser, or install a font for this script."
    )
