// Starts a page's parts, and saves what it holds.
"use strict";

const pageData = () => decompressed(document.getElementById("page-data").textContent);

// A page that was opened from a file cannot save another file by a link.
const saving = (() => {
  const POINTS_PER_PIXEL = 0.75;

  function file(name, content) {
    Object.assign(document.createElement("a"), {download: name, href: URL.createObjectURL(new Blob([content]))}).click();
  }

  // A drawing, given as text. The browser's "Save as PDF" keeps the vectors, on a page of the drawing's size.
  function drawing(name, suffix, text) {
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    const [width, height] = ["width", "height"].map(side => {
      svg.setAttribute(side, `${svg.getAttribute(side) * POINTS_PER_PIXEL}pt`);
      return svg.getAttribute(side);
    });
    if (suffix === "svg") return file(`${name}.svg`, new XMLSerializer().serializeToString(svg));
    document.getElementById("print-only")?.remove();
    const sheet = Object.assign(document.createElement("div"), {id: "print-only"});
    const textContent = `@page { size: ${width} ${height}; margin: 0 } #print-only { height: ${height} }`;
    sheet.append(Object.assign(document.createElement("style"), {textContent}), svg);
    document.body.append(sheet);
    addEventListener("afterprint", () => sheet.remove(), {once: true});
    print();
  }

  return {file, drawing};
})();

(async () => {
  const data = await pageData();

  document.addEventListener("click", async ({target}) => {
    const {export: name, suffix} = target.dataset ?? {}, file = `${name}.${suffix}`;
    if (!name) return;
    if (file in data.exports) return saving.file(file, data.exports[file]);
    const spec = figures.specOf(data.figures[name]);
    if (suffix === "vl.json") saving.file(file, JSON.stringify(spec));
    else saving.drawing(name, suffix, await figures.toSVG(spec));
  });

  function showLinked() {
    const [id, search] = location.hash.slice(1).split("?"), linked = id !== "examples" ? document.getElementById(id) : null;
    for (const each of [linked, linked?.querySelector("details.table:only-of-type")]) if (each?.tagName === "DETAILS") each.open = true;
    if (search) linked?.search?.([...new URLSearchParams(search).keys()][0]);
    linked?.scrollIntoView();
  }

  addEventListener("hashchange", showLinked);
  document.querySelector("footer").insertAdjacentHTML("beforebegin", data.sections);
  document.querySelectorAll("details.table").forEach(prepareTable);
  const started = examples.start();
  for (const place of document.querySelectorAll("[data-figure]")) await figures.draw(place, data.figures[place.dataset.figure]);
  await started;
  // The charts have moved the place that a link named, or that the reader left.
  const left = sessionStorage.getItem(location.pathname);
  if (left !== null && performance.getEntriesByType("navigation")[0].type !== "navigate") scrollTo(0, left);
  else showLinked();
  addEventListener("pagehide", () => sessionStorage.setItem(location.pathname, scrollY));
  document.body.dataset.drawn = "true";
})();
