"""The target side's language models, from its text."""

from pictolex.alignment.bitext import Text
from pictolex.alignment.classes import learn_classes
from pictolex.translation.language_model.kneser_ney import estimate
from pictolex.translation.phrases.target import TargetModels, class_names


def learn_target(text: Text, order: int, classes: int, class_order: int) -> TargetModels:
    members = learn_classes(text, classes, rounds=5)
    return TargetModels(
        estimate(text.tokens, text.offsets, text.words, order),
        estimate(members[text.tokens], text.offsets, class_names(members), class_order),
        members,
    )
