"""Opens a stored translator of any system."""

from pathlib import Path
from typing import Any

from pictolex.errors import PictolexError
from pictolex.translation.best.translator import BestTranslator
from pictolex.translation.chunks.translator import ChunkTranslator
from pictolex.translation.model4.translator import Model4Translator
from pictolex.translation.translator import TRANSLATOR, Translator

KINDS: tuple[type[Translator], ...] = (Model4Translator, ChunkTranslator, BestTranslator)


def load_translator(path: Path | str) -> tuple[Translator, dict[str, Any]]:
    """The translator, and the `about` that it was saved with."""
    arrays, header = TRANSLATOR.read(path)
    for kind in KINDS:
        if kind.__name__ == header["kind"]:
            return kind.restore(arrays, header["model"]), header["about"]
    raise PictolexError(f"{path} holds a {header['kind']}; upgrade pictolex to read it.")
