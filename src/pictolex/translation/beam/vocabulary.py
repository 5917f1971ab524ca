"""The words of both languages, with a stand-in for those that training never saw."""

from typing import NamedTuple

import numpy as np

from pictolex.alignment.classes import with_unknown_words
from pictolex.alignment.climbing import Model4Tables


class Vocabulary(NamedTuple):
    """The last id on each side is the unknown word, and the one translates as the other."""

    starts: np.ndarray  # with `columns`, the pairs (e, f) that have a slot in the lexicon
    columns: np.ndarray
    e_classes: np.ndarray
    f_classes: np.ndarray


def with_unknown_word(model4: Model4Tables) -> Vocabulary:
    e_words, f_words = len(model4.source_classes), len(model4.target_classes)
    return Vocabulary(
        np.append(model4.starts, model4.starts[-1] + 1),
        np.append(model4.columns, np.int32(f_words)),
        with_unknown_words(model4.source_classes, e_words + 1),
        with_unknown_words(model4.target_classes, f_words + 1),
    )
