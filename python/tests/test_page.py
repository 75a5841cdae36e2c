import json

import pytest
from playwright.sync_api import expect

import birole

PAIRS = [
    ("😀法院驳回了上诉，但批准了计划。", "The court rejected the appeal but approved the plan."),
    ("法院驳回了上诉。", "The court did not reject the appeal."),
    ("<script>alert(1)</script> broke the page.", "</script><!-- <img src=x onerror=alert(2)> =SUM(A1) failed."),
]


@pytest.fixture(scope="module")
def report(command):
    return command(PAIRS, "check", "--format", "html")


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, and fails the test if it throws, alerts or fetches anything."""
    page, events, path = browser.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", lambda error: events.append(error))
    page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
    page.on("request", lambda request: request.url.split("#")[0] == path.as_uri() or events.append(request))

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


LONG = (
    "尽管许多居民强烈反对，市政府上周仍然在没有举行听证会的情况下批准了这项耗资巨大、争议不断的旧城改造计划，并要求施工单位在6月份之前开工。",
    (
        "Despite strong opposition from many residents, the city government last week approved the costly and controversial "
        "plan to rebuild the old town without holding a hearing, and asked Sainsbury's builders to start before June."
    ),
)
FAULTY = [
    ("他说他昨天来了，法院批准了计划。", "He said he came yesterday, and the court did not approve the plan."),
    ("昨天他说政府批准了这项计划。", "Yesterday he said that the plan was approved."),
    LONG,
    ("", ""),
    ("长" * 5000, "Long."),
]


@pytest.fixture(scope="module")
def faulty(labeller):
    records = [record.to_dict() for record in labeller.pipe(FAULTY, "check")]
    many = [{**records[nth % 3], "id": str(nth + 6)} for nth in range(120)]
    return birole.render(map(birole.Record.from_dict, records + many))


# How many points of a card's lines lie on its text, and how many lines do not end on two boxes.
CROSSINGS = """card => {
    const origin = card.querySelector('svg').getBoundingClientRect();
    const rects = selector => [...card.querySelectorAll(selector)].flatMap(node => {
        const range = document.createRange();
        range.selectNodeContents(node);
        return [...(selector == '.piece' ? node : range).getClientRects()];
    });
    const [text, boxes] = [rects('.sentence'), rects('.piece')];
    const within = (all, {x, y}, slack) => all.some(it => it.left - slack < x + origin.left && x + origin.left < it.right + slack
        && it.top - slack < y + origin.top && y + origin.top < it.bottom + slack);
    const lines = [...card.querySelectorAll('path')].map(path =>
        Array.from({length: 201}, (_, at) => path.getPointAtLength(at / 200 * path.getTotalLength())));
    return [lines.length > 0, lines.flat().filter(point => within(text, point, -1)).length,
        lines.filter(line => !within(boxes, line[0], 1) || !within(boxes, line[200], 1)).length];
}"""


@pytest.mark.parametrize("width", [390, 700])
def test_lines_go_round_wrapped_text_and_a_phone_has_room(show, faulty, width):
    page = show(faulty)
    page.set_viewport_size({"width": width, "height": 800})
    card = page.locator("article").nth(2)
    for button in card.locator(".choices button", has_text="↔").all():
        button.click()
        assert card.evaluate(CROSSINGS) == [True, 0, 0]
        assert card.bounding_box()["height"] < 1600 and card.locator("td").first.bounding_box()["width"] > 200
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_address_keeps_the_filters_and_names_a_pair(show, faulty):
    page = show(faulty)
    page.select_option("#findings", "negation_gained")
    page.reload()
    expect(page.locator("#count")).to_have_text("41 of 125")
    page.go_back()
    expect(page.locator("#count")).to_have_text("125 of 125")
    expect(page.locator("#findings")).to_have_value("")
    page.goto(page.url.split("#")[0] + "#102")
    expect(page.locator(":focus .id")).to_have_text("102")
    expect(page.locator(":focus")).to_be_in_viewport()


def test_a_card_opens_on_its_finding_and_says_what_is_missing(show, command):
    dropped = ("他笑了，政府批准了这项计划。", "He laughed, and the plan was approved.")
    page = show(command([FAULTY[0], dropped], "check", "--format", "html"))
    page.select_option("#findings", "any")
    first, second = page.locator("article").all()
    assert "V approve" in pieces(first) and "V approved" in pieces(second)
    expect(second.locator(".finding").first).to_contain_text("政府, is missing in the translation")
    expect(second.locator(".sentence").first.locator(".found.active")).to_have_text("政府")
    expect(second.locator(".sentence").last.locator(".gap.active")).to_have_count(1)
    first.locator(".predicate", has_text="came").click()
    first.locator(".finding").first.click()
    expect(first.locator(".found.active")).to_have_text("not")
    expect(page.locator(".legend")).to_contain_text("minor finding")


def test_a_search_marks_its_hits_and_a_role_must_be_in_the_named_frame(show, faulty):
    page = show(faulty)
    first = page.locator("article").first
    for query, hits in [
        ("６ 月份", "6月份"),
        ("sainsbury’s", "Sainsbury's"),
        ("hearing residents", "residentshearing"),
    ]:
        page.fill("#search", query)
        assert "".join(first.locator("mark").all_inner_texts()) == hits
    page.fill("#search", "12")
    expect(first.locator(".id")).to_have_text("12")
    page.fill("#search", "say.01")
    page.select_option("#role", "ARGM-TMP")
    expect(page.locator("#count")).to_have_text("41 of 125")
    assert {"V said", "ARGM-TMP Yesterday"} < set(pieces(first))


def test_printing_has_every_match_with_its_lines(show, faulty):
    page = show(faulty)
    page.fill("#search", "residents")
    page.emulate_media(media="print")
    expect(page.locator("article")).to_have_count(41)
    assert page.locator("article").last.evaluate(CROSSINGS) == [True, 0, 0]
    assert page.locator("main").bounding_box()["width"] <= 680


def test_keys_go_on_from_what_is_in_view(show, faulty):
    page = show(faulty)
    page.keyboard.press("ArrowDown")
    page.evaluate("scrollTo(0, 4000)")
    page.keyboard.press("ArrowDown")
    expect(page.locator(":focus")).to_be_in_viewport()
    assert page.evaluate("scrollY") > 3500
    page.focus("#role")
    page.keyboard.press("/")
    expect(page.locator("#search")).to_be_focused()


def test_the_page_can_be_dark_and_explains_records_without_labels(show, faulty):
    page = show(faulty)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("article").first).to_have_css("background-color", "rgb(30, 35, 41)")
    expect(page.locator("#troubles")).to_have_text("1 failed, 1 empty")
    for state, words in [("failed", "could not be done: 5000 characters"), ("empty", "record is empty")]:
        page.select_option("#state", state)
        expect(page.locator("article")).to_contain_text([words])


def test_the_lexicon_is_searched_in_either_language(show, command):
    page = show(command([*PAIRS, ("他是<b>医生</b>。", "He is a <b>doctor</b>.")], "lexicon", "--format", "html"))
    for query, predicate in [("Approved", "批准"), ("驳回", "驳回"), ("be.01", "是")]:
        page.fill("#search", query)
        expect(page.locator("h2")).to_have_text([predicate])
    expect(page.locator("summary .kind")).to_have_text("numbered otherwise")
    expect(page.locator(".examples")).to_contain_text("<b>doctor</b>")
