"""Inflections and compounds, found with no knowledge of the language.

Two forms are probably related when they share most of their letters, the more so when many other
pairs differ by the same two endings. A word then borrows evidence from its relatives, including
those too rare for the vocabulary.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special, stats

from pictolex.lexicon.refinement.matrices import tally
from pictolex.lexicon.refinement.profiles import association, scene_company
from pictolex.lexicon.scores import blocks

LATIN_LETTER_BITS = 4.2
SHORTEST_STEM = 3  # in Latin letters, as are the next two
LONGEST_ENDING = 5
SHORTEST_MODIFIER = 2
LARGEST_FAMILY = 100  # a stem with more forms than this is a prefix, and no stem
# The log odds of kinship: from the shared part of the letters, and the pairs that differ alike.
BIAS, PER_SHARE, PER_LOG_PAIRS, PER_STEM_LETTER = -11.6, 12.0, 0.4, 0.4
COMPOUND_SHARE = 0.85
PER_LIKENESS, LEAST_LIKENESS, PRIOR_PAIRS, MOST = 4.0, 0.05, 5.0, 1.2
TOPIC_WORDS = 400

# A word, a form, the number of letters that they share, and the two parts that differ.
Match = tuple[int, int, int, tuple[str, ...]]


def plain(word: str) -> str:
    """Without case and accents. Marks that are vowels, as in Indic scripts, stay."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def find_relatives(forms: list[str], words: int, scenes: sparse.csr_array) -> sparse.csr_array:
    """Words × forms: how surely each two are related. The first `words` forms are the words."""
    spellings = [plain(form) for form in forms]
    letter = _letter_worth(spellings[:words])
    topics = association(
        scene_company(scenes, sparse.eye_array(len(forms), TOPIC_WORDS, dtype=np.float32).tocsr())[
            :words
        ].toarray()
    )
    kinds = [
        _Candidates.of(find(written, words, letter), written, letter, topics)
        for find in (_inflections, _compounds)
        for written in (spellings, [spelling[::-1] for spelling in spellings])
    ]
    typical = max(kinds[0].likeness, kinds[1].likeness, LEAST_LIKENESS)
    kinship = sparse.csr_array((words, len(forms)), dtype=np.float32)
    for kind in kinds:
        sure = special.expit(
            kind.odds + PER_LIKENESS * (np.minimum(kind.likenesses / typical, MOST) - 1)
        )
        kept = sure > 0.02
        found = tally(kind.words[kept], kind.forms[kept], kinship.shape, sure[kept])
        kinship = kinship.maximum(found)
    return kinship


@dataclass(frozen=True)
class _Candidates:
    """Pairs of one kind, such as those that differ in their endings."""

    words: np.ndarray
    forms: np.ndarray
    odds: np.ndarray  # from the spelling alone
    likenesses: np.ndarray  # in topic, of the pairs that differ in the same way as each one
    likeness: float  # of the whole kind

    @classmethod
    def of(
        cls, found: Iterable[Match], spellings: list[str], letter: float, topics: np.ndarray
    ) -> "_Candidates":
        changes: dict[tuple[str, ...], int] = {}
        rows = ((*match[:3], changes.setdefault(match[3], len(changes))) for match in found)
        words, forms, stems, change = np.fromiter(rows, np.dtype((np.int32, 4))).T
        lengths = np.array(list(map(len, spellings)))
        odds = BIAS + PER_STEM_LETTER * np.minimum(stems * letter, 7)
        if () in changes:
            odds += PER_SHARE * COMPOUND_SHARE
        else:
            odds += PER_SHARE * 2 * stems / (lengths[words] + lengths[forms])
            odds += PER_LOG_PAIRS * np.log(np.bincount(change)[change])
        seen = np.flatnonzero(forms < len(topics))
        weights = special.expit(odds[seen])
        alike = np.zeros(len(seen))
        for block in blocks(len(seen), topics.shape[1]):
            alike[block] = np.vecdot(topics[words[seen[block]]], topics[forms[seen[block]]])
        likeness = weights @ alike / (weights.sum() + 1)
        sums, totals = (
            np.bincount(change[seen], x, len(changes)) for x in (weights * alike, weights)
        )
        by_change = (sums + PRIOR_PAIRS * likeness) / (totals + PRIOR_PAIRS)
        return cls(words, forms, odds, by_change[change], likeness)


def _letter_worth(spellings: list[str]) -> float:
    """How many Latin letters one letter of this script is worth: over two for Chinese."""
    bits = stats.entropy(list(Counter("".join(spellings)).values()), base=2)
    return max(1.0, float(bits) / LATIN_LETTER_BITS)


def _inflections(spellings: list[str], words: int, letter: float) -> Iterator[Match]:
    """A word, a form that starts alike, the length of that stem, and their two endings."""
    shortest, ending = (max(1, round(size / letter)) for size in (SHORTEST_STEM, LONGEST_ENDING))
    families = defaultdict(list)
    for form, spelling in enumerate(spellings):
        if not any(map(str.isdigit, spelling)):
            for size in range(max(shortest, len(spelling) - ending), len(spelling) + 1):
                families[spelling[:size]].append(form)
    for stem, family in families.items():
        if len(family) > LARGEST_FAMILY:
            continue
        endings = [(form, spellings[form][len(stem) :]) for form in family]
        for word, own in endings:
            if word >= words:
                break
            for form, other in endings:
                if form != word and (not own or own[:1] != other[:1]):
                    yield word, form, len(stem), tuple(sorted((own, other)))


def _compounds(spellings: list[str], words: int, letter: float) -> Iterator[Match]:
    """A word, and a longer form that ends in it."""
    head, modifier = (max(1, round(size / letter)) for size in (SHORTEST_STEM, SHORTEST_MODIFIER))
    known = {spelling: word for word, spelling in reversed(list(enumerate(spellings[:words])))}
    for form, spelling in enumerate(spellings):
        for cut in range(modifier, len(spelling) - head + 1):
            if spelling[cut:] in known:
                yield known[spelling[cut:]], form, len(spelling) - cut, ()
