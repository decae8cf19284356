// What a browser tab carries from one page to the next: the place on the page, the list that a
// message was opened from, the notice with Undo, and the way back from a preview.
"use strict";

// The page, and the message or folder that it is about. Its tabs and filters make no difference.
function subjectOf(address) {
  const { pathname, searchParams } = new URL(address);
  return [pathname, searchParams.get("id"), searchParams.get("name")].join();
}

const thisSubject = subjectOf(location.href);
const isPreview = Boolean(document.getElementById("preview"));
const arrival = performance.getEntriesByType("navigation")[0]?.type;

// Leaves a value for the next page, which gets it only if it is about the same subject.
const leave = (name, value, subject = thisSubject) =>
  sessionStorage.setItem(name, JSON.stringify({ subject, value }));

function take(name) {
  const left = JSON.parse(sessionStorage.getItem(name));
  sessionStorage.removeItem(name);
  return left?.subject === thisSubject ? left.value : null;
}

// A switch, a tab or a change by way of its preview leads back to the same page. It opens where it
// was left, unless it has a problem to show.
function keepPlace() {
  if (!document.querySelector("#notices.floating")) return;
  const parts = () => all("[data-part]");
  const left = take("place");
  if (left && !document.querySelector("[aria-invalid]")) {
    // Until a slow part is filled in, it takes up the room that it had before. Otherwise all that
    // lies below it would be in the wrong place at first.
    for (const part of parts().filter((one) => one.querySelector(".pending")))
      part.style.minHeight = `${left.heights?.[part.id] ?? 0}px`;
    scrollTo(0, left.top);
  }
  const remember = () => leave("place", {
    top: scrollY,
    heights: Object.fromEntries(parts().map((part) => [part.id, part.getBoundingClientRect().height])),
  });
  addEventListener("submit", (event) => setTimeout(() => event.defaultPrevented || remember()));
  addEventListener("click", (event) => event.target.closest(".tabs a, .why a") && remember());
}

// On a message's page, "To the list", "Next" and "Back" follow the list that it was opened from.
function followList() {
  const ROW_LINKS = ".mails a, #waiting .what";
  addEventListener("click", (event) => {
    if (!event.target.closest(ROW_LINKS)) return;
    const links = all(ROW_LINKS).map((link) => link.href);
    const inbox = Boolean(event.target.closest("#waiting"));
    sessionStorage.setItem("list", JSON.stringify({ address: location.href, top: scrollY, links, inbox }));
  });
  const opened = JSON.parse(sessionStorage.getItem("list"));
  const index = opened?.links.findIndex((link) => subjectOf(link) === thisSubject) ?? -1;
  if (index < 0) return;
  const toList = document.getElementById("list");
  if (!toList) return;
  toList.href = opened.address;
  toList.addEventListener("click", () => leave("place", { top: opened.top }, subjectOf(opened.address)));
  // The inbox shrinks as it is sorted, so only the server knows a message's neighbours there.
  if (opened.inbox) return;
  for (const [relation, link] of [["prev", opened.links[index - 1]], ["next", opened.links[index + 1]]]) {
    const button = document.querySelector(`.neighbours [rel=${relation}]`);
    if (link) button.href = link;
    else button.removeAttribute("href");
  }
}

// The server sends a notice once. One that offers Undo stays until it is closed, or the user goes on
// to another subject.
function keepNotice() {
  const notices = document.getElementById("notices");
  const earlier = take("notice");
  const stayed = arrival === "reload" || document.referrer.startsWith(location.origin);
  if (earlier && stayed && !notices.firstElementChild) notices.innerHTML = earlier;
  const remember = () => leave("notice", notices.querySelector("[value=undo]") && notices.innerHTML);
  remember();
  new MutationObserver(remember).observe(notices, { childList: true });
}

// The browser's Back button leaves a preview as Cancel does, so that the form has what was typed.
function cancelIfBackFromPreview(cameBack) {
  const cancel = take("cancel");
  if (!cancel || !cameBack || isPreview) return false;
  location.replace(cancel);
  return true;
}

// A page that Back brings out of the browser's memory may be out of date.
addEventListener("pageshow", (event) => {
  if (event.persisted && !cancelIfBackFromPreview(true)) location.reload();
});
if (isPreview) {
  leave("cancel", document.getElementById("cancel").href);
  sessionStorage.removeItem("notice");
} else if (!cancelIfBackFromPreview(arrival === "back_forward")) {
  keepNotice();
  keepPlace();
  followList();
}
