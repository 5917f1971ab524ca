"""The config reference and the starter config, both written from the settings models."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from pictolex.config.loading import nested_model
from pictolex.config.run import RunSettings

LEAST = """\
run: my-corpus  # outputs go to results/my-corpus/
languages:  # each with its own photos, and a table or JSON file of image names and captions
  en: {captions: data/en.tsv, images: data/en-photos}
  de: {captions: data/de.json, images: data/de-photos}
pairs:
  de-en: {}  # to score it against a dictionary: {gold: data/de-en.txt}"""
NAMED_ENTRIES = {"languages": "languages.{code}", "pairs": "pairs.{source}-{target}"}
STARTER_SECTIONS = ("encoder", "captioner", "ranking")


def starter_config() -> Iterator[str]:
    yield from (LEAST, "", "# Everything below is optional, and shown with its default.")
    for name, field in RunSettings.model_fields.items():
        model = nested_model(field.annotation)
        if model and name in STARTER_SECTIONS:
            yield from ("", *_comment(_meaning(field), ""), f"# {name}:")
            for key, inner in model.model_fields.items():
                yield from (*_comment(_meaning(inner), "  "), f"#   {key}: {_default(inner)}")
        elif not model and not field.is_required():
            yield from ("", *_comment(_meaning(field), ""), f"# {name}: {_default(field)}")


def reference() -> Iterator[str]:
    yield from ("# Settings", "", "<!-- Written by `make docs` from src/pictolex/config. -->", "")
    yield from ("The least that a config holds:", "", "```yaml", LEAST, "```", "")
    yield "Paths are relative to `data_dir`, which is the working directory unless set."
    yield "Unknown keys are errors. `--config seed=1` overrides a top-level setting for one run."
    pending: list[tuple[str, type[BaseModel]]] = [("", RunSettings)]
    sections: dict[type[BaseModel], str] = {}
    while pending:
        path, model = pending.pop(0)
        yield from ("", f"## {f'`{path}`' if path else 'Top level'}", "", _line(model.__doc__), "")
        yield from ("| Setting | Default | Meaning |", "|---|---|---|")
        below = []
        for name, field in model.model_fields.items():
            default, meaning = f"`{_default(field)}`", _meaning(field)
            if inner := nested_model(field.annotation):
                if inner not in sections:
                    sections[inner] = f"{path}.{name}" if path else NAMED_ENTRIES.get(name, name)
                    below.append((sections[inner], inner))
                default, meaning = "", f"{meaning} See `{sections[inner]}`."
            cells = (f"`{name}`", "required" if field.is_required() else default, meaning)
            yield "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"
        pending[:0] = below


def _meaning(field: FieldInfo) -> str:
    model, choices = nested_model(field.annotation), _choices(field.annotation)
    meaning = _line(field.description or (model.__doc__ if model else ""))
    return f"{meaning} Choices: {', '.join(f'`{x}`' for x in choices)}." if choices else meaning


def _choices(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def _default(field: FieldInfo) -> str:
    value = None if field.is_required() else field.get_default(call_default_factory=True)
    text = json.dumps(to_jsonable_python(value), ensure_ascii=False)
    return text.strip('"') or text


def _line(text: str | None) -> str:
    return " ".join((text or "").split())


def _comment(text: str, indent: str) -> list[str]:
    prefix = f"# {indent}# "  # still a comment once the section's first `# ` is removed
    return textwrap.wrap(text, 100, initial_indent=prefix, subsequent_indent=prefix)


if __name__ == "__main__":
    print(*reference(), sep="\n")
