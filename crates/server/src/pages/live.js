// The live page: labels what is typed, clicked or dropped.

// In milliseconds, the pause in typing after which the text is sent.
const PAUSE = 120;
// A dropped file's records are sent this many at a time, so that the first are soon seen.
const STEP = 16;
const EXAMPLES = [
  ["A pair", "法院上周驳回了这家公司的上诉。", "The court rejected the company's appeal last week."],
  ["A lost negation", "医生没有给他开药。", "The doctor prescribed him medicine."],
  ["A wrong number", "公司去年雇用了300名工人。", "The company hired 500 workers last year."],
  ["English", "The bridge that the storm destroyed was rebuilt by volunteers.", ""],
  ["中文", "她把钥匙忘在办公室了。", ""],
];
const [main, source, target, examples, file] = find("main", "#source", "#target", "#examples", "#file");
let [latest, timer] = [new AbortController()];

// Runs a task in place of the last, whose requests are dropped, so that an old answer never covers a new one.
async function start(task) {
  clearTimeout(timer);
  latest.abort();
  const { signal } = (latest = new AbortController());
  try {
    await task(signal);
  } catch (error) {
    if (signal.aborted) return;
    main.replaceChildren();
    tell(error.message, true);
  }
}

function show(records, isFirst) {
  const cards = records.map((record) => new Card(record));
  if (isFirst) main.replaceChildren();
  main.append(...cards.map((card) => card.node));
  drawLines(cards);
}

function showTyped() {
  const texts = [source.value, target.value].filter((text) => text.trim());
  start(async (signal) => {
    const record = { id: " ", source: texts[0], target: texts[1] };
    show(texts.length ? await call(texts.length > 1 ? "check" : "label", [record], signal) : [], true);
    tell("");
  });
}

function showFiles(files) {
  if (!files.length) return;
  start(async (signal) => {
    if (files.length > 2) throw new Error("drop one file, or a text and its translation");
    tell("Reading…");
    const extensions = files.map(({ name }) => name.match(/\.(\w{1,12}(\.gz)?)$/)?.[1] ?? "txt");
    const query = new URLSearchParams({ extensions, ...(files.length > 1 && { split: files[0].size }) });
    const { records, more, notes } = await call(`read?${query}`, new Blob(files), signal);
    const isLabelled = records.some((record) => sidesOf(record).some((side) => side.frames.length));
    const job = records.some((record) => record.target) ? "check" : "label";
    show([], true);
    for (let at = 0; at < records.length; at += STEP) {
      tell(`Labelling ${at + 1} of ${records.length}…`);
      show(isLabelled ? records.slice(at, at + STEP) : await call(job, records.slice(at, at + STEP), signal));
    }
    const count = more ? `the first ${records.length} records; the command does them all` : `${records.length} records`;
    tell([`${files.map(({ name }) => name).join(" and ")}: ${count}`, ...notes].join(". "));
  });
}

for (const [name, ...texts] of EXAMPLES) {
  const onclick = () => (([source.value, target.value] = texts), showTyped());
  examples.append(element("button", { onclick }, name));
}
for (const box of [source, target]) {
  box.oninput = () => (clearTimeout(timer), (timer = setTimeout(showTyped, PAUSE)));
}
file.onchange = () => (showFiles([...file.files]), (file.value = ""));
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (name === "drop") showFiles([...event.dataTransfer.files]);
  });
}
main.addEventListener("keydown", (event) => {
  const [across, card] = [{ ArrowRight: 1, ArrowLeft: -1 }[event.key], event.target.closest("article")?.card];
  if (across && !hasModifier(event)) card?.choose(card.chosen + across);
});
main.after(legend(true));
keepLinesDrawn();
showTyped();
