"""report.html in Chromium: on a desk, on a phone and in print."""

import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import ROOT, planted

from habos_core import cluster_table

DESK, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 844}
NAMES = ["Thrifty", "Keen cooks", "Deal hunters", "Big households"]
IS_IN_SIGHT = """element => {
    const box = element.getBoundingClientRect();
    const hit = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2);
    return box.bottom <= innerHeight && box.right <= innerWidth && element.contains(hit);
}"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """By k: the example, and many clusters with long names, questions and answers."""
    folder, example = tmp_path_factory.mktemp("pages"), ROOT / "docs/example"
    food = cluster_table(
        example / "food-2025.csv", options=example / "options.yaml", max_clusters=5
    )
    food.rename(NAMES).save(folder / "4")
    table = planted(rows=320, columns=8, k=16, noise=0.05)[0]
    table = table.map("Whatever is on offer in aisle {} when we get to the shop".format)
    table = table.add_prefix("Thinking of your last visit, how did you choose in product group ")
    many = cluster_table(table, method="habos", k=16, max_clusters=16)
    many.rename([f"Suburban families who shop once a week, {n}" for n in range(16)]).save(
        folder / "16"
    )
    return {k: folder / str(k) / "report.html" for k in (4, 16)}


def in_sight(elements):
    return [element.evaluate(IS_IN_SIGHT) for element in elements.all()]


def test_the_first_screen_shows_every_cluster(pages, open_page):
    for k, path in pages.items():
        page = open_page(path)
        for size in (DESK, PHONE):
            page.set_viewport_size(size)
            for part in ("h3", ".size b", "li:first-child b", "li:first-child .figures"):
                assert in_sight(page.locator(f".cluster:visible {part}")) == [True] * k
            assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_a_switch_of_k_keeps_the_place(pages, open_page):
    page = open_page(pages[4])
    for size in (DESK, PHONE):
        page.set_viewport_size(size)
        row, places = page.locator(".side:visible tbody").nth(5), set()
        row.scroll_into_view_if_needed()
        for k in (2, 5, 3, 4):
            page.click(f"label[for=k{k}]")
            places.add((page.evaluate("scrollY"), round(row.bounding_box()["y"])))
            assert page.locator(".cluster:visible").count() == k
            assert page.locator(".plot:visible circle").count() == 15 * k
            assert (f"--k {k}" in page.inner_text("#overview")) == (k != 4)
        assert len(places) == 1 and places.pop()[0] > 1000


def test_on_a_phone_tables_keep_their_headers_and_names(pages, open_page):
    page = open_page(pages[4])
    page.set_viewport_size(PHONE)
    page.locator(".side:visible tbody").nth(8).scroll_into_view_if_needed()
    names = page.locator(".side:visible thead small")
    assert names.all_inner_texts() == NAMES and all(in_sight(names))
    page = open_page(pages[16])
    page.set_viewport_size(PHONE | {"width": 640})  # any narrower, it shows one cluster at a time
    page.evaluate("document.querySelector('#side-by-side .pane').scrollIntoView({block: 'end'})")
    page.evaluate("document.querySelector('#side-by-side .pane').scrollTo(9999, 9999)")
    assert in_sight(page.locator(".side:visible thead small"))[-3:] == [True] * 3
    assert in_sight(page.locator(".side:visible tbody tr").last.locator("th")) == [True]


def test_print_has_all_of_the_k_that_is_shown(pages, open_page):
    page = open_page(pages[4])
    kept_out = page.locator(".cluster li:visible", has_text="(kept out)")
    page.focus("#k4")
    page.keyboard.press("ArrowRight")
    assert not kept_out.count()
    page.emulate_media(media="print")
    assert page.locator(".cluster:visible").count() == 5 and page.is_hidden("#switch")
    assert kept_out.count()
    page = open_page(pages[16])
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less its margins
    assert page.evaluate("document.documentElement.scrollWidth") == 688


@pytest.mark.parametrize("name", ["Buyer's start date, $HOME", "-day*"])
def test_the_flag_beside_a_column_brings_it_back(habos, open_page, name):
    table = planted(rows=90, columns=4, k=2, noise=0.1)[0].map("v{}".format)
    table[name] = np.resize(pd.date_range("2024-01-01", periods=30).astype(str), 90)
    table.to_csv("in.csv", index=False)
    command = ("cluster", "in.csv", "--out", "out", "--max-clusters", 2)
    assert "and 4 columns" in habos(*command).stdout
    flag = open_page(Path("out/report.html")).inner_text("#set-aside code")
    assert "and 5 columns" in habos(*command, *shlex.split(flag)).stdout


def test_what_tells_items_and_names_apart_stays_in_sight(folder, open_page):
    items = ["staff", "prices", "shelves", "music", "lights", "queues", "parking", "signs"]
    places = ["urban", "rural", "north", "south", "east", "west", "abroad"]
    table = planted(rows=350, columns=8, k=7, noise=0.1)[0].map("answer {}".format)
    table.columns = [
        "Thinking about your most recent visit to one of our stores, how would you describe the "
        f"{item} that you came across on that particular occasion, all things considered?"
        for item in items
    ]
    result = cluster_table(table, k=7, max_clusters=8)
    result.rename([f"Price-conscious families with children, {x}" for x in places]).save("out")
    assert all(any(x in line for x in items) for line in repr(result).splitlines() if " = " in line)
    page = open_page(folder / "out/report.html")
    page.set_viewport_size(PHONE)
    for rests, words in (
        (".k7 li:first-child .question .stem + span", items),
        (".k7 .legend .stem + span", places),
    ):
        found = page.locator(rests).all()
        assert len(found) == 7 and all(x.inner_text().split()[0] in words for x in found)
        assert all(x.bounding_box()["width"] > 20 for x in found)

    page.locator(".k7 [for=only5]").click()
    heads = page.locator(".k7 .side thead th:visible").all_inner_texts()
    assert len(heads) == 3 and heads[1].endswith("west") and heads[2] == "All"
    assert page.locator(".k7 .side").bounding_box()["width"] <= PHONE["width"]
    page.set_viewport_size(DESK)
    assert page.locator(".k7 .side thead th:visible").count() == 9


def test_the_switch_marks_the_second_best_k(pages, open_page):
    levels = pd.read_csv(pages[4].with_name("levels.csv")).sort_values("score")
    page = open_page(pages[4])
    page.set_viewport_size(PHONE)
    marked = page.locator("#switch label", has_text="(second best)")
    assert marked.get_attribute("for") == f"k{levels['k'].iloc[1]}"
    assert all(in_sight(page.locator("#controls label")))
