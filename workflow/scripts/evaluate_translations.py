from _job import job

from pictolex.alignment.languages import Languages
from pictolex.alignment.parallel import read_references
from pictolex.evaluation.translations import (
    TRANSLATION_METRICS,
    read_translations,
    score_translations,
)

with job(snakemake) as (inputs, output, params):
    languages = Languages.of(*params.sides)
    _, references = read_references(params.files, languages)
    translations = read_translations(inputs[0])
    scores = score_translations(translations, references, languages.target, params.resamples)
    TRANSLATION_METRICS.write(output[0], scores)
