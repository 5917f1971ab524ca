"""Two runs side by side: what was set differently, and whether it made a difference."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, fields
from typing import Any

import pandas as pd

from pictolex.evaluation.lexicon import LEXICON_METRICS
from pictolex.evaluation.lexicon_statistics import PairedTest, paired_test
from pictolex.explore.run_folder import RECORD, RunFolder
from pictolex.storage.settings import RUN_SETTINGS


@dataclass(frozen=True)
class Comparison:
    settings: pd.DataFrame
    """The settings and library versions that differ: `setting`, `first`, `second`."""
    scores: pd.DataFrame
    """P@1 on the words that both runs were tested on, for each pair and gold dictionary.

    `difference` is `second` minus `first`, within `low` and `high` at 95%. `p_value` is from
    McNemar's exact test. `same_protocol` is false where the gold words or vocabularies differ.
    """


def compare_runs(first: RunFolder, second: RunFolder, method: str | None = None) -> Comparison:
    before, after = (dict(_flatten(_record(run))) for run in (first, second))
    names = [name for name in before | after if before.get(name) != after.get(name)]
    settings = [(name, before.get(name), after.get(name)) for name in names if name != "run"]
    columns = ["pair", "dictionary", *(field.name for field in fields(PairedTest)), "same_protocol"]
    return Comparison(
        pd.DataFrame(settings, columns=["setting", "first", "second"], dtype=object),
        pd.DataFrame(list(_paired_scores(first, second, method)), columns=columns),
    )


def _paired_scores(first: RunFolder, second: RunFolder, method: str | None) -> Iterator[Any]:
    for name in filter(second.settings.pairs.__contains__, first.settings.pairs):
        before, after = (_dictionaries(run, name, method) for run in (first, second))
        for gold in filter(after.__contains__, before):
            if test := paired_test(before[gold]["ranks"], after[gold]["ranks"]):
                same = before[gold]["signature"] == after[gold]["signature"]
                yield {"pair": name, "dictionary": gold, **asdict(test), "same_protocol": same}


def _dictionaries(run: RunFolder, name: str, method: str | None) -> dict[str, Any]:
    if not (pair := run.pair(name)).gold:
        return {}
    path = run.file(name, "metrics", f"{method or run.settings.default_method(pair)}.json")
    return dict(LEXICON_METRICS.read(path)["dictionaries"])


def _record(run: RunFolder) -> dict[str, Any]:
    record = RUN_SETTINGS.read(run.path / RECORD)
    return {**record["settings"], "versions": record["versions"]}


def _flatten(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
