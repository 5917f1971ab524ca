"""The lexicon method `bootstrapped`: a lexicon, with the links of back-translation as evidence."""

from dataclasses import replace

import numpy as np

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.dictionary import link_counts
from pictolex.lexicon.scores import Entries, Scores
from pictolex.translation.unsupervised.synthetic import Synthetic

# In the lexicon's log odds.
WEIGHT = 4.0


def add_links(lexicon: Scores, synthetic: Synthetic) -> Scores:
    source, target = synthetic.bitext.sides
    recoded = Bitext(source.recoded(lexicon.source_words), target.recoded(lexicon.target_words))
    counts = link_counts(recoded, synthetic.links)
    pairs = counts[: len(lexicon.source_words), : len(lexicon.target_words)].tocoo()
    # The geometric mean of the pair's share of each word's links, so that hubs gain little.
    pairs.data /= np.sqrt((counts.sum(axis=1)[pairs.row] + 1) * (counts.sum(axis=0)[pairs.col] + 1))
    return replace(lexicon, terms=lexicon.terms | {"links": Entries(WEIGHT * pairs.tocsr().sqrt())})
