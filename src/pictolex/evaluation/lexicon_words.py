"""The words that a pair is tested on. They are the same for every method."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from pictolex.corpus.tables import Corpus
from pictolex.storage.files import JsonFormat

GOLD_WORDS = JsonFormat("gold-words", 1)
# By the start of the Penn Treebank tag.
PARTS_OF_SPEECH = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb", "CD": "numeral"}


@dataclass(frozen=True)
class GoldWord:
    """A source word that a method can get right: it and a translation are in the vocabularies."""

    translations: list[str]  # those in the target vocabulary, most frequent first
    count: int
    part_of_speech: str | None


@dataclass(frozen=True)
class GoldDictionary:
    covered: dict[str, GoldWord]
    uncovered: int  # source words that no method can get right
    known: int  # source words left out, because the user has reviewed them


@dataclass(frozen=True)
class GoldWords:
    dictionaries: dict[str, GoldDictionary]
    shared_photos: int

    def save(self, path: Path | str) -> None:
        GOLD_WORDS.write(path, asdict(self))

    @classmethod
    def load(cls, path: Path | str) -> "GoldWords":
        content = GOLD_WORDS.read(path)
        for entry in content["dictionaries"].values():
            entry["covered"] = {word: GoldWord(**gold) for word, gold in entry["covered"].items()}
        dictionaries = {name: GoldDictionary(**e) for name, e in content["dictionaries"].items()}
        return cls(dictionaries, content["shared_photos"])


def choose_gold_words(
    dictionaries: Mapping[str, Mapping[str, Collection[str]]],
    source: Corpus,
    target: Corpus,
    languages: tuple[str, str],
    known: Collection[str] = (),
) -> GoldWords:
    """Cut gold dictionaries to the vocabularies, without the `known` source words."""
    order = {word: position for position, word in enumerate(target.words)}
    chosen = {}
    for name, gold in dictionaries.items():
        tested = gold.keys() - set(known)
        covered = {}
        for word, count in zip(source.words, source.counts.tolist(), strict=True):
            if word in tested and (
                found := sorted(order.keys() & gold[word], key=order.__getitem__)
            ):
                covered[word] = GoldWord(found, count, _part_of_speech((word, found[0]), languages))
        chosen[name] = GoldDictionary(covered, len(tested) - len(covered), len(gold) - len(tested))
    return GoldWords(chosen, len(set(source.photos) & set(target.photos)))


def _part_of_speech(words: tuple[str, str], languages: tuple[str, str]) -> str | None:
    """The usual part of speech of the pair's English word, if it has one."""
    for word, language in zip(words, languages, strict=True):
        if language.replace("_", "-").split("-")[0].lower() in ("en", "eng"):
            from textblob.en import parser  # loads NLTK, which takes a second

            return PARTS_OF_SPEECH.get(parser.find_tags([word])[0][1][:2], "other")
    return None
