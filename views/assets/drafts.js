// What is typed into a form is kept in the tab's session storage until that
// form is sent, so it outlasts a reload, another form, a live update and a sign-in.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */
/** @typedef {{page: string, fields: Record<string, string>, texts: Record<string, string>}} Draft */

const draftPrefix = "draft ";
const draftForms = "form[method=post]:not([data-native])";

/** Leaves out the query, which holds the revision. @param {HTMLFormElement} form */
function draftKey(form) {
  return draftPrefix + form.getAttribute("action").split("?")[0] + (form.dataset.draft ? ` ${form.dataset.draft}` : "");
}

/** @param {string} key */
function formWithKey(key) {
  return [...document.querySelectorAll(draftForms)].find((form) => draftKey(form) === key && draftFields(form).length > 0);
}

function draftKeys() {
  return Object.keys(sessionStorage).filter((key) => key.startsWith(draftPrefix));
}

/** @param {HTMLFormElement} form @returns {Field[]} */
function draftFields(form) {
  return [...form.querySelectorAll(":is(input, select, textarea)[name]:not([type=hidden], [type=password], [type=file])")];
}

/** Fields can share a name. Then their value or their label tells them apart. @param {Field} field */
function fieldKey(field) {
  return `${field.name} ${field.type === "checkbox" ? field.value : (field.getAttribute("aria-label") ?? "")}`;
}

/** @param {Field} field */
function fieldValue(field) {
  return field.type === "checkbox" ? String(field.checked) : field.value;
}

/** @param {Field} field */
function servedValue(field) {
  if (field.type === "checkbox") return String(field.defaultChecked);
  return field.options ? (field.querySelector("[selected]") ?? field.options[0])?.value : field.defaultValue;
}

/** Keeps only the edited fields, so that a reload shows a colleague's changes to the others. @param {HTMLFormElement} form */
function saveDraft(form) {
  const edited = draftFields(form).filter((field) => fieldValue(field) !== servedValue(field));
  if (edited.length === 0) return sessionStorage.removeItem(draftKey(form));
  const values = (fields) => Object.fromEntries(fields.map((field) => [fieldKey(field), fieldValue(field)]));
  /** @type {Draft} */
  const draft = { page: location.pathname, fields: values(edited), texts: values(edited.filter((field) => field.matches("textarea"))) };
  sessionStorage.setItem(draftKey(form), JSON.stringify(draft));
}

/** Drops the form's draft, and that of the action in its data-clears, or all for "*". @param {HTMLFormElement} form */
function clearDraft(form) {
  const { clears } = form.dataset;
  for (const key of clears === "*" ? draftKeys() : [draftKey(form), draftPrefix + clears]) sessionStorage.removeItem(key);
}

/** @param {string} message @param {() => void} discard */
function draftNotice(message, discard) {
  const notice = Object.assign(document.createElement("p"), { className: "notice info draft written", textContent: message });
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Discard it" });
  button.addEventListener("click", () => {
    discard();
    notice.remove();
  });
  notice.append(button);
  return notice;
}

/** @param {HTMLFormElement} form @param {Draft} draft */
function restoreDraft(form, draft) {
  const fields = draftFields(form).filter((field) => (draft.fields[fieldKey(field)] ?? servedValue(field)) !== servedValue(field));
  for (const field of fields) {
    const value = draft.fields[fieldKey(field)];
    if (field.type === "checkbox") field.checked = value === "true";
    else if (!field.options || [...field.options].some((option) => option.value === value)) field.value = value;
  }
  if (fields.length === 0) return;
  for (let fold = form.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  form.prepend(
    draftNotice("This form has an unsent draft.", () => {
      form.reset();
      clearDraft(form);
    }),
  );
}

/** A preview shows the text of the form that led to it. @param {string} key */
function isPreviewed(key) {
  return [...document.querySelectorAll("form[data-clears]")].some((form) => draftPrefix + form.dataset.clears === key);
}

/** Gives text whose field has left its form a draft of its own, which the form's next save does not replace. @param {string} key */
function detachStrayTexts(key) {
  const form = formWithKey(key);
  if (!form) return;
  /** @type {Draft} */
  const draft = JSON.parse(sessionStorage.getItem(key));
  for (const [name, text] of Object.entries(draft.texts)) {
    if (draftFields(form).some((field) => fieldKey(field) === name)) continue;
    sessionStorage.setItem(`${key} ${name}`, JSON.stringify({ page: draft.page, fields: {}, texts: { [name]: text } }));
    delete draft.texts[name];
  }
  sessionStorage.setItem(key, JSON.stringify(draft));
}

// A form that has been on the page all along still holds what was typed.
const seenForms = new WeakSet();

/** Text whose form or field has gone, as after a colleague's decision, is shown at the top of its page. */
function restoreDrafts() {
  document.querySelectorAll("main > .draft").forEach((notice) => notice.remove());
  draftKeys().forEach(detachStrayTexts);
  for (const key of draftKeys()) {
    /** @type {Draft} */
    const draft = JSON.parse(sessionStorage.getItem(key));
    const form = formWithKey(key);
    if (form && !seenForms.has(form)) restoreDraft(form, draft);
    const text = Object.values(draft.texts).join("\n").trim();
    if (!form && text && draft.page === location.pathname && !isPreviewed(key)) {
      const message = `You typed this into a form that is not on the page now:\n${text}`;
      document.querySelector("main").prepend(draftNotice(message, () => sessionStorage.removeItem(key)));
    }
  }
  for (const form of document.forms) seenForms.add(form);
}

// One person's drafts are not for the next who signs in.
const { viewer } = document.body.dataset;
if (viewer !== "0") {
  if ((sessionStorage.getItem("viewer") ?? viewer) !== viewer) sessionStorage.clear();
  sessionStorage.setItem("viewer", viewer);
}

for (const type of ["input", "change"]) {
  document.addEventListener(type, ({ target }) => {
    if (target.form?.matches(draftForms)) saveDraft(target.form);
  });
}
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-discards]")) clearDraft(target.closest("form"));
});
document.addEventListener("page:changed", restoreDrafts);
