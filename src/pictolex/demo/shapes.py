"""Each thing as strokes in a 100 × 100 box, painted in order."""

import math
from typing import Literal

# A colour of None is the thing's own.
Stroke = tuple[Literal["polygon", "ellipse", "line"], str | None, tuple[float, ...]]
WOOD, GLASS, INK, STEM, PAPER = "#8a5a2b", "#cfeaf7", "#26262b", "#2e7d32", "#fffdf5"


def _disc(colour: str | None, x: float, y: float, radius: float) -> Stroke:
    return "ellipse", colour, (x - radius, y - radius, x + radius, y + radius)


def _box(colour: str | None, left: float, top: float, right: float, bottom: float) -> Stroke:
    return "polygon", colour, (left, top, right, top, right, bottom, left, bottom)


def _around(x: float, y: float, radii: list[float], turn: float = 1) -> list[tuple[float, float]]:
    """Points at equal angles, clockwise from the left for part of a turn and else from the top."""
    start, steps = (-math.pi / 2, len(radii)) if turn == 1 else (math.pi, len(radii) - 1)
    angles = [start + math.tau * turn * i / steps for i in range(len(radii))]
    return [(x + r * math.cos(a), y + r * math.sin(a)) for r, a in zip(radii, angles, strict=True)]


def _polygon(colour: str | None, points: list[tuple[float, float]]) -> Stroke:
    return "polygon", colour, tuple(value for point in points for value in point)


SHAPES: dict[str, list[Stroke]] = {
    "car": [
        ("polygon", None, (2, 72, 2, 52, 20, 47, 32, 26, 68, 26, 80, 47, 98, 52, 98, 72)),
        ("polygon", GLASS, (28, 47, 36, 32, 48, 32, 48, 47)),
        ("polygon", GLASS, (53, 47, 53, 32, 65, 32, 73, 47)),
        *(_disc(colour, x, 72, r) for x in (25, 75) for colour, r in ((INK, 13), (PAPER, 6))),
    ],
    "house": [
        _box(WOOD, 66, 10, 77, 36),
        _box(None, 14, 44, 86, 96),
        ("polygon", None, (3, 46, 50, 5, 97, 46)),
        _box(WOOD, 24, 62, 44, 96),
        *(_box(GLASS, x, y, x + 11, y + 11) for x in (54, 65) for y in (57, 68)),
    ],
    "tree": [
        _box(WOOD, 43, 78, 57, 99),
        *(("polygon", None, (50 - w, y, 50, y - 38, 50 + w, y)) for w, y in ((42, 82), (34, 60))),
        ("polygon", None, (26, 36, 50, 1, 74, 36)),
    ],
    "fish": [
        ("polygon", None, (66, 50, 98, 26, 92, 50, 98, 74)),
        ("polygon", None, (28, 34, 52, 14, 58, 36)),
        ("polygon", None, (34, 66, 52, 84, 54, 64)),
        ("ellipse", None, (2, 28, 78, 72)),
        *(("line", INK, (x, 36, x + 5, 50, x, 64)) for x in (30, 42, 54)),
        _disc(PAPER, 18, 46, 6),
        _disc(INK, 17, 46, 3),
    ],
    "ball": [
        _disc(None, 50, 50, 45),
        *(("line", INK, (50, 50, x, y)) for x, y in _around(50, 50, [44] * 5)),
        *(_polygon(PAPER, _around(x, y, [10] * 5)) for x, y in _around(50, 50, [33] * 5)),
        _polygon(INK, _around(50, 50, [15] * 5)),
    ],
    "flower": [
        _box(STEM, 47, 50, 53, 99),
        ("polygon", STEM, (52, 92, 62, 76, 82, 72, 72, 88)),
        *(_disc(None, x, y, 13) for x, y in _around(50, 38, [24] * 7)),
        _disc("#f59e0b", 50, 38, 13),
    ],
    "cat": [
        ("polygon", None, (12, 48, 14, 6, 46, 28)),
        ("polygon", None, (88, 48, 86, 6, 54, 28)),
        ("ellipse", None, (8, 22, 92, 92)),
        *(_disc("#d9f99d", x, 50, 9) for x in (33, 67)),
        *(("ellipse", INK, (x - 3, 42, x + 3, 58)) for x in (33, 67)),
        ("polygon", "#f9a8b8", (43, 63, 57, 63, 50, 72)),
        *(("line", "#888", (50 + d * 12, 71, 50 + d * 49, y)) for d in (-1, 1) for y in (62, 80)),
    ],
    "boat": [
        _box(WOOD, 48, 2, 52, 74),
        ("polygon", None, (55, 4, 92, 64, 55, 64)),
        ("polygon", PAPER, (45, 18, 45, 64, 14, 64)),
        ("polygon", None, (3, 71, 97, 71, 80, 94, 20, 94)),
    ],
    "bird": [
        *(("line", WOOD, (x, 72, x, 95, x - 9, 97)) for x in (42, 56)),
        ("polygon", None, (68, 50, 99, 30, 92, 58, 70, 68)),
        ("ellipse", None, (18, 36, 80, 80)),
        ("polygon", "#f97316", (1, 30, 18, 22, 18, 36)),
        _disc(None, 30, 28, 17),
        ("polygon", None, (38, 50, 74, 48, 54, 70)),
        _disc(PAPER, 26, 25, 5),
        _disc(INK, 25, 25, 2),
    ],
    "star": [_polygon(None, _around(50, 54, [50, 21] * 5))],
    "umbrella": [
        ("polygon", WOOD, (48, 50, 53, 50, 53, 92, 46, 98, 32, 96, 30, 84, 35, 84, 38, 92, 48, 90)),
        _polygon(None, _around(50, 54, [48] * 13, turn=0.5)),
        *(("line", INK, (50, 6, (x + 50) / 2 + (x - 50) / 4, 26, x, 54)) for x in (24, 50, 76)),
    ],
    "cup": [
        ("ellipse", PAPER, (2, 74, 90, 94)),
        _disc(None, 78, 50, 19),
        _disc(PAPER, 78, 50, 10),
        ("polygon", None, (12, 26, 78, 26, 72, 70, 62, 84, 28, 84, 18, 70)),
        ("ellipse", WOOD, (12, 17, 78, 35)),
    ],
    "clock": [
        *(_disc(None, x, 16, 13) for x in (22, 78)),
        _disc(None, 50, 55, 43),
        _disc(PAPER, 50, 55, 32),
        *(_disc(INK, x, y, 2) for x, y in _around(50, 55, [27] * 12)),
        ("line", INK, (50, 32, 50, 55, 66, 62)),
    ],
    "key": [
        *(_box(None, x, 55, x + 9, 76) for x in (70, 86)),
        _box(None, 40, 43, 98, 57),
        _disc(None, 25, 50, 24),
        _disc(PAPER, 20, 50, 9),
    ],
}
