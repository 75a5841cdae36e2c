// The lexicon: a card for each Chinese predicate, with a line for each of its translations.

const STEP = 30;
const KINDS = { convention: "numbered otherwise", divergence: "divergent" };
const [main, more, count, search, kind, nothing] = find("main", "#more", "#count", "#search", "#kind", "#nothing");
const rows = pageData();
const predicates = (some) => [...Map.groupBy(some, (row) => row.predicate).values()];
const total = predicates(rows).length;
let matches = [];

const badge = (name) => KINDS[name] && element("span", { className: `kind ${name}` }, KINDS[name]);
const slice = (text, ...range) => Array.from(text).slice(...range).join("");
const marked = (text, [start, end], lang) =>
  element("p", { lang }, slice(text, 0, start), element("mark", {}, slice(text, start, end)), slice(text, end));

function translation(row, open) {
  const share = element("span", { className: "share" });
  share.style.setProperty("--share", `${(100 * row.count) / row.predicate_count}%`);
  const role = (it) => element("li", {}, `${it.zh} → ${it.en}`, note("meaning", it.meaning), ` × ${it.count} `, badge(it.kind));
  const example = (it) =>
    element("li", {}, marked(it.zh, it.zh_chars, "zh"), marked(it.en, it.en_chars, "en"), note("id", `record ${it.id} `), badge(it.kind));
  const title = [share, element("b", {}, row.roleset), element("span", {}, `× ${row.count}`), note("meaning", row.meaning)];
  return element(
    "details",
    { className: "translation", open },
    element("summary", {}, ...title, note("mapping", row.mapping), badge(row.kind)),
    element("ul", {}, ...row.roles.map(role)),
    element("ul", { className: "examples" }, ...row.examples.map(example)),
  );
}

function showMore(step = STEP) {
  const cards = matches.slice(main.children.length, main.children.length + step).map((group) => {
    const title = [element("h2", { lang: "zh" }, group[0].predicate), note("id", `× ${group[0].predicate_count}`)];
    const lines = group.map((row, at) => translation(row, at === 0 && search.value !== ""));
    return element("article", {}, element("div", { className: "top" }, ...title), ...lines);
  });
  main.append(...cards);
  more.hidden = main.children.length === matches.length;
}

// 0 if a term is a row's predicate, roleset or English word; 1 if it is part of one or of the meaning; else nothing.
function rank(row, term) {
  const forms = row.examples.flatMap((it) => [slice(it.zh, ...it.zh_chars), slice(it.en, ...it.en_chars)]);
  const names = [row.predicate, row.roleset, ...row.roleset.replace(/\.\w+$/, "").split("_"), ...forms].map(folded);
  if (names.includes(term)) return 0;
  return [...names, folded(row.meaning ?? "")].some((name) => name.includes(term)) ? 1 : NaN;
}

function refresh() {
  const terms = termsOf(search.value);
  const ranked = rows.map((row) => ({ row, rank: Math.max(0, ...terms.map((term) => rank(row, term))) }));
  const found = ranked.filter(({ row, rank }) => rank >= 0 && ["", row.kind].includes(kind.value));
  if (terms.length) found.sort((a, b) => a.rank - b.rank || b.row.count - a.row.count);
  matches = predicates(found.map(({ row }) => row));
  count.value = `${matches.length} of ${total} predicates`;
  nothing.hidden = matches.length > 0;
  nothing.textContent = total ? "No predicate matches." : "The input has no Chinese predicate that is paired with an English one.";
  main.replaceChildren();
  showMore();
}

more.onclick = () => showMore();
new IntersectionObserver(([seen]) => seen.isIntersecting && showMore(), { rootMargin: "600px" }).observe(more);
addEventListener("beforeprint", () => showMore(Infinity));
addEventListener("keydown", (event) => searchKey(event, search));
keepInAddress([search, kind], refresh);
