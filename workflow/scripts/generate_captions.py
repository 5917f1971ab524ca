from _job import job

from pictolex.captioner.generation import write_captions
from pictolex.corpus.tables import Corpus
from pictolex.vision.features import photos_of

with job(snakemake) as (inputs, output, params):
    test, validation = (
        Corpus.load(inputs.captions, inputs.vocabulary, split) for split in ("test", "validation")
    )
    photos = photos_of(test or validation, params.folder)
    language = snakemake.wildcards.language
    write_captions(inputs.model, language, photos, params.features, params.settings, output[0])
