# Which pairs have sentences to align, tune on and test with.

from typing import get_args

from pictolex.config.alignment import AlignerName
from pictolex.config.parallel import ParallelSettings, System

BITEXT = f"{PAIR}/parallel/train.safetensors"
DEV_SENTENCES, TEST_SENTENCES = f"{PAIR}/parallel/dev.json", f"{PAIR}/parallel/test.json"
ALIGNER, LINKS = f"{PAIR}/aligners/{{model}}.safetensors", f"{PAIR}/alignments/{{model}}.txt"
TRANSLATOR = f"{PAIR}/translators/{{system}}.safetensors"
TRANSLATIONS = f"{PAIR}/translations/{{system}}.txt"


wildcard_constraints:
    model=one_of(get_args(AlignerName)),
    system=one_of(get_args(System)),


def pairs_with(*keys):
    """The pairs that give any of these settings."""
    return [name for name, pair in CONFIG.pairs.items() if any(getattr(pair, key) for key in keys)]


def parallel_settings(wildcards):
    keys = ("parallel", "dev", "test", "gold_links")
    return ParallelSettings.model_construct(
        **{k: getattr(CONFIG.pairs[wildcards.pair], k) for k in keys}
    )


def test_sources(wildcards):
    """Without the references, so that a change to those translates nothing again."""
    return CONFIG.pairs[wildcards.pair].test.model_copy(update={"target": (), "references": ()})


def parallel_mb(wildcards):
    files = CONFIG.pairs[wildcards.pair].parallel
    paths = [*files.both, *files.source, *files.target] if files else []
    return files_mb(paths) + 3 * files_mb(path for path in paths if path.suffix == ".gz")
