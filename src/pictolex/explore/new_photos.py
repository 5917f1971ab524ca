"""A run's captioner at work on a photo that it has not seen. This module loads torch."""

import math
from functools import cached_property
from pathlib import Path

from PIL import Image

from pictolex.alignment.languages import Language
from pictolex.captioner.describer import Describer
from pictolex.corpus.images import open_image
from pictolex.corpus.tokenize import make_tokenizer
from pictolex.errors import InputError, PictolexError, Problem
from pictolex.explore.grounding import Grounding
from pictolex.explore.run_folder import RunFolder
from pictolex.vision.encoder import Encoder

MAX_TOKENS = 100


class PhotoReader:
    def __init__(self, run: RunFolder) -> None:
        self.settings, self.model_path = run.settings, run.captioner("model.safetensors")

    def caption(self, image: Path) -> dict[str, str]:
        _require_photo(image)
        captions = self._describer.caption(image, self.settings.beam)
        return {
            code: Language(code, self.settings.languages[code].tokenizer).detokenize([tokens])[0]
            for code, tokens in captions.items()
        }

    def ground(self, image: Path, sentence: str, language: str | None) -> Grounding:
        _require_photo(image)
        vocabularies = {code: set(words) for code, words in self._describer.model.words.items()}
        if language is not None and language not in vocabularies:
            raise PictolexError(f"The captioner knows {', '.join(vocabularies)}, not {language}.")
        readings = {
            code: make_tokenizer(code, self.settings.languages[code].tokenizer)(sentence)
            for code in ([language] if language else vocabularies)
        }

        def known_letters(code: str) -> int:
            known = (token for token in readings[code] if token in vocabularies[code])
            return sum(map(str.isalnum, "".join(known)))

        language = max(readings, key=known_letters)
        tokens = readings[language]
        if not known_letters(language):
            raise PictolexError(f"The captioner knows none of the words in {sentence[:80]!r}.")
        if len(tokens) > MAX_TOKENS:
            raise PictolexError(f"The sentence has {len(tokens)} words; the limit is {MAX_TOKENS}.")
        weights = self._describer.ground(image, language, tokens)
        grids = weights.reshape(len(tokens), math.isqrt(weights.shape[1]), -1)
        unknown = [token for token in tokens if token not in vocabularies[language]]
        return Grounding(image, language, tokens, grids, unknown)

    @cached_property
    def _describer(self) -> Describer:
        settings = self.settings
        encoder = Encoder(settings.encoder, settings.cache_dir, settings.device)
        return Describer(self.model_path, encoder)


def _require_photo(image: Path) -> None:
    try:
        open_image(image, 32)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(Problem(image, f"cannot be read as a photo ({error})")) from error
