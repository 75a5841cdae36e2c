// The lines between linked pieces. Each runs from the foot of one box to the top of the other. Where more of a sentence
// stands between the two, it goes round: along the space between two lines of text, and down the card's margin.

// In pixels: between lines that run side by side, and from the first of them to a box or to the text's edge.
const [LANE, CLEARANCE] = [2.5, 4];
// The margins and the spaces between lines of text have room for this many.
const LANES = 5;

// Takes each link's two boxes and the two sentences, and gives each link's path from the corner of `origin`.
function routes(links, [upper, lower], origin) {
  const edges = [upper, lower].map((line) => line.getBoundingClientRect());
  const leading = parseFloat(getComputedStyle(upper).lineHeight);
  const used = new Map();
  const lane = (name) => CLEARANCE + LANE * ((used.set(name, (used.get(name) ?? -1) + 1).get(name)) % LANES);
  const point = (x, y) => `${(x - origin.left).toFixed(1)} ${(y - origin.top).toFixed(1)}`;
  const middle = (box) => box.left + box.width / 2;

  return links.map(([source, target]) => {
    const boxes = (node) => [...node.getClientRects()].filter((box) => box.width > 0);
    const [from, to] = [boxes(source).at(-1), boxes(target)[0]];
    if (!from || !to) return "";
    const blocked = [edges[0].bottom - from.bottom > leading, to.top - edges[1].top > leading];
    const ends = [from, to].filter((_, end) => blocked[end]);
    const isLeft = ends.reduce((sum, box) => sum + middle(box), 0) < ends.length * middle(edges[0]);
    const margin = ends.length && (isLeft ? edges[0].left - lane("left") : edges[0].right + lane("right"));
    const [x1, x2] = [blocked[0] ? margin : middle(from), blocked[1] ? margin : middle(to)];
    const [y1, y2] = [blocked[0] ? edges[0].bottom : from.bottom, blocked[1] ? edges[1].top : to.top];
    const [under, over] = [from.bottom + lane(`under ${Math.round(from.bottom)}`), to.top - lane(`over ${Math.round(to.top)}`)];
    // The curve is all in the space between the two sentences.
    const [top, foot] = [Math.max(y1, edges[0].bottom - leading / 4), Math.min(y2, edges[1].top + leading / 4)];
    return [
      `M${point(middle(from), from.bottom)}`,
      blocked[0] ? `L${point(middle(from), under)}L${point(margin, under)}` : "",
      `L${point(x1, top)}C${point(x1, (top + foot) / 2)} ${point(x2, (top + foot) / 2)} ${point(x2, foot)}`,
      blocked[1] ? `L${point(margin, over)}L${point(middle(to), over)}` : "",
      `L${point(middle(to), to.top)}`,
    ].join("");
  });
}

