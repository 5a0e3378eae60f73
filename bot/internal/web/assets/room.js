// Keeps a room's page current. Without it the page still works, by reloading.
"use strict";

const live = () => document.getElementById("live");
let loading = false, again = false;

// The server sends no vote before the reveal, not even one's own, so this tab remembers it.
const cardKey = () => `card ${live().dataset.room} ${live().dataset.turn}`;

function markOwnCard() {
  for (const card of document.querySelectorAll("#cards button")) {
    card.setAttribute("aria-pressed", "voted" in live().dataset && card.value === sessionStorage.getItem(cardKey()));
  }
}

async function refresh() {
  again = loading;
  if (loading) return;
  loading = true;
  try {
    const address = new URL(location.href);
    address.searchParams.delete("late");
    const response = await fetch(address, { headers: { "X-Live": "1" } });
    if (response.status >= 500) throw new Error("the bot is in trouble");
    // Rights that ran out are renewed by a redirect, which only a whole page can follow.
    if (!response.ok) return location.reload();
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const focused = document.activeElement?.id;
    live().replaceWith(page.getElementById("live"));
    document.getElementById(focused)?.focus({ preventScroll: true });
    markOwnCard();
  } catch {
    setTimeout(refresh, 2000);
  } finally {
    loading = false;
    if (again) refresh();
  }
}

function listen() {
  const events = new EventSource(`room-events?id=${live().dataset.room}`);
  events.onmessage = event => { if (event.data !== live().dataset.version) refresh(); };
  events.onerror = () => {
    if (events.readyState === EventSource.CLOSED) setTimeout(() => { refresh(); listen(); }, 2000);
  };
}

document.addEventListener("submit", event => {
  if (event.target.id === "cards") sessionStorage.setItem(cardKey(), event.submitter.value);
});
markOwnCard();
listen();
