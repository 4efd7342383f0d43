// Every screen works without this script. It sends forms without a reload, so that the
// focus stays where it was, and it follows the progress of long work.
"use strict";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
let sent = Promise.resolve(); // forms are sent one at a time, in the order pressed
let typing; // the timer of the next preview
let changedForm; // the last that was typed in
let shownAt = location.pathname;

async function load(address, options) {
  const response = await fetch(address, options).catch(() => null);
  byId("offline").hidden = response !== null;
  if (!response) return null;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const each of page.querySelectorAll("noscript")) each.remove();
  return page.querySelector("main") && { page, response };
}

function post(form, extra) {
  const body = new FormData(form);
  for (const [name, value] of extra) body.set(name, value);
  return load(form.action, { method: "POST", body });
}

function show(loaded, isEdit = false) {
  if (!loaded) return;
  const { page, response } = loaded;
  const focused = document.activeElement.id;
  const open = [...main.querySelectorAll("details[open]")].map((each) => each.id);
  main.replaceChildren(...page.querySelector("main").childNodes);
  main.className = page.querySelector("main").className;
  document.title = page.title;
  for (const id of open) byId(id)?.setAttribute("open", "");
  const address = new URL(response.url).pathname;
  if (response.redirected && address !== location.pathname) history.pushState(null, "", address);
  shownAt = location.pathname;

  const news = main.querySelector("[aria-invalid]") ?? main.querySelector("[data-focus]");
  const fallback = focused.startsWith("remove-") ? "#add-row" : "[data-first]";
  const target = (isEdit ? null : news) ?? byId(focused) ?? main.querySelector(fallback);
  target?.focus({ preventScroll: target.id === focused && target !== news });
  byId("spoken").textContent = [...main.querySelectorAll("[data-speak]")].at(-1)?.textContent ?? "";
  ready();
}

// The end of long work. A form that was changed in the meantime stays, and so does the focus in it.
function showOutcome(loaded) {
  const outcome = loaded?.page.getElementById("answer");
  if (!outcome || !changedForm?.isConnected) return show(loaded);
  outcome.prepend(...loaded.page.querySelectorAll("#question .error"));
  const hadFocus = byId("answer").contains(document.activeElement);
  byId("answer").replaceWith(outcome);
  const news = outcome.querySelector("[data-focus]");
  if (hadFocus) news?.focus();
  else byId("spoken").textContent = news?.textContent ?? "";
  ready();
}

async function followProgress() {
  const progress = byId("progress");
  const loaded = progress && (await load(progress.dataset.wait));
  if (!loaded || !progress.isConnected) return;
  const newer = loaded.page.getElementById("progress");
  if (!newer) return showOutcome(loaded);
  byId("answer-title").textContent = loaded.page.getElementById("answer-title").textContent;
  progress.replaceWith(newer);
  followProgress();
}

function ready() {
  followProgress();
}

main.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter: button } = event;
  if (button?.ariaDisabled === "true") return;
  const extra = button?.name ? [[button.name, button.value]] : [];
  clearTimeout(typing);
  sent = sent.then(async () => {
    // A ball may be tapped before the last has been answered, and then goes with the new form.
    const current = form.isConnected ? form : byId(form.id);
    if (!current) return;
    main.ariaBusy = "true";
    const query = new URLSearchParams([...new FormData(current), ...extra]);
    const isGet = current.method === "get";
    const loaded = await (isGet ? load(`${current.action}?${query}`) : post(current, extra));
    if (button?.id === "cancel") showOutcome(loaded);
    else show(loaded);
    main.ariaBusy = null;
  });
});

main.addEventListener("input", ({ target }) => (changedForm = target.form));

main.addEventListener("change", ({ target: input }) => {
  if (!input.dataset.edit) return;
  const isTooLarge = input.files?.[0]?.size > Number(input.dataset.most);
  if (isTooLarge) {
    input.value = "";
    input.parentNode.querySelector(".error")?.remove();
    const error = Object.assign(document.createElement("p"), { className: "error", role: "alert" });
    error.textContent = input.dataset.tooLarge;
    input.parentNode.append(error);
    return;
  }
  sent = sent.then(async () => {
    if (input.isConnected) show(await post(input.form, [["edit", input.dataset.edit]]), true);
  });
});

// Only the preview and its error are replaced, so that nothing disturbs the typing.
main.addEventListener("input", ({ target: box }) => {
  if (!box.dataset.preview) return;
  clearTimeout(typing);
  typing = setTimeout(async () => {
    const loaded = await post(box.form, [["edit", box.dataset.preview]]);
    if (!loaded || !box.isConnected) return;
    const error = loaded.page.getElementById(`${box.id}-error`);
    byId(`${box.id}-error`)?.remove();
    box.ariaInvalid = error && "true";
    if (error) box.parentNode.append(error);
    byId("preview").replaceChildren(...loaded.page.getElementById("preview").childNodes);
  }, 400);
});

main.addEventListener("click", (event) => {
  if (event.target.matches("[data-print]")) {
    const paper = window.open(event.target.href);
    if (!paper) return;
    event.preventDefault();
    paper.addEventListener("load", () => paper.print());
  }
});

// An earlier address is another answer, which only the server can draw.
addEventListener("popstate", () => location.pathname === shownAt || location.reload());
ready();
