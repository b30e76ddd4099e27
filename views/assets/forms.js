// Forms are sent in the background, so that a refusal appears in the form and
// nothing that was typed is lost. Without scripts they post as usual.

/** @param {HTMLFormElement} form @param {string} message @param {string} [code] */
function showRefusal(form, message, code) {
  form.querySelector("[role=alert]")?.remove();
  const alert = Object.assign(document.createElement("p"), { className: "notice bad", textContent: message });
  alert.setAttribute("role", "alert");
  if (code === "stale_revision") {
    alert.append(Object.assign(document.createElement("button"), { type: "button", textContent: "Reload", onclick: () => location.reload() }));
  }
  (form.querySelector(".action-bar") ?? form).append(alert);
  alert.scrollIntoView({ block: "nearest" });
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

/** Shows a page that is itself the answer to a form, or only its element with this ID. @param {string} html @param {string} id */
function showAnswer(html, id = "main") {
  const page = new DOMParser().parseFromString(html, "text/html");
  document.title = page.title;
  document.getElementById(id).replaceWith(page.getElementById(id));
  document.dispatchEvent(new Event("page:changed"));
  document.getElementById(id).focus({ preventScroll: true });
  if (id === "main") scrollTo(0, 0);
  else document.getElementById(id).scrollIntoView({ block: "center" });
}

/** @param {XMLHttpRequest} request @returns {{detail: string, code?: string}} */
function refusalOf(request) {
  if (request.getResponseHeader("Content-Type") === "application/problem+json") return JSON.parse(request.responseText);
  return { detail: request.status ? `The service answered ${request.status}. Try again.` : "The service could not be reached. Try again." };
}

/** @param {HTMLFormElement} form @param {string} address @param {FormData} fields @returns {Promise<XMLHttpRequest>} */
function post(form, address, fields) {
  const progress = form.querySelector("progress");
  const request = new XMLHttpRequest(); // fetch cannot report an upload's progress.
  request.open("POST", address);
  request.setRequestHeader("Skillvet-Form", "background");
  request.upload.onprogress = ({ loaded, total }) => {
    if (progress) Object.assign(progress, { hidden: false, value: loaded / total });
  };
  form.setAttribute("aria-busy", "true");
  return new Promise((resolve) => {
    request.onloadend = () => {
      form.removeAttribute("aria-busy");
      if (progress) progress.hidden = true;
      resolve(request);
    };
    request.send(form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields));
  });
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || !form.matches(draftForms)) return;
  event.preventDefault();
  if (form.getAttribute("aria-busy") === "true") return;
  form.querySelector("[role=alert]")?.remove();

  const fields = new FormData(form, event.submitter);
  const options = event.submitter?.dataset ?? {};
  // A field called "action" hides the form's property of that name.
  let request = await post(form, event.submitter?.getAttribute("formaction") ?? form.getAttribute("action"), fields);
  while (request.status === 428) {
    if (!confirm(refusalOf(request).detail)) return;
    request = await post(form, request.getResponseHeader("Location"), fields);
  }

  const accepted = request.status >= 200 && request.status < 300;
  const next = request.getResponseHeader("Location");
  if (accepted && !("keepsDraft" in options)) clearDraft(form);
  // A 401 with an address leads to the sign-in page, and from there back here.
  if (next && [204, 401].includes(request.status)) visit(next);
  else if (accepted) showAnswer(request.responseText, options.answerIn);
  else {
    const { detail, code } = refusalOf(request);
    // A live update may have replaced the form meanwhile.
    showRefusal(form.isConnected ? form : (formWithKey(draftKey(form)) ?? document.querySelector("main")), detail, code);
  }
});

// The other scripts listen for this, here and whenever a part of the page is replaced.
queueMicrotask(() => document.dispatchEvent(new Event("page:changed")));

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
