from _job import job

from pictolex.corpus.tables import Corpus
from pictolex.lexicon.baselines import rank_by_photos
from pictolex.lexicon.table import write_lexicon
from pictolex.vision.features import photos_of

with job(snakemake) as (inputs, output, params):
    corpora = tuple(map(Corpus.load, inputs.captions, inputs.vocabularies))
    features = tuple(map(params.features.pooled, map(photos_of, corpora, params.folders.values())))
    scores = rank_by_photos(snakemake.wildcards.method, corpora, features, params.settings)
    scores.save(output.scores)
    write_lexicon(output.table, scores)
