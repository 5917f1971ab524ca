"""German captions, and the translations of their words."""

from collections.abc import Iterator

from pictolex.demo.english import plural, sentence, word_pairs
from pictolex.demo.scenes import Group, Statement

# Gender, singular, plural.
NOUNS = {
    "car": ("n", "Auto", "Autos"),
    "house": ("n", "Haus", "Häuser"),
    "tree": ("m", "Baum", "Bäume"),
    "fish": ("m", "Fisch", "Fische"),
    "ball": ("m", "Ball", "Bälle"),
    "flower": ("f", "Blume", "Blumen"),
    "cat": ("f", "Katze", "Katzen"),
    "boat": ("n", "Boot", "Boote"),
    "bird": ("m", "Vogel", "Vögel"),
    "star": ("m", "Stern", "Sterne"),
    "umbrella": ("m", "Schirm", "Schirme"),
    "cup": ("f", "Tasse", "Tassen"),
    "clock": ("f", "Uhr", "Uhren"),
    "key": ("m", "Schlüssel", "Schlüssel"),
}
ADJECTIVES = {
    "red": "rot",
    "blue": "blau",
    "green": "grün",
    "yellow": "gelb",
    "black": "schwarz",
    "white": "weiß",
    "large": "groß",
    "small": "klein",
}
# The determiner and the adjectives' ending, by case and by gender or number.
ENDINGS = {
    "nominative": {"m": ("ein", "er"), "f": ("eine", "e"), "n": ("ein", "es")},
    "accusative": {"m": ("einen", "en"), "f": ("eine", "e"), "n": ("ein", "es")},
    "dative": {"m": ("einem", "en"), "f": ("einer", "en"), "n": ("einem", "en")},
}
NUMBERS = {2: "zwei", 3: "drei"}
LINKS = {
    "and": "und",
    "beside": "neben",
    "left": "links von",
    "right": "rechts von",
    "above": "über",
    "below": "unter",
}
PLACES = {
    "grass": "auf dem Gras",
    "snow": "im Schnee",
    "beach": "am Strand",
    "night": "in der Nacht",
    "wall": "vor einer Mauer",
}
OTHER_WORDS = (
    "ein a, ein an, eine a, einen a, einem a, einer a, zwei two, drei three, und and, neben beside,"
    " links left, rechts right, über above, unter below, von of, auf on, in in, dem the, der the,"
    " das the, gras grass, schnee snow, strand beach, nacht night, mauer wall, bild picture,"
    " zeigt shows, wir we, sehen see, ist is, sind are, da there"
)


def say(statement: Statement) -> str:
    first, second, link = statement.first, statement.second, statement.link
    case = "accusative" if statement.frame in ("shows", "see") else "nominative"
    things = _phrase(first, case)
    if second:
        things += f" {LINKS[link]} {_phrase(second, case if link == 'and' else 'dative')}"
    place = PLACES.get(statement.place or "")
    if statement.frame == "exists":  # the verb comes second
        several = first.count > 1 or (second and link == "and")
        return sentence(place or "da", "sind" if several else "ist", things)
    opening = {"shows": "das Bild zeigt", "see": "wir sehen"}.get(statement.frame)
    return sentence(opening, things, place)


def translations() -> Iterator[tuple[str, str]]:
    for thing, (_, one, many) in NOUNS.items():
        yield from ((one, thing), (many, plural(thing)), (_dative(many), plural(thing)))
    for english, stem in ADJECTIVES.items():
        yield from ((stem + ending, english) for ending in ("e", "er", "es", "en"))
    yield from word_pairs(OTHER_WORDS)


def _dative(nouns: str) -> str:
    return nouns if nouns[-1] in "ns" else f"{nouns}n"


def _phrase(group: Group, case: str) -> str:
    gender, one, many = NOUNS[group.thing]
    if group.count == 1:
        (determiner, ending), noun = ENDINGS[case][gender], one
    else:
        determiner = NUMBERS[group.count]
        ending, noun = ("en", _dative(many)) if case == "dative" else ("e", many)
    adjectives = [ADJECTIVES[quality] + ending for quality in (group.size, group.colour) if quality]
    return " ".join([determiner, *adjectives, noun])
