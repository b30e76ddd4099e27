// Keyboard shortcuts: j and k walk the [data-row] elements, and any other key
// goes to the element whose data-key it is.

const shortcutsDialog = /** @type {HTMLDialogElement} */ (document.getElementById("shortcuts"));
const shortcutsOn = /** @type {HTMLInputElement} */ (shortcutsDialog.querySelector("[data-shortcuts-on]"));
shortcutsOn.checked = localStorage.getItem("shortcuts") !== "off";
shortcutsOn.addEventListener("change", () => localStorage.setItem("shortcuts", shortcutsOn.checked ? "on" : "off"));

/** @param {1 | -1} step */
function focusRow(step) {
  const rows = [...document.querySelectorAll("[data-row]")].filter((row) => row.checkVisibility());
  const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  // A dialog that has just closed keeps the focus until the next frame.
  const from = shortcutsDialog.contains(document.activeElement) ? document.body : document.activeElement;
  const beyond = rows.filter((row) => from.compareDocumentPosition(row) & side);
  beyond.at(step > 0 ? 0 : -1)?.focus();
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing && event.key === "Escape") event.target.blur();
  if (typing || event.ctrlKey || event.metaKey || event.altKey || shortcutsDialog.open) return;

  const control = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === event.key);
  if (event.key === "?") shortcutsDialog.showModal();
  else if (!shortcutsOn.checked) return;
  else if (event.key === "j" || event.key === "k") focusRow(event.key === "j" ? 1 : -1);
  else if (control?.matches("a")) control.click();
  else if (control) control.focus();
  else return;
  event.preventDefault();
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-opens=shortcuts]")) shortcutsDialog.showModal();
});

/** Unfolds the finding that the address points to. */
function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const finding = target?.closest("details");
  if (finding) {
    finding.open = true;
    target.scrollIntoView();
  }
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
