// One side's text, with the chosen frame's pieces in boxes, and its predicates, findings and search hits marked.

function marksOf({ record, choices, active, hits }, nth, choose) {
  const marks = (hits?.(sidesOf(record)[nth].text) ?? []).map((chars) => ({ chars, wrap: () => element("mark") }));
  choices.forEach(({ frames }, at) => {
    const wrap = () => element("span", { className: "predicate", onclick: () => choose(at) });
    if (frames[nth]) marks.push({ chars: frames[nth].predicate.chars, wrap });
  });
  for (const finding of findingsOf(record)) {
    const [start, end] = excerptOf(finding, nth).chars;
    const state = `${finding.severity}${finding === active ? " active" : ""}`;
    if (lackingSide(finding) !== nth) marks.push({ chars: [start, end], wrap: () => element("span", { className: `found ${state}` }) });
    else if (end > start) marks.push({ chars: [start, start + 1], wrap: () => element("span", { className: `gap ${state}` }) });
  }
  return marks;
}

// Gives the paragraph, and the box of each piece.
function sentence(card, nth, choose) {
  const side = sidesOf(card.record)[nth];
  const [chars, marks] = [Array.from(side.text), marksOf(card, nth, choose)];

  function text(from, to) {
    const edges = [...new Set([from, to, ...marks.flatMap((mark) => mark.chars)])];
    const cuts = edges.filter((edge) => from <= edge && edge <= to).sort((a, b) => a - b);
    return cuts.slice(1).map((end, at) => {
      let node = chars.slice(cuts[at], end).join("");
      for (const mark of marks.filter((it) => it.chars[0] <= cuts[at] && end <= it.chars[1])) {
        const outer = mark.wrap();
        outer.append(node);
        node = outer;
      }
      return node;
    });
  }

  const line = element("p", { className: "sentence", lang: side.lang ?? "", dir: "auto" });
  if (!side.text.trim()) line.dataset.empty = nth ? "(no translation)" : "(no text)";
  const rows = (card.choices[card.chosen]?.rows ?? []).filter((row) => row.items[nth]);
  const nodes = new Map();
  let reached = 0;
  for (const { join, items } of rows.sort((a, b) => a.items[nth].chars[0] - b.items[nth].chars[0])) {
    const [start, end] = items[nth].chars;
    if (start < reached) continue;
    const className = join || !card.record.target ? "piece" : "piece unlinked";
    const node = coloured(element("span", { className }, ...text(start, end)), items[nth].role);
    node.dataset.role = items[nth].role;
    nodes.set(items[nth], node);
    line.append(...text(reached, start), node);
    reached = end;
  }
  line.append(...text(reached, chars.length));
  return { line, nodes };
}

