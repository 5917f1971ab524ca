from _job import job

from pictolex.evaluation.lexicon import LEXICON_METRICS, evaluate_lexicon, read_confidence
from pictolex.evaluation.lexicon_words import GoldWords
from pictolex.lexicon.scores import Scores

with job(snakemake) as (inputs, output, params):
    scores, gold = Scores.load(inputs.scores), GoldWords.load(inputs.gold)
    metrics = evaluate_lexicon(scores, gold, read_confidence(inputs.table), params.resamples)
    LEXICON_METRICS.write(output[0], metrics)
