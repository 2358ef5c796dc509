// Draws the charts, at the width that the screen has. A mark with an address is a link, for pointer and keyboard.
"use strict";

const figures = (() => {
  const WIDEST = 760, NARROW = 480, GRID_LABELS = 150, GRID_CELL = 28, LARGE = 13;
  // Level 1 logs errors only. Vega would warn of each layer that has no rows on this page.
  const QUIET = {actions: false, logLevel: 1};
  const STEPS = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]};
  const follow = href => location.href = href.startsWith("#") ? href : document.body.dataset.root + href;

  // The figure in print, as `Printed.spec` in vega.py.
  const specOf = ({print, rows}) => structuredClone({...print, data: {values: rows.map(({href, ...row}) => row)}});

  function enlarge(spec) {
    for (const part of ["axis", "legend"]) Object.assign(spec.config[part], {labelFontSize: LARGE, titleFontSize: LARGE});
    spec.config.text.fontSize = LARGE;
    if (spec.height.step) spec.height.step += 5;
  }

  function forScreen(figure, room) {
    const spec = structuredClone({...charts.specs[figure.chart], ...charts.frame, data: {values: figure.rows}, width: Math.min(room, WIDEST)});
    if (room >= NARROW) enlarge(spec);
    if (spec.usermeta?.form === "grid") {
      const columns = new Set(figure.rows.map(row => row.column)).size;
      spec.width = Math.min(GRID_LABELS + 3 * GRID_CELL * (columns + 1), Math.max(spec.width, GRID_LABELS + GRID_CELL * columns));
    } else if (room < NARROW && figure.width > NARROW) {
      spec.config.legend = {...spec.config.legend, columns: 1};
      // Names go above their bars, where they have the whole width.
      if (spec.usermeta?.form === "rows") {
        spec.height.step = Math.max(34, spec.height.step + 15);
        const axis = {ticks: false, domain: false, labelAlign: "left", labelPadding: -2, labelOffset: spec.height.step > 44 ? -21 : -14, labelLimit: room - 20};
        for (const {encoding} of spec.layer) if (encoding.y) encoding.y.axis = axis;
      }
    }
    return spec;
  }

  // A chart is one stop for the Tab key. The arrow keys go to the nearest mark in their direction.
  function linkMarks(place) {
    const marks = [...place.querySelectorAll(".role-mark > [role=graphics-symbol]")].filter(mark => mark.__data__.datum.href);
    const corner = mark => mark.getBoundingClientRect();
    marks.forEach((mark, index) => Object.assign(mark, {tabIndex: index ? -1 : 0, role: "link"}));
    place.onkeydown = event => {
      const from = event.target, step = STEPS[event.key];
      if (!marks.includes(from)) return;
      if (event.key === "Enter") follow(from.__data__.datum.href);
      if (!step) return;
      event.preventDefault();
      const distance = mark => {
        const [x, y] = [corner(mark).x - corner(from).x, corner(mark).y - corner(from).y];
        const [ahead, aside] = [x * step[0] + y * step[1], Math.abs(x * step[1] + y * step[0])];
        return ahead > 0.5 ? (step[1] ? 100 * ahead + aside : ahead + 100 * aside) : Infinity;
      };
      const next = marks.reduce((best, mark) => distance(mark) < distance(best) ? mark : best, from);
      [from.tabIndex, next.tabIndex] = [-1, 0];
      next.focus();
    };
  }

  // Vega-Lite warns of a height in steps wherever the width is fitted.
  function embed(place, spec, renderer) {
    const lines = new Set(spec.data.values.map(row => row.label)).size;
    return vegaEmbed(place, {...spec, height: spec.height.step ? spec.height.step * lines : spec.height}, {renderer, ...QUIET});
  }

  async function draw(place, figure) {
    const {view} = await embed(place, forScreen(figure, place.clientWidth), "svg");
    view.addEventListener("click", (_, item) => item?.datum?.href && follow(item.datum.href));
    view.addEventListener("pointerover", (_, item) => place.style.cursor = item?.datum?.href ? "pointer" : "");
    linkMarks(place);
    // A short bar is hard to hit, so its name is a link too. A bar in parts ends with the row of the whole.
    for (const name of place.querySelectorAll(".role-axis-label text")) {
      const href = figure.rows.findLast(row => row.label === name.__data__.datum.value && !row.column && !row.side)?.href;
      if (href) Object.assign(name, {onclick: () => follow(href)}).classList.add("linked");
    }
    // Lets the browser paint between charts.
    await new Promise(resolve => setTimeout(resolve));
  }

  async function toSVG(spec) {
    const {view} = await embed(document.createElement("div"), spec, "none");
    return (await view.toSVG()).replace(">", `><metadata>${spec.description}</metadata>`);
  }

  return {draw, specOf, toSVG};
})();
