from _job import job

from pictolex.alignment.languages import Languages
from pictolex.alignment.sentences import SENTENCES
from pictolex.storage.files import write_lines
from pictolex.translation.load import load_translator

with job(snakemake) as (inputs, output, _):
    translator, about = load_translator(inputs.translator)
    words = translator.translate(SENTENCES.read(inputs.sentences)["sources"], snakemake.threads)
    write_lines(output[0], Languages.from_about(about).target.detokenize(words))
