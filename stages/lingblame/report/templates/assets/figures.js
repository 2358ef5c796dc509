// Draws the charts, and makes the exports that were not written ahead.
"use strict";

(() => {
  const {figures, texts} = JSON.parse(document.getElementById("page-data").textContent);
  const views = new Map();

  function specOf(name) {
    const {spec, fields, values} = figures[name];
    const rows = values.map(row => Object.fromEntries(fields.map((field, index) => [field, row[index]])));
    return {...structuredClone(spec), datasets: {rows}};
  }

  async function draw(place) {
    const name = place.dataset.figure;
    // Level 1 logs errors only. Vega would warn of each layer that has no rows on this page.
    const {view} = await vegaEmbed(place, specOf(name), {renderer: "svg", actions: false, logLevel: 1});
    views.set(name, view);
    view.addEventListener("click", (_, item) => {
      if (item?.datum?.examples) examples.open(item.datum.examples);
      else if (item?.datum?.href) location.href = item.datum.href;
    });
    // Lets the browser paint between charts.
    await new Promise(resolve => setTimeout(resolve));
  }

  function save(file, text) {
    const link = Object.assign(document.createElement("a"), {download: file, href: URL.createObjectURL(new Blob([text]))});
    link.click();
  }

  // The browser's "Save as PDF" keeps the vectors. The page takes the size of the figure.
  function printAlone(svg) {
    const sheet = Object.assign(document.createElement("div"), {id: "print-only"});
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const [width, height] = ["width", "height"].map(side => Math.ceil(drawing.getAttribute(side)) + 2);
    const style = Object.assign(document.createElement("style"), {textContent: `@page { size: ${width}px ${height}px; margin: 0 }`});
    sheet.append(style, drawing);
    document.body.append(sheet);
    addEventListener("afterprint", () => sheet.remove(), {once: true});
    print();
  }

  document.addEventListener("click", async ({target}) => {
    const {export: name, suffix} = target.dataset ?? {};
    if (!name) return;
    const file = `${name}.${suffix}`;
    if (suffix === "pdf") printAlone(await views.get(name).toSVG());
    else if (suffix === "svg") save(file, await views.get(name).toSVG());
    else save(file, texts[file] ?? JSON.stringify(specOf(name)));
  });

  function showLinked() {
    const linked = document.getElementById(location.hash.slice(1));
    if (linked?.tagName === "DETAILS") linked.open = true;
    linked?.scrollIntoView();
  }

  addEventListener("hashchange", showLinked);

  (async () => {
    for (const place of document.querySelectorAll("[data-figure]")) await draw(place);
    await examples.drawAll();
    // The charts have moved the place that a link named.
    showLinked();
    document.body.dataset.drawn = "true";
  })();
})();
