from _job import job

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.dictionary import rank_by_links
from pictolex.alignment.links import Links
from pictolex.lexicon.table import write_lexicon

with job(snakemake) as (inputs, output, params):
    bitext, links = Bitext.load(inputs.bitext), Links.load(inputs.links)
    scores, confidence = rank_by_links(bitext, links, params.min_counts)
    scores.save(output.scores)
    write_lexicon(output.table, scores, confidence)
