// Two analyses of one sentence in one drawing: the arcs of the first above the words, the other's below.
"use strict";

const drawArcs = (() => {
  const LEVEL = 21, GAP = 16, WORD_ROW = 38, MARGIN = 14;
  const ruler = document.createElement("canvas").getContext("2d");

  function shape(parent, tag, attributes, text) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    if (text !== undefined) node.textContent = text;
    parent?.append(node);
    return node;
  }

  function widthOf(text, size) {
    ruler.font = `${size}px ${getComputedStyle(document.body).fontFamily}`;
    return ruler.measureText(text).width;
  }

  // Each arc lies above the shorter ones that it overlaps. An arc without a head word is an upright line.
  function stack(arcs) {
    const drawn = arcs.map((arc, index) => arc && {...arc, word: index + 1}).filter(Boolean);
    const spans = drawn.filter(arc => arc.head > 0 && arc.head !== arc.word);
    for (const arc of spans) [arc.from, arc.to] = [Math.min(arc.head, arc.word), Math.max(arc.head, arc.word)];
    spans.sort((one, other) => one.to - one.from - (other.to - other.from));
    spans.forEach((arc, index) => {
      const under = spans.slice(0, index).filter(other => other.from < arc.to && arc.from < other.to);
      arc.level = 1 + Math.max(0, ...under.map(other => other.level));
    });
    const levels = 1 + Math.max(0, ...spans.map(arc => arc.level));
    for (const arc of drawn) arc.level ??= levels;
    return {drawn, height: levels * LEVEL + MARGIN};
  }

  function labelOf(arc) {
    if (arc.head === arc.word) return `${arc.relation} (own head)`;
    return arc.head < 0 ? `${arc.relation} (head not in gold)` : arc.relation;
  }

  // `outward` is -1 above the words and 1 below them.
  function drawSide(svg, side, arcs, x, base, outward, marked) {
    const classes = arc => `arc ${side}${arc.differs ? " differs" : ""}${arc.word === marked ? " marked" : ""}`;
    const groups = arcs.map(arc => shape(svg, "g", {class: classes(arc), "data-word": arc.word, "data-head": arc.head}));
    arcs.forEach((arc, index) => {
      const end = x[arc.word - 1], top = base + outward * arc.level * LEVEL, tip = base + outward * 6;
      let path = `M${end},${top}V${tip}`, middle = end;
      if (arc.from) {
        const way = Math.sign(end - x[arc.head - 1]), bend = top - outward * 8;
        const start = x[arc.head - 1] + way * Math.max(4, 14 - 2 * arc.level);
        path = `M${start},${base}V${bend}Q${start},${top} ${start + way * 8},${top}`
          + `H${end - way * 8}Q${end},${top} ${end},${bend}V${tip}`;
        middle = (start + end) / 2;
      }
      shape(groups[index], "path", {d: path});
      shape(groups[index], "polygon", {points: `${end},${base} ${end - 4},${tip + outward} ${end + 4},${tip + outward}`});
      shape(groups[index], "text", {x: middle, y: top + (outward < 0 ? -3 : 11)}, labelOf(arc));
    });
  }

  // `above` and `below` hold {head, relation, differs} or null for each word; `marked` is a position.
  return function ({forms, tags, above, below, marked, rightToLeft}) {
    const [upper, lower] = [stack(above), stack(below)];
    const widths = forms.map((form, index) => GAP + Math.max(34, widthOf(form, 15), widthOf(tags[index], 10)));
    for (const arc of [...upper.drawn, ...lower.drawn]) {
      const room = !arc.from || arc.to - arc.from === 1 ? widthOf(labelOf(arc), 11) + GAP : 0;
      widths[arc.word - 1] = Math.max(widths[arc.word - 1], room);
    }
    const width = widths.reduce((sum, each) => sum + each, 0);
    let edge = 0;
    const x = widths.map(each => (edge += each) - each / 2).map(each => rightToLeft ? width - each : each);
    const svg = shape(null, "svg", {class: "arcs", width, height: upper.height + WORD_ROW + lower.height});
    forms.forEach((form, index) => {
      const half = widths[index] / 2 - 3;
      if (index + 1 === marked) {
        shape(svg, "rect", {class: "focus", x: x[index] - half, y: upper.height + 1, width: 2 * half, height: WORD_ROW - 2, rx: 4});
      }
      shape(svg, "text", {class: "form", x: x[index], y: upper.height + 17, direction: rightToLeft ? "rtl" : "ltr"}, form);
      shape(svg, "text", {class: "tag", x: x[index], y: upper.height + 31}, tags[index]);
    });
    drawSide(svg, "above", upper.drawn, x, upper.height, -1, marked);
    drawSide(svg, "below", lower.drawn, x, upper.height + WORD_ROW, 1, marked);
    return {svg, wordsTop: upper.height, wordsBottom: upper.height + WORD_ROW, focus: x[marked - 1]};
  };
})();
