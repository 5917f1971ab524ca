from _job import job

from pictolex.captioner.words import join_occurrences, write_words

with job(snakemake) as (inputs, output, _):
    language = snakemake.wildcards.language
    write_words(inputs.model, language, inputs.vocabulary, inputs.sums, output.words)
    join_occurrences(inputs.occurrences, output.occurrences)
