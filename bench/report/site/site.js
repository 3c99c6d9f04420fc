for (const table of document.querySelectorAll("table.sortable")) {
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const text = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent;
    const order = (a, b) => parseFloat(text(a)) - parseFloat(text(b)) || text(a).localeCompare(text(b));
    table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => sign * order(a, b)));
  }));
}

const filters = document.getElementById("filters");
function filter() {
  const sections = [...document.querySelectorAll("section")];
  for (const section of sections) {
    section.hidden = [...filters.elements].some(({ name, value }) => value && section.dataset[name] !== value);
  }
  document.getElementById("nothing").hidden = sections.some((section) => !section.hidden);
}
if (filters) {
  filters.addEventListener("change", filter);
  addEventListener("pageshow", filter); // the back button restores the choices
}
