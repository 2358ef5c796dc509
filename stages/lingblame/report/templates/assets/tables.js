// Sorting by a click on a heading, and a search of all rows. A table's state is kept for Back and for a reload.
"use strict";

const prepareTable = (() => {
  const AT_ONCE = 200, FEW = 12;
  const collator = new Intl.Collator("en", {numeric: true});
  const folded = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function orderOf(heading, way) {
    const text = row => row.cells[heading.cellIndex].textContent;
    if (heading.className !== "number") return (one, other) => way * collator.compare(text(one), text(other));
    const number = row => parseFloat(text(row).replace(/[,<>]/g, "").replace("−", "-"));
    return (one, other) => isNaN(number(one)) - isNaN(number(other)) || way * (number(one) - number(other));
  }

  function quietenInterval(cell) {
    const [, value, interval] = cell.textContent.match(/^(.* )(\[.*\])\s*$/) ?? [];
    if (interval) cell.replaceChildren(value, element("small", {}, interval));
  }

  return function (details) {
    details.querySelectorAll("td:not([class], :has(a))").forEach(quietenInterval);
    const table = details.querySelector("table"), body = table.tBodies[0], headings = [...table.tHead.rows[0].cells];
    const rows = [...body.rows], key = `${location.pathname}#${details.id}`;
    const words = new Map(rows.map(row => [row, folded([row.dataset.also, ...[...row.cells].map(cell => cell.textContent)].join(" "))]));
    const state = {search: "", open: details.open, most: AT_ONCE, ...JSON.parse(sessionStorage.getItem(key))};
    const search = element("input", {className: "filter", type: "search", value: state.search, placeholder: `Search ${rows.length} rows`, ariaLabel: "Search the rows"});
    const status = element("span", {className: "status", role: "status"}), all = element("button", {}, "Show all");

    function update(change) {
      sessionStorage.setItem(key, JSON.stringify(Object.assign(state, change)));
      const wanted = folded(state.search).split(/\s+/);
      const found = rows.filter(row => wanted.every(word => words.get(row).includes(word)));
      if (headings[state.column]) found.sort(orderOf(headings[state.column], state.way));
      headings.forEach((heading, column) => heading.ariaSort = column !== state.column ? null : state.way > 0 ? "ascending" : "descending");
      body.replaceChildren(...found.slice(0, state.most));
      for (const button of details.querySelectorAll("[data-export]")) {
        button.textContent = button.textContent.split(",")[0] + (found.length < rows.length ? `, all ${rows.length} rows` : "");
      }
      all.hidden = found.length <= state.most;
      status.textContent = `${all.hidden ? "" : `The first ${state.most} of `}${found.length} row${found.length === 1 ? "" : "s"}`;
    }

    headings.forEach((heading, column) => heading.onclick = () => update({column, way: column === state.column ? -state.way : 1}));
    search.oninput = () => update({search: search.value});
    details.search = text => update({search: search.value = text});
    all.onclick = () => update({most: rows.length});
    details.open = state.open;
    details.ontoggle = () => update({open: details.open});
    if (rows.length > FEW) table.parentElement.before(element("div", {className: "search"}, search, status, all));
    update();
  };
})();
