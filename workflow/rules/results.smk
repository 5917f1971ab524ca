"""Which results a run has, for the rules that score and report them."""

from typing import get_args

from pictolex.config.run import Method

METHODS = get_args(Method)


def of_captioned_sides(path):
    """As `of_both_sides`, but nothing for a pair that has only parallel text."""
    return lambda w: of_both_sides(path)(w) if CONFIG.is_captioned(PAIRS[w.pair]) else []
