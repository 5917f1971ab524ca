"""Parallel text as people save it."""

import csv
import gzip
import io

import openpyxl
import pytest

from pictolex.alignment.languages import Language, Languages
from pictolex.alignment.parallel import read_pairs, read_references
from pictolex.config.corpus import TokenizerSettings
from pictolex.config.parallel import HeldOutFiles, ParallelFiles
from pictolex.errors import InputError

LANGUAGES = Languages.of("de", TokenizerSettings(), "en", TokenizerSettings())
PAIRS = [
    ("Ja, ein Bär; groß.", "Yes, a bear; big."),
    ("", ""),
    ('"Halt", rief er.', '"Stop," he said.'),
    ("Ohne Übersetzung", ""),
    ("12", "12"),
    ("", ""),
]


def joined(separator, rows=PAIRS):
    return "".join(separator.join(row) + "\n" for row in rows)


def quoted(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def write(folder, **files):
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return [folder / name for name in files]


def read(**files):
    return [tuple(map(str.strip, pair)) for pair in read_pairs(ParallelFiles(**files), LANGUAGES)]


@pytest.mark.parametrize(
    "text",
    [
        joined(" ||| "),
        joined("|||").replace("\n|||\n", "\n\n"),
        "\ufeff" + joined("\t").replace("\n", "\r\n"),
        joined("\t").replace("\t\n", "\n"),
        joined("\t", [("source", "target"), *PAIRS]),
        joined("\t", [("en", "de"), *(pair[::-1] for pair in PAIRS)]),
        joined("\t", [("Our sentences",), ("German", "English"), *PAIRS]),
        joined("\t", [(str(n), de, str(9 + n), en) for n, (de, en) in enumerate(PAIRS)]),
        joined("\t", [("de", "en", "licence"), *((*pair, "CC BY") for pair in PAIRS)]),
        quoted(PAIRS),
        quoted([("de", "en"), *PAIRS], delimiter=";"),
    ],
)
def test_every_layout_gives_a_pair_for_each_line(tmp_path, text):
    assert read(both=write(tmp_path, pairs=text)) == PAIRS


def test_a_spreadsheet_and_a_cell_of_two_lines(tmp_path):
    pairs, book = [("zwei\nZeilen", "two\nlines"), *PAIRS[:-1]], openpyxl.Workbook()
    for row in [("de", "en"), *pairs]:
        book.active.append(row)
    book.save(tmp_path / "pairs.xlsx")
    assert (
        read(both=tmp_path / "pairs.xlsx") == read(both=write(tmp_path, t=quoted(pairs))) == pairs
    )


def test_line_aligned_files(tmp_path):
    de, en = ("".join(f"{line}\n" for line in side) for side in zip(*PAIRS, strict=True))
    (tmp_path / "de.gz").write_bytes(gzip.compress(de.encode("cp1252")))
    (target,) = write(tmp_path, en=en + "\n\n")
    assert (
        read(source=[tmp_path / "de.gz"] * 2, target=[target] * 2, encoding="cp1252") == 2 * PAIRS
    )


def test_only_a_line_end_separates_sentences(tmp_path):
    source, target = write(tmp_path, de="a\u2028b\x0cc\nd\n", en="a b c\nd")
    assert len(read(source=source, target=target)) == 2


def test_unequal_sides_give_both_counts_even_if_the_totals_agree(tmp_path):
    two, three = write(tmp_path, two="a\nb\n", three="a\nb\nc\n")
    with pytest.raises(InputError, match=r"three: has 3 lines, but .*two has 2"):
        read(source=[two, three], target=[three, two])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a ||| b\nc d\ne ||| f\n", r"line 2: has 0 `\|\|\|`"),
        ("a ||| b ||| c\n", "line 1: has 2"),
        ("a,b\nja, gut,yes\ne,f\n", "line 2: has more columns"),
        ("a\tb\tc\nd\te\tf\n", "3 columns of text; add a header"),
        ("ein Hund\neine Katze\n", "holds no pairs"),
        ("Bär\tbear".encode("cp1252"), "is not utf-8"),
    ],
)
def test_unclear_files_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(both=write(tmp_path, pairs=text))


def test_further_references_may_have_gaps_but_not_other_lengths(tmp_path):
    both, more, short = write(tmp_path, both="a\tx\nb\ty\n", more="x2\n\n", short="x2\n")
    files = HeldOutFiles(both=both, references=more)
    assert read_references(files, LANGUAGES) == (["a", "b"], [["x", "x2"], ["y"]])
    with pytest.raises(InputError, match=r"short: has 1 lines, but .*both has 2"):
        read_references(HeldOutFiles(both=both, references=short), LANGUAGES)


@pytest.mark.parametrize(
    ("code", "sentence"),
    [
        ("en", "the man's dog (a \"pug\") doesn't bark, r & b."),
        ("fr", "l'homme mange, c'est tout."),
        ("ja", "犬が走る。"),
        ("sw", "mbwa anakimbia, sasa."),
    ],
)
def test_words_become_the_sentence_again(code, sentence):
    language = Language(code, TokenizerSettings())
    assert language.detokenize(language.tokenize([sentence, ""])) == [sentence, ""]
