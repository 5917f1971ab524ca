from itertools import zip_longest
from pathlib import Path

from _job import job

from pictolex.config.report import ReportSettings
from pictolex.corpus.tables import Corpus
from pictolex.report.examples import Illustrated, write_examples
from pictolex.storage.digests import hash_folder
from pictolex.storage.files import write_lines

with job(snakemake) as (inputs, output, params):
    corpora = map(Corpus.load, inputs.captions, inputs.vocabularies)
    parts = zip_longest(params.folders, corpora, params.folders.values(), inputs.occurrences)
    languages = {code: Illustrated(*rest) for code, *rest in parts}
    write_examples(
        Path(output.folder), languages, ReportSettings(**params.settings), snakemake.threads
    )
    write_lines(output.digest, [hash_folder(Path(output.folder))])
