"""English captions. A concept is named by its English word."""

from pictolex.demo.scenes import Group, Statement

NUMBERS = {2: "two", 3: "three"}
LINKS = {
    "and": "and",
    "beside": "beside",
    "left": "to the left of",
    "right": "to the right of",
    "above": "above",
    "below": "below",
}
PLACES = {
    "grass": "on the grass",
    "snow": "in the snow",
    "beach": "on the beach",
    "night": "at night",
    "wall": "in front of a wall",
}


def plural(thing: str) -> str:
    return thing if thing == "fish" else f"{thing}s"


def word_pairs(text: str) -> list[tuple[str, str]]:
    """Read `Haus house, Baum tree`."""
    return [(word, english) for word, english in map(str.split, text.split(","))]


def sentence(*parts: str | None) -> str:
    """The parts that are there, with a capital and a full stop."""
    text = " ".join(filter(None, parts))
    return f"{text[0].upper()}{text[1:]}."


def say(statement: Statement) -> str:
    first, second = statement.first, statement.second
    opening = {
        "fragment": None,
        "exists": "there is" if first.count == 1 else "there are",
        "shows": "the picture shows",
        "see": "we see",
    }[statement.frame]
    rest = f"{LINKS[statement.link]} {_phrase(second)}" if second else None
    return sentence(opening, _phrase(first), rest, PLACES.get(statement.place or ""))


def _phrase(group: Group) -> str:
    noun = group.thing if group.count == 1 else plural(group.thing)
    words = " ".join(filter(None, (group.size, group.colour, noun)))
    return f"{NUMBERS.get(group.count, 'an' if words[0] in 'aeiou' else 'a')} {words}"
