"""From a sentence to its words. Each segmenter is imported only when a language needs it."""

from collections.abc import Callable
from functools import cache, lru_cache

from pictolex.config.corpus import TokenizerSettings
from pictolex.corpus.normalize import base_language, clean, lower, normalize_word

__all__ = ["Tokenizer", "make_tokenizer", "normalize_word", "tokenizer_method"]

Tokenizer = Callable[[str], list[str]]

# Moses also lists abbreviations for Indic languages, but Unicode's rules suit their scripts.
MOSES_LANGUAGES = "ca cs de el en es et fi fr ga hu is it lt lv nl pl pt ro ru sk sl sv"
METHODS = {
    **dict.fromkeys(MOSES_LANGUAGES.split(), "moses"),
    **dict.fromkeys(["zh", "cmn", "yue"], "jieba"),
    "ja": "fugashi",
}
FIRST_RUNE = 0x16A0


def tokenizer_method(code: str, settings: TokenizerSettings) -> str:
    """The method that `auto` stands for."""
    if settings.method != "auto":
        return settings.method
    return METHODS.get(base_language(code), "unicode")


def make_tokenizer(code: str, settings: TokenizerSettings) -> Tokenizer:
    language = base_language(code)
    method = tokenizer_method(code, settings)
    split = _segmenter(method, language)
    if settings.letters:
        split = _with_letters(split, clean(settings.letters))

    def tokenize(text: str) -> list[str]:
        if method == "moses":
            # Perl's Moses reads `&amp;` as the word "amp", and vocabularies must equal its own.
            text = text.replace("&amp;", "&amp;amp;")
        # Lower-casing comes last, because a capital tells a sentence's end from an abbreviation.
        joined = " ".join(split(clean(text)))
        return (lower(joined, language) if settings.lowercase else joined).split()

    return tokenize


@cache
def _segmenter(method: str, language: str) -> Tokenizer:
    match method:
        case "moses":
            from pictolex.corpus.moses import Moses

            return Moses(language)
        case "fugashi":
            import fugashi

            tagger = fugashi.Tagger("-Owakati")
            return lambda text: tagger.parse(text).split()
        case "jieba":
            import jieba

            # Left to itself, jieba loads its dictionary from a file in the shared temp folder.
            cutter = jieba.Tokenizer()
            cutter.FREQ, cutter.total = cutter.gen_pfdict(cutter.get_dict_file())
            cutter.initialized = True
            return cutter.lcut
        case "unicode":
            from icu4py.breakers import WordBreaker

            words = lru_cache(2**18)(lambda piece: tuple(WordBreaker(piece, language)))
            return lambda text: [word for piece in text.split() for word in words(piece)]
        case _:
            return str.split


def _with_letters(split: Tokenizer, letters: str) -> Tokenizer:
    """Disguise the characters as runes, which every segmenter takes for letters."""
    runes = "".join(chr(FIRST_RUNE + index) for index in range(len(letters)))
    hide, restore = str.maketrans(letters, runes), str.maketrans(runes, letters)
    return lambda text: [word.translate(restore) for word in split(text.translate(hide))]
