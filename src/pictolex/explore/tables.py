"""A run's scores and word vectors as DataFrames."""

import numpy as np
import pandas as pd

from pictolex.captioner.words import WordVectors
from pictolex.errors import PictolexError
from pictolex.evaluation.lexicon import PAIR_METRICS
from pictolex.evaluation.lexicon_statistics import MEASURES
from pictolex.explore.run_folder import RunFolder
from pictolex.lexicon.similarity import unit_rows

PROTOCOLS = ("whole_vocabulary", "dictionary_candidates", "all_gold_words")


def metrics_table(run: RunFolder) -> pd.DataFrame:
    rows = [
        {"pair": pair.name, "dictionary": gold, "method": method, "protocol": protocol}
        | result[protocol]
        | dict(zip(("low", "high"), result[protocol]["intervals"]["p@1"], strict=True))
        | {"coverage": result["coverage"], "signature": result["signature"]}
        for pair in run.pairs
        if pair.gold
        for method, metrics in PAIR_METRICS.read(run.file(pair.name, "metrics.json"))[
            "methods"
        ].items()
        for gold, result in metrics["dictionaries"].items()
        for protocol in PROTOCOLS
        if result[protocol]["words"]
    ]
    keys = ["pair", "dictionary", "method", "protocol"]
    columns = [*keys, "words", "coverage", *MEASURES, "low", "high", "signature"]
    return pd.DataFrame(rows, columns=columns)


def joint_vectors(run: RunFolder, language: str) -> pd.DataFrame:
    """The linguistic and visual vectors end to end, so that a cosine is the mean of their two."""
    if language not in run.settings.captioned:
        raise PictolexError(f"{language} has no captioned photos in this run, and so no vectors.")
    vectors = WordVectors.load(run.language(language, "words"))
    joint = np.hstack([unit_rows(vectors.linguistic), unit_rows(vectors.visual)]) / 2**0.5
    return pd.DataFrame(joint, index=pd.Index(vectors.words, name="word"))
