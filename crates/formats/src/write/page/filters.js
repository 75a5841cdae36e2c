// Which records a report's filters let through, and which frame each opens on.

function entryOf(record) {
  const words = sidesOf(record).flatMap((side) => [side.text, ...side.frames.map((frame) => frame.roleset ?? "")]);
  return { record, choices: choicesOf(record), haystack: [record.id, ...words, record.error ?? ""].map(folded).join("\n") };
}

// Whether a term is a frame's predicate, its roleset or that roleset's lemma.
function names(frame, term) {
  const roleset = folded(frame.roleset ?? "");
  return [folded(frame.predicate.text), roleset, roleset.replace(/\.\w*$/, "")].includes(term);
}

// The settings of an entry's card, or nothing if the filters leave it out. A role, a missing link and the terms that
// name a predicate must all be in one frame.
function cardSettings({ record, choices, haystack }, { terms, role, unlinked, findings, state }) {
  const active = findings ? findingsOf(record).find((it) => ["any", it.severity, it.kind].includes(findings)) : undefined;
  if (!terms.every((term) => haystack.includes(term)) || (findings && !active)) return undefined;
  if (state && state !== (troubleOf(record) ?? "labelled")) return undefined;

  const frames = sidesOf(record).flatMap((side) => side.frames);
  const naming = terms.filter((term) => frames.some((frame) => names(frame, term)));
  const fits = ({ frames, rows }) =>
    frames.some((frame, nth) => {
      if (!frame || (naming.length && !naming.some((term) => names(frame, term)))) return false;
      const isSought = ({ join, items }) => items[nth] && [items[nth].role, ""].includes(role) && !(unlinked && (join || !record.target));
      return rows.some(isSought);
    });
  const asksForFrame = role || unlinked || naming.length;
  const ofFinding = active && choiceFor(active, choices);
  if (active && (!asksForFrame || fits(choices[ofFinding] ?? { frames: [] }))) return { active, chosen: ofFinding };
  if (asksForFrame) return choices.some(fits) ? { active, chosen: choices.findIndex(fits) } : undefined;

  const holds = (item) => item && terms.some((term) => folded(item.text + (item.role === "V" ? item.meaning : "")).includes(term));
  const chosen = choices.findIndex(({ rows }) => rows.some(({ items }) => items.some(holds)));
  return chosen < 0 ? {} : { chosen };
}

