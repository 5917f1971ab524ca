from pathlib import Path

from _job import job

from pictolex.alignment.languages import Languages
from pictolex.alignment.parallel import read_references
from pictolex.evaluation.translations import (
    TRANSLATION_COMPARISON,
    compare_translations,
    read_translations,
)

with job(snakemake) as (inputs, output, params):
    languages = Languages.of(*params.sides)
    _, references = read_references(params.files, languages)
    systems = {Path(path).stem: read_translations(path) for path in inputs.systems}
    comparison = compare_translations(systems, references, languages.target, params.resamples)
    TRANSLATION_COMPARISON.write(output[0], comparison)
