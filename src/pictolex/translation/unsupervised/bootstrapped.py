"""The lexicon method `bootstrapped`: a lexicon, with the links of back-translation as evidence."""

from dataclasses import replace

from pictolex.alignment.bitext import Bitext
from pictolex.alignment.dictionary import link_counts
from pictolex.lexicon.scores import Entries, Scores
from pictolex.translation.unsupervised.synthetic import Synthetic

WEIGHT = 2.0


def add_links(lexicon: Scores, synthetic: Synthetic) -> Scores:
    source, target = synthetic.bitext.sides
    recoded = Bitext(source.recoded(lexicon.source_words), target.recoded(lexicon.target_words))
    counts = link_counts(recoded, synthetic.links)
    shares = (counts / (counts.sum(axis=1)[:, None] + 1)).tocsr()
    evidence = WEIGHT * shares[: len(lexicon.source_words), : len(lexicon.target_words)].sqrt()
    return replace(lexicon, terms=lexicon.terms | {"links": Entries(evidence)})
