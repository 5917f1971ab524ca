"""Moses tokenization, done once for each distinct piece of text between spaces."""

import re
from functools import lru_cache

from sacremoses import MosesPunctNormalizer, MosesTokenizer

# Text without these passes through the punctuation normalizer unchanged.
NORMALIZED_PUNCTUATION = re.compile("[()%:;`\"„“”–—´‘‚…«»\xa0]|''")
# Moses looks beyond a piece only for a full stop, a comma or an apostrophe.
CONTEXT_MATTERS = re.compile("[.,']")
INITIAL = re.compile(r"[^\W\d_]\.")


class Moses:
    def __init__(self, language: str) -> None:
        self._normalizer = MosesPunctNormalizer(language)
        self._tokenizer = moses = MosesTokenizer(language)
        # Moses would cut a word at an accent that has no composed form, or at a joiner.
        moses.PAD_NOT_ISALNUM = (
            re.compile(f"([^{moses.IsAlnum}\u0300-\u036f\u200c\u200d\\s.'`,-])"),
            r" \1 ",
        )
        # The originals build a set of thousands of letters on each call.
        moses.islower = frozenset(moses.IsLower).issuperset
        letters = frozenset(moses.IsAlpha)
        moses.isanyalpha = lambda text: not letters.isdisjoint(text)
        self._split = lru_cache(2**18)(self._split_between)

    def __call__(self, text: str) -> list[str]:
        if NORMALIZED_PUNCTUATION.search(text):
            # The Perl script sees the line's end, and one of its rules depends on that.
            text = self._normalizer.normalize(text + "\n")
        pieces = text.split()
        tokens: list[str] = []
        for index, piece in enumerate(pieces):
            if piece.isascii() and piece.isalnum():
                tokens.append(piece)
            elif CONTEXT_MATTERS.search(piece):
                following = pieces[index + 1][0] if index + 1 < len(pieces) else ""
                tokens += self._split("x" if index else "", piece, self._stand_in(following))
            else:
                tokens += self._split("", piece, "")
        return tokens

    def _stand_in(self, character: str) -> str:
        """All that Moses asks of the next word: lower case, a digit or neither."""
        if not character:
            return ""
        return "x" if self._tokenizer.islower(character) else "0" if character.isdigit() else "X"

    def _split_between(self, before: str, piece: str, after: str) -> list[str]:
        if after and INITIAL.fullmatch(piece) and piece.isupper():
            return [piece]  # Moses lists initials for some of its languages only
        tokens: list[str] = self._tokenizer.tokenize(f"{before} {piece} {after}", escape=False)
        return tokens[len(before) : len(tokens) - len(after)]
