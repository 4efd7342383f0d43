// What the scripts of the forms and of the caller's screen share.
"use strict";

const main = document.querySelector("main");
const byId = (id) => document.getElementById(id);
const RETRY_MS = 1000;
let sent = Promise.resolve(); // requests are sent one at a time, in the order pressed

function inTurn(step) {
  sent = sent.then(async () => {
    main.ariaBusy = "true";
    await Promise.resolve().then(step).catch(reportError);
    main.ariaBusy = null;
  });
  return sent;
}

// The screen at an address and the reply that held it, or null if none came.
async function fetchScreen(address, options) {
  const response = await fetch(address, options).catch(() => null);
  const text = await response?.text().catch(() => null);
  const page = new DOMParser().parseFromString(text ?? "", "text/html");
  for (const each of page.querySelectorAll("noscript")) each.remove();
  byId("offline").hidden = Boolean(page.querySelector("main"));
  return page.querySelector("main") && { page, response };
}

const isTooLarge = (input) => input?.files?.[0]?.size > Number(input?.dataset.most);

// The second click of a double click does nothing, even if it comes after the reply to the first,
// or another button has come under it. Nor does a key that is held down.
main.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, .button")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
main.addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea")) {
    event.preventDefault();
  }
});
