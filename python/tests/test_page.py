import json

import pytest
from playwright.sync_api import expect, sync_playwright

import birole

PAIRS = [
    ("😀法院驳回了上诉，但批准了计划。", "The court rejected the appeal but approved the plan."),
    ("法院驳回了上诉。", "The court did not reject the appeal."),
    ("<script>alert(1)</script> broke the page.", "</script><!-- <img src=x onerror=alert(2)> =SUM(A1) failed."),
]


@pytest.fixture(scope="module")
def browser(program):
    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")
def report(command):
    return command(PAIRS, "check", "--format", "html")


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, and fails the test if it throws, alerts or fetches anything."""
    page, events, path = browser.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: request.url == path.as_uri() or events.append(request))

    def show(html):
        path.write_text(html, encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert events == []


def pieces(card):
    return card.locator(".piece").evaluate_all("all => all.map(it => `${it.dataset.role} ${it.textContent}`)")


def test_a_chosen_frame_is_named_linked_and_explained(show, report):
    card = show(report).locator("article").first
    assert pieces(card)[-3:] == ["ARG0 The court", "V rejected", "ARG1 the appeal"]
    assert "V 驳回" in pieces(card)
    expect(card.locator("path")).to_have_count(3)
    expect(card.locator("table")).to_contain_text("thing rejected")
    card.locator(".predicate", has_text="approved").click()
    assert {"V 批准", "ARG1 计划", "ARG1 the plan"} < set(pieces(card))


def test_markup_stays_text(show, report):
    expect(show(report).locator("article").last.locator(".sentence")).to_have_text(list(PAIRS[2]))


def test_search_filters_and_order(show, report):
    page = show(report)
    ids = page.locator("article .id")
    page.fill("#search", "APPROVE.01")
    expect(ids).to_have_text(["1"])
    assert "V approved" in pieces(page)
    page.fill("#search", "court")
    page.select_option("#sort", "1")
    expect(ids).to_have_text(["2", "1"])
    page.select_option("#findings", "negation_gained")
    expect(ids).to_have_text(["2"])
    page.select_option("#findings", "")
    page.check("#unlinked")
    page.select_option("#role", "ARGM-NEG")
    expect(ids).to_have_text(["2"])
    page.select_option("#role", "ARG0")
    expect(ids).to_have_count(0)


def test_keys_reach_every_pair_and_frame(show, report):
    page = show(report)
    for key in ["j", "ArrowDown", "ArrowUp", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_text("批准 ↔ approved")
    page.keyboard.press("/")
    page.keyboard.type("did not")
    expect(page.locator("#count")).to_have_text("1 of 3")


def test_a_long_page_draws_only_what_is_near(show, command):
    record = json.loads(command(PAIRS[:1], "label"))
    page = show(birole.render(birole.Record.from_dict({**record, "id": f"n{n}."}) for n in range(2000)))
    expect(page.locator("article")).to_have_count(30)
    page.locator("article").last.scroll_into_view_if_needed()
    expect(page.locator("article")).to_have_count(60)
    page.fill("#search", "n1999.")
    expect(page.locator("article .id")).to_have_text(["n1999."])


def test_a_notebook_shows_the_picture(show, labeller):
    page = show('<meta charset="utf-8">' + labeller.label(*PAIRS[0])._repr_html_())
    expect(page.frame_locator("iframe").locator("path")).to_have_count(3)
