"""Stems for any language: a word's first letters, and more of them where those are a prefix."""

from collections import Counter
from collections.abc import Sequence

from pictolex.alignment.bitext import Text

# A beginning that more words than this share is taken for a prefix, such as `inter-`.
MOST_FORMS = 10
LONGEST_STEM = 20


def stemmed(text: Text, known: Sequence[str], letters: int) -> Text:
    """Only the `known` words, those of training, decide how long a stem is."""
    stems, length = [word[:letters] for word in text.words], letters
    while length < LONGEST_STEM:
        forms = Counter(word[:length] for word in known)
        known = [word for word in known if forms[word[:length]] > MOST_FORMS]
        if not known:
            break
        length += 1
        pairs = zip(text.words, stems, strict=True)
        stems = [word[:length] if forms[stem] > MOST_FORMS else stem for word, stem in pairs]
    return text.recoded(names=stems)
