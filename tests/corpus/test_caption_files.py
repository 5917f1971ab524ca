import csv
import gzip
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pictolex.config.corpus import CaptionFiles
from pictolex.corpus.caption_files import read_captions
from pictolex.corpus.checks import Check
from pictolex.corpus.lines import MAX_CHARACTERS
from pictolex.errors import InputError

ROWS = [
    ("a1.jpg", "Ein Hund läuft, schnell."),
    ("a1.jpg", '"Halt" steht da; na und'),
    ("b2.jpg", "NA"),
    ("c3.jpg", "null"),
]
RECORDS = [{"image": image, "caption": text} for image, text in ROWS]
SEEDED = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def read(path, content=None, encoding="utf-8", check=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    check = check or Check("de")
    captions = read_captions(path, CaptionFiles(**options), encoding, check)
    check.raise_problems()
    return [(caption.image, caption.text) for caption in captions]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def lines(template):
    return "".join(template.format(*row, n=n) + "\n" for n, row in enumerate(ROWS))


LAYOUTS = {
    "plain.tsv": "image\tcaption\n" + lines("{0}\t{1}"),
    "headerless.tsv": lines("{0}\t{1}"),
    "reversed.tsv": lines("{1}\t{0}"),
    "excel.csv": "\ufeff" + as_csv([("Image", "CAPTION"), *ROWS], delimiter=";"),
    "quoted.csv": as_csv([("File Name", "Text"), *ROWS], quoting=csv.QUOTE_ALL),
    "title.csv": "Export, May\n\n" + as_csv([("image", "caption"), ("", ""), *ROWS, ()]),
    "german-header.csv": as_csv([("Bild", "Beschreibung"), *ROWS]),
    "indexed.csv": as_csv([("", "image", "caption"), *((n, *r) for n, r in enumerate(ROWS))]),
    "unquoted.txt": "image,caption\n" + lines("{0},{1}"),
    "joined.tsv": lines("image\tcaption\n{0}\t{1}"),
    "kaggle.csv": "image_name| comment_number| comment\n" + lines("{0}| {n}| {1}"),
    "flickr.token": lines("{0}#{n}\t{1}").replace("\t", " ", 1),
    "spaces.txt": lines("{0}#zhc#{n}   {1}"),
    "old-mac.tsv": lines("{0}\t{1}").replace("\n", "\r"),
    "zipped.tsv.gz": gzip.compress(lines("{0}\t{1}").encode(), mtime=0),
    "records.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\r\n".join(map(json.dumps, RECORDS)),
    "array.jsonl": json.dumps(RECORDS, indent=1),
    "mapping.json": json.dumps({i: [t for j, t in ROWS if j == i] for i, _ in ROWS}),
    "coco.json": json.dumps(
        {
            "images": [{"id": n, "file_name": image} for n, (image, _) in enumerate(ROWS)],
            "annotations": [{"image_id": n, "caption": text} for n, (_, text) in enumerate(ROWS)],
        }
    ),
    "karpathy.json": json.dumps(
        {
            "images": [
                {"filepath": "val2014", "filename": i, "imgid": 0, "sentences": [{"raw": t}]}
                for i, t in ROWS
            ]
        }
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_captions(tmp_path, name):
    assert read(tmp_path / name, LAYOUTS[name]) == ROWS


def test_parquet_with_lists_and_embedded_images(tmp_path):
    table = {"image": [{"bytes": b"", "path": "a.jpg"}], "captions": [["eins", "zwei"]]}
    pq.write_table(pa.table(table), tmp_path / "c.parquet")
    assert read(tmp_path / "c.parquet") == [("a.jpg", "eins"), ("a.jpg", "zwei")]


def test_workbook_with_notes_merged_cells_and_numeric_ids(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Collected by", "the village school"])
    sheet = book.create_sheet("de")
    for row in [["Captions"], ["Photo", "Caption"], [12, "ein Hund"], [None, "ein\nTier"]]:
        sheet.append(row)
    sheet.merge_cells("A3:A4")
    book.save(tmp_path / "c.xlsx")
    assert read(tmp_path / "c.xlsx") == [("12", "ein Hund"), ("12", "ein Tier")]

    book.copy_worksheet(sheet).title = "fr"
    book.save(tmp_path / "c.xlsx")
    with pytest.raises(InputError, match="sheets de, fr"):
        read(tmp_path / "c.xlsx")


def test_line_aligned_files_keep_their_places(tmp_path):
    images = tmp_path / "images.txt"
    images.write_text("a.jpg\nb.jpg\nc.jpg\nd.jpg\n\n")
    check = Check("de")
    found = read(
        tmp_path / "c.de", "eins,\u2028ja\r\n\r\ndrei\r\n\r\n", check=check, image_list=images
    )
    assert found == [("a.jpg", "eins, ja"), ("c.jpg", "drei")]
    assert check.notes[0].items == ["c.de, line 2: b.jpg", "c.de, line 4: d.jpg"]
    with pytest.raises(InputError, match=r"has 2 lines, but .* names 4 images"):
        read(tmp_path / "c.de", "eins\nzwei\n", image_list=images)


@pytest.mark.parametrize("separator", "\t,")
def test_stray_quotes_swallow_no_rows(tmp_path, separator):
    rows = [("a.jpg", '"Stop it says'), ("b.jpg", "a dog"), ("c.jpg", 'a screen of 12"')]
    assert read(tmp_path / "c.txt", "\n".join(map(separator.join, rows))) == rows


def test_columns_and_names_by_setting(tmp_path):
    path, content = tmp_path / "c.csv", "Foto,Deutsch,Englisch\n12_ab.jpg,ein Hund,a dog\n"
    with pytest.raises(InputError, match=r"'Deutsch', 'Englisch'.*`caption_column`"):
        read(path, content)
    assert read(path, caption_column="englisch", image_name=r"^\d+") == [("12", "a dog")]
    with pytest.raises(InputError, match="no column 'Text'"):
        read(path, caption_column="Text")


def test_a_named_image_column_beats_one_that_looks_right(tmp_path):
    content = "Original,Nummer,Satz\nraw.jpg,12,ein Hund\n"
    assert read(tmp_path / "c.csv", content, image_column="Nummer") == [("12", "ein Hund")]


def test_a_blank_caption_hides_no_column(tmp_path):
    assert read(tmp_path / "c.tsv", "a.jpg\t0\t\na.jpg\t1\tein Hund") == [("a.jpg", "ein Hund")]


def test_several_caption_columns(tmp_path):
    found = read(tmp_path / "c.csv", "image,caption 1,caption 2\na.jpg,eins,zwei\nb.jpg,drei,\n")
    assert found == [("a.jpg", "eins"), ("a.jpg", "zwei"), ("b.jpg", "drei")]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_one_setting(tmp_path, encoding):
    path = tmp_path / "c.tsv"
    with pytest.raises(InputError, match="set `encoding`"):
        read(path, LAYOUTS["plain.tsv"].encode(encoding))
    assert read(path, encoding=encoding) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.tsv", None, "no such file"),
        ("c.tsv", "", "holds no captions"),
        ("c.tsv", b"a.jpg\tgut\nb.jpg\tgr\xfcn", "line 2: is not utf-8"),
        ("c.tsv", "a.jpg\tgut\nb.jpg\t" + "x" * (MAX_CHARACTERS + 1), "line 2: .* over the limit"),
        ("c.txt", "Ein Hund läuft.\nEine Katze, die sitzt.\nEin Haus.", "`image_list`"),
        ("c.txt", "Ein Hund, der läuft.\nEine Katze, die sitzt.", "`image_list`"),
        ("c.csv", "caption,image\neins, zwei,a.jpg", "line 2: has more cells"),
        ("c.jsonl", '{"image": "a", "caption": "b"}\n{"image"', "line 2: is not valid JSON"),
        ("c.json", '{"images": [{}], "annotations": []}', "missing or wrong field"),
        ("c.json", "[1]", "neither COCO"),
        ("c.gz", LAYOUTS["zipped.tsv.gz"][:-9], "not a whole gzip"),
        ("c.xlsx", "text", "not a readable spreadsheet"),
        ("c.parquet", "text", "not a readable Parquet"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_their_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path / name, content)


def test_whatever_a_csv_writer_saves_is_read_back(tmp_path):
    texts = st.text('abé犬 ,;|"\n', max_size=12).map(lambda text: f"x{text}y")

    @SEEDED
    @given(
        st.lists(texts, min_size=1, max_size=5), st.sampled_from("\t,;"), st.sampled_from([0, 1])
    )
    def round_trip(captions, separator, quoting):
        rows = [(f"{n}.jpg", text) for n, text in enumerate(captions)]
        saved = as_csv([("image", "caption"), *rows], delimiter=separator, quoting=quoting)
        assert read(tmp_path / "c.csv", saved) == [(i, " ".join(t.split())) for i, t in rows]

    round_trip()


def test_any_text_gives_captions_or_a_message(tmp_path):
    pieces = st.sampled_from(
        [*'\t,;|"\n\r {}[]:1', "a.jpg", "image", "caption", '"images"', "ein Hund"]
    )

    @SEEDED
    @given(st.lists(pieces, max_size=15).map("".join), st.sampled_from(["c.txt", "c.json"]))
    def no_crash(content, name):
        try:
            assert all(image and text for image, text in read(tmp_path / name, content))
        except InputError as error:
            assert name in str(error)

    no_crash()
