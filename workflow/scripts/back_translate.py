from _job import job

from pictolex.alignment.bitext import Text
from pictolex.corpus.tables import Corpus
from pictolex.lexicon.scores import Scores
from pictolex.translation.unsupervised.rounds import back_translate

with job(snakemake) as (inputs, output, params):
    corpora = map(Corpus.load, inputs.captions, inputs.vocabularies)
    texts = (Text.from_sentences(corpus.captions["tokens"].to_pylist()) for corpus in corpora)
    lexicon = Scores.load(inputs.lexicon)
    back_translate(*texts, lexicon, params.settings, params.seed, snakemake.threads).save(output[0])
