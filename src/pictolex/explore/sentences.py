"""Tokens as a sentence for people to read."""

from collections.abc import Iterable

import regex

UNSPACED = r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
NEEDLESS_SPACE = regex.compile(
    rf"(?<={UNSPACED}|[，！？]) (?={UNSPACED})| (?=[.,!?)，！？](?: |$)|'s\b)|(?<=\(|\b\w\w?') "
)


def as_text(tokens: Iterable[str]) -> str:
    return NEEDLESS_SPACE.sub("", " ".join(tokens))
