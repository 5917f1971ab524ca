from _job import job

from pictolex.captioner.words import WordVectors
from pictolex.lexicon.paper import rank_by_captioner
from pictolex.lexicon.table import write_lexicon

with job(snakemake) as (inputs, output, params):
    source, target = map(WordVectors.load, inputs.words)
    scores = rank_by_captioner(snakemake.wildcards.method, source, target, params.settings)
    scores.save(output.scores)
    write_lexicon(output.table, scores)
