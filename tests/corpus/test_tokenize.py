import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesPunctNormalizer, MosesTokenizer

from pictolex.config.corpus import TokenizerSettings
from pictolex.corpus.tokenize import make_tokenizer, normalize_word


def tokens(code, text, **options):
    return " ".join(make_tokenizer(code, TokenizerSettings(**options))(text))


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("en", "A man's dog (brown) isn't <in>.", "a man 's dog ( brown ) isn 't < in > ."),
        ("en", "Mr. Li paid $1,200.50. He left...", "mr. li paid $ 1,200.50 . he left ..."),
        ("en", "A dog runs. A cat sits.", "a dog runs . a cat sits ."),
        ("en", "Tom &amp; Jerry&#39;s", "tom & amp ; jerry 's"),
        ("sw", "Tom &amp; Jerry", "tom & jerry"),
        ("de", "Die STRASSE, die Straße: „Halt.“", 'die strasse , die straße : " halt " .'),
        ("deu", "Ein T-Shirt.", "ein t-shirt ."),
        ("fr", "Un coup d’œil à l'eau.", "un coup d' œil à l' eau ."),
        ("cs", "Běh J. P. Morgan.", "běh j. p. morgan ."),
        ("pt-BR", "Um guarda-chuva.", "um guarda-chuva ."),
        ("ru", "Соба́ка бежит.", "соба́ка бежит ."),
        ("el", "Ο ΣΚΥΛΟΣ.", "ο σκυλος ."),
        ("tr", "İKİ KIZ Irmakta.", "iki kız ırmakta ."),
        ("en", "İzmir", "izmir"),
        ("sw", "Ng'ombe wa Mr. Juma.", "ng'ombe wa mr . juma ."),
        ("hi", "कुत्ता दौड़ रहा है।", "कुत्ता दौड़ रहा है ।"),
        ("ar", "\u200fكَلْبٌ يجري، بسرعة", "كَلْبٌ يجري ، بسرعة"),
        ("he", "כֶּלֶב רץ.", "כֶּלֶב רץ ."),
        ("fa", "سگ می\u200cدود.", "سگ می\u200cدود ."),
        ("th", "แมวนั่งบนโต๊ะ", "แมว นั่ง บน โต๊ะ"),
        ("km", "ឆ្កែកំពុង\u200bរត់", "ឆ្កែ កំពុង រត់"),
        ("lo", "ແມວກິນປາ", "ແມວ ກິນ ປາ"),
        ("ja", "犬が公園で走る。", "犬 が 公園 で 走る 。"),
        ("zh_Hans", "两只狗在草地上奔跑。", "两只 狗 在 草地 上 奔跑 。"),
    ],
)  # fmt: skip
def test_languages_in_either_unicode_form(code, text, expected):
    for form in ("NFC", "NFD"):
        found = tokens(code, unicodedata.normalize(form, text))
        assert found == unicodedata.normalize("NFC", expected)


def test_letters_stay_inside_words():
    assert tokens("haw", "'Elua ma' pua-nani.") == "' elua ma ' pua - nani ."
    assert tokens("haw", "’Elua ma' pua-nani.", letters="'-") == "'elua ma' pua-nani ."
    assert tokens("nl", "Twee auto's.", letters="’") == "twee auto's ."


def test_tokenized_text_is_only_split_and_unescaped():
    found = tokens("en", "A man &apos;s dog. (x)", method="whitespace", lowercase=False)
    assert found == "A man 's dog. (x)"


@pytest.mark.parametrize(
    ("code", "word"), [("tr", "IŞIK"), ("de", "Ma\u0308dchen"), ("sw", "Ng’ombe")]
)
def test_dictionary_entries_are_spelled_as_tokens(code, word):
    assert normalize_word(f" {word} ", code, TokenizerSettings()) == tokens(code, word)


PIECES = st.tuples(
    st.sampled_from(["", "", "", "(", '"', "„", "'", "$"]),
    st.sampled_from(["dog", "Hund", "été", "Mr", "No", "3", "1,5", "it's", "l'eau", "e.g", "a-b"]),
    st.sampled_from(["", "", "", ".", ",", "...", ")", ":", "%", "?", '."', "“", "'", " –"]),
).map("".join)


@pytest.mark.parametrize("code", ["en", "de", "fr"])
def test_piece_by_piece_equals_moses_on_the_whole_sentence(code):
    moses, normalizer = MosesTokenizer(code), MosesPunctNormalizer(code)
    tokenize = make_tokenizer(code, TokenizerSettings(lowercase=False))

    @settings(derandomize=True, max_examples=100, deadline=None, database=None)
    @given(st.lists(PIECES, max_size=6).map(" ".join))
    def agrees(text):
        assert tokenize(text) == moses.tokenize(normalizer.normalize(text + "\n"), escape=False)

    agrees()
