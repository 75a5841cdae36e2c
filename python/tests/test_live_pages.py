import json

import pytest
from playwright.sync_api import expect

import birole

MARKUP = "<img src=x onerror=alert(1)> broke the page."
CORPUS = [("猫追老鼠。", "Cats chase small mice and eat them."), ("他走了。", MARKUP)]


@pytest.fixture
def visit(browser):
    """Opens a server's page in a new tab, and fails the test if it throws, alerts or fetches from elsewhere."""
    pages, events = [], []

    def visit(server, width=1100):
        pages.append(page := browser.new_page(viewport={"width": width, "height": 800}))
        page.on("pageerror", lambda error: events.append(error))
        page.on("dialog", lambda dialog: (events.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(server.url) or events.append(request))
        page.goto(server.url)
        return page

    yield visit
    for page in pages:
        page.close()
    assert events == []


@pytest.mark.parametrize("width", [390, 1100])
def test_typing_an_example_and_a_dropped_file_are_labelled(serve, visit, width):
    page = visit(serve(), width)
    page.fill("#source", MARKUP)
    expect(page.locator(".sentence")).to_have_text([MARKUP])
    page.click("text=A lost negation")
    expect(page.locator(".finding").first).to_contain_text("negation lost")
    expect(page.locator("path").first).to_be_attached()
    assert page.evaluate("document.documentElement.scrollWidth") == width

    drop = "([name, text]) => { const it = new DataTransfer(); it.items.add(new File([text], name)); return it; }"
    for name, text, sentences in [
        ("a.csv", "zh,en\n他走了。,He left.\n", ["他走了。", "He left."]),
        ("a.md", "He *left*.\nShe came.\n\n    code", ["He left.", "She came."]),
    ]:
        page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(drop, [name, text])})
        expect(page.locator(".sentence")).to_have_text(sentences)
        expect(page.locator(".piece", has_text="left")).to_have_count(1)
    page.set_input_files("#file", {"name": "a.pdf", "mimeType": "application/pdf", "buffer": b"%PDF"})
    expect(page.locator("#status")).to_contain_text("is not read")


@pytest.fixture
def corpus(tmp_path):
    records = [record.to_dict() for record in birole.Labeller(model="small").pipe(reversed(CORPUS))]
    records[1]["target"]["frames"][0]["arguments"][0]["score"] = 0.001
    birole.write(records, tmp_path / "labelled.jsonl")
    return [tmp_path / "labelled.jsonl", "-o", tmp_path / "corrected.jsonl"]


def saved(page, corpus):
    """The English frames of the first record that is on disk, once the page says that it is."""
    expect(page.locator("#status")).to_have_text("Saved")
    page.locator("#status").evaluate("it => it.textContent = ''")
    [record] = [record for record in birole.read(corpus[-1]) if record.id == "2"]
    frames = [
        " ".join([it.roleset or it.predicate.text, *(f"{one.role}={one.text}" for one in it.arguments)])
        for it in record.target.frames
    ]
    return frames, sum(len(pair.links) for pair in record.pairs)


@pytest.mark.parametrize("width", [390, 1100])
def test_each_kind_of_change_is_made_by_mouse_and_undone(serve, visit, corpus, width):
    before = corpus[0].read_bytes()
    page = visit(serve(*corpus), width)
    english = page.get_by_label("Translation", exact=True)

    def control(name):
        return english.get_by_label(name, exact=True)

    control("Role of Cats").select_option("ARG2")
    assert saved(page, corpus)[0][0] == "chase.01 ARG2=Cats ARG1=small mice"
    control("mice").click()
    control("Use selection for small mice").click()
    assert saved(page, corpus)[0][0] == "chase.01 ARG2=Cats ARG1=mice"
    control("and").click()
    control("them").click(modifiers=["Shift"])
    control("Add argument").click()
    assert saved(page, corpus)[0][0] == "chase.01 ARG2=Cats ARG1=mice ARG0=and eat them"
    control("Link and eat them to").select_option(label="猫")
    assert saved(page, corpus)[1] == 3
    control("Unlink Cats from 猫").click()
    assert saved(page, corpus)[1] == 2
    control("Remove mice").click()
    assert saved(page, corpus) == (["chase.01 ARG2=Cats ARG0=and eat them", "eat.01 ARG0=Cats ARG1=them"], 1)
    control("Roleset of chase").select_option("")
    assert saved(page, corpus)[0][0].startswith("chase ")
    control("Remove chase").click()
    assert saved(page, corpus) == (["eat.01 ARG0=Cats ARG1=them"], 0)
    for _ in range(8):
        page.click("#undo")
        undone = saved(page, corpus)
    assert undone == (["chase.01 ARG0=Cats ARG1=small mice", "eat.01 ARG0=Cats ARG1=them"], 2)
    assert page.evaluate("document.documentElement.scrollWidth") == width and corpus[0].read_bytes() == before


def test_keys_correct_a_record_which_survives_a_kill_and_is_trained_on(serve, visit, corpus, tmp_path, capfd):
    server = serve(*corpus)
    page = visit(server)
    expect(page.locator("article .id")).to_have_text("2")
    for key in ["w", "w", "ArrowRight", "ArrowRight", "v"]:
        page.keyboard.press(key)
    assert saved(page, corpus)[0][1] == "small"
    for key in ["ArrowRight", "Shift+ArrowRight", "a"]:
        page.keyboard.press(key)
    assert saved(page, corpus)[0][1] == "small ARG0=mice and"
    page.keyboard.press("ArrowDown")
    assert saved(page, corpus)[0][1] == "small ARG1=mice and"
    page.keyboard.press("Escape")
    page.keyboard.press("r")
    expect(page.locator(".sentence").last).to_have_text(MARKUP)
    page.get_by_label("Role of 他", exact=True).select_option("ARG1")
    expect(page.locator("#undo")).to_be_enabled()
    expect(page.locator(".piece").first).to_have_attribute("data-role", "ARG1")
    server.kill()
    server.wait()

    page = visit(serve(*corpus))
    expect(page.locator("#done")).to_have_text("1 of 2 reviewed")
    expect(page.locator(".piece").first).to_have_attribute("data-role", "ARG1")
    assert [json.loads(line)["reviewed"] for line in corpus[-1].read_text(encoding="utf-8").splitlines()] == [
        False,
        True,
    ]
    birole.train(corpus[-1], tmp_path / "model", model="small", epochs=1)
    assert "Leaving out 1 records" in capfd.readouterr().err


def test_a_second_tab_never_overwrites_the_first(serve, visit, corpus):
    server = serve(*corpus)
    first, second = visit(server), visit(server)
    expect(second.get_by_label("Role of Cats")).to_have_value("ARG0")
    first.get_by_label("Role of Cats").select_option("ARG2")
    expected = saved(first, corpus)
    second.get_by_label("Remove small mice").click()
    expect(second.locator("#status")).to_contain_text("another tab")
    expect(second.get_by_label("Role of Cats")).to_have_value("ARG2")
    first.locator("#status").evaluate("it => it.textContent = 'Saved'")
    assert saved(first, corpus) == expected
