from _job import job

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.languages import Languages
from pictolex.alignment.models import train_aligner

with job(snakemake) as (inputs, output, params):
    bitext, name, threads = Bitext.load(inputs[0]), snakemake.wildcards.model, snakemake.threads
    aligner = train_aligner(name, bitext, params.settings, threads, params.max_length)
    aligner.save(output.aligner, **Languages.of(*params.sides).about)
    aligner.align(bitext, threads).save(output.links)
