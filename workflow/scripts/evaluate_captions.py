from _job import job

from pictolex.captioner.stored import GENERATED
from pictolex.corpus.tables import CAPTIONS
from pictolex.evaluation.captions import CAPTION_METRICS, evaluate_captions

with job(snakemake) as (inputs, output, params):
    generated, references = GENERATED.read(inputs.generated), CAPTIONS.read(inputs.references)
    CAPTION_METRICS.write(output[0], evaluate_captions(generated, references, params.meteor))
