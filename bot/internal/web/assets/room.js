// This script keeps a room's page up to date. The server sends the room's version number whenever it changes, and the
// script then fetches the page again and swaps in the element #live. Without the script the page works by reloading.
"use strict";

const retryDelayMs = 2000;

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

// replaceLiveElement takes #live from a new copy of the page, and keeps the keyboard's focus where it was.
function replaceLiveElement(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const focusedId = document.activeElement?.id;
  liveElement().replaceWith(page.getElementById("live"));
  document.getElementById(focusedId)?.focus({ preventScroll: true });
  markOwnCard();
}

// fetchRoom fetches the page again and shows what has changed. It throws if the server is down or failing.
async function fetchRoom() {
  const address = new URL(location.href);
  address.searchParams.delete("late"); // The notice about a late vote goes away with the next change.
  const response = await fetch(address, { headers: { "X-Live": "1" } });
  if (response.status >= 500) {
    throw new Error(`the server answered ${response.status}`);
  }
  if (!response.ok) {
    // Rights that have expired are renewed by a redirect to the tracker, which fetch cannot follow but a reload can.
    location.reload();
    return;
  }
  replaceLiveElement(await response.text());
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

document.addEventListener("submit", rememberOwnCard);
markOwnCard();
listen();
