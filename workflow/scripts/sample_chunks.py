from _job import job

from pictolex.alignment.sentences import SENTENCES
from pictolex.report.chunk_samples import write_chunk_samples
from pictolex.translation.load import load_translator

with job(snakemake) as (inputs, output, _):
    translator, _ = load_translator(inputs.translator)
    write_chunk_samples(output[0], translator.chunks, SENTENCES.read(inputs.sentences)["sources"])
