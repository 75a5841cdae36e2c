// The controls for one side of a record: its words to select, and a row for each piece of the chosen frame. All are
// plain buttons and menus, so that the keyboard reaches each. A control's `key` lets it keep the focus when it is redrawn.

const MODIFIERS = "TMP LOC MNR ADV NEG MOD DIS CAU PRP DIR EXT GOL COM PRD REC ADJ LVB PRR CXN";
const ROLES = [
  ..."ARG0 ARG1 ARG2 ARG3 ARG4 ARG5".split(" "),
  ...MODIFIERS.split(" ").map((name) => `ARGM-${name}`),
  ..."C-V C-ARG0 C-ARG1 C-ARG2 R-ARG0 R-ARG1 R-ARG2 R-ARGM-TMP R-ARGM-LOC".split(" "),
];
// The value of a menu's last entry, which asks for a name that it does not list.
const OTHER = " ";

function keyed(key, name, node) {
  node.dataset.key = key;
  node.setAttribute("aria-label", name);
  return node;
}

// `options` are pairs of a value and its text. With a `question`, any other value can be typed.
function menu(key, name, options, value, choose, question) {
  const all = options.some(([known]) => known === value) ? options : [[value, value], ...options];
  const select = element("select", {}, ...[...all, ...(question ? [[OTHER, "other…"]] : [])].map(([it, text]) => new Option(text, it)));
  select.value = value;
  select.onchange = () => {
    const chosen = select.value === OTHER ? prompt(question)?.trim() : select.value;
    if (chosen === undefined) select.value = value;
    else choose(chosen);
  };
  return keyed(key, name, select);
}

class Editor {
  // `frames` are the places of the chosen frames in the two sides, `rolesets` those that this side's may have, and
  // `edit` sends a change.
  constructor(record, side, frames, rolesets, edit) {
    Object.assign(this, { record, side, frames, rolesets, edit, own: sidesOf(record)[side], other: sidesOf(record)[1 - side] });
    this.frame = this.own.frames[frames[side]];
    this.words = this.own.tokens.map((token, at) => this.word(token, at));
    const strip = element("div", { className: "words", lang: this.own.lang ?? "", onkeydown: (event) => this.onKey(event) }, ...this.words);
    const rows = this.frame ? [this.predicateRow(), ...this.frame.arguments.map((it, at) => this.argumentRow(it, at))] : [];
    const add = [
      this.frame && this.button("add-argument", "Add argument", () => this.addArgument()),
      this.button("add-predicate", "Add predicate", () => this.addPredicate()),
    ];
    this.node = element("section", {}, strip, element("div", { className: "tools" }, ...add), ...rows);
    this.node.setAttribute("aria-label", side ? "Translation" : "Source");
  }

  word({ text }, at) {
    const pieces = this.frame ? [{ ...this.frame.predicate, role: "V" }, ...this.frame.arguments] : [];
    const piece = pieces.find(({ tokens }) => tokens[0] <= at && at < tokens[1]);
    const button = keyed(`${this.side}-word-${at}`, text, element("button", { className: piece ? "sample" : "", tabIndex: at ? -1 : 0 }, text));
    // A finger has no Shift, so its second tap ends the selection that its first began.
    button.onpointerdown = (event) => {
      const isSecondTap = event.pointerType === "touch" && this.tokens?.[1] - this.tokens?.[0] === 1;
      this.select(at, event.shiftKey || isSecondTap);
    };
    button.onpointerenter = (event) => event.pointerType === "mouse" && event.buttons === 1 && this.tokens && this.select(at, true);
    button.onclick = (event) => event.detail === 0 && this.select(at, event.shiftKey);
    return coloured(button, piece?.role ?? "");
  }

  select(at, isExtended) {
    this.anchor = isExtended ? (this.anchor ?? at) : at;
    this.tokens = [Math.min(at, this.anchor), Math.max(at, this.anchor) + 1];
    this.words.forEach((word, nth) => {
      word.setAttribute("aria-pressed", this.tokens[0] <= nth && nth < this.tokens[1]);
      word.tabIndex = nth === at ? 0 : -1;
    });
    this.words[at].focus();
  }

  onKey(event) {
    const [step, at] = [{ ArrowRight: 1, ArrowLeft: -1 }[event.key], this.words.indexOf(event.target)];
    if (!step || hasModifier(event)) return;
    event.preventDefault();
    this.anchor ??= at;
    this.select(this.words[at + step] ? at + step : at, event.shiftKey);
  }

  button(key, text, onclick, name = text) {
    return keyed(`${this.side}-${key}`, name, element("button", { onclick }, text));
  }

  // Sends a change of this side's chosen frame.
  change(action, fields) {
    this.edit({ action, side: this.side, frame: this.frames[this.side], ...fields });
  }

  withSelection(send) {
    if (this.tokens) send(this.tokens);
    else tell(`Select some words of the ${this.side ? "translation" : "sentence"} first.`, true);
  }

  // It gets the first free number, and the focus goes to its role.
  addArgument() {
    if (!this.frame) return tell("Add a predicate first.", true);
    const role = ROLES.find((it) => !this.frame.arguments.some((argument) => argument.role === it));
    this.withSelection((tokens) => {
      const place = this.frame.arguments.filter((argument) => argument.tokens[0] < tokens[0]).length;
      this.edit({ action: "add_argument", side: this.side, frame: this.frames[this.side], role, tokens }, `${this.side}-role-${place}`);
    });
  }

  addPredicate() {
    this.withSelection((tokens) => this.edit({ action: "add_predicate", side: this.side, tokens }));
  }

  // Both sides' places, in the record's order, from this side's and the other's.
  ends(own, other) {
    return this.side ? [other, own] : [own, other];
  }

  predicateRow() {
    const { side, frame, frames, other } = this;
    const { text } = frame.predicate;
    const senses = [["", "no roleset"], ...this.rolesets.map(({ id, meaning }) => [id, `${id}: ${meaning}`])];
    const setRoleset = (roleset) => this.change("set_roleset", { roleset: roleset || null });
    const partners = [["", "not paired"], ...(other?.frames ?? []).map((it, at) => [`${at}`, `↔ ${it.predicate.text}`])];
    const pair = (at) => this.edit({ action: "set_pair", frames: at ? this.ends(frames[side], Number(at)) : frames, paired: at !== "" });
    return this.row({ role: "V", text }, [
      menu(`${side}-roleset`, `Roleset of ${text}`, senses, frame.roleset ?? "", setRoleset, "The roleset, such as give.01:"),
      other && menu(`${side}-partner`, `Partner of ${text}`, partners, `${frames[1 - side] ?? ""}`, pair),
      this.button("move", "Use selection", () => this.withSelection((tokens) => this.change("set_span", { tokens })), `Use selection for ${text}`),
      this.button("remove", "Remove", () => this.change("remove_predicate"), `Remove ${text}`),
    ]);
  }

  argumentRow({ role, text, score }, argument) {
    const meanings = this.rolesets.find(({ id }) => id === this.frame.roleset)?.roles ?? [];
    const roles = ROLES.map((it) => [it, [it, meanings.find(({ number }) => `ARG${number}` === it)?.meaning].filter(Boolean).join(": ")]);
    const move = () => this.withSelection((tokens) => this.change("set_span", { argument, tokens }));
    return this.row({ role, text, score }, [
      menu(`${this.side}-role-${argument}`, `Role of ${text}`, roles, role, (it) => this.change("set_role", { argument, role: it }), "The role:"),
      ...this.links(argument, text),
      this.button(`move-${argument}`, "Use selection", move, `Use selection for ${text}`),
      this.button(`remove-${argument}`, "Remove", () => this.change("remove_argument", { argument }), `Remove ${text}`),
    ]);
  }

  // A button to remove each of an argument's links, and a menu to add one.
  links(argument, text) {
    const { side, frames } = this;
    const partners = this.other?.frames[frames[1 - side]]?.arguments;
    if (!partners) return [];
    const { links } = this.record.pairs.find((pair) => pair.source === frames[0] && pair.target === frames[1]);
    const linked = links.map((it) => this.ends(it.source, it.target)).filter(([own]) => own === argument).map(([, other]) => other);
    const set = (other, isLinked) => this.edit({ action: "set_link", frames, arguments: this.ends(argument, other), linked: isLinked });
    const free = partners.map((it, at) => [`${at}`, it.text]).filter((_, at) => !linked.includes(at));
    const unlink = (at) => this.button(`unlink-${argument}-${at}`, `✕ ↔ ${partners[at].text}`, () => set(at, false), `Unlink ${text} from ${partners[at].text}`);
    return [...linked.map(unlink), menu(`${side}-link-${argument}`, `Link ${text} to`, [["", "link to…"], ...free], "", (at) => set(Number(at), true))];
  }

  row({ role, text, score }, controls) {
    const title = element("div", {}, coloured(element("span", { className: "sample" }, text), role), note("score", score?.toFixed(2)));
    return element("div", { className: "row" }, title, element("div", { className: "tools" }, ...controls));
  }
}

