// Each cell gets its column's heading, so that a phone can show a row as a list.

document.addEventListener("page:changed", () => {
  for (const table of document.querySelectorAll(".table table")) {
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td")) cell.dataset.label = headings[cell.cellIndex];
  }
});
