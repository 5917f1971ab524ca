from _job import job

from pictolex.alignment.bitext import Bitext
from pictolex.corpus.normalize import base_language
from pictolex.corpus.tables import Corpus
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.evaluation.gold import read_gold
from pictolex.evaluation.lexicon_words import GoldWords

with job(snakemake) as (inputs, output, params):
    known = read_word_pairs(params.known, *params.sides) if params.known else []
    captions = map(Corpus.load, inputs.captions, inputs.vocabularies)
    GoldWords.gather(
        {name: read_gold(file, *params.sides) for name, file in params.gold},
        [base_language(code) for code in params.sides[::2]],
        {pair.source for pair in known if pair.verdict != "unchecked"},
        Bitext.load(inputs.bitext).sides if inputs.bitext else list(captions),
    ).save(output[0])
