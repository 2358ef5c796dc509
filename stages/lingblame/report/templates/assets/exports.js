// Saving what a page holds. A page that was opened from a file cannot save another file by a link.
"use strict";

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
