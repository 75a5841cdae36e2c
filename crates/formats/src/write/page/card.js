// One record as a card: its sentences, the chosen frame beside its partner, and its findings.

const COLOURS = { V: "#1c2026", ARG0: "#0b5cad", ARG1: "#a84a00", ARG2: "#14713d", ARG3: "#8a2b8f", ARG4: "#6b5b00" };
const MODIFIERS = { TMP: "#0a6b74", LOC: "#5a4bb5", NEG: "#b3261e" };

function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter((child) => child != null));
  return node;
}

function coloured(node, role) {
  const [name, kind] = role.replace(/^([CR]-)+/, "").split("-");
  node.style.setProperty("--colour", COLOURS[name] ?? MODIFIERS[kind] ?? "#59616d");
  return node;
}

const sidesOf = (record) => (record.target ? [record.source, record.target] : [record.source]);

// Each source beside each target that it is joined to, or alone; then the targets that are left.
function beside(sources, targets, joins) {
  const rows = sources.flatMap((source, at) => {
    const own = joins.filter((join) => join.source === at);
    return own.length ? own.map((join) => ({ join, items: [source, targets[join.target]] })) : [{ items: [source] }];
  });
  const left = targets.filter((_, at) => !joins.some((join) => join.target === at));
  return rows.concat(left.map((target) => ({ items: [undefined, target] })));
}

// The record's frames with their partners. The rows of each are its predicates and then its arguments.
function choicesOf(record) {
  return beside(record.source.frames, record.target?.frames ?? [], record.pairs ?? []).map(({ join, items }) => {
    const verbs = items.map((frame) => {
      const meaning = [frame?.roleset, frame?.meaning].filter(Boolean).join(": ");
      return frame && { ...frame.predicate, role: "V", meaning };
    });
    const rows = beside(items[0]?.arguments ?? [], items[1]?.arguments ?? [], join?.links ?? []);
    return { frames: items, rows: [{ join, items: verbs }, ...rows] };
  });
}

function sentence(record, nth, choices, chosen, choose) {
  const side = sidesOf(record)[nth];
  const chars = Array.from(side.text);
  const serious = (record.check?.findings ?? []).filter((finding) => finding.severity === "serious");
  const marks = serious.map((finding) => ({ chars: (nth ? finding.target : finding.source).chars }));
  choices.forEach(({ frames }, at) => frames[nth] && marks.push({ chars: frames[nth].predicate.chars, choice: at }));

  function text(from, to) {
    const edges = [...new Set([from, to, ...marks.flatMap((mark) => mark.chars)])];
    const cuts = edges.filter((edge) => from <= edge && edge <= to).sort((a, b) => a - b);
    return cuts.slice(1).map((end, at) => {
      const over = marks.filter((mark) => mark.chars[0] <= cuts[at] && end <= mark.chars[1]);
      const choice = over.find((mark) => "choice" in mark)?.choice;
      let node = chars.slice(cuts[at], end).join("");
      if (choice !== undefined) node = element("span", { className: "predicate", onclick: () => choose(choice) }, node);
      return over.some((mark) => !("choice" in mark)) ? element("span", { className: "found" }, node) : node;
    });
  }

  const line = element("p", { className: "sentence", lang: side.lang ?? "", dir: "auto" });
  const rows = (chosen?.rows ?? []).filter((row) => row.items[nth]);
  const nodes = new Map();
  let reached = 0;
  for (const { join, items } of rows.sort((a, b) => a.items[nth].chars[0] - b.items[nth].chars[0])) {
    const [start, end] = items[nth].chars;
    if (start < reached) continue;
    const className = join || !record.target ? "piece" : "piece unlinked";
    const node = coloured(element("span", { className }, ...text(start, end)), items[nth].role);
    node.dataset.role = items[nth].role;
    nodes.set(items[nth], node);
    line.append(...text(reached, start), node);
    reached = end;
  }
  line.append(...text(reached, chars.length));
  return { line, nodes };
}

function frameTable(record, { rows }) {
  const note = (className, text) => (text ? element("span", { className }, text) : null);
  const half = (item) => [
    coloured(element("th", { scope: "row" }, item?.role), item?.role ?? ""),
    element("td", {}, item?.text, note("meaning", item?.meaning), note("score", item?.score?.toFixed(2))),
  ];
  const link = (join) => element("td", { className: "link" }, join ? `↔ ${join.score?.toFixed(2) ?? ""}` : "unlinked");
  const cells = ({ join, items }) => [...half(items[0]), ...(record.target ? [link(join), ...half(items[1])] : [])];
  return element("table", {}, ...rows.map((row) => element("tr", {}, ...cells(row))));
}

function findingList({ findings }) {
  const item = ({ kind, severity, source, target, message }) => {
    const title = element("b", {}, `${kind.replaceAll("_", " ")} (${severity}): `);
    return element("li", { className: severity }, title, message ?? `${source.text} ↔ ${target.text}`);
  };
  return element("ul", {}, ...findings.map(item));
}

class Card {
  constructor(record, choices, chosen) {
    Object.assign(this, { record, choices, node: element("article", { tabIndex: 0 }) });
    this.node.card = this;
    this.fill(chosen);
  }

  choose(at) {
    if (!this.choices.length) return;
    this.fill((at + this.choices.length) % this.choices.length);
    this.draw(this.measure());
    this.node.querySelector("[aria-pressed=true]").focus({ preventScroll: true });
  }

  fill(at) {
    const { record, choices } = this;
    const choose = (choice) => this.choose(choice);
    const buttons = choices.map(({ frames }, choice) => {
      const name = frames.filter(Boolean).map((frame) => frame.predicate.text).join(" ↔ ");
      const button = element("button", { onclick: () => choose(choice) }, name);
      button.setAttribute("aria-pressed", choice === at);
      return button;
    });
    const verdict = record.check && element("span", { className: "verdict" }, `score ${record.check.score.toFixed(2)}`);
    this.chosen = at;
    this.sentences = sidesOf(record).map((_, nth) => sentence(record, nth, choices, choices[at], choose));
    this.svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.svg.setAttribute("aria-hidden", true);
    const parts = [
      this.svg,
      element("div", { className: "top" }, element("span", { className: "id" }, record.id), ...buttons, verdict),
      ...this.sentences.map(({ line }) => line),
      choices[at] && frameTable(record, choices[at]),
      record.check?.findings.length && findingList(record.check),
      record.error && element("p", { className: "error" }, `Error: ${record.error}`),
    ];
    this.node.replaceChildren(...parts.filter(Boolean));
  }

  // The lines between linked pieces. Measuring is apart from drawing, so that many cards cost one layout.
  measure() {
    const origin = this.svg.getBoundingClientRect();
    return (this.choices[this.chosen]?.rows ?? []).flatMap(({ join, items }) => {
      const [upper, lower] = items.map((item, nth) => this.sentences[nth]?.nodes.get(item));
      const [from, to] = [[...(upper?.getClientRects() ?? [])].at(-1), lower?.getClientRects()[0]];
      if (!join || !from || !to) return [];
      const [x1, x2] = [from, to].map((box) => box.left + box.width / 2 - origin.left);
      const [y1, y2] = [from.bottom - origin.top, to.top - origin.top];
      return [{ role: items[0].role, path: `M${x1} ${y1}C${x1} ${(y1 + y2) / 2} ${x2} ${(y1 + y2) / 2} ${x2} ${y2}` }];
    });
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
