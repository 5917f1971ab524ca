"""How a pair's sentences become words, and words a sentence. Stored models carry this with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from tqdm import tqdm

from pictolex.config.corpus import TokenizerSettings
from pictolex.corpus.lines import MAX_CHARACTERS
from pictolex.corpus.normalize import base_language
from pictolex.corpus.tokenize import make_tokenizer, tokenizer_method


@dataclass(frozen=True)
class Language:
    code: str
    tokenizer: TokenizerSettings

    @property
    def method(self) -> str:
        return tokenizer_method(self.code, self.tokenizer)

    def tokenize(self, sentences: Sequence[str]) -> list[list[str]]:
        """A line past `MAX_CHARACTERS` is no sentence, and gets no words."""
        split = make_tokenizer(self.code, self.tokenizer)
        shared: dict[str, str] = {}  # one string for each word, not for each occurrence
        lines = tqdm(sentences, f"Tokenizing {self.code}", disable=None, leave=False, delay=2)
        tokenized = (split(line) if len(line) <= MAX_CHARACTERS else [] for line in lines)
        return [list(map(shared.setdefault, words, words)) for words in tokenized]

    def detokenize(self, sentences: Iterable[Sequence[str]]) -> list[str]:
        """Text as this language writes it; text that came tokenized stays so."""
        if self.method == "whitespace":
            return list(map(" ".join, sentences))
        from sacremoses import MosesDetokenizer  # slow to import

        moses = MosesDetokenizer(base_language(self.code))
        return [moses.detokenize(words, unescape=False) for words in sentences]


class Languages(NamedTuple):
    source: Language
    target: Language

    @classmethod
    def of(
        cls, source: str, of_source: TokenizerSettings, target: str, of_target: TokenizerSettings
    ) -> Self:
        return cls(Language(source, of_source), Language(target, of_target))

    @property
    def about(self) -> dict[str, Any]:
        """For a model's header."""
        return {"languages": [[side.code, side.tokenizer.model_dump()] for side in self]}

    @classmethod
    def from_about(cls, about: Mapping[str, Any]) -> Self:
        return cls(*(Language(code, TokenizerSettings(**own)) for code, own in about["languages"]))
