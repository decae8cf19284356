// Keeps a proposed folder's count and rule true while its name and senders are changed.
"use strict";

function showChoices(form) {
  const boxes = [...form.querySelectorAll("[data-messages]")];
  const ticked = boxes.filter((box) => box.checked);
  if (boxes.length)
    form.querySelector("[data-count]").textContent =
      ticked.reduce((sum, box) => sum + Number(box.dataset.messages), 0);
  const rule = form.querySelector("[data-rule]");
  rule.dataset.rule ||= rule.textContent;
  const folder = form.elements.folder.value.trim();
  const asProposed = folder === form.elements.group.value && ticked.length === boxes.length;
  const whose = boxes.length ? "the senders that are ticked" : form.elements.shown.value;
  rule.textContent = asProposed ? rule.dataset.rule
    : `Mail from ${whose} goes to ${folder || "this folder"}, unless it is urgent.`;
}

for (const form of document.querySelectorAll(".proposal")) {
  form.addEventListener("input", () => showChoices(form));
  showChoices(form);
  if (form.querySelector(".wrong")) form.scrollIntoView();
}
