from _job import job

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.languages import Languages
from pictolex.alignment.models import load_aligner
from pictolex.alignment.sentences import SENTENCES
from pictolex.translation.chunks.stored import load_chunk_model
from pictolex.translation.chunks.translator import ChunkTranslator
from pictolex.translation.model4.translator import Model4Translator
from pictolex.translation.translator import save_translator

with job(snakemake) as (inputs, output, params):
    bitext, system = Bitext.load(inputs.bitext), snakemake.wildcards.system
    settings, threads = params.settings, snakemake.threads
    if system == "model4":
        model4 = load_aligner(inputs.model).backward
        translator = Model4Translator.build(model4, bitext, settings, threads)
    else:
        model = load_chunk_model(inputs.model, bitext)
        translator = ChunkTranslator.build(*model, settings, examples=system == "chunk3+")
    if inputs.dev:
        dev, rounds = SENTENCES.read(inputs.dev), settings.tuning_rounds
        translator = translator.tuned(dev["sources"], dev["references"], rounds, threads)
    save_translator(output[0], translator, **Languages.of(*params.sides).about)
