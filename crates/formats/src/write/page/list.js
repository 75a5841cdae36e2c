// The list of cards: search, filters, order and keys. Cards are made as the reader nears them.

const STEP = 30;
const [main, more, count, search, role, unlinked, findings, sort] =
  ["main", "#more", "#count", "#search", "#role", "#unlinked", "#findings", "#sort"].map((it) => document.querySelector(it));

const entries = Array.from(document.querySelectorAll("script[type='application/json']"), (node) => {
  const record = JSON.parse(node.textContent);
  const words = sidesOf(record).flatMap((side) => [side.text, ...side.frames.map((frame) => frame.roleset)]);
  return { record, choices: choicesOf(record), haystack: [record.id, ...words].join("\n").toLowerCase() };
});
let matches = [];

// The frame to show of an entry, or nothing if the filters leave the entry out.
function wanted({ record, choices, haystack }) {
  const query = search.value.trim().toLowerCase();
  const isSought = (finding) => ["any", finding.severity, finding.kind].includes(findings.value);
  if (!haystack.includes(query) || (findings.value && !record.check?.findings.some(isSought))) return undefined;
  const fits = ({ join, items }) =>
    !(unlinked.checked && (join || !record.target)) && items.some((item) => item && [item.role, ""].includes(role.value));
  if (role.value || unlinked.checked) {
    const at = choices.findIndex(({ rows }) => rows.some(fits));
    return at < 0 ? undefined : at;
  }
  const names = ({ frames }) => query && frames.some((it) => it && `${it.predicate.text} ${it.roleset ?? ""}`.toLowerCase().includes(query));
  return [choices.findIndex(names), choices.findIndex(({ rows }) => rows[0].join), 0].find((at) => at >= 0);
}

function drawLines(nodes) {
  const lines = nodes.map((node) => node.card.measure());
  nodes.forEach((node, at) => node.card.draw(lines[at]));
  if (window.frameElement) window.frameElement.style.height = `${document.documentElement.offsetHeight}px`;
}

function showMore() {
  const next = matches.slice(main.children.length, main.children.length + STEP);
  const nodes = next.map(({ entry, chosen }) => new Card(entry.record, entry.choices, chosen).node);
  main.append(...nodes);
  more.hidden = main.children.length === matches.length;
  drawLines(nodes);
}

function refresh() {
  const score = ({ entry }) => entry.record.check?.score ?? -1;
  matches = entries.map((entry) => ({ entry, chosen: wanted(entry) })).filter(({ chosen }) => chosen !== undefined);
  matches.sort((a, b) => sort.value * (score(a) - score(b)));
  count.value = `${matches.length} of ${entries.length}`;
  main.replaceChildren();
  showMore();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const here = event.target.closest("article");
  const down = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  const across = { ArrowRight: 1, l: 1, ArrowLeft: -1, h: -1 }[event.key];
  if (event.target === search && ["Enter", "Escape", "ArrowDown"].includes(event.key)) main.firstChild?.focus();
  else if (event.target.matches("input, select")) return;
  else if (event.key === "/") search.focus();
  else if (down) {
    if (here && !here.nextSibling) showMore();
    const next = here ? (down > 0 ? here.nextSibling : here.previousSibling) : main.firstChild;
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: "nearest" });
  } else if (across && here) here.card.choose(here.card.chosen + across);
  else return;
  event.preventDefault();
}

function offer(select, values) {
  select.append(...[...new Set(values)].sort().map((value) => new Option(value.replaceAll("_", " "), value)));
}

const records = entries.map(({ record }) => record);
offer(role, records.flatMap(sidesOf).flatMap((side) => side.frames).flatMap((frame) => frame.arguments.map((it) => it.role)));
offer(findings, records.flatMap((record) => record.check?.findings.map((finding) => finding.kind) ?? []));
for (const [name, field] of [[".checks-only", "check"], [".pairs-only", "target"]]) {
  document.querySelectorAll(name).forEach((node) => (node.hidden = !records.some((record) => record[field])));
}
document.body.classList.toggle("framed", window.parent !== window && entries.length === 1);
document.querySelector("header").addEventListener("input", () => (refresh(), scrollTo(0, 0)));
document.addEventListener("keydown", onKey);
more.onclick = showMore;
new IntersectionObserver(([seen]) => seen.isIntersecting && showMore(), { rootMargin: "600px" }).observe(more);
addEventListener("resize", () => drawLines([...main.children]));
refresh();
