// The workbench: keys, drafts, active time and resending. `on` and `byId` are teachset.js's.

const RENEW_AFTER_MS = 60_000;
const IDLE_AFTER_MS = 60_000; // reading and thinking count as work, a longer pause does not
const RESEND_AFTER_MS = 3_000;
const DRAFT_LASTS_MS = 14 * 24 * 3_600_000;

const bench = byId("bench");
const all = (selector) => [...bench.querySelectorAll(selector)];
const isMove = ({ elt }) => elt.matches("#bench form");

// Keys

const isTyping = (target) => target.matches("textarea, input:not([type=checkbox])");

// On a Cyrillic or Arabic keyboard, a shortcut is the key in the Latin letter's place.
const shortcutOf = ({ key, code }) => (/^\w$/.test(key) ? key : code.replace(/^(Key|Digit)/, "")).toLowerCase();

function moveTo(field) {
  field.closest("details")?.setAttribute("open", "");
  field.focus({ preventScroll: field.matches("form") });
  if (isTyping(field)) field.setSelectionRange(field.value.length, field.value.length);
}

function enterAction({ target, shiftKey, ctrlKey, metaKey }) {
  const { submits, shiftSubmits, movesTo } = target.dataset;
  if (target.matches(".long textarea") && !ctrlKey && !metaKey) return null; // a new line
  return byId(shiftKey ? shiftSubmits : (submits ?? movesTo));
}

function actionOf(event) {
  const { key, target } = event;
  if (key === "Enter") return enterAction(event);
  if (event.ctrlKey || event.metaKey || event.altKey) return null;
  const rows = all("[data-row]");
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step && rows.includes(target)) return rows[rows.indexOf(target) + step];
  if (key === "ArrowUp" && target.matches("textarea, .empty") && !target.value) return byId("undo");
  if (isTyping(target)) return key === "Escape" ? (rows[0] ?? target.form) : null;
  return all("[data-key]").find(({ dataset }) => dataset.key === shortcutOf(event));
}

on("keydown", (event) => {
  if (event.isComposing || event.keyCode === 229) return; // the key belongs to an input method
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!action.matches("button, a")) moveTo(action);
  else if (!event.repeat) action.click(); // a held key must not approve a whole queue
});

// Drafts, which outlast a reload, a sign-in and a closed tab

const subPath = document.querySelector(".brand").pathname.slice(1); // two sites may share a host
const draftKey = (box) => `draft:${subPath}${box.dataset.draft}`;

function restoreDrafts() {
  for (const box of all("[data-draft]")) {
    const { text } = JSON.parse(localStorage.getItem(draftKey(box)) ?? "{}");
    if (text === undefined || text === box.value) continue;
    box.value = text;
    box.closest("details")?.setAttribute("open", "");
    htmx.trigger(box, "recheck");
  }
}

for (const key of Object.keys(localStorage).filter((key) => key.startsWith("draft:"))) {
  if (JSON.parse(localStorage[key]).at < Date.now() - DRAFT_LASTS_MS) localStorage.removeItem(key);
}

on("input", ({ target }) => {
  if (target.dataset.draft) localStorage[draftKey(target)] = JSON.stringify({ text: target.value, at: Date.now() });
});

on("change", ({ target }) => target.closest("#checked") && htmx.trigger(byId("output"), "recheck"));

// Much of a rewrite is kept from its original, whose formulas cannot be copied once typeset.
on("click", ({ target }) => {
  const text = target.closest("[data-inserts]")?.dataset.inserts;
  if (!text) return;
  const box = byId("output");
  box.focus();
  box.setRangeText(text, box.selectionEnd, box.selectionEnd, "start");
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

// Active time. It also keeps the task ours.

let activeMs = 0;
let activeAt = Date.now();
let renewedAt = Date.now();

function noteActivity() {
  activeMs += Math.min(Date.now() - activeAt, IDLE_AFTER_MS);
  activeAt = Date.now();
  const [form] = all("[data-renew]");
  if (form && activeAt - renewedAt > RENEW_AFTER_MS) {
    renewedAt = activeAt;
    fetch(form.dataset.renew, { method: "POST", body: new FormData(form) }).catch(() => {});
  }
}

for (const type of ["keydown", "input", "pointerdown", "scroll"]) on(type, noteActivity);

// A move, and the task that comes after it

let sentDrafts = [];
let resending;

on("htmx:configRequest", ({ detail }) => {
  if (!isMove(detail)) return;
  noteActivity();
  detail.parameters.seconds = activeMs / 1000;
  sentDrafts = [...detail.elt.querySelectorAll("[data-draft]")].map(draftKey);
});

// Sending twice is safe, so a move that got no answer is sent until it does.
on("htmx:sendError", ({ detail }) => {
  if (!isMove(detail)) return;
  const button = detail.requestConfig.triggeringEvent?.submitter;
  clearTimeout(resending);
  resending = setTimeout(() => button?.isConnected && button.click(), RESEND_AFTER_MS);
});

function begin() {
  restoreDrafts();
  const [first] = all("[data-focus]");
  if (first) moveTo(first);
}

on("htmx:afterSettle", ({ target }) => {
  if (target !== bench) return;
  if (!byId("refusal")) {
    for (const key of sentDrafts) localStorage.removeItem(key);
    activeMs = 0;
    activeAt = renewedAt = Date.now();
    scrollTo(0, 0);
  }
  sentDrafts = [];
  byId("announcer").textContent = byId("done").textContent;
  begin();
});

on("DOMContentLoaded", () => setTimeout(begin)); // once htmx listens
