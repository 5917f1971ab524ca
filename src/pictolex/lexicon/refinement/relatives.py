"""Inflections and compounds, found with no knowledge of the language.

Two forms are probably related when they share most of their letters, the more so when many other
pairs differ by the same two endings. A word then borrows evidence from its relatives, including
those too rare for the vocabulary.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from os.path import commonprefix

import numpy as np
from scipy import sparse, special, stats

from pictolex.lexicon.refinement.matrices import tally

LATIN_LETTER_BITS = 4.2
SHORTEST_STEM = 3  # in Latin letters, as are the next two
LONGEST_ENDING = 5
SHORTEST_MODIFIER = 2
LARGEST_FAMILY = 100  # a stem with more forms than this is a prefix, and no stem
MOST_SCENES_LENT = 12  # so that a frequent relative never drowns a word's own evidence
# The log odds of kinship: from the shared part of the letters, and the pairs that differ alike.
BIAS, PER_SHARE, PER_LOG_PAIRS, PER_STEM_LETTER = -11.6, 12.0, 0.4, 0.4
COMPOUND_SHARE = 0.85


def plain(word: str) -> str:
    """Without case and accents. Marks that are vowels, as in Indic scripts, stay."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def find_relatives(forms: list[str], words: int, scene_counts: np.ndarray) -> sparse.csr_array:
    """Words × forms: the share of each form's evidence that it lends. The first forms are words."""
    spellings = [plain(form) for form in forms]
    letter = _letter_worth(spellings[:words])
    inflections = list(_inflections(spellings, words, letter))
    changes = Counter(change for *_, change in inflections)
    found = {}
    for word, form, stem, change in inflections:
        share = 2 * stem / (len(spellings[word]) + len(spellings[form]))
        found[word, form] = (share, stem, changes[change])
    for word, form in _compounds(spellings, words, letter):
        found.setdefault((word, form), (COMPOUND_SHARE, len(spellings[word]), 1))
    borrowers, lenders = np.array(list(found), np.int64).reshape(-1, 2).T
    shares, stems, pairs = np.array(list(found.values())).reshape(-1, 3).T
    kinship = special.expit(
        BIAS
        + PER_SHARE * shares
        + PER_LOG_PAIRS * np.log(pairs)
        + PER_STEM_LETTER * np.minimum(stems * letter, 7)
    )
    lent = kinship * np.minimum(1, MOST_SCENES_LENT / np.maximum(scene_counts[lenders], 1))
    kept = lent > 0.005
    return tally(borrowers[kept], lenders[kept], (words, len(forms)), lent[kept])


def _letter_worth(spellings: list[str]) -> float:
    """How many Latin letters one letter of this script is worth: over two for Chinese."""
    bits = stats.entropy(list(Counter("".join(spellings)).values()), base=2)
    return max(1.0, float(bits) / LATIN_LETTER_BITS)


def _inflections(
    spellings: list[str], words: int, letter: float
) -> Iterator[tuple[int, int, int, tuple[str, ...]]]:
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
                if form != word and not commonprefix([own, other]):
                    yield word, form, len(stem), tuple(sorted((own, other)))


def _compounds(spellings: list[str], words: int, letter: float) -> Iterator[tuple[int, int]]:
    """A word, and a longer form that ends in it."""
    head, modifier = (max(1, round(size / letter)) for size in (SHORTEST_STEM, SHORTEST_MODIFIER))
    known = {spelling: word for word, spelling in reversed(list(enumerate(spellings[:words])))}
    for form, spelling in enumerate(spellings):
        for cut in range(modifier, len(spelling) - head + 1):
            if spelling[cut:] in known:
                yield known[spelling[cut:]], form
