"""How the page's graph and text look."""

import re
from itertools import combinations

import pytest
from support.samples import REPO

TEXTBOOK = REPO / "corpus/textbook"
OWNER = "p/AnOuterClassWithAVeryLongNameIndeed$AndAnInnerOneThatIsNoShorter"
CALL = f"invokestatic {OWNER}.theMethodThatMatters()V"
LARGE = "class A\nmethod static f(I)V\n" + "".join(f"iload_0, ifeq l{n}, {CALL}\nl{n}: " for n in range(20)) + "return"

pytestmark = pytest.mark.browser


def holds(outer, inner):
    return all(outer[side] <= inner[side] + 0.5 for side in ("left", "top")) and all(
        inner[side] <= outer[side] + 0.5 for side in ("right", "bottom")
    )


def overlaps(a, b):
    return a["left"] <= b["right"] and b["left"] <= a["right"] and a["top"] <= b["bottom"] and b["top"] <= a["bottom"]


def blocks_hold_their_text(page):
    return all(map(holds, page.boxes(".block > rect"), page.boxes(".block")))


@pytest.mark.parametrize("has_graphviz", [pytest.param(True, marks=pytest.mark.graphviz), False])
def test_blocks_hold_their_text_and_do_not_overlap(show, monkeypatch, has_graphviz):
    if not has_graphviz:
        monkeypatch.setenv("PATH", "")
    page = show(TEXTBOOK / "Search.class")
    blocks = page.boxes(".block")
    assert (len(blocks), len(page.texts(".edge")), blocks_hold_their_text(page)) == (6, 7, True)
    assert not any(overlaps(*pair) for pair in combinations(blocks, 2))
    assert (len({round(block["left"]) for block in blocks}) > 1) == has_graphviz


@pytest.mark.parametrize("char", ["漢", "\ufdfd", "\u01c4", "⟹"])
def test_wide_characters_stay_in_their_block(show_text, char):
    page = show_text(f'class A\nmethod static f()V\nldc "{char * 20}", return')
    assert char * 20 in page.text(".row.selected")
    assert blocks_hold_their_text(page)


def test_a_block_shortens_the_class_and_keeps_the_name_of_the_method(show_text):
    page = show_text(f"class A\nmethod static f()V\n{CALL}, return")
    assert re.fullmatch(r"0 invokestatic \.\.\.\w+Shorter\.theMethodThatMatters.{0,2}", page.text(".row.selected"))
    assert page.text("#instruction") == f"0: {CALL}"


def test_a_large_graph_can_be_fitted_zoomed_and_dragged(show_text):
    page = show_text(LARGE)
    [pane], [whole] = page.boxes("#graph-pane"), page.boxes("#drawing")
    assert not holds(pane, whole)
    page.click("#fit")
    [fitted] = page.boxes("#drawing")
    assert holds(pane, fitted)
    page.press("+", "+", "-")
    assert page.boxes("#drawing")[0]["height"] == pytest.approx(1.25 * fitted["height"], abs=1)
    page.press("0", "0", "End")
    [row] = page.boxes(".row.selected")
    assert (holds(pane, row), round(row["height"])) == (True, 18)
    grip = page.point(".row.selected")
    page.mouse("mousePressed", {"x": grip["x"], "y": 200})
    page.mouse("mouseMoved", {"x": grip["x"], "y": 500}, buttons=1)
    page.mouse("mouseReleased", {"x": grip["x"], "y": 500})
    assert page.boxes(".row.selected")[0]["top"] == pytest.approx(row["top"] + 300, abs=1)


def test_the_edges_out_of_the_selected_block_stand_out(show):
    page = show(TEXTBOOK / "Search.class", "--infer")
    assert page.texts(".edge.current") == ["fall-through"]
    page.click(".row", "ifge")
    assert sorted(page.texts(".edge.current")) == ["branch", "fall-through"]
    [width], [usual, *_] = (
        sorted(set(page.each(edges, "parseFloat(getComputedStyle(each).strokeWidth)")))
        for edges in (".edge.current", ".edge:not(.current)")
    )
    assert width >= 2 * usual


def luminance(colour):
    channels = [int(each) / 255 for each in re.findall(r"\d+", colour)[:3]]
    red, green, blue = [each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in channels]
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_colour_of_text_has_contrast_on_every_background(show, scheme):
    page = show(TEXTBOOK / "Search.class", scheme=scheme)
    inks = page.each("body *:not(option, input, svg *)", "getComputedStyle(each).color")
    inks += page.each(".row text", "getComputedStyle(each).fill")
    grounds = page.each("body, header, td, button", "getComputedStyle(each).backgroundColor")
    grounds += page.each(".block rect", "getComputedStyle(each).fill")
    for ink in set(inks):
        for ground in {each for each in grounds if not each.startswith("rgba")}:
            darker, lighter = sorted(map(luminance, (ink, ground)))
            assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, ground)
