"""Equations 8 to 10: ranking by the captioner's linguistic and visual vectors."""

from pictolex.captioner.words import WordVectors
from pictolex.config.ranking import RankingSettings
from pictolex.lexicon.scores import Scores, Term
from pictolex.lexicon.similarity import cosine, with_csls

EVIDENCE = {"linguistic": ["linguistic"], "visual": ["visual"], "fused": ["linguistic", "visual"]}


def rank_by_captioner(
    method: str, source: WordVectors, target: WordVectors, settings: RankingSettings
) -> Scores:
    terms: dict[str, Term] = {
        kind: cosine(getattr(source, kind), getattr(target, kind)) for kind in EVIDENCE[method]
    }
    scores = Scores(source.words, target.words, terms)
    return with_csls(scores, settings.neighbours) if settings.similarity == "csls" else scores
