"""What fluent target text looks like: a language model of words, and one of word classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pictolex.alignment.bitext import Text
from pictolex.translation.language_model.model import UNKNOWN, LanguageModel


@dataclass(frozen=True)
class TargetModels:
    word_model: LanguageModel
    class_model: LanguageModel
    classes: np.ndarray  # each word's

    @property
    def words(self) -> list[str]:
        return self.word_model.words

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.words)}

    def numbered(self, words: list[str]) -> Text:
        """Each of these distinct words as a sentence. New words follow the model's own."""
        new = [word for word in words if word not in self._word_ids]
        new_ids = {word: n for n, word in enumerate(new, len(self.words))}
        tokens = [new_ids[word] if word in new_ids else self._word_ids[word] for word in words]
        return Text(self.words + new, np.array(tokens, np.int32), np.arange(len(words) + 1))

    def ids(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens as each of the two models knows them."""
        words = np.where(tokens < len(self.words), tokens, UNKNOWN).astype(np.int32)
        return words, np.append(self.classes, UNKNOWN).astype(np.int32)[words]

    def score(self, text: Text, whole: bool = True) -> np.ndarray:
        """Sentences × the two models. See `LanguageModel.score`."""
        models = zip((self.word_model, self.class_model), self.ids(text.tokens), strict=True)
        return np.stack([model.score(ids, text.offsets, whole) for model, ids in models], axis=1)

    def arrays(self) -> dict[str, np.ndarray]:
        models = self.word_model.arrays("word_model") | self.class_model.arrays("class_model")
        return models | {"classes": self.classes}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], words: list[str]) -> "TargetModels":
        return cls(
            LanguageModel.from_arrays(arrays, "word_model", words),
            LanguageModel.from_arrays(arrays, "class_model", class_names(arrays["classes"])),
            arrays["classes"],
        )


def class_names(classes: np.ndarray) -> list[str]:
    return [str(n) for n in range(classes.max(initial=0) + 1)]
