// Unpacks a page's data, and starts its parts.
"use strict";

(async () => {
  const data = await unpack(document.getElementById("page-data").textContent);

  document.addEventListener("click", async ({target}) => {
    const {export: name, suffix} = target.dataset ?? {}, file = `${name}.${suffix}`;
    if (!name) return;
    if (file in data.exports) return saving.file(file, suffix === "pdf" ? fromBase64(data.exports[file]) : data.exports[file]);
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
  for (const [name, body] of Object.entries(data.tables)) document.getElementById(`table-${name}`).insertAdjacentHTML("beforeend", body);
  document.querySelectorAll("details.table").forEach(prepareTable);
  const started = examples.start();
  for (const place of document.querySelectorAll("[data-figure]")) await figures.draw(place, data.figures[place.dataset.figure]);
  await started;
  // The charts have moved the place that a link named.
  showLinked();
  document.body.dataset.drawn = "true";
})();
