// What `check` found: where each finding lies, what it says, and what the marks mean.

// More minor findings than this are folded away.
const MINOR_SHOWN = 2;

const findingsOf = (record) => record.check?.findings ?? [];
const excerptOf = (finding, side) => (side ? finding.target : finding.source);
const overlap = ([start, end], [from, to]) => Math.max(start, from) < Math.min(end, to);

// The side that lacks what the finding is about. Its excerpt there is only the place where that would belong.
function lackingSide({ kind }) {
  if (/_dropped$|_lost$/.test(kind)) return 1;
  return /_added$|_gained$/.test(kind) ? 0 : undefined;
}

// The frames that a finding lies in: those of the predicate that it names, or else whose pieces are nearest to it.
function choiceFor(finding, choices) {
  const side = lackingSide(finding) === 0 ? 1 : 0;
  const distance = ({ frames, rows }, nth) => {
    if (!frames[nth]) return Infinity;
    const { chars } = excerptOf(finding, nth);
    const holders = rows.map(({ items }) => items[nth]).filter((item) => item && overlap(item.chars, chars));
    const size = Math.min(1e4 + Math.abs(frames[nth].predicate.chars[0] - chars[0]), ...holders.map((it) => it.chars[1] - it.chars[0]));
    return size + (nth === side ? 0 : 5e3) + (frames[nth].predicate.text === finding.predicate ? 0 : 1e5);
  };
  const distances = choices.map((choice) => Math.min(distance(choice, 0), distance(choice, 1)));
  return Math.max(0, distances.indexOf(Math.min(...distances)));
}

function explanation(finding) {
  const { source, target, message } = finding;
  const lacking = lackingSide(finding);
  if (lacking === undefined) return message ?? `“${source.text}” became “${target.text}”`;
  const [what, where] = lacking ? [source.text, target.text] : [target.text, source.text];
  const said = message ?? `“${what}” is ${lacking ? "missing in the translation" : "not in the source"}`;
  return where ? `${said}; the ${lacking ? "translation" : "source"} lacks it near “${where}”` : said;
}

function findingList(record, active, show) {
  const item = (finding) => {
    const title = element("b", {}, `${finding.kind.replaceAll("_", " ")} (${finding.severity}): `);
    const button = element("button", { className: "finding", onclick: () => show(finding) }, title, explanation(finding));
    if (finding === active) button.setAttribute("aria-current", true);
    return element("li", { className: finding.severity }, button);
  };
  const hidden = findingsOf(record).filter((finding) => finding.severity !== "serious").slice(MINOR_SHOWN);
  const shown = findingsOf(record).filter((finding) => !hidden.includes(finding));
  const rest = [element("summary", {}, `${hidden.length} more`), element("ul", {}, ...hidden.map(item))];
  const details = hidden.length > 0 && element("details", { open: hidden.includes(active) }, ...rest);
  return shown.length > 0 && element("div", { className: "findings" }, element("ul", {}, ...shown.map(item)), details);
}

function legend(withFindings) {
  const entry = (className, text) => element("span", {}, coloured(element("span", { className }, text), "ARG0"));
  const roles = [entry("sample", "linked to the other side"), entry("sample unlinked", "no counterpart")];
  const marks = [entry("found serious", "serious finding"), entry("found minor", "minor finding"), entry("gap", "something is missing here")];
  const names = element("span", {}, "ARG0 does it, ARG1 undergoes it, V is the predicate, ARGM-TMP and -LOC are time and place.");
  return element("p", { className: "legend" }, ...roles, ...(withFindings ? marks : []), names);
}

