"""Paint a scene."""

from random import Random

from PIL import Image, ImageDraw

from pictolex.demo.scenes import OPPOSITE, Group, Scene
from pictolex.demo.shapes import INK, SHAPES

SIDE = 224
CANVAS = 2 * SIDE  # drawn large and shrunk, for smooth edges
PAINTS = {
    "red": "#dc2626",
    "blue": "#1d4ed8",
    "green": "#16a34a",
    "yellow": "#fde020",
    "black": "#151518",
    "white": "#ffffff",
}
# The colours above and below the horizon.
BACKDROPS = {
    "grass": ("#cdeafd", "#a9d67c"),
    "snow": ("#aab8cb", "#e9f0f8"),
    "beach": ("#5cc2dd", "#f0d9a4"),
    "night": ("#2b3060", "#474a70"),
    "wall": ("#c98f74", "#c98f74"),
}
CENTRES = {"left": (0.25, 0.5), "right": (0.75, 0.5), "above": (0.5, 0.25), "below": (0.5, 0.75)}
WIDTHS = {"large": 0.5, None: 0.38, "small": 0.24}


def draw_scene(scene: Scene, random: Random) -> Image.Image:
    image = Image.new("RGB", (CANVAS, CANVAS))
    pen = ImageDraw.Draw(image)
    _draw_place(pen, scene.place, random)
    for group, side in zip(scene.groups, (scene.side, OPPOSITE[scene.side]), strict=False):
        _draw_group(pen, group, side, len(scene.groups) == 1, random)
    return image.reduce(CANVAS // SIDE)


def _draw_place(pen: ImageDraw.ImageDraw, place: str, random: Random) -> None:
    horizon = random.uniform(0.2, 0.35) * CANVAS
    pen.rectangle((0, 0, CANVAS, horizon), BACKDROPS[place][0])
    pen.rectangle((0, horizon, CANVAS, CANVAS), BACKDROPS[place][1])
    if place == "wall":
        shift = random.randrange(64)
        for row, y in enumerate(range(-shift, CANVAS, 32)):
            for x in range(-shift - row % 2 * 32, CANVAS, 64):
                pen.rectangle((x, y, x + 64, y + 32), outline="#ecdccd", width=2)
        return
    if place == "night":
        pen.circle((random.uniform(0, CANVAS), horizon / 2), 26, "#f4f1d0")
        return
    for _ in range(160):
        left, top = random.uniform(0, CANVAS), random.uniform(0, CANVAS)
        if place == "snow":
            pen.circle((left, top), 4, "white")
        elif place == "grass" and top > horizon:
            pen.line((left - 5, top - 14, left, top, left + 6, top - 16), "#6fae4a", 2)
        elif place == "beach" and top < horizon:
            pen.arc((left, top - 14, left + 36, top), 20, 160, "white", 2)
        elif place == "beach":
            pen.circle((left, top), 2, "#c9a968")


def _draw_group(
    pen: ImageDraw.ImageDraw, group: Group, side: str, alone: bool, random: Random
) -> None:
    x, y = (0.5, 0.52) if alone else CENTRES[side]
    width = min(WIDTHS[group.size] * (1.5 if alone else 1), 0.92 / group.count)
    for index in range(group.count):
        along = (index - (group.count - 1) / 2) * width * 1.04
        # A group beside another stands in a column, to stay in its half.
        dx, dy = (0, along) if side in ("left", "right") and not alone else (along, 0)
        centre = (x + dx + random.uniform(-0.02, 0.02), y + dy + random.uniform(-0.02, 0.02))
        _draw_thing(pen, group, centre, width, mirror=random.choice((1, -1)))


def _draw_thing(
    pen: ImageDraw.ImageDraw, group: Group, centre: tuple[float, float], width: float, mirror: int
) -> None:
    for kind, colour, numbers in SHAPES[group.thing]:
        xs = [CANVAS * (centre[0] + mirror * width * (x - 50) / 100) for x in numbers[::2]]
        ys = [CANVAS * (centre[1] + width * (y - 50) / 100) for y in numbers[1::2]]
        fill = colour or PAINTS[str(group.colour)]
        edge = "#9a9aa5" if fill == PAINTS["black"] else INK
        if kind == "ellipse":
            pen.ellipse((min(xs), min(ys), max(xs), max(ys)), fill, edge, 2)
        elif kind == "polygon":
            points = list(zip(xs, ys, strict=True))
            pen.polygon(points, fill)
            pen.line([*points, points[0]], edge, 2)
        else:
            pen.line(list(zip(xs, ys, strict=True)), fill, 3)
