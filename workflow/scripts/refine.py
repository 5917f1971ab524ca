from _job import job

from pictolex.captioner.words import WordVectors
from pictolex.corpus.tables import Corpus
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.lexicon.refinement.confidence import write_with_confidence
from pictolex.lexicon.refinement.learning import refine
from pictolex.vision.features import photos_of

with job(snakemake) as (inputs, output, params):
    corpora = tuple(map(Corpus.load, inputs.captions, inputs.vocabularies))
    features = tuple(map(params.features.pooled, map(photos_of, corpora, params.folders.values())))
    vectors = tuple(map(WordVectors.load, inputs.words)) or None
    known = read_word_pairs(params.known, *params.sides) if params.known else []
    scores = refine(corpora, features, params.settings, vectors, known)
    scores.save(output.scores)
    write_with_confidence(output.table, output.verdict, scores, *corpora)
