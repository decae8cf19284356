// Offers the keyword form beside a word, a phrase or the sender of the message.
"use strict";

const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
// The marks that join letters and digits into one word.
const JOINT = [
  "[-'’._@&+]", // W-2, o'clock or an address
  String.raw`(?<=\d)[,:](?=\d)`, // 1,250 or 10:30
  `(?<!${LETTER}{3})/|/(?!${LETTER}{3})`, // P/L or TCP/IP, but not buy/sell
].join("|");
// Some signs are part of a word, as in $100, #general, 401(k), C++, C# and 5%.
const BEFORE = String.raw`[\p{Sc}#@]?`;
const AFTER = String.raw`(?:\(${LETTER}{1,2}\))*(?:\+{1,2}|[#%])?`;
const WORD = new RegExp(`${BEFORE}${LETTER}+(?:(?:${JOINT})${LETTER}+)*${AFTER}`, "gu");
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

const picker = document.getElementById("picker");
const pickerForm = picker.appendChild(document.getElementById("keyword").cloneNode(true));

// The start and end of each word.
function* wordsOf(text) {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!UNSPACED.test(word)) yield [index, index + word.length];
    else
      for (const part of new Intl.Segmenter(undefined, { granularity: "word" }).segment(word))
        yield [index + part.index, index + part.index + part.segment.length];
  }
}

// How far into the area's text a point is. One outside counts as the nearer end.
function offsetIn(area, node, offset) {
  const range = new Range();
  range.selectNodeContents(area);
  const side = range.comparePoint(node, offset);
  if (side === 0) range.setEnd(node, offset);
  return side < 0 ? 0 : range.toString().length;
}

function pointAt(area, offset) {
  const walker = document.createTreeWalker(area, NodeFilter.SHOW_TEXT);
  while (offset > walker.nextNode().length) offset -= walker.currentNode.length;
  return [walker.currentNode, offset];
}

// The whole words that a range touches, or null. A word may begin in one mark and end outside it.
function widen(area, range) {
  const start = offsetIn(area, range.startContainer, range.startOffset);
  const end = offsetIn(area, range.endContainer, range.endOffset);
  const touched = [...wordsOf(area.textContent)].filter(([from, to]) =>
    start === end ? from <= start && start <= to : from < end && start < to);
  if (!touched.length) return null;
  const whole = new Range();
  whole.setStart(...pointAt(area, touched[0][0]));
  whole.setEnd(...pointAt(area, touched.at(-1)[1]));
  return whole;
}

function offer(text, box, withFocus) {
  pickerForm.elements.words.value = text.replace(/\s+/g, " ");
  picker.showPopover();
  const room = document.documentElement.clientWidth - picker.offsetWidth - 8;
  const fitsBelow = box.bottom + picker.offsetHeight + 8 < innerHeight;
  const top = fitsBelow ? box.bottom + 8 : Math.max(0, box.top - picker.offsetHeight - 8);
  picker.style.left = `${scrollX + Math.max(8, Math.min(box.left, room))}px`;
  picker.style.top = `${scrollY + top}px`;
  if (withFocus) pickerForm.elements.folder.focus();
}

function offerSelection(area, select) {
  const selection = getSelection();
  const whole = selection.rangeCount && widen(area, selection.getRangeAt(0));
  if (!whole) return;
  if (select) selection.setBaseAndExtent(whole.startContainer, whole.startOffset, whole.endContainer, whole.endOffset);
  offer(whole.toString(), whole.getBoundingClientRect(), false);
}

// A drag may end outside the text, so it is the press that names the area.
function setUpPointer() {
  let area = null;
  let byTouch = false;
  addEventListener("pointerdown", (event) => {
    area = event.target.closest(".pickable");
    byTouch = event.pointerType === "touch";
  });
  addEventListener("click", (event) => event.detail && area && offerSelection(area, true));
  // A long press selects without a click, and its handles may then be dragged.
  document.addEventListener("selectionchange", () => {
    if (byTouch && area && !getSelection().isCollapsed) offerSelection(area, false);
  });
}

// The marked words are one Tab stop together, and the arrow keys move among them.
function setUpKeys(marks) {
  const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
  marks.forEach((mark, index) => {
    mark.tabIndex = index === 0 ? 0 : -1;
    mark.role = "button";
    mark.addEventListener("focus", () => marks.forEach((one) => (one.tabIndex = one === mark ? 0 : -1)));
    mark.addEventListener("keydown", (event) => {
      if (event.key in steps) {
        marks[index + steps[event.key]]?.focus();
      } else if (event.key === "Enter" || event.key === " ") {
        const range = new Range();
        range.selectNodeContents(mark);
        const whole = widen(mark.closest(".pickable"), range) ?? range;
        offer(whole.toString(), mark.getBoundingClientRect(), true);
      } else return;
      event.preventDefault();
    });
  });
}

pickerForm.removeAttribute("id");
all(".wrong", pickerForm).forEach((problem) => problem.remove());
all("[aria-invalid]", pickerForm).forEach((field) => field.removeAttribute("aria-invalid"));
setUpPointer();
setUpKeys(all(".pickable mark"));
document.getElementById("sender").addEventListener("click", ({ currentTarget: sender, detail }) =>
  offer(sender.value, sender.getBoundingClientRect(), detail === 0));
