from _job import job

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.models import load_aligner
from pictolex.storage.files import write_lines
from pictolex.translation.chunks.stored import save_chunk_model
from pictolex.translation.chunks.training import train_chunk_model

with job(snakemake) as (inputs, output, params):
    bitext, model4 = Bitext.load(inputs.bitext), load_aligner(inputs.aligner).backward.tables
    model, chunkings = train_chunk_model(bitext, model4, params.settings, snakemake.threads)
    save_chunk_model(output.model, model, chunkings)
    write_lines(output.text, chunkings.lines())
