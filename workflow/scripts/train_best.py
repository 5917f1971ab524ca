from _job import job

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.languages import Languages
from pictolex.alignment.models import load_aligner
from pictolex.alignment.sentences import SENTENCES
from pictolex.corpus.tables import Corpus
from pictolex.translation.best.network import read_network
from pictolex.translation.best.training import Recipe
from pictolex.translation.translator import save_translator
from pictolex.translation.unsupervised.synthetic import Synthetic

with job(snakemake) as (inputs, output, params):
    dev = SENTENCES.read(inputs.dev) if inputs.dev else None
    text = Corpus.load(*inputs.text).captions["tokens"].to_pylist() if inputs.text else []
    network = read_network(inputs.network[0])
    recipe = Recipe(params.settings, network, dev, text, params.arpa, snakemake.threads)
    if inputs.aligner:
        translator = recipe.from_parallel(Bitext.load(inputs.pairs), load_aligner(inputs.aligner))
    else:
        translator = recipe.from_synthetic(Synthetic.load(inputs.pairs))
    save_translator(output[0], translator, **Languages.of(*params.sides).about)
