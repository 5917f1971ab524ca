"""Language models as ARPA text, which KenLM, SRILM and Moses read and write."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pictolex.corpus.lines import read_lines
from pictolex.errors import InputError, PictolexError, Problem
from pictolex.storage.files import write_lines
from pictolex.translation.language_model.model import (
    END,
    NO_CONTEXT,
    START,
    UNKNOWN,
    LanguageModel,
)

MARKER_IDS = {"<s>": START, "</s>": END, "<unk>": UNKNOWN}
LOG_10 = math.log(10)
# In place of minus infinity, and for an unknown word if the file lists none, as in KenLM.
IMPOSSIBLE = -100.0
# Not str.split: other Unicode spaces may stand inside a word.
_FIELD = re.compile(r"[^ \t\r\n]+")


def write_arpa(path: Path | str, model: LanguageModel) -> None:
    for word in model.words:
        if word in MARKER_IDS or not _FIELD.fullmatch(word):
            raise PictolexError(f"{path}: an ARPA file cannot hold the word {word!r}.")
    write_lines(path, _lines(model))


def _lines(model: LanguageModel) -> Iterator[str]:
    names = [*model.words, *sorted(MARKER_IDS, key=MARKER_IDS.__getitem__)]
    ngrams: list[str] = []
    lengths: list[int] = []
    for context, word in zip(model.contexts.tolist(), model.last_words.tolist(), strict=True):
        alone = context == NO_CONTEXT
        ngrams.append(names[word] if alone else f"{ngrams[context]} {names[word]}")
        lengths.append(1 if alone else lengths[context] + 1)
    yield "\\data\\"
    yield from (f"ngram {n}={count}" for n, count in enumerate(np.bincount(lengths)[1:], 1))
    figures = (np.stack([model.log_probabilities, model.backoffs], 1) / LOG_10).tolist()
    section = 0
    for ngram, length, (probability, backoff) in zip(ngrams, lengths, figures, strict=True):
        if length > section:
            section = length
            yield f"\n\\{section}-grams:"
        yield f"{probability:.7g}\t{ngram}" + (f"\t{backoff:.7g}" if length < lengths[-1] else "")
    yield "\n\\end\\"


def read_arpa(path: Path | str, words: list[str] | None = None) -> LanguageModel:
    """The model's ids are those of `words`, followed by the file's other words."""
    ids = {word: index for index, word in enumerate(words or [])}
    rows: dict[tuple[str, ...], int] = {(): NO_CONTEXT}
    entries: list[tuple[int, int, float, float]] = []
    for line, ngram, probability, backoff in _entries(path):
        word = ngram[-1]
        if ngram in rows:
            raise InputError(Problem(path, f"{' '.join(ngram)!r} is listed twice", line))
        if ngram[:-1] not in rows or (len(ngram) > 1 and (word,) not in rows):
            cause = f"{' '.join(ngram)!r} is listed without its context or its last word"
            raise InputError(Problem(path, cause, line))
        rows[ngram] = len(entries)
        word_id = MARKER_IDS[word] if word in MARKER_IDS else ids.setdefault(word, len(ids))
        entries.append((rows[ngram[:-1]], word_id, probability, backoff))
    contexts, last_words, probabilities, backoffs = np.array(entries).reshape(-1, 4).T
    if ("<unk>",) not in rows:
        contexts = np.r_[NO_CONTEXT, contexts + (contexts != NO_CONTEXT)]
        last_words = np.r_[UNKNOWN, last_words]
        probabilities, backoffs = np.r_[IMPOSSIBLE, probabilities], np.r_[0, backoffs]
    return LanguageModel(
        list(ids),
        contexts.astype(np.int32),
        last_words.astype(np.int32),
        (probabilities * LOG_10).astype(np.float32),
        (backoffs * LOG_10).astype(np.float32),
    )


def _entries(path: Path | str) -> Iterator[tuple[int, tuple[str, ...], float, float]]:
    """Each n-gram's line number, words, log-probability and back-off weight."""
    length = 0
    for line, fields in enumerate(map(_FIELD.findall, read_lines(Path(path), "utf-8")), 1):
        if fields == [f"\\{length + 1}-grams:"]:
            length += 1
        elif length and fields == ["\\end\\"]:
            return
        elif length and fields:
            try:
                probability, backoff = map(float, [fields[0], *(fields[length + 1 :] or ["0"])])
                ngram = (*fields[1:length], fields[length])
            except (ValueError, IndexError):
                probability = backoff = math.nan
            if not (probability <= 0 and backoff < math.inf):
                cause = f"expected a log-probability and {length} word(s)"
                raise InputError(Problem(path, cause, line))
            yield line, ngram, max(probability, IMPOSSIBLE), max(backoff, IMPOSSIBLE)
    cause = "cut short: it has no \\end\\ line" if length else "not an ARPA file: no \\1-grams:"
    raise InputError(Problem(path, cause))
