// Sorting by a click on a heading, and a filter for long tables.
"use strict";

for (const table of document.querySelectorAll(".rows table")) {
  const body = table.tBodies[0], headings = [...table.tHead.rows[0].cells];

  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const way = heading.ariaSort === "ascending" ? -1 : 1;
    for (const each of headings) each.ariaSort = null;
    heading.ariaSort = way > 0 ? "ascending" : "descending";
    const text = row => row.cells[column].textContent;
    const number = row => parseFloat(text(row).replace(/[,<>]/g, ""));
    const order = heading.className === "number"
      ? (one, other) => isNaN(number(one)) - isNaN(number(other)) || way * (number(one) - number(other))
      : (one, other) => way * text(one).localeCompare(text(other));
    body.append(...[...body.rows].sort(order));
  }));

  if (body.rows.length > 20) {
    const filter = Object.assign(document.createElement("input"), {
      className: "filter", type: "search", placeholder: `Filter ${body.rows.length} rows`, ariaLabel: "Filter rows",
    });
    filter.addEventListener("input", () => {
      for (const row of body.rows) row.hidden = !row.textContent.toLowerCase().includes(filter.value.toLowerCase());
    });
    table.parentElement.before(filter);
  }
}
