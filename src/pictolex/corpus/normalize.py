"""One spelling for text that looks the same, shared by tokens and dictionary entries."""

import html
import re
import unicodedata
from functools import cache

from icu4py.locale import Locale

from pictolex.config.corpus import TokenizerSettings

# Controls, soft hyphens, direction marks and stray BOMs. Joiners stay: Persian spells with them.
INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f\xad\u061c\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
# What Moses leaves in tokenized text, and web forms in captions.
ESCAPE = re.compile(r"&(amp|apos|quot|lt|gt|nbsp|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
DOTLESS_I_LANGUAGES = {"tr", "az", "crh", "gag"}


@cache
def base_language(code: str) -> str:
    """`pt` for `pt-BR`, `zh` for `zh_Hans`, `de` for `deu`."""
    return Locale(re.split("[-_]", code)[0].lower()).language


def clean(text: str) -> str:
    """Composed Unicode with one kind of apostrophe, no XML escapes and nothing invisible."""
    if "&" in text:
        text = ESCAPE.sub(lambda found: html.unescape(found[0]), text)
    text = INVISIBLE.sub("", text)
    if text.isascii():
        return text
    # Khmer and Thai writers mark word boundaries with a zero-width space.
    return unicodedata.normalize("NFC", text.replace("\u200b", " ").replace("’", "'"))


def lower(text: str, language: str) -> str:
    if language in DOTLESS_I_LANGUAGES:
        text = text.replace("I", "ı")
    # str.lower() would give İ a second, combining dot.
    return unicodedata.normalize("NFC", text.replace("İ", "i").lower())


def normalize_word(word: str, code: str, settings: TokenizerSettings) -> str:
    """A dictionary entry, spelled as a token. Several words stay one entry."""
    word = " ".join(clean(word).split())
    return lower(word, base_language(code)) if settings.lowercase else word
