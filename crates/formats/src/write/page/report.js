// A report's list of cards, with its keys. Cards are made as the reader nears them.

const STEP = 30;
const TROUBLES = { failed: "failed", empty: "empty", bare: "without predicates" };
const [header, main, earlier, more, count, nothing] = find("header", "main", "#earlier", "#more", "#count", "#nothing");
const controls = find("#search", "#role", "#unlinked", "#findings", "#sort", "#state");
const [search, role, unlinked, findings, sort, state] = controls;
const entries = pageData().map(entryOf);
// The cards are those of the matches from `first` on.
let [matches, first] = [[], 0];

function cards(from, to) {
  const terms = termsOf(search.value);
  return matches.slice(from, to).map(({ entry: { record, choices }, settings }) => {
    const href = location.protocol === "about:" ? undefined : `#${encodeURIComponent(record.id)}`;
    return new Card(record, { choices, href, hits: (text) => hitsIn(text, terms), ...settings });
  });
}

function settle(added) {
  [earlier.hidden, more.hidden] = [first === 0, first + main.children.length >= matches.length];
  drawLines(added);
  if (window.frameElement) window.frameElement.style.height = `${document.documentElement.offsetHeight}px`;
}

function showMore(step = STEP) {
  const added = cards(first + main.children.length, first + main.children.length + step);
  added.forEach((card) => main.append(card.node));
  settle(added);
}

function showEarlier(step = STEP) {
  const added = cards(Math.max(0, first - step), first);
  first -= added.length;
  added.toReversed().forEach((card) => main.prepend(card.node));
  settle(added);
}

// Makes the list anew, from the record with this id if one is given.
function refresh(id) {
  const filters = { terms: termsOf(search.value), role: role.value, unlinked: unlinked.checked, findings: findings.value, state: state.value };
  const score = ({ entry }) => entry.record.check?.score ?? -1;
  const isExact = ({ entry }) => folded(entry.record.id) === folded(search.value);
  matches = entries.map((entry) => ({ entry, settings: cardSettings(entry, filters) })).filter(({ settings }) => settings);
  matches.sort((a, b) => sort.value * (score(a) - score(b)));
  if (filters.terms.length) matches = [...matches.filter(isExact), ...matches.filter((match) => !isExact(match))];
  const asked = matches.findIndex(({ entry }) => entry.record.id === id);
  first = Math.max(0, asked);
  count.value = `${matches.length} of ${entries.length}${id !== undefined && asked < 0 ? `; no record has the id ${id}` : ""}`;
  nothing.hidden = matches.length > 0;
  nothing.textContent = entries.length ? "No record matches." : "The input has no records.";
  main.replaceChildren();
  showMore();
  if (asked >= 0) {
    scrollTo(0, 0);
    main.firstChild.focus({ preventScroll: true });
  }
}

// The card that an arrow key goes to. After scrolling away from the one in focus, that is the first in view.
function neighbour(here, down) {
  const top = Math.max(0, header.getBoundingClientRect().bottom);
  const isInView = (node) => node.getBoundingClientRect().bottom > top && node.getBoundingClientRect().top < innerHeight;
  if (!here || !isInView(here)) {
    const inView = [...main.children].filter(isInView);
    return inView.find((node) => node.getBoundingClientRect().top >= top) ?? (down ? inView[0]?.nextSibling : inView[0]);
  }
  if (!(down ? here.nextSibling : here.previousSibling)) (down ? showMore : showEarlier)();
  return down ? here.nextSibling : here.previousSibling;
}

function onKey(event) {
  searchKey(event, search);
  if (hasModifier(event)) return;
  const here = event.target.closest("article");
  const down = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  const across = { ArrowRight: 1, l: 1, ArrowLeft: -1, h: -1 }[event.key];
  if (event.target === search && ["Enter", "Escape", "ArrowDown"].includes(event.key)) main.firstChild?.focus();
  else if (isTyping(event) || event.target.matches("select")) return;
  else if (down) {
    const next = neighbour(here, down > 0);
    next?.focus({ preventScroll: true });
    next?.scrollIntoView({ block: next.offsetHeight > innerHeight - header.offsetHeight ? "start" : "nearest" });
  } else if (across && here) here.card.choose(here.card.chosen + across);
  else return;
  event.preventDefault();
}

function offer(select, values) {
  select.append(...[...new Set(values)].sort().map((value) => new Option(value.replaceAll("_", " "), value)));
}

const records = entries.map(({ record }) => record);
offer(role, records.flatMap(sidesOf).flatMap((side) => side.frames).flatMap((frame) => frame.arguments.map((it) => it.role)));
offer(findings, records.flatMap(findingsOf).map((finding) => finding.kind));
const troubles = Object.entries(TROUBLES)
  .map(([value, name]) => ({ value, name, count: records.filter((record) => troubleOf(record) === value).length }))
  .filter(({ count }) => count);
state.append(new Option("with predicates", "labelled"), ...troubles.map((it) => new Option(`${it.name} (${it.count})`, it.value)));
find("#troubles")[0].value = troubles.map(({ name, count }) => `${count} ${name}`).join(", ");
const [hasChecks, hasPairs] = ["check", "target"].map((field) => records.some((record) => record[field]));
for (const [name, isUseful] of [[".checks-only", hasChecks], [".pairs-only", hasPairs], [".troubles-only", troubles.length]]) {
  document.querySelectorAll(name).forEach((node) => (node.hidden = !isUseful));
}
if (hasPairs) header.after(legend(hasChecks));
document.body.classList.toggle("framed", window.parent !== window && entries.length === 1);
document.addEventListener("keydown", onKey);
[earlier.onclick, more.onclick] = [() => showEarlier(), () => showMore()];
new IntersectionObserver(([seen]) => seen.isIntersecting && showMore(), { rootMargin: "600px" }).observe(more);
keepLinesDrawn(() => (showEarlier(Infinity), showMore(Infinity)));
keepInAddress(controls, refresh);
