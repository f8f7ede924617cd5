import pytest
from support.browser import chromium
from support.commands import cli
from support.samples import REPO, make, write

TEXTBOOK = REPO / "corpus/textbook"
MARKUP = "<img src=x onerror=hit=1><!--<script>"

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.fixture
def show(browser, tmp_path):
    page = tmp_path / "page.html"

    def open_page(*arguments):
        cli("explain", *arguments, "--format", "html", "--output", page)
        browser.open(page)
        return browser

    yield open_page
    assert (browser.errors, browser.requests) == ([], [page.as_uri()])


def selected(page):
    return page.texts("#instruction")[0]


def test_the_keys_step_through_the_frames(show):
    page = show(TEXTBOOK / "Shapes.class", "sum")
    assert (selected(page), page.texts("#stack .box")) == ("0: iconst_1", ["0", "1"])
    page.press("p", "ArrowDown")
    assert (selected(page), page.texts("#stack .box")) == ("6: iadd", ["0int", "1int"])
    assert page.texts("#slots .box") == ["0 this deadShapes", "1 a deadint", "2 b deadint", "3"]
    page.press("End", "ArrowDown", "ArrowUp")
    assert selected(page) == "7: istore_3"


def test_the_keys_follow_a_branch_and_come_back(show):
    page = show(TEXTBOOK / "Search.class", "--infer")
    page.press(*["ArrowRight"] * 8)
    assert selected(page) == "36: lload_2"
    assert page.texts("#slots .wide") == ["2-3 totallong"]
    page.press("ArrowLeft")
    assert selected(page) == "9: if_icmpge 36"


def test_the_keys_change_the_method_and_its_timeline(show):
    page = show(TEXTBOOK / "Shapes.class")
    page.press(*["]"] * 5)
    assert page.texts("#methods option:checked") == ["pinned()I"]
    assert page.texts("#timeline > :not(.track)") == ["0", "byte[] big", "0", "int later"]
    assert page.evaluate("document.querySelector('#timeline .pinned').title") == "pinned 6..14"


def test_a_block_shortens_what_the_heading_spells_out(show):
    page = show(TEXTBOOK / "Shapes.class", "<init>")
    page.press("ArrowDown")
    assert page.texts(".row.selected") == ["    1 invokespecial Object.<init>"]
    assert selected(page) == "1: invokespecial java/lang/Object.<init>()V"


def test_a_rejected_method_opens_at_its_fault_with_the_path_to_it(show):
    page = show(TEXTBOOK / "Unset.class")
    assert selected(page) == "8: aload_1"
    assert [text.split()[0] for text in page.texts(".block.on-path")] == ["0", "8"]
    assert page.texts(".edge.on-path") == ["branch"]
    assert "slot 1 is unset when the branch at 2 is taken" in page.texts("#findings")[0]


@pytest.mark.parametrize("has_graphviz", [True, False])
def test_blocks_hold_their_text_and_do_not_overlap(show, monkeypatch, has_graphviz):
    if not has_graphviz:
        monkeypatch.setenv("PATH", "")
    page = show(TEXTBOOK / "Search.class")
    boxes = "[...document.querySelectorAll('{}')].map(each => each.getBoundingClientRect().toJSON())"
    blocks = page.evaluate(boxes.format(".block"))
    assert [round(b["width"]) for b in blocks] == [
        round(b["width"]) for b in page.evaluate(boxes.format(".block>rect"))
    ]
    for number, a in enumerate(blocks):
        for b in blocks[:number]:
            assert a["left"] > b["right"] or b["left"] > a["right"] or a["top"] > b["bottom"] or b["top"] > a["bottom"]
    assert (len(blocks), len(page.texts(".edge"))) == (6, 7)
    assert has_graphviz or len({round(block["left"]) for block in blocks}) == 1


def test_markup_in_a_class_stays_text(show, tmp_path):
    name = f"A{MARKUP}</script>"
    data = make(f"""class "{name}"
        method static "&amp\\"'$data()V"
          ldc "</script><b>", astore_0, return
          var 0 "{MARKUP}:Ljava/lang/String;" from 3 to end
        method static "{MARKUP}()V"
          return""")
    page = show(write(tmp_path / "A.class", data))
    assert (page.texts("h1"), page.evaluate("document.title")) == ([name], name)
    assert page.texts("option") == ["&amp\"'$data()V"]
    assert selected(page) == '0: ldc "</script><b>"'
    assert MARKUP in page.texts("#timeline")[0]
    assert f'"{MARKUP}" is not a legal method name' in page.texts("#findings")[0]
    assert (page.texts("img, b"), len(page.texts("script")), page.evaluate("window.hit")) == ([], 2, None)


def test_a_malformed_class_shows_only_its_finding(show, tmp_path):
    page = show(write(tmp_path / "A.class", b"nonsense"))
    page.press("ArrowDown")
    assert page.texts("#findings")[0].startswith("error[not-a-class-file]")
