// Conveniences only: every page works without the scripts. The other scripts build on this one.
"use strict";

const LOOK_MILLISECONDS = 15000;
// Looking for new mail counts as use of the session, so it stops when nobody is there.
const AWAY_MILLISECONDS = 15 * 60000;
// Two taps that end this close together, in time and on the screen, are one double tap.
const DOUBLE_TAP_MILLISECONDS = 400;
const DOUBLE_TAP_PIXELS = 40;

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

// The second half of a double click or tap would press whatever button has come to lie there, even
// on the next page. A browser counts clicks, but not always taps, so those are timed here.
function ignoreSecondPress() {
  let tap = null;
  addEventListener("pointerup", ({ pointerType, timeStamp, clientX: x, clientY: y }) => {
    tap = pointerType === "mouse" ? null : { time: performance.timeOrigin + timeStamp, x, y };
  }, true);
  function isSecondTap() {
    const first = JSON.parse(sessionStorage.getItem("tap"));
    const second = first && Math.abs(tap.time - first.time) < DOUBLE_TAP_MILLISECONDS &&
      Math.hypot(tap.x - first.x, tap.y - first.y) < DOUBLE_TAP_PIXELS;
    // A tap that is ignored does not prolong the wait, so a run of quick taps is never locked out.
    if (!second) sessionStorage.setItem("tap", JSON.stringify(tap));
    return second;
  }
  addEventListener("click", (event) => {
    // A click that comes from a key has the count 0.
    const second = event.detail > 0 && (tap ? isSecondTap() : event.detail > 1);
    if (!second || !event.target.closest("form[method=post] :is(button, .button)")) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}

function takeClick(event) {
  if (event.target.closest("#more")) {
    event.preventDefault();
    history.replaceState(null, "", event.target.closest("#more").href);
    renewLive();
  } else if (event.target.closest(".dismiss")) {
    event.target.closest(".notice").remove();
  }
}

document.documentElement.classList.add("script");
const parts = new Set(all(".pending").map((line) => line.closest("[data-part]").dataset.part));
parts.forEach(fillIn);
ignoreSecondPress();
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
