"use strict";
const table = document.getElementById("students");
const rows = Array.from(table.tBodies[0].rows);
const headers = Array.from(table.tHead.rows[0].cells);

document.getElementById("search").addEventListener("input", (event) => {
  const wanted = event.target.value.trim().toLowerCase();
  for (const row of rows) row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  const shown = rows.filter((row) => !row.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${rows.length} shown`;
});

const collator = new Intl.Collator(undefined, { numeric: true });
headers.forEach((header, column) => {
  header.firstElementChild.addEventListener("click", () => {
    const direction = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of headers) other.ariaSort = null;
    header.ariaSort = direction > 0 ? "ascending" : "descending";
    const key = ({ cells }) =>
      column === 0 ? cells[0].textContent
      : column === 1 ? parseFloat(cells[1].textContent)
      : "✗!?~–✓".indexOf(cells[column].textContent);
    const order = (a, b) => (column === 0 ? collator.compare(a, b) : a - b);
    rows.sort((a, b) => direction * order(key(a), key(b)));
    table.tBodies[0].append(...rows);
  });
});
