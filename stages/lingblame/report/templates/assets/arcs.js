// Two analyses of one sentence in one drawing: the arcs of the first above the words, the other's below.
// Looks are attributes, so that the drawing can be saved as it is.
"use strict";

const arcs = (() => {
  const LEVEL = 21, GAP = 16, MARGIN = 14, FONT = "Liberation Sans, Arial, Helvetica, sans-serif";
  const INK = "#1c2430", MUTED = "#566170", COLOURS = {above: "#0072b2", below: "#c24e00"};
  const ruler = document.createElement("canvas").getContext("2d");

  function shape(parent, tag, attributes, text) {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    if (text !== undefined) node.textContent = text;
    parent?.append(node);
    return node;
  }

  function widthOf(text, size) {
    ruler.font = `${size}px ${FONT}`;
    return ruler.measureText(text ?? "").width;
  }

  // Each arc lies above the shorter ones that it overlaps. An arc without a head word is an upright line.
  function stack(side) {
    const spans = side.filter(arc => arc.headColumn !== undefined && arc.headColumn !== arc.column);
    for (const arc of spans) [arc.from, arc.to] = [arc.headColumn, arc.column].sort((one, other) => one - other);
    spans.sort((one, other) => one.to - one.from - (other.to - other.from));
    spans.forEach((arc, index) => {
      const under = spans.slice(0, index).filter(other => other.from < arc.to && arc.from < other.to);
      arc.level = 1 + Math.max(0, ...under.map(other => other.level));
    });
    const levels = 1 + Math.max(0, ...spans.map(arc => arc.level));
    for (const arc of side) arc.level ??= levels;
    return levels * LEVEL + MARGIN;
  }

  function drawSide(svg, name, side, x, base, isConversion) {
    const outward = name === "above" ? -1 : 1;
    // Labels come last, so that no line crosses one.
    const lines = shape(svg, "g", {}), labels = shape(svg, "g", {"font-size": 11});
    for (const arc of side) {
      const colour = arc.differs ? COLOURS[isConversion ? "above" : name] : "#8b95a1";
      const end = x[arc.column], top = base + outward * arc.level * LEVEL, tip = base + outward * 6;
      let d = `M${end},${top}V${tip}`, middle = end;
      if (arc.from !== undefined) {
        const way = Math.sign(end - x[arc.headColumn]), bend = top - outward * 8;
        const start = x[arc.headColumn] + way * Math.max(4, 14 - 2 * arc.level);
        d = `M${start},${base}V${bend}Q${start},${top} ${start + way * 8},${top}H${end - way * 8}Q${end},${top} ${end},${bend}V${tip}`;
        middle = (start + end) / 2;
      }
      const dashes = arc.differs && name === "below" && !isConversion ? "5 3" : "none";
      shape(lines, "path", {d, fill: "none", stroke: colour, "stroke-width": arc.marked ? 2.8 : arc.differs ? 1.6 : 1, "stroke-dasharray": dashes});
      shape(lines, "polygon", {points: `${end},${base} ${end - 4},${tip + outward} ${end + 4},${tip + outward}`, fill: colour});
      const y = top + (outward < 0 ? -4 : 12), half = widthOf(arc.label, 11) / 2 + 2;
      shape(labels, "rect", {x: middle - half, y: y - 9, width: 2 * half, height: 11, fill: "white"});
      shape(labels, "text", {
        class: `arc ${name}${arc.differs ? " differs" : ""}`, "data-word": arc.word, "data-head": arc.head,
        x: middle, y, fill: arc.differs ? colour : MUTED, "font-weight": arc.marked ? 700 : 400,
      }, arc.label);
    }
  }

  // A column has {form, tag, marked}, and {ownForm, ownTag} where the second analysis has its own.
  // An arc has {word, head, column, headColumn, label, differs, marked}. A converted arc is no error, so it is not red.
  function draw({columns, above, below, rightToLeft, isConversion}) {
    const looks = {form: [15, INK], tag: [11, MUTED], ownForm: [15, COLOURS.below], ownTag: [11, COLOURS.below]};
    const lines = Object.entries(looks).filter(([name]) => columns.some(column => column[name]));
    const widths = columns.map(column => GAP + Math.max(34, ...lines.map(([name, [size]]) => widthOf(column[name], size))));
    const [upper, lower] = [stack(above), stack(below)], middle = lines.reduce((sum, [, [size]]) => sum + size + 4, 4);
    for (const arc of [...above, ...below]) {
      if (arc.from === undefined || arc.to - arc.from === 1) widths[arc.column] = Math.max(widths[arc.column], widthOf(arc.label, 11) + GAP);
    }
    const width = Math.ceil(widths.reduce((sum, each) => sum + each, 0)), height = upper + middle + lower;
    let edge = 0;
    const x = widths.map(each => (edge += each) - each / 2).map(each => rightToLeft ? width - each : each);
    const svg = shape(null, "svg", {class: "arcs", width, height, "font-family": FONT, "text-anchor": "middle"});
    columns.forEach((column, index) => {
      const half = widths[index] / 2 - 3;
      if (column.marked) shape(svg, "rect", {x: x[index] - half, y: upper + 1, width: 2 * half, height: middle - 2, rx: 4, fill: "#fdeea3"});
      let y = upper;
      for (const [name, [size, fill]] of lines) {
        y += size + 4;
        const attributes = {class: name, x: x[index], y: y - 2, fill, "font-size": size, direction: rightToLeft ? "rtl" : "ltr"};
        if (column[name]) shape(svg, "text", attributes, column[name]);
      }
    });
    drawSide(svg, "above", above, x, upper);
    drawSide(svg, "below", below, x, upper + middle, isConversion);
    return {svg, focus: x[columns.findIndex(column => column.marked)] ?? 0};
  }

  // The drawing as the text of a file, with its key underneath.
  function standalone(svg, key, stamp) {
    const copy = svg.cloneNode(true), top = Number(svg.getAttribute("height"));
    shape(copy, "metadata", {}, stamp);
    shape(copy, "text", {x: 2, y: top + 14, fill: MUTED, "font-size": 11, "text-anchor": "start"}, key);
    const width = Math.ceil(Math.max(svg.getAttribute("width"), widthOf(key, 11) + 4)), height = top + 19;
    for (const [name, value] of Object.entries({width, height, viewBox: `0 0 ${width} ${height}`})) copy.setAttribute(name, value);
    return new XMLSerializer().serializeToString(copy);
  }

  return {draw, standalone};
})();
