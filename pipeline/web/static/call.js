// Every screen works without this script. It sends forms without a reload, so that the board does
// not flicker and the focus stays where it was.
"use strict";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
let sent = Promise.resolve(); // forms are sent one at a time, in the order pressed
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
  main.querySelector("[data-show] + table")?.scrollIntoView({ block: "nearest" });
  byId("spoken").textContent = [...main.querySelectorAll("[data-speak]")].at(-1)?.textContent ?? "";
  ready();
}

function ready() {
  byId("full-screen")?.toggleAttribute("hidden", !document.fullscreenEnabled);
}

main.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target: form, submitter: button } = event;
  if (button?.ariaDisabled === "true") return;
  const extra = button?.name ? [[button.name, button.value]] : [];
  sent = sent.then(async () => {
    // A ball may be tapped before the last has been answered, and then goes with the new form.
    const current = form.isConnected ? form : byId(form.id);
    if (!current) return;
    main.ariaBusy = "true";
    const query = new URLSearchParams([...new FormData(current), ...extra]);
    const isGet = current.method === "get";
    const loaded = await (isGet ? load(`${current.action}?${query}`) : post(current, extra));
    show(loaded);
    main.ariaBusy = null;
  });
});

main.addEventListener("change", ({ target: input }) => {
  if (!input.dataset.edit) return;
  sent = sent.then(async () => {
    if (input.isConnected) show(await post(input.form, [["edit", input.dataset.edit]]), true);
  });
});

main.addEventListener("click", (event) => {
  if (event.target.id === "full-screen") {
    if (document.fullscreenElement) document.exitFullscreen();
    else main.requestFullscreen();
  }
});

// An earlier address is another answer, which only the server can draw.
addEventListener("popstate", () => location.pathname === shownAt || location.reload());
main.querySelector("[data-first]")?.focus();
ready();
