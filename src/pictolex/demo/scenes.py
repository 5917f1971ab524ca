"""What a picture shows, and the true things that a caption can say about it."""

from dataclasses import dataclass
from random import Random
from typing import Literal

# fmt: off
THINGS = (
    "car", "house", "tree", "fish", "ball", "flower", "cat", "boat",
    "bird", "star", "umbrella", "cup", "clock", "key",
)
# fmt: on
COLOURS = ("red", "blue", "green", "yellow", "black", "white")
PLACES = ("grass", "snow", "beach", "night", "wall")
OPPOSITE = {"left": "right", "right": "left", "above": "below", "below": "above"}

Frame = Literal["fragment", "exists", "shows", "see"]
FRAMES: tuple[Frame, ...] = ("fragment", "fragment", "exists", "shows", "see")


@dataclass(frozen=True)
class Group:
    """Things of one kind. A caption may leave out their colour and size."""

    thing: str
    count: int
    colour: str | None
    size: str | None


@dataclass(frozen=True)
class Scene:
    groups: tuple[Group, ...]
    side: str  # where the first of two groups is, seen from the second
    place: str


@dataclass(frozen=True)
class Statement:
    """A caption's meaning, for any language to put into words."""

    frame: Frame
    first: Group
    link: str  # "and", "beside" or a side
    second: Group | None
    place: str | None


def random_scene(random: Random) -> Scene:
    things = random.sample(THINGS, random.choice((1, 2, 2)))
    groups = []
    for thing in things:
        count = random.choice((1, 1, 1, 2, 3))
        size = random.choice(("large", "small", None, None)) if count == 1 else None
        groups.append(Group(thing, count, random.choice(COLOURS), size))
    return Scene(tuple(groups), random.choice(list(OPPOSITE)), random.choice(PLACES))


def random_statement(scene: Scene, random: Random) -> Statement:
    """Like people, captions of one picture differ in what they mention and in what order."""
    groups, side = [_in_part(group, random) for group in scene.groups], scene.side
    if random.random() < 0.5:
        groups, side = groups[::-1], OPPOSITE[side]
    second = groups[1] if len(groups) == 2 and random.random() < 0.8 else None
    link = random.choice((side, side, "and", "beside" if side in ("left", "right") else side))
    place = scene.place if random.random() < 0.6 else None
    return Statement(random.choice(FRAMES), groups[0], link, second, place)


def _in_part(group: Group, random: Random) -> Group:
    colour = group.colour if random.random() < 0.7 else None
    return Group(group.thing, group.count, colour, group.size if random.random() < 0.7 else None)
