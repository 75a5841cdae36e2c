// Searching, and keeping a page's filters in its address, so that reloading, Back and links give the same list.

// One spelling for all that a reader takes to be the same. Spaces go too, since tokenised text has more of them.
const folded = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[‘’ʼ`]/g, "'").replace(/[“”]/g, '"').replace(/[‐-―]/g, "-").replace(/[\s\p{Mn}\p{Cf}]/gu, "");

// A query's words, and its phrases in double quotes.
const termsOf = (query) => (query.match(/["“][^"”]+["”]|\S+/g) ?? []).map((it) => folded(it).replace(/^"|"$/g, "")).filter(Boolean);

// The ranges of code points at which a text has any of the terms.
function hitsIn(text, terms) {
  if (!terms.length) return [];
  const pieces = Array.from(text, folded);
  const [haystack, places] = [pieces.join(""), pieces.flatMap((piece, at) => Array(piece.length).fill(at))];
  return terms.flatMap((term) => {
    const hits = [];
    for (let at = haystack.indexOf(term); at >= 0; at = haystack.indexOf(term, at + term.length)) {
      hits.push([places[at], places[at + term.length - 1] + 1]);
    }
    return hits;
  });
}

function searchKey(event, search) {
  if (event.key !== "/" || hasModifier(event) || isTyping(event)) return;
  event.preventDefault();
  search.focus();
  search.select();
}

// Calls `refresh` now and whenever the controls or the address change. An address such as `#102` sets no control, and
// gives `refresh` that id.
function keepInAddress(controls, refresh) {
  const valueOf = (control) => (control.type === "checkbox" ? (control.checked ? "yes" : "") : control.value);
  const usual = (control) => control.options?.[0].value ?? "";
  let lastChanged;

  function restore() {
    const fragment = location.hash.slice(1);
    const settings = new URLSearchParams(fragment);
    for (const control of controls) {
      const value = (fragment.includes("=") && settings.get(control.id)) || usual(control);
      if (control.type === "checkbox") control.checked = value !== "";
      else control.value = value;
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    }
    lastChanged = undefined;
    refresh(fragment && !fragment.includes("=") ? [...settings.keys()][0] : undefined);
  }

  function store({ target }) {
    const changed = controls.filter((control) => valueOf(control) !== usual(control));
    const address = `#${new URLSearchParams(changed.map((control) => [control.id, valueOf(control)]))}`;
    // Typing is one step of the history. A notebook's frame has no address of its own.
    const isSameStep = target === lastChanged && target.type === "search";
    if (location.protocol !== "about:") history[isSameStep ? "replaceState" : "pushState"](null, "", address);
    lastChanged = target;
    refresh();
    scrollTo(0, 0);
  }

  history.scrollRestoration = "manual";
  controls.forEach((control) => control.addEventListener("input", store));
  addEventListener("hashchange", restore);
  restore();
}

