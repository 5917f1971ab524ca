# The settings, and the paths and lookups that all rules share.

import os
import re
import shlex
import sys
from functools import cache

from pictolex.config.loading import load_settings
from pictolex.demo.refresh import refresh_demo_data
from pictolex.errors import PictolexError
from pictolex.vision.features import FeatureCache
from pictolex.vision.plan import PhotoPlan, plan_photos, shard_count

try:
    CONFIG = load_settings(config, workflow.configfiles)
    if CONFIG.demo and workflow.is_main_process:
        refresh_demo_data(CONFIG.data_dir, CONFIG.demo, CONFIG.cache_dir)
except PictolexError as error:
    sys.exit(str(error))

# Snakemake starts each script with this path unquoted, which fails if it holds a space.
if shlex.quote(sys.executable) != sys.executable:
    python_folder, sys.executable = os.path.split(sys.executable)
    os.environ.update(PATH=os.pathsep.join([python_folder, *os.get_exec_path()]))

PAIRS = CONFIG.directions
FEATURES = FeatureCache(CONFIG.encoder, CONFIG.cache_dir, CONFIG.device)
GPUS = int(CONFIG.device == "cuda")
ENV = str(Path(workflow.basedir) / "envs/pictolex.yaml")

RUN = f"results/{CONFIG.run}"
LOGS, TIMES = f"{RUN}/logs", f"{RUN}/benchmarks"
LANGUAGE, PAIR = f"{RUN}/languages/{{language}}", f"{RUN}/{{pair}}"
CAPTIONER = f"{RUN}/captioners/{{captioner}}"
SCORES, METHOD = f"{PAIR}/scores/{{method}}.safetensors", f"{PAIR}/methods/{{method}}.tsv"
LEXICONS = expand(f"{PAIR}/lexicon.tsv", pair=CONFIG.pairs)
PLAN = Path(RUN, "features")


def one_of(names):
    """A wildcard constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    language=one_of(CONFIG.languages),
    pair=one_of(PAIRS),
    captioner=one_of(["joint", *CONFIG.captioned]),
    method=r"[a-z-]+",
    shard=r"\d+",


def sides(wildcards):
    """The codes of a pair's source and target language."""
    return PAIRS[wildcards.pair].source, PAIRS[wildcards.pair].target


def tokenized_sides(wildcards):
    """The source's code and tokenizer settings, and then the target's."""
    return [x for code in sides(wildcards) for x in (code, CONFIG.languages[code].tokenizer)]


def of_both_sides(path):
    """An input function: a language's file for the pair's source, and then for its target."""
    return lambda wildcards: expand(path, language=sides(wildcards), allow_missing=True)


def image_folders(codes):
    return {code: CONFIG.languages[code].images for code in codes}


@cache
def photo_plan():
    """Made where the run starts. Cluster jobs read it, and so never survey the photos again."""
    if not workflow.is_main_process:
        return PhotoPlan.load(PLAN)
    languages = {code: CONFIG.languages[code] for code in CONFIG.captioned}
    return plan_photos(languages, CONFIG.photos_per_job, CONFIG.cache_dir, CONFIG.seed, PLAN)


def trained_languages(wildcards):
    """A captioner is `joint`, or named for the one language that it learns."""
    return CONFIG.captioned if wildcards.captioner == "joint" else [wildcards.captioner]


def of_trained_languages(path):
    return lambda wildcards: expand(path, language=trained_languages(wildcards))


def language_photos(wildcards):
    return photo_plan().per_language.get(wildcards.language, 0)


def language_shards(wildcards):
    return shard_count(language_photos(wildcards), CONFIG.photos_per_job)


def of_language_shards(path):
    return lambda w: expand(path, language=w.language, shard=range(language_shards(w)))


def files_mb(paths):
    return sum(path.stat().st_size for path in paths if path.is_file()) / 1e6


def text_mb(wildcards):
    language = CONFIG.languages[wildcards.language]
    return files_mb([*language.captions, *language.text])


def grow(base, per_unit=0, size=None):
    """A resource that grows with a job's size, by default its input in MB, and with each retry."""
    if size:
        return lambda wildcards, attempt: round(attempt * (base + per_unit * size(wildcards)))
    return lambda wildcards, input, attempt: round(attempt * (base + per_unit * input.size_mb))
