// This script keeps a room's page up to date. The server sends the room's version number whenever it changes, and the
// script then fetches the page again and swaps in the element #live. Without the script the page works by reloading.
"use strict";

const retryDelayMs = 2000;
// The page is not updated for this long after a button is pressed, and after it is released.
const pressHoldMs = 3000;
const releaseHoldMs = 100;
// It is also left alone while the browser loads the next one. If rights must be renewed, that may take over a minute.
const leaveHoldMs = 90000;

// These are the times at which those holds end.
let pressedUntil = 0;
let leavingUntil = 0;

// Only one refresh runs at a time. If another is asked for meanwhile, it runs afterwards.
let refreshing = false;
let refreshPending = false;

// liveElement returns the part of the page that changes. Each refresh replaces it, so it is looked up every time.
function liveElement() {
  return document.getElementById("live");
}

// The server sends no vote before the reveal, not even the viewer's own. So the tab keeps the card that it picked in
// sessionStorage, under a key for this room and this round.
function ownCardKey() {
  const { room, turn } = liveElement().dataset;
  return `card ${room} ${turn}`;
}

function rememberOwnCard(event) {
  if (event.target.id === "cards") {
    sessionStorage.setItem(ownCardKey(), event.submitter.value);
  }
}

// markOwnCard highlights the card that this tab picked, if the server has counted the vote.
function markOwnCard() {
  const voted = "voted" in liveElement().dataset;
  for (const card of document.querySelectorAll("#cards button")) {
    const picked = voted && card.value === sessionStorage.getItem(ownCardKey());
    card.setAttribute("aria-pressed", picked);
  }
}

function holdWhileLeaving() {
  leavingUntil = Date.now() + leaveHoldMs;
}

// awaitCalm waits until changing the page cannot lose a click. A button that is swapped out while it is pressed gets no
// click, and a reload cancels a form or another reload that is on its way.
async function awaitCalm() {
  while (Date.now() < Math.max(pressedUntil, leavingUntil)) {
    await new Promise((resolve) => setTimeout(resolve, releaseHoldMs));
  }
}

// replaceLiveElement takes #live from a new copy of the page, and keeps the keyboard's focus where it was.
function replaceLiveElement(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("live");
  if (fresh.dataset.turn !== liveElement().dataset.turn) {
    document.getElementById("notices")?.remove(); // They were about the round that is over.
  }
  const focusedId = document.activeElement?.id;
  liveElement().replaceWith(fresh);
  document.getElementById(focusedId)?.focus({ preventScroll: true });
  markOwnCard();
}

// fetchRoom fetches the page again and shows what has changed. It throws if the server is down or failing.
async function fetchRoom() {
  const response = await fetch(location.href, { headers: { "X-Live": "1" } });
  if (response.status >= 500) {
    throw new Error(`the server answered ${response.status}`);
  }
  const html = await response.text();
  await awaitCalm();
  if (!response.ok) {
    // Rights that have expired are renewed by a redirect to the tracker, which fetch cannot follow but a reload can.
    holdWhileLeaving();
    location.reload();
    return;
  }
  replaceLiveElement(html);
}

// refresh brings the page up to date, and keeps trying until that works.
async function refresh() {
  if (refreshing) {
    refreshPending = true;
    return;
  }
  refreshing = true;
  refreshPending = false;
  try {
    await fetchRoom();
  } catch {
    setTimeout(refresh, retryDelayMs);
  }
  refreshing = false;
  if (refreshPending) {
    refresh();
  }
}

// listen refreshes the page whenever the server reports another version than the one that is shown.
function listen() {
  const events = new EventSource(`room-events?id=${liveElement().dataset.room}`);
  events.onmessage = (event) => {
    if (event.data !== liveElement().dataset.version) {
      refresh();
    }
  };
  events.onerror = () => {
    // The browser reconnects by itself after a lost connection, but gives up if the server answers with an error.
    if (events.readyState === EventSource.CLOSED) {
      setTimeout(reconnect, retryDelayMs);
    }
  };
}

function reconnect() {
  refresh();
  listen();
}

// forgetLateForm removes the parameter "late" from the address, so that a reload does not bring its notice back.
function forgetLateForm() {
  const address = new URL(location.href);
  address.searchParams.delete("late");
  history.replaceState(null, "", address);
}

document.addEventListener("pointerdown", () => (pressedUntil = Date.now() + pressHoldMs));
document.addEventListener("pointerup", () => (pressedUntil = Date.now() + releaseHoldMs));
document.addEventListener("pointercancel", () => (pressedUntil = 0));
document.addEventListener("submit", holdWhileLeaving);
window.addEventListener("pageshow", () => (leavingUntil = 0)); // The back button may bring this very page back.
document.addEventListener("submit", rememberOwnCard);
forgetLateForm();
markOwnCard();
listen();
