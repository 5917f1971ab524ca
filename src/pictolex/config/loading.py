"""Turns a config into settings, or into a list of everything that is wrong with it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import permutations
from pathlib import Path
from typing import Any, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from pictolex.config.run import RunSettings
from pictolex.errors import InputError, Problem

Keys = tuple[str | int, ...]
Finding = tuple[Keys, str]


def read_config(path: Path) -> dict[str, Any]:
    try:
        config = yaml.safe_load(path.read_bytes())
    except OSError as error:
        raise InputError(Problem(path, error.strerror or "cannot be read")) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(Problem(path, f"not valid YAML: {error.problem}", line)) from None
    except yaml.YAMLError:
        raise InputError(Problem(path, "not UTF-8 text; save it as UTF-8")) from None
    if not isinstance(config, dict):
        raise InputError(Problem(path, "holds no settings; `pictolex init` writes an example"))
    return config


def load_settings(config: Mapping[str, Any], files: Sequence[Path | str] = ()) -> RunSettings:
    """`files` are those that `config` was merged from, to give each problem its line."""
    trees = [(Path(file), yaml.compose(Path(file).read_bytes())) for file in files]
    findings = list(_pair_findings(config))
    try:
        data_dir = Path(str(config.get("data_dir", ""))).expanduser()
        settings = RunSettings.model_validate(config, context={"data_dir": data_dir})
        findings += _data_findings(settings)
    except ValidationError as error:
        findings += map(_explain, error.errors())
    problems = [
        *(_locate(keys, cause, trees) for keys, cause in findings),
        *(problem for file, tree in trees for problem in _repeated_keys(file, tree)),
    ]
    if problems:
        raise InputError(*sorted(problems, key=lambda p: (str(p.file), p.line or 0)))
    return settings


def _pair_findings(config: Mapping[str, Any]) -> Iterator[Finding]:
    languages, pairs = config.get("languages"), config.get("pairs")
    if not isinstance(languages, Mapping) or not isinstance(pairs, Mapping):
        return
    codes = ["no" if code is False else str(code) for code in languages]
    names = Counter(f"{source}-{target}" for source, target in permutations(codes, 2))
    for name in map(str, pairs):
        if name not in names:
            cause = f"does not join two of the languages ({', '.join(codes)})"
            yield ("pairs", name), cause + _suggestion(name, list(names))
    for name in (name for name in names if names[name] > 1):
        yield ("languages",), f"{name} could name two pairs; write a code with `_` for its `-`"


def _data_findings(settings: RunSettings) -> Iterator[Finding]:
    for name, pair in settings.directions.items():
        if name not in settings.pairs or pair.settings.parallel:
            continue
        if settings.method == "aligned":
            yield ("pairs", name), "the method `aligned` needs `parallel` text"
        for code in (code for code in (pair.source, pair.target) if code not in settings.captioned):
            yield ("languages", code), f"needs `captions` and `images`, or {name} `parallel` text"


def _explain(error: ErrorDetails) -> Finding:
    keys = tuple(key for key in error["loc"] if key != "[key]")
    if error["type"] == "extra_forbidden":
        known = _fields_at(keys[:-1])
        elsewhere = [name for name in RunSettings.model_fields if keys[-1] in _fields_at((name,))]
        hint = f"; it belongs under `{elsewhere[0]}`" if elsewhere else ""
        return keys, "unknown setting" + (_suggestion(str(keys[-1]), known) or hint)
    if error["type"] == "missing":
        return keys, "is required"
    if error["loc"][-1:] == ("[key]",):
        return keys, "is no language code; write one like de, pt-BR or zh_Hans, in quotes"
    if keys == ("run",):
        return keys, "must start with a letter or digit, and go on with those, spaces or . _ + -"
    message = error["msg"].removeprefix("Value error, ")
    given = "" if isinstance(error["input"], Mapping) else f", not {error['input']!r}"
    return keys, message[0].lower() + message[1:] + (
        "" if "ctx" in error and "error" in error["ctx"] else given
    )


def _suggestion(wrong: str, right: Sequence[str]) -> str:
    close = get_close_matches(wrong.lower(), right, n=1)
    return f"; did you mean `{close[0]}`?" if close else ""


def nested_model(annotation: Any) -> type[BaseModel] | None:
    """The settings model inside a field's type, if it has one."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(nested_model, get_args(annotation))), None)


def _fields_at(keys: Keys) -> list[str]:
    model: type[BaseModel] | None = RunSettings
    for key in keys:
        if model and key in model.model_fields:  # else a language, a pair or a list's index
            model = nested_model(model.model_fields[str(key)].annotation)
    return list(model.model_fields) if model else []


def _locate(keys: Keys, cause: str, trees: list[tuple[Path, Any]]) -> Problem:
    """Blame the line that matches most of `keys`, in the last file that does so."""
    best: tuple[int, Path | str, int | None] = (0, trees[-1][0] if trees else "config", None)
    for file, node in trees:
        for depth, key in enumerate(keys, 1):
            if not (entry := _child(node, key)):
                break
            mark, node = entry
            if depth >= best[0]:
                best = (depth, file, mark.start_mark.line + 1)
    return Problem(best[1], f"{'.'.join(map(str, keys))}: {cause}", best[2])


def _child(node: Any, key: str | int) -> tuple[Any, Any] | None:
    if isinstance(node, yaml.MappingNode):
        return next((entry for entry in node.value if entry[0].value == str(key)), None)
    if isinstance(node, yaml.SequenceNode) and isinstance(key, int) and key < len(node.value):
        return node.value[key], node.value[key]
    return None


def _repeated_keys(file: Path, node: Any) -> Iterator[Problem]:
    """YAML lets a repeated key silently replace all that the first one held."""
    seen = set()
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if str(key.value) in seen:
            yield Problem(file, f"`{key.value}` is given twice", key.start_mark.line + 1)
        seen.add(str(key.value))
        yield from _repeated_keys(file, value)
