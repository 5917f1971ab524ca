"""What the results page shows, read from a run's folder."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel

from pictolex.alignment.languages import Language
from pictolex.captioner.stored import CURVE, GENERATED
from pictolex.config.run import Pair
from pictolex.corpus.checks import SUMMARY
from pictolex.corpus.tables import CAPTIONS
from pictolex.evaluation.captions import CAPTION_METRICS
from pictolex.evaluation.lexicon import PAIR_METRICS
from pictolex.explore.run_folder import RECORD, RunFolder, trains_captioner
from pictolex.report.sentences import alignment_results, translation_results
from pictolex.report.summary import read_verdict
from pictolex.report.thumbnails import thumbnail_address
from pictolex.storage.settings import RUN_SETTINGS

SAMPLE_CAPTIONS = 3


def pair_results(run: RunFolder, pair: Pair) -> dict[str, Any]:
    metrics = PAIR_METRICS.read(run.file(pair.name, "metrics.json"))
    default = metrics["default_method"]
    by_gold: dict[str, dict[str, Any]] = defaultdict(dict)
    for method, own in metrics["methods"].items():
        for gold, result in own["dictionaries"].items():
            if result["words"]:
                by_gold[gold][method] = result
    return {
        "name": pair.name,
        "source": pair.source,
        "target": pair.target,
        "default": default,
        "verdict": read_verdict(run, pair),
        "shared_photos": metrics["methods"][default]["shared_photos"],
        "dictionaries": by_gold,
        "alignments": alignment_results(run, pair),
        "translations": translation_results(run, pair),
    }


def run_results(run: RunFolder) -> dict[str, Any]:
    settings, trained = run.settings, trains_captioner(run.settings)
    shown = _without_folders(settings)
    return {
        "checks": SUMMARY.read(run.file("checks", "summary.json"))["checks"],
        "curve": CURVE.read(run.captioner("curve.json")) if trained else None,
        "captions": {code: _captions(run, code) for code in settings.captioned if trained},
        "versions": RUN_SETTINGS.read(run.path / RECORD)["versions"],
        "settings_text": yaml.safe_dump(shown, sort_keys=False, allow_unicode=True),
    }


def _captions(run: RunFolder, code: str) -> dict[str, Any]:
    """The scores of a language's generated captions, and the first few, not the best."""
    generated = GENERATED.read(run.captioner("captions", f"{code}.parquet"))
    references = CAPTIONS.read(run.language(code, "captions"))
    language, samples = run.settings.languages[code], []
    for row in generated.slice(0, SAMPLE_CAPTIONS).to_pylist():
        own = references.slice(references["digest"].index(row["digest"]).as_py(), 1).to_pylist()[0]
        folder = language.images if run.settings.report.photos else None
        samples.append(
            {
                "photo": thumbnail_address(folder / own["image"]) if folder else None,
                "text": Language(code, language.tokenizer).detokenize([row["tokens"]])[0],
                "reference": own["text"],
            }
        )
    return CAPTION_METRICS.read(run.captioner("metrics", f"{code}.json")) | {"samples": samples}


def _without_folders(value: Any) -> Any:
    """A report gets sent around, and a folder's name can be a person's."""
    if isinstance(value, Path):
        return value.name
    if isinstance(value, BaseModel | dict):
        items = dict(value).items()
        return {k: _without_folders(v) for k, v in items if k not in ("data_dir", "cache_dir")}
    return list(map(_without_folders, value)) if isinstance(value, list | tuple) else value
