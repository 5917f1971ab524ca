"""The report in real Chromium, opened from disk."""

import shutil

import pytest
from finished_run import ENTRIES, MARKUP, build_report, finished_run
from playwright.sync_api import expect, sync_playwright

from pictolex.config.corpus import TokenizerSettings
from pictolex.config.word_pairs import WordPairsFile
from pictolex.corpus.word_pairs import read_word_pairs

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def browser():
    assert shutil.which("chromium"), "These tests need `chromium` on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """The report after it was zipped, sent and unpacked."""
    directory = tmp_path_factory.mktemp("browser")
    (directory / "known.tsv").write_text("source\ttarget\tverdict\nhund\tdog\tright\n")
    report = build_report(finished_run(directory, known=directory / "known.tsv"))
    shutil.unpack_archive(shutil.make_archive(directory / "sent", "zip", report), directory / "à b")
    shutil.rmtree(directory / "results")
    return (directory / "à b/index.html").as_uri()


@pytest.fixture
def page(browser):
    faults = []
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda request: faults.append(request.url))
        yield page
        assert not faults
        assert page.evaluate("window.injected") is None


def listed(page):
    return page.locator("#rows .source")


@pytest.mark.parametrize(
    ("typed", "first"),
    [("LAUF", "läuft"), ("strasse", "straße"), ("Street", "straße"), ("كَلْب", "كلب"), ("犬", "犬")],
)
def test_search_in_either_language_ignoring_case_and_accents(page, address, typed, first):
    page.goto(address)
    page.locator("#search").press_sequentially(typed)
    expect(listed(page).first).to_have_text(first)
    page.keyboard.press("Enter")
    expect(page.locator("#word h2")).to_contain_text(first)


def test_filters(page, address):
    page.goto(address)
    page.select_option("#least-count", "50")
    page.fill("#least-confidence", "70")
    expect(listed(page)).to_have_text(["hund", "straße", "null"])


def test_every_word_stays_text_on_its_page(page, address):
    page.goto(address)
    for number, (source, target, _) in enumerate(ENTRIES):
        listed(page).nth(number).click()
        expect(page.locator("#word h2")).to_have_text(f"{source}→{target}")
        expect(page.locator("#word mark")).to_have_text([source, target], ignore_case=True)
    page.reload()
    expect(page.locator("#word h2")).to_contain_text(MARKUP)


def test_a_word_has_photos_heat_maps_evidence_and_its_direction(page, address):
    page.goto(f"{address}#dictionary/de-en/كلب")
    expect(page.locator("#word img").last).to_have_js_property("complete", True)
    assert page.locator("#word img").last.evaluate("image => image.naturalWidth")
    top_right, bottom_left = page.locator("#word canvas").first.evaluate(
        "c => [[60, 3], [3, 60]].map(at => c.getContext('2d').getImageData(...at, 1, 1).data[3])"
    )
    assert top_right < 20 < 150 < bottom_left
    expect(page.locator("#word figcaption").first).to_have_css("direction", "rtl")
    expect(page.locator("#word thead")).to_contain_text("visualcontext")
    expect(page.locator("#word tr.shown")).to_contain_text("houndgold")


def test_review_by_keyboard_survives_a_reload_and_reads_back(page, address, tmp_path):
    page.goto(f"{address}#review")
    expect(page.locator("#card h2")).to_have_text("läuft→runs")  # frequent, and uncertain
    page.keyboard.type("raut")  # reject läuft; accept the next word, and undo that
    page.keyboard.type('A  "best" Friend\n')
    page.keyboard.type("sa")
    expect(page.locator("#progress")).to_contain_text("4 decisions")
    page.reload()
    expect(page.locator("#card h2")).to_contain_text("犬")  # the skipped one
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(tmp_path / "known.tsv")
    plain = TokenizerSettings()
    known = read_word_pairs(WordPairsFile(path=tmp_path / "known.tsv"), "de", plain, "en", plain)
    assert [pair[:3] for pair in known] == [
        ("hund", "dog", "right"),  # given to the run, and not lost
        ("läuft", "runs", "wrong"),
        ('"so"', 'a "best" friend', "right"),
        ("كلب", "hound", "right"),
    ]


def test_two_tabs_keep_each_others_decisions(page, address):
    other = page.context.new_page()
    for tab, word in ((page, "läuft"), (other, "null")):
        tab.goto(f"{address}#dictionary/de-en/{word}")
    for tab in (page, other):
        tab.locator(".verdict.right").first.click()
        expect(tab.locator("#word")).to_contain_text("Accepted")
    page.reload()
    expect(page.locator("#rows .accepted .source")).to_have_text(["hund", "läuft", "null"])


@pytest.mark.parametrize(
    ("view", "part"),
    [("", ".row"), ("dictionary/de-en/hund", ".photo"), ("review", "#card h2"), ("results", "svg")],
)
def test_nothing_overflows_a_phone(page, address, view, part):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{address}#{view}")
    expect(page.locator(part).first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_long_list_is_drawn_as_it_scrolls_and_keeps_its_place(page, tmp_path):
    entries = [(f"wort{number}", f"word{number}", 0.5) for number in range(600)]
    page.goto((build_report(finished_run(tmp_path, entries=entries)) / "index.html").as_uri())
    expect(listed(page)).to_have_count(50)
    listed(page).last.scroll_into_view_if_needed()
    expect(listed(page)).to_have_count(100)
    page.set_viewport_size({"width": 360, "height": 740})
    listed(page).nth(70).click()
    expect(page.locator("#word h2")).to_be_in_viewport()
    page.click(".back")
    expect(listed(page).nth(70)).to_be_in_viewport()
    page.fill("#search", "wort599")
    listed(page).click()
    expect(page.locator("#word h2")).to_have_text("wort599→word599")
