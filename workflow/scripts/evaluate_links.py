from _job import job

from pictolex.alignment.links import Links
from pictolex.evaluation.links import LINK_METRICS, read_gold_links, score_links

with job(snakemake) as (inputs, output, params):
    LINK_METRICS.write(output[0], score_links(Links.load(inputs[0]), read_gold_links(params.gold)))
