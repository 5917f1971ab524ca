"""Pairs that the user knows to be right or wrong."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import sparse

from pictolex.corpus.checks import Check
from pictolex.corpus.word_pairs import WordPair
from pictolex.errors import Problem
from pictolex.lexicon.refinement.matrices import tally

# More than any other evidence adds up to, so a right pair ranks first and becomes an anchor.
CERTAINTY = 100.0
ENOUGH_TO_JUDGE = 10


def known_evidence(
    known: Sequence[WordPair], source: list[str], target: list[str]
) -> sparse.csr_array:
    """Source words × target words. Where a pair is listed twice, its last verdict holds."""
    rows, columns = ({word: i for i, word in enumerate(words)} for words in (source, target))
    verdicts = {
        (rows[pair.source], columns[pair.target]): CERTAINTY * (-1, 1)[pair.verdict == "right"]
        for pair in known
        if pair.verdict != "unchecked" and pair.source in rows and pair.target in columns
    }
    sources, targets = np.array(list(verdicts), np.int64).reshape(-1, 2).T
    return tally(sources, targets, (len(source), len(target)), np.array(list(verdicts.values())))


def check_known(
    path: Path, known: Sequence[WordPair], source: Check, target: Check, check: Check
) -> None:
    """Say which pairs cannot be used, and refuse a file that would mislead or change nothing."""
    if source.problems or target.problems or not (source.words and target.words):
        return
    sources, targets = set(source.words), set(target.words)
    pairs = [(pair.source, pair.target) for pair in known if pair.verdict != "unchecked"]
    unused = [f"{s} → {t}" for s, t in pairs if s not in sources or t not in targets]
    check.statistics["usable_pairs"] = usable = len(pairs) - len(unused)
    check.note("Known pairs with a word outside the vocabularies were not used", unused)
    if sum(t in sources and s in targets for s, t in pairs) > 2 * usable:
        cause = "its columns look swapped; exchange them, or name the first one's language: `first`"
        check.problems.append(Problem(path, cause))
    elif len(pairs) >= ENOUGH_TO_JUDGE and not usable:
        cause = "none of its pairs is in the vocabularies; check its languages and `encoding`"
        check.problems.append(Problem(path, cause))
