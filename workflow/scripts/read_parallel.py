from _job import job

from pictolex.alignment.languages import Languages
from pictolex.alignment.sentences import write_training_text

with job(snakemake) as (inputs, output, params):
    write_training_text(params.files, Languages.of(*params.sides), output.bitext, output.text)
