"""The words that a pair is tested on: read once, and cut to each method's vocabularies."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pictolex.alignment.bitext import Text
from pictolex.corpus.tables import Corpus
from pictolex.storage.files import JsonFormat

GOLD_WORDS = JsonFormat("gold-words", 1)
# By the start of the Penn Treebank tag.
PARTS_OF_SPEECH = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb", "CD": "numeral"}


@dataclass(frozen=True)
class GoldWord:
    """A source word that a method can get right: it and a translation are in the vocabularies."""

    translations: list[str]  # those in the target vocabulary, most frequent first
    count: int | None
    part_of_speech: str | None


@dataclass(frozen=True)
class GoldDictionary:
    covered: dict[str, GoldWord]
    uncovered: int  # source words that the method cannot get right
    known: int  # source words left out, because the user has reviewed them


@dataclass(frozen=True)
class GoldWords:
    dictionaries: dict[str, dict[str, list[str]]]
    known: list[str]
    counts: dict[str, int]  # of source words in the training text
    english_side: int | None  # 0 for the source, 1 for the target
    parts_of_speech: dict[str, str]  # of that side's words
    shared_photos: int

    @classmethod
    def gather(
        cls,
        dictionaries: Mapping[str, Mapping[str, Collection[str]]],
        languages: Sequence[str],
        known: Collection[str] = (),
        corpora: Sequence[Corpus | Text] = (),
    ) -> "GoldWords":
        """`languages` are base codes such as `pt`; `corpora` hold their training text."""
        listed = {n: {w: sorted(gold[w]) for w in sorted(gold)} for n, gold in dictionaries.items()}
        pairs = [(w, t) for gold in listed.values() for w in gold for t in gold[w]]
        side = languages.index("en") if "en" in languages else None
        parts = {} if side is None or not pairs else _tag(sorted({pair[side] for pair in pairs}))
        counts, shared = {}, 0
        if corpora:
            source, target = corpora
            counts = dict(zip(source.words, source.counts.tolist(), strict=True))
            if isinstance(source, Corpus) and isinstance(target, Corpus):
                shared = len(set(source.photos) & set(target.photos))
        return cls(listed, sorted(set(known)), counts, side, parts, shared)

    def save(self, path: Path | str) -> None:
        GOLD_WORDS.write(path, vars(self))

    @classmethod
    def load(cls, path: Path | str) -> "GoldWords":
        return cls(**GOLD_WORDS.read(path))

    def translations(self, word: str) -> list[str]:
        """What any of the dictionaries gives for a source word."""
        found = (t for gold in self.dictionaries.values() for t in gold.get(word, ()))
        return list(dict.fromkeys(found))

    def cut_to(self, sources: list[str], targets: list[str]) -> dict[str, GoldDictionary]:
        """Each dictionary within two vocabularies, which have their most frequent words first."""
        order = {word: position for position, word in enumerate(targets)}
        cut = {}
        for name, gold in self.dictionaries.items():
            tested, covered = gold.keys() - set(self.known), {}
            for word in filter(tested.__contains__, sources):
                if found := sorted(filter(order.__contains__, gold[word]), key=order.__getitem__):
                    part = self.parts_of_speech.get(found[0] if self.english_side else word)
                    covered[word] = GoldWord(found, self.counts.get(word), part)
            cut[name] = GoldDictionary(covered, len(tested) - len(covered), len(gold) - len(tested))
        return cut


def _tag(words: list[str]) -> dict[str, str]:
    """Each English word's usual part of speech."""
    from textblob.en import parser  # loads NLTK, which takes a second

    return {w: PARTS_OF_SPEECH.get(parser.find_tags([w])[0][1][:2], "other") for w in words}
