"""French captions, and the translations of their words."""

from collections.abc import Iterator

from pictolex.demo.english import plural, sentence, word_pairs
from pictolex.demo.scenes import Group, Statement

MASCULINE, FEMININE = 0, 1
NOUNS = {
    "car": (FEMININE, "voiture"),
    "house": (FEMININE, "maison"),
    "tree": (MASCULINE, "arbre"),
    "fish": (MASCULINE, "poisson"),
    "ball": (MASCULINE, "ballon"),
    "flower": (FEMININE, "fleur"),
    "cat": (MASCULINE, "chat"),
    "boat": (MASCULINE, "bateau"),
    "bird": (MASCULINE, "oiseau"),
    "star": (FEMININE, "étoile"),
    "umbrella": (MASCULINE, "parapluie"),
    "cup": (FEMININE, "tasse"),
    "clock": (FEMININE, "horloge"),
    "key": (FEMININE, "clé"),
}
COLOURS = {
    "red": ("rouge", "rouge"),
    "blue": ("bleu", "bleue"),
    "green": ("vert", "verte"),
    "yellow": ("jaune", "jaune"),
    "black": ("noir", "noire"),
    "white": ("blanc", "blanche"),
}
SIZES = {"large": ("grand", "grande"), "small": ("petit", "petite")}
NUMBERS = {2: "deux", 3: "trois"}
OPENINGS = {"fragment": None, "exists": "il y a", "shows": "l'image montre", "see": "nous voyons"}
LINKS = {
    "and": "et",
    "beside": "à côté de",
    "left": "à gauche de",
    "right": "à droite de",
    "above": "au-dessus de",
    "below": "sous",
}
PLACES = {
    "grass": "sur l'herbe",
    "snow": "dans la neige",
    "beach": "sur la plage",
    "night": "pendant la nuit",
    "wall": "devant un mur",
}
OTHER_WORDS = (
    "un a, un an, une a, deux two, trois three, et and, côté beside, gauche left, droite right,"
    " au-dessus above, sous below, de of, sur on, dans in, la the, herbe grass, neige snow,"
    " plage beach, nuit night, mur wall, image picture, montre shows, nous we, voyons see, y there"
)


def say(statement: Statement) -> str:
    second = statement.second
    rest = f"{LINKS[statement.link]} {_phrase(second)}" if second else ""
    place = PLACES.get(statement.place or "")
    return sentence(OPENINGS[statement.frame], _phrase(statement.first), rest, place).replace(
        " de un", " d'un"
    )


def translations() -> Iterator[tuple[str, str]]:
    for thing, (_, noun) in NOUNS.items():
        yield from ((noun, thing), (_plural(noun), plural(thing)))
    for english, forms in (COLOURS | SIZES).items():
        yield from ((form, english) for form in forms)
    for english, forms in COLOURS.items():
        yield from ((_plural(form), english) for form in forms)
    yield from word_pairs(OTHER_WORDS)


def _plural(word: str) -> str:
    return word + ("x" if word.endswith("eau") else "s")


def _phrase(group: Group) -> str:
    gender, noun = NOUNS[group.thing]
    before = [SIZES[group.size][gender]] if group.size else []
    words = [*before, noun, *([COLOURS[group.colour][gender]] if group.colour else [])]
    if group.count == 1:
        return " ".join([("un", "une")[gender], *words])
    return " ".join([NUMBERS[group.count], *map(_plural, words)])
