// A live region replaces itself while a scan is under way. What was unfolded
// stays so, and somebody who is typing keeps their place.

/** @param {HTMLDetailsElement} fold */
function foldKey(fold) {
  return `${fold.closest("[id]").id} ${fold.querySelector("summary").textContent}`;
}

document.addEventListener("htmx:beforeSwap", () => {
  const unfolded = [...document.querySelectorAll("#live details[open]")].map((fold) => fold.id || foldKey(fold));
  const field = /** @type {HTMLTextAreaElement} */ (document.activeElement);
  const typing = field.matches("#live textarea") && { key: draftKey(field.form), range: [field.selectionStart, field.selectionEnd] };
  afterSwap = () => {
    for (const fold of document.querySelectorAll("#live details")) fold.open ||= unfolded.includes(fold.id || foldKey(fold));
    document.dispatchEvent(new Event("page:changed"));
    const area = typing && formWithKey(typing.key)?.querySelector("textarea");
    if (!area) return;
    area.focus({ preventScroll: true });
    area.setSelectionRange(...typing.range);
  };
});

let afterSwap = () => {};
document.addEventListener("htmx:afterSwap", () => afterSwap());
