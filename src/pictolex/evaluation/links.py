"""Alignment error rate against sure and possible links (Och and Ney 2003)."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pictolex.alignment.links import Links
from pictolex.corpus.lines import read_lines
from pictolex.errors import InputError, Problem
from pictolex.storage.files import JsonFormat

LINK_METRICS = JsonFormat("link-metrics", 1)
# Corpora write a possible link as `i?j`, `ipj` or `i-j-P`.
LINK = re.compile(r"(\d{1,6})([-?p])(\d{1,6})(?:-([sp]))?", re.IGNORECASE)


class GoldLinks(NamedTuple):
    sure: set[tuple[int, int]]
    possible: set[tuple[int, int]]  # includes the sure ones


def read_gold_links(path: Path) -> list[GoldLinks]:
    gold = []
    for number, line in enumerate(read_lines(path, "utf-8"), 1):
        gold.append(GoldLinks(set(), set()))
        for item in line.split():
            if not (match := LINK.fullmatch(item.lower())):
                cause = f"{item[:30]!r} is no link; write `i-j` if sure and `i?j` if possible"
                raise InputError(Problem(path, cause, number))
            link = (int(match[1]), int(match[3]))
            gold[-1].possible.add(link)
            if match[2] == "-" and match[4] != "p":
                gold[-1].sure.add(link)
    if not any(links.sure for links in gold):
        raise InputError(Problem(path, "holds no sure link, such as 0-0"))
    return gold


def score_links(links: Links, gold: Sequence[GoldLinks]) -> dict[str, Any]:
    """Percentages over the first pairs, those that have gold."""
    found = [set(map(tuple, links[n].tolist())) for n in range(len(gold))]
    hit_sure = sum(len(own & true.sure) for own, true in zip(found, gold, strict=True))
    hit_possible = sum(len(own & true.possible) for own, true in zip(found, gold, strict=True))
    made, sure = sum(map(len, found)), sum(len(true.sure) for true in gold)
    return {
        "aer": round(100 - 100 * (hit_sure + hit_possible) / (made + sure), 2),
        "precision": round(100 * hit_possible / max(made, 1), 2),
        "recall": round(100 * hit_sure / sure, 2),
        "sentences": len(gold),
        "links": made,
        "sure_links": sure,
    }
