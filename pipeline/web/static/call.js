// The screens that call a game. Calling and checking work without this script. It sends each press
// without a reload, keeps every window up to date, and adds the timer, the voice and the keys.
"use strict";

// ---- Drawing what the server sent

// Changes only what differs, so that the focus, half-typed text and a half-made click all outlast it.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.hasAttribute("data-own")) return;
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    const isTyped = name === "value" && old.matches("input:not([type])");
    if (!isTyped && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const chosen = old.matches("select") && old.querySelector("[selected]")?.value;
  let next = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const match = child.id ? [...old.children].find((each) => each.id === child.id) : !next?.id && next;
    if (match?.nodeName === child.nodeName) {
      while (next && next !== match) next = removed(next);
      next = match.nextSibling;
      patch(match, child);
    } else old.insertBefore(child, next);
  }
  while (next) next = removed(next);
  const chosenNow = chosen && old.querySelector("[selected]")?.value;
  if (chosenNow && chosenNow !== chosen) old.value = chosenNow;
}

function removed(node) {
  const next = node.nextSibling;
  node.remove();
  return next;
}

function warn(text) {
  const missed = byId("missed");
  if (!missed) return;
  missed.textContent = text;
  missed.hidden = !text;
}

// Draws the screen at an address, and says whether it could.
async function load(address, options) {
  const page = (await fetchScreen(address, options))?.page;
  if (!page) return false;
  if (!page.getElementById("live")) {
    warn(page.querySelector(".lead").textContent);
    return false;
  }
  const [call, verdict] = [latestCall(), byId("verdict")?.textContent];
  patch(main, page.querySelector("main"));
  document.title = page.title;
  if (latestCall() !== call) {
    byId("spoken").textContent = byId("latest").dataset.say;
    if (timer) setTimer(true); // whoever drew it, the players get the whole time to mark it
  }
  if (byId("verdict") && byId("verdict").textContent !== verdict) {
    byId("spoken").textContent = byId("verdict").textContent;
    setTimer(false);
  }
  return true;
}

const latestCall = () => byId("count").textContent + byId("latest").dataset.say;

// ---- Presses

const waiting = new Set(); // what has been pressed and not yet answered
let isStale = false; // the server refused a press, so those behind it were made on an old screen too

function press(form, button) {
  const body = new FormData(form, button);
  const name = JSON.stringify([...body].filter(([key]) => !["_xsrf", "seen"].includes(key)));
  if (waiting.has(name)) return;
  if (!["draw", "sell"].includes(button.id)) setTimer(false);
  const file = form.querySelector("[type=file]");
  if (isTooLarge(file)) return warn(file.dataset.tooLarge);
  for (const box of form.querySelectorAll("[data-once]")) box.value = "";

  const followsAnother = waiting.size > 0;
  if (!followsAnother) {
    isStale = false;
    warn("");
  }
  waiting.add(name);
  const task = () => {
    // A quick caller is ahead of the screen only by presses of their own, which is no mistake.
    if (followsAnother) body.set("seen", byId("calling").elements.seen.value);
    return isStale || send(form, button, body);
  };
  inTurn(task).then(() => waiting.delete(name));
}

async function send(form, button, body) {
  const [call, action] = [latestCall(), body.get("do") ?? ""];
  const isDrawn = await (form.method === "get"
    ? load(`${form.action}?${new URLSearchParams(body)}`)
    : load(form.action, { method: "POST", body }));
  // The error of a card stays for as long as the card is on show, so it may not be this press's.
  const error = main.querySelector(`[id$="-error"]${button.id === "check" ? "" : ":not(#card-error)"}`);
  isStale = !isDrawn || error?.id === "-error";
  if (isStale || error) {
    setTimer(false);
    if (!isDrawn) return;
    byId("spoken").textContent = error.textContent;
    if (waiting.size > 1 && !isStale) warn(`${byId("missed").textContent} ${error.textContent}`);
    return;
  }
  for (const box of form.querySelectorAll("input:not([type], [data-once])")) {
    if (box.value === body.get(box.name)) box.value = "";
  }
  if (/^(draw|tap|type)/.test(action) && latestCall() !== call) say(byId("latest").dataset.say);
  if (/^(game|stage)/.test(action)) scrollTo(0, 0);
  if (action === "check") byId("verdict")?.scrollIntoView({ block: "nearest" });
  const isNextPressed = button.id === "next" && document.activeElement === button;
  if (isNextPressed || document.activeElement === document.body) focusOnDraw();
}

const focusOnDraw = () => byId("draw")?.focus({ preventScroll: true });

main.addEventListener("submit", (event) => {
  if (!byId("live")) return;
  event.preventDefault();
  if (event.submitter.ariaDisabled !== "true") press(event.target, event.submitter);
});

// ---- Following the other windows, and noticing that the server has gone or come back

function catchUp(version) {
  inTurn(() => version === byId("live").dataset.version || load(location.pathname));
}

function follow() {
  const socket = new WebSocket(`ws://${location.host}${byId("live").dataset.address}/changes`);
  socket.onopen = () => (byId("offline").hidden = true);
  socket.onmessage = ({ data }) => catchUp(data);
  socket.onclose = () => {
    byId("offline").hidden = false;
    setTimer(false);
    setTimeout(follow, RETRY_MS);
  };
}

// ---- The timer. It pauses for a claim, for any other press and for any error.

let timer = null;

function setTimer(isOn) {
  clearTimeout(timer);
  const runs = isOn && byId("draw").ariaDisabled !== "true";
  timer = runs ? setTimeout(() => byId("draw").click(), 1000 * byId("seconds").value) : null;
  if (byId("timer")) byId("timer").textContent = runs ? "Pause the timer" : "Start the timer";
}

// ---- The voice. Others than the computer's own would send the calls over the network.

const localVoices = () => window.speechSynthesis?.getVoices().filter((each) => each.localService) ?? [];

function listVoices() {
  const voices = localVoices().map((each) => new Option(`${each.name} (${each.lang})`, each.voiceURI));
  const silence = new Option(voices.length ? "No voice" : "No local voice found", "");
  byId("voice").replaceChildren(silence, ...voices);
  restoreChoice(byId("voice"));
}

function restoreChoice(select) {
  const kept = localStorage.getItem(`bingo-${select.id}`);
  if ([...select.options].some((each) => each.value === kept)) select.value = kept;
}

function say(text) {
  const voice = localVoices().find((each) => each.voiceURI === byId("voice").value);
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
}

// ---- Keys

function onKey(event) {
  const isInBox = event.target.matches("input, select");
  if (event.key === "Escape") return focusOnDraw();
  if (isInBox || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const key = event.key.toLowerCase();
  const box = byId({ b: "typed", c: "card" }[key]);
  const button = [...main.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (box || button) event.preventDefault();
  box?.focus();
  button?.click();
}

// ---- Setting up whichever screen this is

function offer(id, action) {
  byId(id)?.removeAttribute("hidden");
  byId(id)?.addEventListener("click", action);
}

// All of the document goes to full screen, so that the warning about the server goes with it.
if (document.fullscreenEnabled) {
  offer("full-screen", () =>
    document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen(),
  );
}
offer("print", () => print());
if (byId("live")) follow();

if (byId("calling")) {
  byId("helpers").hidden = false;
  offer("timer", () => setTimer(!timer));
  byId("helpers").addEventListener("change", ({ target }) => {
    localStorage.setItem(`bingo-${target.id}`, target.value);
    if (timer) setTimer(true);
  });
  byId("card")?.addEventListener("focus", () => setTimer(false));
  byId("projector").addEventListener("click", (event) => {
    if (open(event.target.href, "projector", "popup,width=1280,height=720")) event.preventDefault();
  });
  restoreChoice(byId("seconds"));
  listVoices();
  window.speechSynthesis?.addEventListener("voiceschanged", listVoices);
  addEventListener("keydown", onKey);
  focusOnDraw();
}

// The form that starts a game is kept in its address, so Back, a reload and a copy all have it whole.
if (byId("starting")) {
  const address = (...names) =>
    `/call?${new URLSearchParams(names.filter(byId).map((name) => [name, byId(name).value]))}`;
  const keep = () => history.replaceState(null, "", address("set", "pattern", "sold"));
  byId("starting").addEventListener("input", ({ target }) =>
    target.id === "set" ? location.replace(`${address("set")}#set`) : keep(),
  );
  if (location.hash === "#set") byId("set").focus();
  keep();
}

// A screen that Back brings out of the browser's memory is out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
