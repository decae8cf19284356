// Sorting with one tap or key. On the main page the row goes at once, and the server follows.
"use strict";

const BUSY_TRIES = 20;
// A busy store is reported sooner than this. A slower refusal means that the mail server is away.
const BUSY_MILLISECONDS = 10000;
// A tap this soon after the rows have shifted by themselves was meant for another row.
const SHIFT_MILLISECONDS = 400;

const list = document.getElementById("waiting");
const other = document.getElementById("other");
const rows = () => all(":scope > li:not([hidden])", list);
const rowsOf = (form) =>
  all("[name=message]", form).flatMap((field) => document.getElementById(`message-${field.value}`) ?? []);

let sending = Promise.resolve();
let unanswered = 0;
let shifted = -Infinity;

function makeCurrent(row) {
  all(".current", list).forEach((former) => former.classList.remove("current"));
  row?.classList.add("current");
}

const currentRow = () => list.querySelector(".current:not([hidden])") ?? rows()[0];

// Changes the list, and scrolls so that `row` stays where it is on the screen.
function holding(row, change) {
  const top = row?.getBoundingClientRect().top;
  change();
  if (!row?.isConnected) return;
  if (scrollY > 0) scrollBy(0, row.getBoundingClientRect().top - top);
  if (Math.abs(row.getBoundingClientRect().top - top) > 1) shifted = performance.now();
}

function isOnScreen(row) {
  const box = row.getBoundingClientRect();
  return box.bottom > 0 && box.top < innerHeight;
}

// Each tap improves the choices for the other rows. But buttons that the user may be about to press
// must not trade places, so a row on the screen is renewed only to gain a choice.
function renewChoices(row, fresh) {
  if (!isOnScreen(row) || all(".best button", fresh).length > all(".best button", row).length)
    row.querySelector(".best").replaceWith(fresh.querySelector(".best"));
  row.querySelector("[name=once]").value = fresh.querySelector("[name=once]").value;
}

function mergeRows(page) {
  const fresh = all("#waiting > li", page);
  const kept = new Set(fresh.map((row) => row.id));
  holding(rows().find((row) => kept.has(row.id) && isOnScreen(row)), () => {
    all(":scope > li", list).filter((row) => !kept.has(row.id)).forEach((row) => row.remove());
    let next = list.firstElementChild;
    for (const row of fresh) {
      const known = document.getElementById(row.id);
      if (known) renewChoices(known, row);
      else row.classList.add("arriving");
      if (known?.hidden) known.hidden = false;
      if (known && known === next) next = next.nextElementSibling;
      else list.insertBefore(known ?? row, next);
    }
  });
  replaceFrom(page, "rest");
  if (!other.matches(":popover-open")) replaceFrom(page, "every-folder");
  makeCurrent(currentRow());
}

function showNotices(page) {
  document.getElementById("notices").replaceChildren(...all("#notices > *", page));
  const offered = all("#notices .offer").flatMap(rowsOf);
  rows().forEach((row) => row.classList.toggle("offered", offered.includes(row)));
}

function showFailure(text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice bad" });
  notice.textContent = text;
  document.getElementById("notices").replaceChildren(notice);
}

// An import may hold the store for a while.
async function post(fields) {
  for (let tries = 1; ; tries++) {
    const began = performance.now();
    const reply = await fetch(location.href, { method: "POST", body: fields });
    const gaveUp = tries === BUSY_TRIES || performance.now() - began > BUSY_MILLISECONDS;
    if (reply.status !== 503 || reply.redirected || gaveUp) return reply;
    await pause(500);
  }
}

// The browser itself then sends the form, and shows the sign-in page that comes back.
function submitPlainly(fields) {
  const form = Object.assign(document.createElement("form"), { method: "post" });
  for (const [name, value] of fields)
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  document.body.appendChild(form).submit();
}

async function send(fields, gone) {
  const reply = await post(fields).catch(() => null);
  const page = reply && (await pageOf(reply).catch(() => null));
  unanswered--;
  if (reply?.status === 403) return submitPlainly(fields);
  if (!page?.getElementById("waiting")) {
    gone.forEach((row) => (row.hidden = false));
    const problem = page?.querySelector("h1")?.textContent ?? "The server does not answer";
    const cause = page?.getElementById("cause")?.textContent;
    return showFailure(`${problem}, so that was not done${cause ? `: ${cause}` : ""}.`);
  }
  // Undo and the offer are for the last tap alone, but a problem must be seen whenever it comes.
  if (unanswered === 0 || !reply.ok) showNotices(page);
  if (unanswered === 0) mergeRows(page);
}

function takeAway(gone) {
  const shown = rows();
  const after = shown.slice(shown.indexOf(gone[0])).find((row) => !gone.includes(row));
  const above = gone.filter((row) => row.getBoundingClientRect().bottom < 0);
  holding(shown.find(isOnScreen), () => above.forEach((row) => (row.hidden = true)));
  gone.forEach((row) => (row.hidden = true));
  makeCurrent(after ?? rows().at(-1));
  if (document.body.classList.contains("keyboard"))
    currentRow()?.querySelector("a").focus();
}

function sortInPlace(event) {
  if (event.target.matches(".account")) return;
  event.preventDefault();
  if (event.target.closest("#waiting") && performance.now() - shifted < SHIFT_MILLISECONDS) return;
  const fields = new URLSearchParams(new FormData(event.target, event.submitter));
  const gone = rowsOf(event.target);
  if (other.matches(":popover-open")) other.hidePopover();
  if (gone.length) takeAway(gone);
  document.getElementById("notices").replaceChildren();
  unanswered++;
  sending = sending.then(() => send(fields, gone));
}

function filterFolders() {
  const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").replace(/\s+/g, " ").trim().toLowerCase();
  const typed = fold(other.querySelector("input[name=folder]").value);
  const buttons = all("#every-folder button");
  buttons.forEach((button) => (button.hidden = !fold(button.value).includes(typed)));
  const exact = buttons.find((button) => fold(button.value) === typed.replace(/^the (?=inbox$)/, ""));
  if (exact) exact.hidden = false;
  other.querySelector("#new-folder button").hidden = !typed || Boolean(exact);
  return exact ?? buttons.find((button) => !button.hidden);
}

function setUpOther() {
  const field = other.querySelector("input[name=folder]");
  field.addEventListener("input", filterFolders);
  // Enter takes the folder that was found. Creating one takes a press of its own button.
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const found = filterFolders();
    if (!found) other.querySelector("#new-folder button").focus();
    else if (field.value.trim()) found.click();
  });
  other.addEventListener("toggle", (event) => {
    if (event.newState === "closed") field.value = "";
    filterFolders();
    // On a phone, a keyboard would cover the list.
    if (event.newState === "open" && matchMedia("(pointer: fine)").matches) field.focus();
  });
}

function chooseOtherForRow(event) {
  const form = event.target.closest("[data-key=o]")?.closest("form");
  if (!form) return;
  event.preventDefault();
  for (const name of ["message", "once"])
    all(`[name=${name}]`, other).forEach((field) => (field.value = form.elements[name].value));
  other.showPopover();
}

function takeKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
  if (document.querySelector(":popover-open")) return;
  const key = event.key.toLowerCase();
  if (!/^[123loaujk]$/.test(key) || (event.repeat && !"jk".includes(key))) return;
  event.preventDefault();
  document.body.classList.add("keyboard");
  if (list && "jk".includes(key)) {
    makeCurrent(rows()[rows().indexOf(currentRow()) + (key === "j" ? 1 : -1)] ?? currentRow());
    return currentRow()?.querySelector("a").focus();
  }
  const press = (root) => root?.querySelector(`[data-key="${key}"]`)?.click();
  // The buttons of the notice come with the server's answer.
  if ("au".includes(key)) sending.then(() => press(document));
  else press(list ? currentRow() : document);
}

setUpOther();
addEventListener("keydown", takeKey);
if (list) {
  // A list that was fetched while a tap was on its way would bring the row back.
  live.stamp = () => (unanswered ? NaN : sending);
  live.show = mergeRows;
  addEventListener("submit", sortInPlace);
  list.addEventListener("click", chooseOtherForRow);
  list.addEventListener("focusin", (event) => makeCurrent(event.target.closest("li")));
  addEventListener("beforeunload", (event) => {
    if (unanswered > 1) event.preventDefault();
  });
  makeCurrent(currentRow());
}
