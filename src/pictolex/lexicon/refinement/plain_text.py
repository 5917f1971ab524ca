"""Plain text counts for as much as it resembles the captions.

Text on other subjects would otherwise change each word's company and frequency, and so make the two
languages less alike than their captions are.
"""

import numpy as np

LEAST_RELEVANCE = 0.03  # words that only the text has still get a context
SHARPNESS = 3.0
SMOOTHING = 0.1


def relevance(tokens: np.ndarray, lengths: np.ndarray, is_text: np.ndarray) -> np.ndarray:
    """A weight for each line, from how much likelier its words are in captions than in the text."""
    line = np.arange(len(lengths)).repeat(lengths)
    in_text, in_captions = (
        np.bincount(tokens, mask[line]) / max(mask[line].sum(), 1) for mask in (is_text, ~is_text)
    )
    seen = is_text[line]
    ratios = in_captions[tokens[seen]] / in_text[tokens[seen]]
    logs = np.bincount(line[seen], np.log(SMOOTHING + (1 - SMOOTHING) * ratios), len(lengths))
    return np.asarray(np.exp(SHARPNESS * logs / np.maximum(lengths, 1)).clip(LEAST_RELEVANCE, 1))
