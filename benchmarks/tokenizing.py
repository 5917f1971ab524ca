"""Tokenizing against the Perl Moses scripts (agreement) and plain sacremoses (speed).

Usage: python benchmarks/tokenizing.py MULTI30K/task1
"""

import html
import sys
import time
from collections.abc import Callable
from pathlib import Path

from sacremoses import MosesPunctNormalizer, MosesTokenizer

from pictolex.config.corpus import TokenizerSettings
from pictolex.corpus.lines import read_lines
from pictolex.corpus.tokenize import make_tokenizer


def per_second(tokenize: Callable[[str], list[str]], sentences: list[str]) -> float:
    start = time.process_time()
    for sentence in sentences:
        tokenize(sentence)
    return len(sentences) / (time.process_time() - start)


def compare(folder: Path, code: str) -> None:
    ours = make_tokenizer(code, TokenizerSettings())
    moses, normalizer = MosesTokenizer(code), MosesPunctNormalizer(code)
    training = read_lines(folder / f"raw/train.{code}.gz", "utf-8")
    speed = per_second(ours, training)
    plain = per_second(
        lambda text: moses.tokenize(normalizer.normalize(text.lower()), escape=False), training
    )
    raw = read_lines(folder / f"raw/val.{code}.gz", "utf-8")
    perl = read_lines(folder / f"tok/val.lc.norm.tok.{code}", "utf-8")
    same = sum(ours(a) == html.unescape(b).split() for a, b in zip(raw, perl, strict=True))
    print(
        f"{code}: {same} of {len(raw)} sentences as Perl; "
        f"{speed:,.0f} a CPU second, sacremoses {plain:,.0f}"
    )


if __name__ == "__main__":
    for language in ("en", "de", "fr", "cs"):
        compare(Path(sys.argv[1]), language)
