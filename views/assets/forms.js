// Forms are sent in the background, so that a refusal appears in the form and
// nothing that was typed is lost. Without scripts they post as usual.

/** @param {HTMLFormElement} form @param {string} message */
function showRefusal(form, message) {
  form.querySelector("[role=alert]")?.remove();
  const alert = Object.assign(document.createElement("p"), { className: "notice bad", textContent: message });
  alert.setAttribute("role", "alert");
  form.append(alert);
  alert.scrollIntoView({ block: "nearest" });
}

/** After a conflict the page has to be reloaded, so its text is kept for that. @param {HTMLFormElement} form */
function keepDraft(form) {
  const text = form.querySelector("textarea")?.value;
  if (text) sessionStorage.setItem(`draft ${form.getAttribute("action")}`, text);
}

for (const area of document.querySelectorAll("form textarea")) {
  const key = `draft ${area.form.getAttribute("action")}`;
  area.value ||= sessionStorage.getItem(key) ?? "";
  sessionStorage.removeItem(key);
}

/** Loads an address, even if only its fragment differs from this page's. @param {string} address */
function visit(address) {
  const target = new URL(address, location.href);
  if (target.pathname + target.search === location.pathname + location.search) {
    history.replaceState(null, "", target);
    location.reload();
  } else {
    location.assign(target);
  }
}

/** Shows a page that is itself the answer to a form. @param {string} html */
function showAnswer(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  document.title = page.title;
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.querySelector("main").focus();
  scrollTo(0, 0);
}

/** @param {XMLHttpRequest} request @returns {string} */
function refusalOf(request) {
  if (request.getResponseHeader("Content-Type") === "application/problem+json") {
    return JSON.parse(request.responseText).detail;
  }
  return request.status ? `The service answered ${request.status}. Try again.` : "The service could not be reached. Try again.";
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || "native" in form.dataset) return;
  event.preventDefault();
  if (form.getAttribute("aria-busy") === "true" || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;

  const fields = new FormData(form, event.submitter);
  const progress = form.querySelector("progress");
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress.
  // A field called "action" hides the form's property of that name.
  request.open("POST", event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"));
  request.setRequestHeader("Skillvet-Form", "background");
  request.upload.onprogress = ({ loaded, total }) => {
    if (progress) Object.assign(progress, { hidden: false, value: loaded / total });
  };
  request.onloadend = () => {
    form.removeAttribute("aria-busy");
    if (progress) progress.hidden = true;
    if (request.status === 409) keepDraft(form);
    if (request.status === 204) visit(request.getResponseHeader("Location"));
    else if (request.status >= 200 && request.status < 300) showAnswer(request.responseText);
    else showRefusal(form, refusalOf(request));
  };
  form.setAttribute("aria-busy", "true");
  request.send(form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields));
});

document.addEventListener("click", async (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (target.matches("[data-select-all]")) {
    for (const box of target.form.querySelectorAll("[name=target]")) box.checked = target.checked;
  } else if (target.matches("[data-copy]")) {
    const input = target.previousElementSibling;
    input.select();
    // Plain HTTP has no clipboard. The text is selected all the same.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(input.value);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 2000);
  }
});
