"""The target side's language models, from its text."""

from pathlib import Path

import numpy as np

from pictolex.alignment.bitext import Text
from pictolex.alignment.classes import learn_classes
from pictolex.config.translation import TargetSettings
from pictolex.translation.language_model.arpa import read_arpa
from pictolex.translation.language_model.kneser_ney import estimate
from pictolex.translation.language_model.model import UNKNOWN
from pictolex.translation.phrases.target import TargetModels, class_names

CLASS_ROUNDS = 5


def learn_target(text: Text, settings: TargetSettings, arpa: Path | None = None) -> TargetModels:
    classes = learn_classes(text, settings.classes, CLASS_ROUNDS)
    names = class_names(classes)
    class_model = estimate(classes[text.tokens], text.offsets, names, settings.class_order)
    if arpa:
        word_model = read_arpa(arpa, text.words)
        classes = np.pad(
            classes, (0, len(word_model.words) - len(classes)), constant_values=UNKNOWN
        )
    else:
        word_model = estimate(text.tokens, text.offsets, text.words, settings.order)
    return TargetModels(word_model, class_model, classes)
