from pathlib import Path

from _job import job

from pictolex.captioner.training import train_captioner
from pictolex.corpus.tables import Corpus

with job(snakemake) as (inputs, output, params):
    files = list(zip(params.folders, inputs.captions, inputs.vocabularies, strict=True))
    training, validation = (
        {code: Corpus.load(captions, vocabulary, split) for code, captions, vocabulary in files}
        for split in ("train", "validation")
    )
    train_captioner(
        training,
        validation,
        params.folders,
        params.features,
        params.settings,
        params.seed,
        Path(output.model),
        Path(output.curve),
    )
