// Unpacks a page's data, and starts its parts.
"use strict";

// The way back from columnar.py.
async function pageData() {
  const data = await unpack(document.getElementById("page-data").textContent), columns = [], known = [];
  function spelt(part) {
    if (typeof part === "string") known.push(part);
    return Number.isInteger(part) ? known[part] : part;
  }
  const joined = parts => parts[0].map((first, row) => first === null ? null : parts.map(each => each[row]).filter(part => part !== null).join("&"));
  for (const [cells, number] of data.columns) columns[number] = cells.parts ? joined(cells.parts.map(each => each.map(spelt))) : cells;
  const linesOf = pieces => columns[pieces.find(Number.isInteger)].map((_, line) => pieces.map(piece => Number.isInteger(piece) ? columns[piece][line] : piece).join(""));
  for (const figure of Object.values(data.figures)) {
    figure.rows = [];
    for (const [field, number] of Object.entries(figure.columns)) {
      columns[number].forEach((cell, row) => Object.assign(figure.rows[row] ??= {}, cell === null ? {} : {[field]: cell}));
    }
  }
  return {...data, textOf: text => text.flatMap(part => Array.isArray(part) ? linesOf(part) : part).join("")};
}

(async () => {
  const data = await pageData();

  document.addEventListener("click", async ({target}) => {
    const {export: name, suffix} = target.dataset ?? {}, file = `${name}.${suffix}`;
    if (!name) return;
    if (file in data.exports) return saving.file(file, (suffix === "pdf" ? bytesOf : String)(data.textOf(data.exports[file])));
    const spec = figures.specOf(data.figures[name], data.stamp);
    if (suffix === "vl.json") saving.file(file, JSON.stringify(spec));
    else saving.drawing(name, suffix, await figures.toSVG(spec));
  });

  function showLinked() {
    const linked = document.getElementById(location.hash.slice(1));
    if (linked?.tagName === "DETAILS") linked.open = true;
    linked?.scrollIntoView();
  }

  addEventListener("hashchange", showLinked);
  document.querySelector("footer").insertAdjacentHTML("beforebegin", data.sections);
  for (const [name, rows] of Object.entries(data.rows)) document.getElementById(`table-${name}`).querySelector("tbody").innerHTML = data.textOf(rows);
  document.querySelectorAll("details.table").forEach(prepareTable);
  const started = examples.start();
  for (const place of document.querySelectorAll("[data-figure]")) await figures.draw(place, data.figures[place.dataset.figure]);
  await started;
  // The charts have moved the place that a link named.
  showLinked();
  document.body.dataset.drawn = "true";
})();
