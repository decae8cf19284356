// Selecting and enlarging pictures. The pages work without this. It listens on the document,
// since script.js replaces the pool's pictures when a collection ends.
"use strict";

{
  const boxesIn = (root) => [...root.querySelectorAll("[name=picture]")];
  const marking = () => document.getElementById("marking");
  const dialog = () => document.getElementById("enlarged");
  let lastClicked = null;
  let enlarged = null;

  function count() {
    const form = marking();
    if (!form) return;
    const selected = boxesIn(form).filter((box) => box.checked).length;
    form.elements.selected.value = `${selected} selected`;
    form.querySelector(".dock").classList.toggle("idle", selected === 0);
    for (const button of form.querySelectorAll(".dock button")) button.disabled = selected === 0;
  }

  // Each panel is one stop for the Tab key: the picture that had the focus last.
  function makeTabStop(box) {
    for (const other of box.closest(".sheet").querySelectorAll("input, a"))
      other.tabIndex = other === box ? 0 : -1;
  }

  function setUp() {
    for (const first of document.querySelectorAll(".picture:first-child input")) makeTabStop(first);
    count();
  }

  const moreLike = (box) => dialog().dataset.more + box.value;

  function enlarge(box) {
    enlarged = box;
    const image = box.nextElementSibling.cloneNode();
    dialog().querySelector("img")?.remove();
    dialog().prepend(image);
    dialog().querySelector("p").textContent = image.alt;
    dialog().querySelector("a").href = moreLike(box);
    dialog().querySelector("[value=select]").textContent = box.checked ? "Deselect" : "Select";
    dialog().showModal();
  }

  // The nearest picture in the row above or below, however many columns the screen has room for.
  function inNextRow(box, direction) {
    const place = (one) => one.closest(".picture").getBoundingClientRect();
    const from = place(box);
    const distance = (to) => 1000 * Math.abs(to.y - from.y) + Math.abs(to.x - from.x);
    return boxesIn(box.closest(".sheet"))
      .filter((other) => direction * (place(other).y - from.y) > 1)
      .sort((a, b) => distance(place(a)) - distance(place(b)))[0];
  }

  function beside(box, step) {
    const boxes = boxesIn(marking());
    return boxes[boxes.indexOf(box) + step];
  }

  function selectRun(box) {
    const boxes = boxesIn(marking());
    const ends = [boxes.indexOf(lastClicked), boxes.indexOf(box)];
    if (ends[0] < 0) return;
    for (const other of boxes.slice(Math.min(...ends), Math.max(...ends))) other.checked = box.checked;
  }

  const press = (action) => marking().querySelector(`[value=${action}]`)?.click();
  const keys = {
    arrowleft: (box) => beside(box, -1)?.focus(),
    arrowright: (box) => beside(box, 1)?.focus(),
    arrowup: (box) => inNextRow(box, -1)?.focus(),
    arrowdown: (box) => inNextRow(box, 1)?.focus(),
    enter: enlarge,
    m: (box) => location.assign(moreLike(box)),
    y: () => press("mark-yes"),
    n: () => press("mark-no"),
  };

  document.addEventListener("keydown", (event) => {
    const action = event.target.name === "picture" && keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(event.target);
  });

  document.addEventListener("focusin", ({ target }) => {
    if (target.name === "picture") makeTabStop(target);
  });

  document.addEventListener("click", (event) => {
    const { target } = event;
    if (target.name === "picture") {
      if (event.shiftKey) selectRun(target);
      lastClicked = target;
      count();
    } else if (target.matches(".enlarge")) {
      event.preventDefault();
      enlarge(boxesIn(target.parentElement)[0]);
    } else if (target.matches("#enlarged, #enlarged button")) {
      dialog().close();
      if (target.value === "select") enlarged.click();
      enlarged.focus();
    }
  });

  addEventListener("pageshow", setUp);
  new MutationObserver(setUp).observe(document.querySelector("main"), { childList: true });
  setUp();
}
