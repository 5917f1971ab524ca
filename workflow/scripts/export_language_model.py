from _job import job

from pictolex.translation.language_model.arpa import write_arpa
from pictolex.translation.load import load_translator

with job(snakemake) as (inputs, output, _):
    write_arpa(output[0], load_translator(inputs[0])[0].phrases.target.word_model)
