"""What the results page shows of a pair's word alignments and sentence translations."""

from typing import Any

import numpy as np

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.languages import Languages
from pictolex.alignment.links import Links
from pictolex.alignment.parallel import read_references
from pictolex.alignment.sentences import SENTENCES
from pictolex.config.run import Pair
from pictolex.evaluation.links import LINK_METRICS
from pictolex.evaluation.translations import TRANSLATION_COMPARISON, read_translations
from pictolex.explore.run_folder import RunFolder
from pictolex.report.chunk_samples import CHUNK_SAMPLES, CHUNK_SYSTEMS, sample_rows

GRIDS, GRID_WORDS = 2, range(6, 15)


def alignment_results(run: RunFolder, pair: Pair) -> dict[str, Any] | None:
    """Each model's scores, and its links in the first sentence pairs that fit a grid."""
    if not pair.settings.parallel or not (models := run.settings.alignment.models):
        return None
    bitext = Bitext.load(run.file(pair.name, "parallel", "train.safetensors"))
    fits = np.isin(bitext.source.lengths, GRID_WORDS) & np.isin(bitext.target.lengths, GRID_WORDS)
    rows = np.flatnonzero(fits if fits.any() else bitext.usable(2 * GRID_WORDS.stop))[:GRIDS]
    sentences = list(zip(*(side.select(rows).sentences() for side in bitext.sides), strict=True))
    links = {
        model: Links.load(run.file(pair.name, "alignments", f"{model}.txt")) for model in models
    }
    return {
        "scores": {
            model: LINK_METRICS.read(run.file(pair.name, "metrics", f"alignment-{model}.json"))
            for model in models
            if pair.settings.gold_links
        },
        "grids": [
            {"model": model, "source": source, "target": target, "links": own[row].tolist()}
            for row, (source, target) in zip(rows, sentences, strict=True)
            for model, own in links.items()
        ],
    }


def translation_results(run: RunFolder, pair: Pair) -> dict[str, Any] | None:
    """The systems' scores and paired tests, and evenly spaced sentences of the test set."""
    if not pair.settings.test or not (systems := pair.settings.tested_systems):
        return None
    languages = Languages.of(*run.tokenized_sides(pair))
    sources, references = read_references(pair.settings.test, languages)
    outputs = {
        s: read_translations(run.file(pair.name, "translations", f"{s}.txt")) for s in systems
    }
    chunks = {
        system: CHUNK_SAMPLES.read(run.file(pair.name, "chunks", f"{system}.json"))["sentences"]
        for system in systems
        if system in CHUNK_SYSTEMS
    }
    samples = [
        {
            "source": sources[row],
            "references": references[row][:1],
            "outputs": {system: lines[row] for system, lines in outputs.items()},
            "chunks": {system: own[str(row)] for system, own in chunks.items()},
        }
        for row in sample_rows(
            SENTENCES.read(run.file(pair.name, "parallel", "test.json"))["sources"]
        )
    ]
    comparison = TRANSLATION_COMPARISON.read(run.file(pair.name, "metrics", "translations.json"))
    return comparison | {"samples": samples}
