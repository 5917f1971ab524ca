from _job import job

from pictolex.corpus.checks import Check
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.lexicon.refinement.known import check_known

with job(snakemake) as (inputs, output, params):
    check = Check(f"{snakemake.wildcards.pair} known pairs: {params.file.path.name}")
    with check.gathering():
        known = read_word_pairs(params.file, *params.sides, check)
        check_known(params.file.path, known, *map(Check.read, inputs.languages), check)
    check.write(output[0])
