from _job import job

from pictolex.corpus.normalize import base_language
from pictolex.corpus.tables import Corpus
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.evaluation.gold import read_gold
from pictolex.evaluation.lexicon_words import GoldWords

with job(snakemake) as (inputs, output, params):
    known = read_word_pairs(params.known, *params.sides) if params.known else []
    GoldWords.gather(
        {name: read_gold(file, *params.sides) for name, file in params.gold},
        [base_language(code) for code in params.sides[::2]],
        {pair.source for pair in known if pair.verdict != "unchecked"},
        list(map(Corpus.load, inputs.captions, inputs.vocabularies)),
    ).save(output[0])
