// Behaviour is declared in the templates, by data attributes.

const byId = (id) => document.getElementById(id);
const on = (type, listener) => document.addEventListener(type, listener);

on("change", ({ target }) => {
  if (!target.dataset.selects) return;
  for (const box of target.form.querySelectorAll(`[name=${target.dataset.selects}]`)) {
    box.checked = target.checked;
  }
});

on("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A browser gives the clipboard only to HTTPS and to localhost.
for (const code of navigator.clipboard ? document.querySelectorAll("code.copyable") : []) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "link", textContent: "Copy" });
  button.onclick = () => navigator.clipboard.writeText(code.textContent).then(() => (button.textContent = "Copied"));
  code.after(button);
}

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
