// Conveniences only: every page works without this.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// This page again, as the server now has it, with one of its slow parts worked out.
async function fetchPart(part) {
  const address = new URL(location.href);
  address.searchParams.set("part", part);
  const reply = await fetch(address);
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

async function fillIn(part) {
  const places = all(`[data-part="${part}"]`);
  const waiting = places.flatMap((place) => all(".pending", place));
  waiting.forEach((line) => line.classList.add("working"));
  const page = await fetchPart(part).catch(() => null);
  waiting.forEach((line) => line.classList.remove("working"));
  for (const place of places) {
    const fresh = page?.getElementById(place.id);
    if (fresh) place.replaceWith(fresh);
  }
}

// Shows what a job has brought in, once it is over.
async function followJob() {
  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
  for (let wait = 200; (await fetch("progress")).status === 200; wait = Math.min(wait * 1.5, 3000))
    await pause(wait);
  const live = document.getElementById("live");
  const page = await fetchPart("live");
  const fresh = page.getElementById("live");
  if (!fresh || page.title !== document.title) return location.assign(location.href);
  live.querySelector(".working").remove();
  if (fresh.textContent.replace(/\s/g, "") === live.textContent.replace(/\s/g, "")) return;
  const focused = live.contains(document.activeElement) && document.activeElement.href;
  live.replaceWith(fresh);
  all("a", fresh).find((link) => link.href === focused)?.focus();
}

// Widens a click to the word around it.
function selectWord(selection) {
  const node = selection.anchorNode;
  if (node?.nodeType !== Node.TEXT_NODE) return;
  const words = new Intl.Segmenter(undefined, { granularity: "word" }).segment(node.data);
  const word = [selection.anchorOffset, selection.anchorOffset - 1]
    .map((offset) => words.containing(offset))
    .find((segment) => segment?.isWordLike);
  if (word) selection.setBaseAndExtent(node, word.index, node, word.index + word.segment.length);
}

// Offers the keyword form beside a word or phrase of the message.
function setUpPicker(picker) {
  const form = document.getElementById("keyword").cloneNode(true);
  form.removeAttribute("id");
  all(".wrong", form).forEach((problem) => problem.remove());
  all("input", form).forEach((input) => input.removeAttribute("aria-invalid"));
  picker.append(form);

  function offer(text, box, withFocus) {
    form.elements.words.value = text.trim().replace(/\s+/g, " ");
    if (!form.elements.words.value) return;
    picker.showPopover();
    const room = document.documentElement.clientWidth - picker.offsetWidth - 8;
    const fitsBelow = box.bottom + picker.offsetHeight + 8 < innerHeight;
    const top = fitsBelow ? box.bottom + 8 : Math.max(0, box.top - picker.offsetHeight - 8);
    picker.style.left = `${scrollX + Math.max(8, Math.min(box.left, room))}px`;
    picker.style.top = `${scrollY + top}px`;
    if (withFocus) form.elements.folder.focus();
  }

  function offerSelection() {
    const selection = getSelection();
    if (selection.rangeCount && selection.anchorNode.parentElement.closest(".pickable"))
      offer(selection.toString(), selection.getRangeAt(0).getBoundingClientRect(), false);
  }

  for (const area of all(".pickable")) {
    area.addEventListener("click", () => {
      if (getSelection().isCollapsed) selectWord(getSelection());
      offerSelection();
    });
    // A long press selects, and is no click.
    area.addEventListener("contextmenu", (event) => {
      if (event.pointerType === "touch") setTimeout(offerSelection);
    });
  }
  for (const mark of all(".pickable mark")) {
    mark.tabIndex = 0;
    mark.role = "button";
    mark.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      offer(mark.textContent, mark.getBoundingClientRect(), true);
    });
  }
}

document.documentElement.classList.add("script");
new Set(all(".pending").map((line) => line.closest("[data-part]").dataset.part)).forEach(fillIn);
if (document.querySelector("#live .working")) followJob();
all("#picker").forEach(setUpPicker);
for (const output of all("output[for]")) {
  const slider = document.getElementById(output.htmlFor);
  slider.addEventListener("input", () => (output.value = slider.value));
}
addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.getElementById("cancel")?.click();
});
