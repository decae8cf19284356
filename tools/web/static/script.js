// Conveniences only: every page works without the scripts. The other scripts build on this one.
"use strict";

const LOOK_MILLISECONDS = 15000;
// Looking for new mail counts as use of the session, so it stops when nobody is there.
const AWAY_MILLISECONDS = 15 * 60000;

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const pageOf = async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html");

function replaceFrom(page, id) {
  const fresh = page?.getElementById(id);
  if (fresh) document.getElementById(id).replaceWith(fresh);
}

// This page again, as the server now has it, with one of its slow parts worked out.
async function fetchPart(part) {
  const address = new URL(location.href);
  address.searchParams.set("part", part);
  const reply = await fetch(address);
  // The session has ended, and the page itself will ask for the password.
  if (reply.status === 403) location.reload();
  return pageOf(reply);
}

async function fillIn(part) {
  const places = all(`[data-part="${part}"]`);
  const waiting = places.flatMap((place) => all(".pending", place));
  waiting.forEach((line) => line.classList.add("working"));
  const page = await fetchPart(part).catch(() => null);
  waiting.forEach((line) => line.classList.remove("working"));
  places.forEach((place) => replaceFrom(page, place.id));
}

// How the part of a page that follows the mailbox is renewed. A fetched page is shown only if
// `stamp` gives the same before and after.
const live = {
  stamp: () => 0,
  show(page) {
    const [old, fresh] = [document, page].map((root) => root.getElementById("live"));
    if (fresh.textContent.replace(/\s/g, "") === old.textContent.replace(/\s/g, "")) return;
    const focused = old.contains(document.activeElement) && document.activeElement.href;
    const place = scrollY;
    old.replaceWith(fresh);
    scrollTo(0, place);
    all("a", fresh).find((link) => link.href === focused)?.focus({ preventScroll: true });
  },
};

async function renewLive() {
  const [stamp, address] = [live.stamp(), location.href];
  const page = await fetchPart("live");
  if (stamp !== live.stamp() || address !== location.href) return;
  if (page.title !== document.title || !page.getElementById("live")) return location.reload();
  all("#live > [role=status]").forEach((status) => status.remove());
  // Another job may have started by now, but nobody is following that one.
  all("#live > .working", page).forEach((status) => status.remove());
  const problems = all("#live > .wrong", page).map((problem) => problem.parentNode.removeChild(problem));
  live.show(page);
  document.getElementById("live").prepend(...problems);
}

// Shows what a job has brought in, once it is over.
async function followJob() {
  for (let wait = 200; (await fetch("progress")).status === 200; wait = Math.min(wait * 1.5, 3000))
    await pause(wait);
  await renewLive();
}

function watchForMail() {
  let used = Date.now();
  let looking = false;
  async function look() {
    if (looking || document.hidden || Date.now() - used > AWAY_MILLISECONDS) return;
    looking = true;
    await fetch("catch-up").then(followJob).catch(() => null);
    looking = false;
  }
  for (const kind of ["pointerdown", "pointermove", "keydown", "visibilitychange"])
    addEventListener(kind, () => (used = Date.now()));
  addEventListener("visibilitychange", look);
  setInterval(look, LOOK_MILLISECONDS);
}

// A switch, a tab or a change by way of its preview leads back to the same page. It opens where it
// was left, unless it has a problem to show.
function keepPlace(filled) {
  const subjectOf = (url) => [url.pathname, url.searchParams.get("id"), url.searchParams.get("name")].join();
  const subject = subjectOf(new URL(location.href));
  if (document.getElementById("preview") || !document.querySelector("#notices.floating")) return;
  const left = JSON.parse(sessionStorage.getItem("place"));
  sessionStorage.removeItem("place");
  if (left?.subject === subject && !document.querySelector("[aria-invalid]")) {
    scrollTo(0, left.top);
    const reached = scrollY;
    filled.then(() => reached < left.top && scrollTo(0, left.top));
  }
  const remember = () => sessionStorage.setItem("place", JSON.stringify({ subject, top: scrollY }));
  addEventListener("submit", (event) => setTimeout(() => event.defaultPrevented || remember()));
  addEventListener("click", (event) => event.target.closest(".tabs a, .why a") && remember());
}

// On a message's page, "next" and "back" follow the list that it was opened from.
function followList() {
  const links = () => all(".mails a").map((link) => link.href);
  addEventListener("click", (event) => {
    if (event.target.closest(".mails a"))
      sessionStorage.setItem("list", JSON.stringify({ address: location.href, links: links() }));
    if (event.target.closest("#waiting .what")) sessionStorage.removeItem("list");
  });
  const opened = JSON.parse(sessionStorage.getItem("list"));
  const idOf = (link) => new URL(link).searchParams.get("id");
  const index = opened?.links.findIndex((link) => idOf(link) === idOf(location.href)) ?? -1;
  if (index < 0 || !document.getElementById("list")) return;
  document.getElementById("list").href = opened.address;
  for (const [relation, link] of [["prev", opened.links[index - 1]], ["next", opened.links[index + 1]]]) {
    const button = document.querySelector(`.neighbours [rel=${relation}]`);
    if (link) button.href = link;
    else button.removeAttribute("href");
  }
}

function takeClick(event) {
  // The second half of a double click would press whatever button has come to lie there.
  if (event.detail > 1 && event.target.closest("form[method=post] :is(button, .button)")) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target.closest("#more")) {
    event.preventDefault();
    history.replaceState(null, "", event.target.closest("#more").href);
    renewLive();
  } else if (event.target.closest(".dismiss")) {
    event.target.closest(".notice").remove();
  }
}

document.documentElement.classList.add("script");
const parts = new Set(all(".pending").map((line) => line.closest("[data-part]").dataset.part));
keepPlace(Promise.all([...parts].map(fillIn)));
followList();
if (document.querySelector("#live .working")) followJob();
if (document.querySelector("#waiting, #live .mails")) watchForMail();
for (const output of all("output[for]")) {
  const slider = document.getElementById(output.htmlFor);
  slider.addEventListener("input", () => (output.value = slider.value));
}
addEventListener("click", takeClick, true);
addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.getElementById("cancel")?.click();
});
// A page that Back brings out of the browser's memory may be out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());
