// One record as a card: its findings, its sentences, and the chosen frame beside its partner.

// Why a record has nothing to draw, if so: `failed`, `empty`, or `bare` for text without predicates.
function troubleOf(record) {
  if (record.error) return "failed";
  if (sidesOf(record).every((side) => !side.text.trim() && !side.frames.length)) return "empty";
  return sidesOf(record).some((side) => side.frames.length) ? undefined : "bare";
}

function remark(record) {
  const isRaw = sidesOf(record).some((side) => side.text.trim() && !side.lang);
  const texts = {
    failed: `This record could not be done: ${record.error}`,
    empty: "This record is empty: its line in the input has no text.",
    bare: isRaw ? "This text has no labels." : "No predicate was found in this text.",
  };
  const trouble = troubleOf(record);
  return trouble && element("p", { className: trouble === "failed" ? "error" : "remark" }, texts[trouble]);
}

// Draws the lines of many cards. All are measured first, so that they cost one layout.
function drawLines(cards) {
  const lines = cards.map((card) => card.measure());
  cards.forEach((card, at) => card.draw(lines[at]));
}

class Card {
  // It may be given `choices`, the `chosen` one, the `active` finding, a function for the `hits` in a text, a link
  // for its id as `href`, and `onChoose`. Without a choice it opens on its worst finding.
  constructor(record, settings = {}) {
    Object.assign(this, { record, node: element("article", { tabIndex: 0 }) }, settings);
    this.choices ??= choicesOf(record);
    if (this.chosen === undefined) {
      this.active ??= findingsOf(record)[0];
      this.chosen = this.active ? choiceFor(this.active, this.choices) : usualChoice(this.choices);
    }
    this.node.card = this;
    this.fill();
  }

  choose(at, active) {
    if (!this.choices.length && !active) return;
    Object.assign(this, { active, chosen: (at + this.choices.length) % this.choices.length || 0 });
    this.fill();
    drawLines([this]);
    this.node.querySelector(active ? "[aria-current]" : "[aria-pressed=true]").focus({ preventScroll: true });
    this.node.querySelector(active ? ".active" : "[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.onChoose?.();
  }

  fill() {
    const { record, choices, chosen } = this;
    const choose = (choice) => this.choose(choice);
    const buttons = choices.map(({ frames }, choice) => {
      const name = frames.filter(Boolean).map((frame) => frame.predicate.text).join(" ↔ ");
      const button = element("button", { onclick: () => choose(choice) }, name);
      button.setAttribute("aria-pressed", choice === chosen);
      return button;
    });
    const id = element(this.href ? "a" : "span", { className: "id", href: this.href }, record.id);
    const verdict = note("verdict", record.check && `score ${record.check.score.toFixed(2)}`);
    const isBlank = sidesOf(record).every((side) => !side.text.trim());
    this.sentences = isBlank ? [] : sidesOf(record).map((_, nth) => sentence(this, nth, choose));
    this.svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.svg.setAttribute("aria-hidden", true);
    const parts = [
      element("div", { className: "top" }, id, element("div", { className: "choices" }, ...buttons), verdict),
      findingList(record, this.active, (finding) => this.choose(choiceFor(finding, choices), finding)),
      element("div", { className: "texts" }, this.svg, ...this.sentences.map(({ line }) => line)),
      choices[chosen] && frameTable(record, choices[chosen]),
      remark(record),
    ];
    this.node.replaceChildren(...parts.filter(isShown));
  }

  measure() {
    const rows = (this.choices[this.chosen]?.rows ?? []).filter(({ join }) => join);
    const links = rows.map(({ items }) => items.map((item, nth) => this.sentences[nth]?.nodes.get(item))).filter((it) => it.every(Boolean));
    if (!links.length) return [];
    const paths = routes(links, this.sentences.map(({ line }) => line), this.svg.getBoundingClientRect());
    return paths.map((path, at) => ({ path, role: links[at][0].dataset.role }));
  }

  draw(lines) {
    const paths = lines.map(({ role, path }) => {
      const node = coloured(document.createElementNS(this.svg.namespaceURI, "path"), role);
      node.setAttribute("d", path);
      return node;
    });
    this.svg.replaceChildren(...paths);
  }
}

// Keeps the lines of all cards on their boxes when the window changes, and on paper. Paper has a width of its own, which
// the page takes just before printing, so that the lines are measured as they will be printed.
function keepLinesDrawn(beforePrinting = () => {}) {
  const redraw = () => drawLines(Array.from(document.querySelectorAll("article"), (node) => node.card).filter(Boolean));
  const setPrinting = (isPrinting) => {
    document.documentElement.classList.toggle("printing", isPrinting);
    if (isPrinting) beforePrinting();
    redraw();
  };
  addEventListener("resize", redraw);
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
}

