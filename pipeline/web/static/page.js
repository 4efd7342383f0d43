// Every screen works without this script. It sends the form without a reload, so that the focus
// stays where it was; it follows the progress of long work; and it keeps what has been typed.
"use strict";

const question = () => byId("question");
const underWay = new Set(); // what has been pressed, and is not yet answered
let typing; // the timer of the next preview
let drawn; // the entries of the form, as the server last drew it
let asked; // and those that were last sent as a question
let shownAt = location.pathname;

// What the user has entered, as text that can be compared and stored.
function entriesOf(form) {
  const isEntry = ([name, value]) =>
    typeof value === "string" && !["_xsrf", "press", "corrects"].includes(name);
  return JSON.stringify([...new FormData(form)].filter(isEntry));
}

// Drafts go by address. A tab has its own, and a new tab starts from the latest of any.
function inStorage(action) {
  return ["sessionStorage", "localStorage"].map((name) => {
    try {
      return action(window[name]);
    } catch {
      return null; // it is full, or the browser allows none
    }
  });
}
const draftOf = (path) => inStorage((store) => store.getItem(`draft ${path}`)).find(Boolean);
const forgetDraft = (path) => inStorage((store) => store.removeItem(`draft ${path}`));
const screenPath = () => question().getAttribute("action");

// Say whether the answer still fits the form. Entries that no answer holds are kept as a draft.
function noteEntries(wereChanged) {
  if (!question()) return;
  const entries = entriesOf(question());
  const stale = byId("stale");
  if (stale) stale.hidden = entries === drawn && !("wasStale" in stale.dataset);
  if (stale?.hidden) {
    forgetDraft(shownAt);
    // A night is in its list from now on, and the empty screen is for another.
    const isListed = [asked, entries].includes(draftOf(screenPath()));
    if ("kept" in question().dataset && isListed) forgetDraft(screenPath());
  } else if (wereChanged) {
    for (const path of byId("example") ? [shownAt, screenPath()] : [shownAt]) {
      forgetDraft(path);
      inStorage((store) => store.setItem(`draft ${path}`, entries));
    }
  }
}

function post(form, extra = []) {
  const body = new FormData(form);
  for (const [name, value] of extra) body.set(name, value);
  return fetchScreen(form.getAttribute("action"), { method: "POST", body });
}

function moveTo(response) {
  const address = new URL(response.url).pathname;
  if (!response.redirected || address === shownAt) return;
  const isNew = shownAt === screenPath();
  if (!isNew) forgetDraft(shownAt); // the new answer has those entries
  // Going back to the form from which a night was made would plan it a second time.
  if (isNew && "kept" in question().dataset) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  shownAt = address;
}

function show({ page }, isEdit = false) {
  const { id: focused, selectionStart, selectionEnd } = document.activeElement;
  const open = [...main.querySelectorAll("details[open], .more :checked")];
  main.replaceChildren(...page.querySelector("main").childNodes);
  main.className = page.querySelector("main").className;
  document.title = page.title;
  for (const { id, checked } of open) byId(id)?.setAttribute(checked ? "checked" : "open", "");

  const news = main.querySelector("[aria-invalid]") ?? main.querySelector("[data-focus]");
  const fallback = focused.startsWith("remove-") ? "add-row" : focused && "go";
  const target = (isEdit ? null : news) ?? byId(focused) ?? byId(fallback);
  target?.focus({ preventScroll: target !== news });
  if (target?.id === focused && target.selectionStart != null) {
    target.setSelectionRange(selectionStart, selectionEnd);
  }
  byId("spoken").textContent = main.querySelector("[data-speak]")?.textContent ?? "";
  drawn = question() && entriesOf(question());
  noteEntries(isEdit);
  followProgress();
}

// What came of a question. A form that has been changed since it was asked stays, and so does the
// focus in it.
function showOutcome(loaded) {
  const outcome = loaded.page.getElementById("answer");
  const its = outcome && entriesOf(loaded.page.getElementById("question"));
  const isAsAsked = outcome && [asked, its].includes(entriesOf(question()));
  if (!outcome || isAsAsked) return show(loaded);
  outcome.prepend(...loaded.page.querySelectorAll("#question .error"));
  for (const each of question().querySelectorAll(".error")) each.remove();
  const hadFocus = byId("answer").contains(document.activeElement);
  drawn = its;
  byId("answer").replaceWith(outcome);
  byId("send").replaceWith(loaded.page.getElementById("send"));
  const news = outcome.querySelector("[data-focus]");
  if (hadFocus) news?.focus();
  else byId("spoken").textContent = news?.textContent ?? "";
  noteEntries(true);
  followProgress();
}

async function followProgress() {
  const progress = byId("progress");
  while (progress?.isConnected) {
    const loaded = await fetchScreen(progress.dataset.wait);
    const newer = loaded?.page.getElementById("progress");
    if (!loaded) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    else if (!newer) return inTurn(() => progress.isConnected && showOutcome(loaded));
    else if (progress.isConnected) {
      byId("answer-title").textContent = loaded.page.getElementById("answer-title").textContent;
      progress.replaceChildren(...newer.childNodes);
    }
  }
}

// Have the form drawn again. If it is typed in meanwhile, that reply is dropped and it is sent anew.
async function edit(what) {
  const state = () => {
    const files = [...question().querySelectorAll("[type=file]")].map((input) => input.value);
    return entriesOf(question()) + files;
  };
  while (question()) {
    const before = state();
    const loaded = await post(question(), [["edit", what]]);
    if (!loaded) return;
    if (state() === before) return show(loaded, true);
  }
}

async function ask(form, extra) {
  if (form === question()) asked = entriesOf(form);
  const loaded = await post(form, extra);
  if (!loaded) return;
  moveTo(loaded.response);
  showOutcome(loaded);
}

main.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (form.hasAttribute("target")) return; // it opens a page to print
  event.preventDefault();
  const isEdit = button?.name === "edit";
  const kind = isEdit ? "edit" : button?.id === "cancel" ? "cancel" : "ask";
  if (button?.ariaDisabled === "true" || underWay.has(kind)) return;
  underWay.add(kind);
  clearTimeout(typing);
  const extra = button?.name ? [[button.name, button.value]] : [];
  const step = () => (isEdit ? edit(button.value) : ask(kind === "ask" ? question() : form, extra));
  inTurn(step).then(() => underWay.delete(kind));
});

main.addEventListener("click", (event) => {
  const paper = event.target.matches("[data-print]") && window.open(event.target.href);
  if (!paper) return;
  event.preventDefault();
  paper.addEventListener("load", () => paper.print());
});

main.addEventListener("change", ({ target: input }) => {
  const { edit: what, onlyFor, tooLarge } = input.dataset;
  if (!what || (onlyFor && input.value !== onlyFor)) return;
  if (isTooLarge(input)) {
    input.value = "";
    input.parentNode.querySelector(".error")?.remove();
    const error = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
    error.textContent = tooLarge;
    input.parentNode.append(error);
    return;
  }
  inTurn(() => input.isConnected && edit(what));
});

main.addEventListener("input", ({ target: box }) => {
  if (box.form === question()) noteEntries(true);
  if (!box.dataset.preview) return;
  // Only the preview and its error are replaced, so that nothing disturbs the typing.
  clearTimeout(typing);
  typing = setTimeout(inTurn, 400, async () => {
    const loaded = box.isConnected && (await post(box.form, [["edit", box.dataset.preview]]));
    const preview = loaded && loaded.page.getElementById("preview");
    if (!preview) return;
    const error = loaded.page.getElementById(`${box.id}-error`);
    byId(`${box.id}-error`)?.remove();
    box.ariaInvalid = error && "true";
    if (error) box.parentNode.append(error);
    byId("preview").replaceChildren(...preview.childNodes);
    noteEntries(true);
  });
});

// The server draws a draft whole, with its rows and its kind of card. Until then the form is hidden.
async function restore(draft) {
  const form = question();
  const body = new FormData();
  for (const name of ["_xsrf", "corrects"]) body.set(name, form.elements[name].value);
  for (const [name, value] of [...JSON.parse(draft), ["edit", "draft"]]) body.append(name, value);
  const loaded = await fetchScreen(screenPath(), { method: "POST", body });
  if (loaded?.response.ok) show(loaded, true);
  else form.parentNode.hidden = false;
}

// An earlier address is another answer, which only the server can draw.
addEventListener("popstate", () => location.pathname === shownAt || location.reload());
if (question()) {
  drawn = entriesOf(question());
  const draft = draftOf(shownAt);
  if (draft && draft !== drawn) {
    question().parentNode.hidden = true;
    inTurn(() => restore(draft));
  } else noteEntries(false);
  followProgress();
}
