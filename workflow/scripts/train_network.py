from _job import job

from pictolex.alignment.bitext import Bitext
from pictolex.translation.best.network import write_network
from pictolex.translation.unsupervised.synthetic import Synthetic

with job(snakemake) as (inputs, output, params):
    if params.synthetic:
        bitext = Synthetic.load(inputs[0]).into_real_text(params.seed)
    else:
        bitext = Bitext.load(inputs[0])
    write_network(output[0], bitext, params.settings, params.synthetic, params.device, params.seed)
