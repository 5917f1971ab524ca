"""Japanese captions, and the translations of their words."""

from collections.abc import Iterator

from pictolex.demo.english import plural, word_pairs
from pictolex.demo.scenes import Group, Statement

# Each noun with its counter.
NOUNS = {
    "car": ("車", "台"),
    "house": ("家", "軒"),
    "tree": ("木", "本"),
    "fish": ("魚", "匹"),
    "ball": ("ボール", "個"),
    "flower": ("花", "本"),
    "cat": ("猫", "匹"),
    "boat": ("船", "隻"),
    "bird": ("鳥", "羽"),
    "star": ("星", "個"),
    "umbrella": ("傘", "本"),
    "cup": ("カップ", "個"),
    "clock": ("時計", "個"),
    "key": ("鍵", "本"),
}
ANIMATE = ("fish", "cat", "bird")
ADJECTIVES = {
    "red": "赤い",
    "blue": "青い",
    "green": "緑の",
    "yellow": "黄色い",
    "black": "黒い",
    "white": "白い",
    "large": "大きな",
    "small": "小さな",
}
NUMBERS = {2: "二", 3: "三"}
SIDES = {"beside": "隣", "left": "左", "right": "右", "above": "上", "below": "下"}
PLACES = {"grass": "芝生", "snow": "雪の中", "beach": "砂浜", "night": "夜の野原", "wall": "壁の前"}
OTHER_WORDS = (
    "二 two, 三 three, と and, 芝生 grass, 雪 snow, 砂浜 beach, 夜 night, 壁 wall, 前 front,"
    " 絵 picture, 見える see"
)


def say(statement: Statement) -> str:
    first, second = statement.first, statement.second
    place = PLACES.get(statement.place or "", "")
    if second and statement.link != "and":
        where = f"{place and place + 'の'}{_phrase(second)}の{SIDES[statement.link]}"
        things, nearest = _phrase(first), first
    else:
        where, nearest = place, second or first
        things = "と".join(_phrase(group) for group in (first, second) if group)
    at, of = (where and f"{where}に"), (where and f"{where}の")
    exists = "いる" if nearest.thing in ANIMATE else "ある"
    return {
        "fragment": f"{of}{things}。",
        "exists": f"{at}{things}が{exists}。",
        "shows": f"{at}{things}が{exists}絵。",
        "see": f"{at}{things}が見える。",
    }[statement.frame]


def translations() -> Iterator[tuple[str, str]]:
    for thing, (noun, _) in NOUNS.items():
        yield from ((noun, thing), (noun, plural(thing)))
    yield from (
        (word.removesuffix("の"), english) for english, word in (ADJECTIVES | SIDES).items()
    )
    yield from word_pairs(OTHER_WORDS)


def _phrase(group: Group) -> str:
    noun, counter = NOUNS[group.thing]
    number = f"{NUMBERS[group.count]}{counter}の" if group.count > 1 else ""
    return number + "".join(ADJECTIVES[q] for q in (group.size, group.colour) if q) + noun
