// A record's frames beside their partners, and the table of one such pair.

const COLOURED = ["V", "ARG0", "ARG1", "ARG2", "ARG3", "ARG4", "TMP", "LOC", "NEG"];

function coloured(node, role) {
  const name = role.replace(/^([CR]-)+/, "").split("-").find((part) => COLOURED.includes(part));
  node.style.setProperty("--colour", `var(--${name ?? "muted"})`);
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

// The first pair of frames, or else the first frame.
const usualChoice = (choices) => Math.max(0, choices.findIndex(({ rows }) => rows[0].join));

function frameTable(record, { rows }) {
  const half = (item) => {
    if (!item) return element("td", { className: "absent" }, "no counterpart");
    const role = coloured(element("b", { className: "role" }, item.role), item.role);
    return element("td", {}, role, " ", item.text, note("score", item.score?.toFixed(2)), note("meaning", item.meaning));
  };
  const link = (join) => element("td", { className: "link" }, join && "↔", note("score", join?.score?.toFixed(2)));
  const cells = ({ join, items }) => [half(items[0]), ...(record.target ? [link(join), half(items[1])] : [])];
  return element("table", {}, ...rows.map((row) => element("tr", {}, ...cells(row))));
}

