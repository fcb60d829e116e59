// Behaviour is declared in the templates, by data attributes.

const RENEW_AFTER_MS = 60_000;
const byId = (id) => document.getElementById(id);
const on = (type, listener) => document.addEventListener(type, listener);
let renewedAt = Date.now();

// Enter submits or moves on. In a long text it starts a line, and Ctrl+Enter submits.
on("keydown", (event) => {
  const { submits, movesTo } = event.target.dataset ?? {};
  const confirmsIme = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || event.shiftKey || confirmsIme || !(submits || movesTo)) return;
  if (event.target.matches(".long textarea") && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  if (event.repeat) return; // a held key must not approve a whole queue
  if (submits) byId(submits).click();
  else byId(movesTo).focus();
});

// Typing keeps a draft, and keeps the task ours.
on("input", ({ target }) => {
  if (target.dataset.draft) sessionStorage.draft = JSON.stringify([target.dataset.draft, target.value]);
  const renew = target.form?.dataset.renew;
  if (renew && Date.now() - renewedAt > RENEW_AFTER_MS) {
    renewedAt = Date.now();
    fetch(renew, { method: "POST", body: new FormData(target.form) });
  }
});

on("htmx:load", ({ target }) => {
  const box = target.querySelector("textarea[autofocus]");
  if (!box) return;
  const [assignment, text] = JSON.parse(sessionStorage.draft ?? "[]");
  if (assignment && assignment === box.dataset.draft) box.value = text;
  box.focus();
  box.setSelectionRange(box.value.length, box.value.length);
});

on("change", ({ target }) => {
  if (!target.dataset.selects) return;
  for (const box of target.form.querySelectorAll(`[name=${target.dataset.selects}]`)) {
    box.checked = target.checked;
  }
});

on("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// On a phone, the current tab may be off the edge.
document.querySelector(".tabs [aria-current=page]")?.scrollIntoView({ block: "nearest", inline: "center" });

// A redirect or a refusal means that the sign-in has run out. Reloading leads there and back.
on("htmx:beforeSwap", ({ detail }) => {
  const asked = new URL(detail.pathInfo.finalRequestPath, location).pathname;
  if (detail.xhr.status === 403 || new URL(detail.xhr.responseURL).pathname !== asked) {
    detail.shouldSwap = false;
    location.reload();
  }
});

on("htmx:sendError", () => (byId("offline").hidden = false));
on("htmx:responseError", () => (byId("offline").hidden = false));
on("htmx:afterRequest", ({ detail, target }) => {
  if (!detail.successful) return;
  byId("offline").hidden = true;
  if ("keepsAddress" in target.dataset) history.replaceState(null, "", detail.xhr.responseURL);
});
