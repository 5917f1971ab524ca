"""Digests of source code, so that results follow the code that made them."""

import ast
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from pictolex.storage.digests import digest_of, hash_file
from pictolex.storage.files import JsonFormat

PACKAGE = Path(__file__).parent.parent
MODULE_SUMMARY = JsonFormat("module-summary", 1)
DISTRIBUTIONS = {"PIL": "pillow", "yaml": "pyyaml"}
# Settings act through their values, and these libraries have no say in any result.
NEUTRAL = ("pictolex.config", "pictolex.errors", "pydantic", "tqdm", "filelock", "threadpoolctl")


def logic_digest(source: Path) -> str:
    """The digest of one file's code, blind to comments, docstrings and layout."""
    tree = ast.parse(source.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value = ast.Constant(None)
    return digest_of(ast.unparse(tree))


def code_digest(source: Path, cache_dir: Path) -> str:
    """The digest of a file, the modules that it imports at any depth, and libraries' versions."""
    parts: set[str] = set()
    pending, seen = [source], {source}
    while pending:
        summary = _summary(pending.pop(), cache_dir)
        parts.add(summary["logic"])
        for name in summary["imports"]:
            library, *inner = name.split(".")
            if name.startswith(NEUTRAL):
                continue
            if library != PACKAGE.name:
                parts.add(_version(library))
            elif found := _module_files(*inner) - seen:
                seen |= found
                pending += found
    return digest_of(sorted(parts))


@cache
def _module_files(*parts: str) -> frozenset[Path]:
    """A module's source, if the name is a module's and not that of something inside one."""
    stem = PACKAGE.joinpath(*parts)
    return frozenset(p for p in (stem.with_suffix(".py"), stem / "__init__.py") if p.is_file())


@cache
def _summary(source: Path, cache_dir: Path) -> dict[str, Any]:
    """Parsing the whole library would cost every start a second, so summaries are kept."""
    memo = cache_dir / "code" / f"{hash_file(source)}.json"
    if memo.exists():
        return MODULE_SUMMARY.read(memo)
    summary = {"logic": logic_digest(source), "imports": sorted(set(_imports(source)))}
    MODULE_SUMMARY.write(memo, summary)
    return summary


def _imports(source: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@cache
def _version(library: str) -> str:
    if library in sys.stdlib_module_names:
        return ""
    try:
        return f"{library} {metadata.version(DISTRIBUTIONS.get(library, library))}"
    except metadata.PackageNotFoundError:
        return ""
