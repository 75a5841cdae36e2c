// The page for correcting: one record at a time. It shows only what the server has answered, which is what is on disk.

const [main, editor, position, total, done] = find("main", "#editor", "#position", "#total", "#done");
const [previous, next, undo, review] = find("#previous", "#next", "#undo", "#review");
const rolesetsOf = new Map();
// The positions of this tab's changes, the latest last.
const changed = [];
// The revision that this tab last saw of each record, so that it never undoes another tab's change unseen.
const revisions = new Map();
let shown, card, editors;
// Requests go one at a time, in the order of the clicks and keys.
let pending = Promise.resolve();

function inTurn(task) {
  pending = pending.then(task).catch((error) => tell(`Not saved: ${error.message}`, true));
}

// The places of a choice's frames in their sides.
const placesOf = (choice) => sidesOf(shown.record).map((side, nth) => side.frames.indexOf(choice?.frames[nth])).map((at) => (at < 0 ? undefined : at));

// The choice with the least sure argument.
function leastSure(choices) {
  const scores = choices.map(({ rows }) => Math.min(...rows.flatMap(({ items }) => items.map((item) => item?.score ?? 1))));
  return Math.max(0, scores.indexOf(Math.min(...scores)));
}

// Shows an answer of the server's. It opens on the frame that is `kept`, given as a side and a token of its predicate.
async function show(answer, kept, focus = document.activeElement.dataset.key) {
  const words = sidesOf(answer.record).flatMap((side) => side.frames.map((frame) => frame.predicate.text));
  const unknown = words.filter((word) => /[a-z]/i.test(word) && !rolesetsOf.has(word));
  await Promise.all(unknown.map(async (word) => rolesetsOf.set(word, await call(`rolesets?${new URLSearchParams({ word })}`))));
  shown = answer;
  revisions.set(shown.position, shown.revision);
  const choices = choicesOf(shown.record);
  const same = choices.findIndex(({ frames }) => kept && frames[kept.side]?.predicate.tokens[0] === kept.token);
  card = new Card(shown.record, { choices, chosen: same < 0 ? leastSure(choices) : same, onChoose: showEditors });
  main.replaceChildren(card.node);
  drawLines([card]);
  showEditors();
  [position.value, position.max, total.textContent] = [shown.position + 1, shown.total, shown.total];
  [previous.disabled, next.disabled] = [shown.position === 0, shown.position + 1 === shown.total];
  undo.disabled = !shown.can_undo && !changed.length;
  review.textContent = shown.reviewed ? "✓ Reviewed" : "Mark as reviewed";
  review.setAttribute("aria-pressed", shown.reviewed);
  done.value = `${shown.done} of ${shown.total} reviewed`;
  history.replaceState(null, "", `#${shown.position + 1}`);
  const controls = [...editor.querySelectorAll("[data-key]")];
  if (focus) (controls.find((it) => it.dataset.key === focus) ?? controls.find((it) => it.dataset.key[0] === focus[0]))?.focus();
}

function showEditors() {
  const [choice, { position: at, revision }] = [card.choices[card.chosen], shown];
  editors = sidesOf(shown.record).map((_, side) => {
    const predicate = choice?.frames[side]?.predicate;
    const send = (edit, focus) => {
      const movesPredicate = edit.action === "add_predicate" || (edit.action === "set_span" && edit.argument === undefined);
      inTurn(() => save(at, revision, edit, { side, token: (movesPredicate ? edit : predicate)?.tokens[0] }, focus));
    };
    return new Editor(shown.record, side, placesOf(choice), rolesetsOf.get(predicate?.text) ?? [], send);
  });
  editor.replaceChildren(...editors.map(({ node }) => node));
}

// Sends a change that was made on this revision of a record, and is true if it was saved.
async function save(at, revision, edit, kept, focus) {
  tell("Saving…");
  try {
    const answer = await call(`review/${at}`, { revision, edit });
    if (edit.action !== "undo") changed.push(at);
    await show(answer, kept, focus);
    tell("Saved");
    return true;
  } catch (error) {
    // The menus must not go on showing a change that was not made.
    await show(error.status === 409 ? await call(`review/${at}`) : shown, kept).catch(() => {});
    tell(`Not saved: ${error.message}`, true);
    return false;
  }
}

function keptFrame() {
  const frames = card.choices[card.chosen]?.frames ?? [];
  const side = frames.findIndex(Boolean);
  return { side, token: frames[side]?.predicate.tokens[0] };
}

function go(to) {
  inTurn(async () => {
    const at = Math.max(0, Math.min(shown.total - 1, to(shown.position)));
    await show(await call(`review/${at}`));
    tell("");
  });
}

previous.onclick = () => go((at) => at - 1);
next.onclick = () => go((at) => at + 1);
position.onchange = () => ((to) => go(() => to))(Math.round(position.value) - 1);
addEventListener("hashchange", () => ((to) => to >= 0 && go(() => to))(parseInt(location.hash.slice(1)) - 1));

review.onclick = () =>
  inTurn(async () => {
    const isSaved = await save(shown.position, shown.revision, { action: "review", reviewed: !shown.reviewed }, keptFrame());
    if (isSaved && shown.reviewed && shown.next === null) tell("Saved. All records are reviewed.");
    else if (isSaved && shown.reviewed) await show(await call(`review/${shown.next}`));
  });

// Undoes this tab's last change, wherever that was; with none, the last one of the record in view.
undo.onclick = () =>
  inTurn(async () => {
    const at = changed.pop() ?? shown.position;
    await save(at, revisions.get(at) ?? shown.revision, { action: "undo" }, at === shown.position ? keptFrame() : undefined);
  });

addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  if (!shown || isTyping(event) || (hasModifier(event) && !isUndo)) return;
  const active = editors.find(({ node }) => node.contains(event.target)) ?? editors.find(({ tokens }) => tokens) ?? editors[0];
  const following = editors[active.node.contains(event.target) && event.target.matches(".words *") ? (active.side + 1) % editors.length : active.side];
  const across = (step) => () => card.choose(card.chosen + step);
  // In a menu, letters pick its entries.
  const keys = event.target.matches("select") ? { Escape: () => active.select(active.anchor ?? 0) } : {
    a: () => active.addArgument(),
    v: () => active.addPredicate(),
    w: () => following.words.length && following.select(following.anchor ?? 0),
    "[": across(-1),
    "]": across(1),
    p: previous.onclick,
    n: next.onclick,
    u: undo.onclick,
    r: review.onclick,
  };
  const action = isUndo ? undo.onclick : keys[event.key];
  if (action) (event.preventDefault(), action());
});

keepLinesDrawn();
const asked = parseInt(location.hash.slice(1));
pending = (asked > 0 ? call(`review/${asked - 1}`).catch(() => call("review")) : call("review")).then(show).catch((error) => tell(error.message, true));
