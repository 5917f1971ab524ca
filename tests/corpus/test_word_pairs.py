import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pictolex.config.corpus import TokenizerSettings
from pictolex.config.word_pairs import WordPairsFile
from pictolex.corpus.word_pairs import read_word_pairs
from pictolex.errors import InputError

PAIRS = [("hund", "dog"), ("hund", "hound"), ("null", "null"), ("tür", "door")]


def read(folder, content, encoding="utf-8", **options):
    (folder / "d.txt").write_bytes(content.encode(encoding))
    file = WordPairsFile(path=folder / "d.txt", encoding=encoding, **options)
    return read_word_pairs(file, "de", TokenizerSettings(), "en", TokenizerSettings())


@pytest.mark.parametrize(
    "content",
    [
        "hund dog\nhund hound\nnull null\ntür door\n",
        "My little dictionary\n\n# checked\nhund dog\nhund  hound\nnull null\ntür door",
        "Hund\tdog\thound\nNULL\tnull\ntu\u0308r\tdoor\nkatze\t\n",
        '\ufeffSource;Target\r\n"Hund";"dog, hound"\r\n;\r\nnull;null\r\nTür;door\r\n',
        "Words\nen,de,note\ndog,hund,pet\nhound,hund,old\nnull,null,\ndoor,tür,\n",
        "English\tGerman\ndog\thund\nhound\thund\nnull\tnull\ndoor\ttür\n",
        "1\thund\tdog\t0.9\n2\thund\thound\t0.5\n3\tnull\tnull\t1\n4\ttür\tdoor\t1\n",
        "hund\tdog\tnoun\nhund\thound\tnoun\nnull\tnull\tnoun\ntür\tdoor\tnoun\n",
        "Hund = dog, hound\nnull - null\nTür: door\n",
    ],
)
def test_layouts_give_the_same_pairs(tmp_path, content):
    assert [pair[:3] for pair in read(tmp_path, content)] == [(*pair, "right") for pair in PAIRS]


@pytest.mark.parametrize("first", ["en", "target"])
def test_target_first_in_another_encoding(tmp_path, first):
    pairs = read(tmp_path, "original\tforeign\nfront door\tHaustür\n", "latin-1", first=first)
    assert pairs == [("haustür", "front door", "right", 2)]


def test_quotation_marks_can_be_words(tmp_path):
    assert [pair[:2] for pair in read(tmp_path, '"\t"\nja\tyes\n')] == [('"', '"'), ("ja", "yes")]


@pytest.mark.parametrize(
    ("content", "verdicts"),
    [
        ("hund,dog,Right\nhund,cat,wrong\ntür,door,", ["right", "wrong", "unchecked"]),
        ("hund dog\nhund cat wrong", ["right", "wrong"]),
        ("source,rank,target,verdict\nhund,1,dog,\nhund,2,cat,no", ["unchecked", "wrong"]),
        ("rechts\tright\nfalsch\twrong", ["right", "right"]),
    ],
)
def test_verdicts(tmp_path, content, verdicts):
    assert [pair.verdict for pair in read(tmp_path, content)] == verdicts


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("hund dog\neis ice cream", {}, "line 2: .* tabs"),
        ("source,target,verdict\nhund,dog,rihgt", {}, "line 2: 'rihgt' is no verdict"),
        ("target,verdict\ndog,right", {}, "line 1: .* `source` and `target`"),
        ("hund\nkatze", {}, "holds no word pairs"),
        ("hund dog", {"first": "fr"}, "must be de or en"),
    ],
)
def test_unclear_files_name_their_cause(tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, **options)


def test_any_words_are_read_back(tmp_path):
    words = st.lists(st.text("abßé犬", min_size=1, max_size=4), min_size=1, max_size=2).map(
        " ".join
    )

    @settings(derandomize=True, max_examples=60, deadline=None, database=None)
    @given(
        st.lists(st.tuples(words, words), min_size=1, max_size=5),
        st.sampled_from(["\t", ",", ";", " | ", " = "]),
        st.sampled_from(["\n", "\r\n", "\n\n"]),
    )
    def round_trip(pairs, separator, ending):
        content = ending.join(map(separator.join, pairs))
        assert [pair[:2] for pair in read(tmp_path, content)] == pairs

    round_trip()
