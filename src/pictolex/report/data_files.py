"""The report's data, as small scripts that the page loads when it needs them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pictolex.storage.files import write_lines

SHARD_WORDS = 256


def write_words(
    folder: Path, index: dict[str, Any], entries: Sequence[list[Any]], budget: float, least: int
) -> None:
    """Write `index.js`, and a list for each of its `words` in numbered shards.

    Lists are cut, though never below `least` items, until the folder fits `budget` bytes.
    """
    write_script(folder / "index.js", index)
    left = budget - (folder / "index.js").stat().st_size
    for number, start in enumerate(range(0, len(entries), SHARD_WORDS)):
        shard = entries[start : start + SHARD_WORDS]
        for length in range(max(least, *map(len, shard)), least - 1, -1):
            script = _script([entry[:length] for entry in shard])
            if len(script.encode()) <= left * len(shard) / (len(entries) - start):
                break
        left -= len(script.encode())
        write_lines(folder / f"{number}.js", [script])


def write_script(path: Path, content: Any) -> None:
    write_lines(path, [_script(content)])


def _script(content: Any) -> str:
    return f"deliver({json.dumps(content, ensure_ascii=False, separators=(',', ':'))})"
