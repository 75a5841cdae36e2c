// Making elements. Users' text goes in only as text nodes, so it is never markup.

const isShown = (child) => child != null && child !== false && child !== "";

function element(name, properties = {}, ...children) {
  const node = Object.assign(document.createElement(name), properties);
  node.append(...children.filter(isShown));
  return node;
}

const note = (className, text) => (text ? element("span", { className }, text) : null);
const find = (...selectors) => selectors.map((selector) => document.querySelector(selector));
const pageData = () => Array.from(document.querySelectorAll("script[type='application/json']"), (it) => JSON.parse(it.textContent));
const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
const isTyping = (event) => event.target.matches("textarea, input:not([type=checkbox])");

