"use strict";
const { models, cells, samples, files } = JSON.parse(document.getElementById("data").textContent);
const dialog = document.querySelector("dialog");
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const MOST_ROWS_SHOWN = 100;
const SHORT_GOLD = 120;
const PNG_SCALE = 3;
let opener = null;

// Strings become text nodes, so nothing that a model or a dataset wrote is read as markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// What a cell shows

function quoted(className, ...content) {
  const node = element("div", `text ${className}`, ...content);
  node.dir = "auto";
  return node;
}

function modelName(number) {
  const dot = element("i", "");
  dot.style.background = models[number].colour;
  return element("span", "model", dot, element("bdi", "", models[number].name));
}

function badge({ score, status }) {
  if (score === null) return element("span", "badge unscored", `not scored: ${status}`);
  if (score === 1) return element("span", "badge right", "right");
  return element("span", "badge wrong", score ? `partly right: ${score.toFixed(2)}` : "wrong");
}

function replyParts(reply) {
  if (!reply) return [element("em", "muted", "No prediction")];
  const remarks = (reply.remarks ?? []).map((remark) => element("span", "badge", remark));
  const parts = [element("div", "badges", badge(reply), ...remarks)];
  if (reply.fault) parts.push(quoted("doubt", reply.fault));
  if (reply.reasoning) {
    parts.push(element("details", "", element("summary", "muted", "Reasoning"), quoted("", reply.reasoning)));
  }
  if ("text" in reply) parts.push(quoted("reply", reply.text || element("em", "muted", "An empty reply")));
  return parts;
}

function article(id) {
  const sample = samples[id];
  const list = element("dl", "facts");
  const add = (name, ...content) => list.append(element("dt", "", name), element("dd", "", ...content));
  if (sample.system) add("System prompt", quoted("system", sample.system));
  if (sample.turns) add("Conversation", sample.turns);
  add("Question", quoted("question", sample.question));
  const gold = sample.gold || element("em", "muted", "Empty: the right reply names nothing");
  add(sample.goldItems ? `Gold, ${sample.goldItems} items` : "Gold", quoted(sample.gold.length > SHORT_GOLD ? "gold" : "gold short", gold));
  const evidence = sample.evidence.map(([before, needle, after]) => quoted("context", before, element("mark", "", needle), after));
  if (sample.moreNeedles) evidence.push(element("em", "muted", `Further needles, not shown: ${sample.moreNeedles}`));
  const rest = evidence.splice(sample.withGold ?? evidence.length);
  if (rest.length) evidence.push(element("details", "", element("summary", "muted", "The other needles of the question"), ...rest));
  if (evidence.length) add("Evidence", ...evidence);
  sample.replies.forEach((reply, number) => add(modelName(number), ...replyParts(reply)));
  if (sample.context) add("Context", quoted("context", sample.context));
  return element("article", "", element("h3", "", id), list);
}

function cellTitle({ title, task, length, depth }) {
  if (title) return title;
  if (depth === null) return `${task}, length ${length}`;
  return `${task}, ${depth === "no depth" ? depth : `depth ${depth}`}, length ${length}`;
}

// The rows that the model got wrong come first, and then those on which it has no score.
function rank(id, model) {
  const reply = samples[id].replies[model];
  if (!reply) return 4;
  if (reply.score === null) return 2;
  return reply.score < 1 ? reply.score : 3;
}

function fill(cell, model) {
  const summary = cell.figures.flatMap((lines, number) => {
    if (cell.fault && !lines) return [];
    const [figure, ...more] = lines ?? ["Not run"];
    const value = element("dd", "", element("b", "", figure), element("small", "", more.join(" ")));
    return [element("dt", "", modelName(number)), value];
  });
  const ids = [...cell.rows].sort((a, b) => rank(a, model) - rank(b, model)).slice(0, MOST_ROWS_SHOWN);
  const order = cell.fault ? "" : `Wrong and unscored replies of ${models[model].name} come first.`;
  const cap = ids.length < cell.total ? `Showing ${ids.length} of ${cell.total} rows; rows.csv has all. ` : "";
  document.getElementById("cell-title").textContent = cellTitle(cell);
  document.getElementById("cell-summary").replaceChildren(...summary);
  document.getElementById("cell-count").textContent = ids.length > 1 ? cap + order : cap;
  document.getElementById("cell-rows").replaceChildren(...ids.map(article));
}

// A cell's address. The dialog follows the address, so Back closes it and Forward opens it again.

function addressOf({ fault, task, length, depth }, model) {
  const address = new URLSearchParams(fault ? { fault, length } : { task, length });
  if (depth) address.set("depth", depth.replace("%", ""));
  address.set("model", model + 1);
  return `#${address}`;
}

function addressed() {
  const address = new URLSearchParams(location.hash.slice(1));
  const number = cells.findIndex(
    ({ fault = null, task = null, length, depth = null }) =>
      fault === address.get("fault") &&
      task === address.get("task") &&
      length === address.get("length") &&
      (depth && depth.replace("%", "")) === address.get("depth"),
  );
  const model = Number(address.get("model")) - 1;
  return number < 0 ? null : { number, model: models[model] ? model : 0 };
}

function modelOf(button) {
  return Number(button.closest("[data-model]").dataset.model);
}

// Go to the cell's place on the page, for the dialog to return to.
function reveal({ number, model }) {
  const buttons = [...document.querySelectorAll(`:is(.task, .faults) [data-cell="${number}"]`)];
  buttons[0].closest("details")?.setAttribute("open", "");
  const visible = buttons.filter((button) => button.offsetParent);
  (visible.find((button) => modelOf(button) === model) ?? visible[0])?.focus();
}

function followAddress() {
  const place = addressed();
  if (!place) {
    dialog.close();
    const section = document.getElementById(location.hash.slice(1));
    if (section?.matches("details")) section.open = true;
    // Going back to an address such as #tasks takes the focus there, just after this event.
    const cell = opener;
    opener = null;
    if (cell) setTimeout(() => cell.focus({ preventScroll: true }));
    return;
  }
  if (!dialog.open && document.activeElement.dataset.cell !== String(place.number)) reveal(place);
  fill(cells[place.number], place.model);
  if (!dialog.open) {
    opener = document.activeElement;
    dialog.showModal();
  }
  document.getElementById("cell-body").scrollTop = 0;
}

function openCell(button) {
  button.focus({ preventScroll: true });
  history.pushState("cell", "", addressOf(cells[button.dataset.cell], modelOf(button)));
  followAddress();
}

// Someone who arrives at a cell's address gets the page beneath it to go back to.
function arrive() {
  const place = addressed();
  if (place && history.state !== "cell") {
    const address = location.hash;
    reveal(place);
    history.replaceState(null, "", location.href.split("#")[0]);
    history.pushState("cell", "", address);
  }
  followAddress();
}

// The keyboard

function neighbour(table, button, [down, right]) {
  let y = button.closest("tr").rowIndex;
  let x = button.closest("td").cellIndex;
  for (;;) {
    y += down;
    x += right;
    const place = table.rows[y]?.cells[x];
    const next = place?.querySelector("[data-cell]");
    if (!place || next?.offsetParent) return next;
  }
}

// One tab stop for each table: it may have a thousand cells.
function setTabStop(table, stop) {
  const buttons = [...table.querySelectorAll("[data-cell]")];
  stop ??= buttons.find((button) => !button.closest("tr").hidden);
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
}

function addArrowKeys(table) {
  setTabStop(table);
  table.addEventListener("focusin", ({ target }) => {
    if (target.dataset.cell) setTabStop(table, target);
  });
  table.addEventListener("keydown", (event) => {
    if (!STEPS[event.key] || !event.target.dataset.cell || event.altKey || event.metaKey) return;
    event.preventDefault();
    neighbour(table, event.target, STEPS[event.key])?.focus();
  });
}

// The table of tasks

// Lines with no figure go last, in either direction.
function sortBy(button) {
  const heading = button.closest("th");
  const table = button.closest("table");
  const order = { ascending: "descending", descending: "ascending" }[heading.ariaSort] ?? button.dataset.sort;
  for (const other of heading.parentNode.cells) other.ariaSort = other === heading ? order : null;
  const sign = order === "ascending" ? 1 : -1;
  const key = (row) => sign * (row.cells[heading.cellIndex].dataset.value ?? sign * Number.MAX_SAFE_INTEGER);
  table.tBodies[0].append(...[...table.tBodies[0].rows].sort((a, b) => key(a) - key(b)));
  setTabStop(table);
}

function showLength() {
  const table = document.getElementById("overview");
  const length = document.getElementById("length").value;
  for (const row of table.tBodies[0].rows) row.hidden = length !== "" && row.dataset.length !== length;
  setTabStop(table);
}

// A heatmap's cell says in full what it holds, to the pointer and to a screen reader.
function describe({ target }) {
  if (!target.matches?.(".map button") || target.title) return;
  const cell = cells[target.dataset.cell];
  const lines = cell.figures[modelOf(target)];
  target.title = lines.join("\n");
  target.ariaLabel = `${models[modelOf(target)].name}: ${cellTitle(cell)}. ${lines.join(" ")}`;
}

// Downloads

async function unpack(name) {
  const bytes = Uint8Array.from(atob(files[name]), (character) => character.charCodeAt(0));
  const blob = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  return new Blob([blob], { type: "application/octet-stream" });
}

async function asPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const canvas = element("canvas", "");
  canvas.width = PNG_SCALE * image.naturalWidth;
  canvas.height = PNG_SCALE * image.naturalHeight;
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function save(name, content) {
  const saver = element("a", "");
  saver.download = name;
  saver.href = URL.createObjectURL(content);
  saver.click();
}

// A file that is not packed into the page is left to its link.
async function download(link, event) {
  if (!files[link.download]) return;
  event.preventDefault();
  save(link.download, await unpack(link.download));
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// A heatmap as the page shows it, with what it takes to read it alone.
function heatmapSvg(figure) {
  const [cellWidth, cellHeight] = [48, 20];
  const rows = [...figure.querySelector("table").rows];
  const notes = [figure.dataset.title, document.getElementById("address").textContent, "Accuracy in %. * Partial. \u2013 No score."];
  const width = Math.max(cellWidth * rows[0].cells.length, ...notes.map((note) => 7 * note.length));
  const height = cellHeight * (rows.length + notes.length);
  const svg = shape("svg", { width, height, "font-family": "sans-serif", "font-size": 11 }, shape("rect", { width, height, fill: "#fff" }));
  for (const row of rows) {
    for (const cell of row.cells) {
      const [x, y] = [cellWidth * cell.cellIndex, cellHeight * row.rowIndex];
      const button = cell.querySelector("button");
      const fill = button?.style.backgroundColor;
      if (fill) svg.append(shape("rect", { x, y, width: cellWidth - 1, height: cellHeight - 1, fill }));
      const place = { x: x + cellWidth / 2, y: y + 14, "text-anchor": "middle", fill: button?.style.color || "#000" };
      svg.append(shape("text", place, cell.textContent.trim() || (button ? "\u2013" : "")));
    }
  }
  notes.forEach((note, n) => svg.append(shape("text", { x: 4, y: cellHeight * (rows.length + n) + 14 }, note)));
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

async function saveHeatmap(button) {
  const figure = button.closest("figure");
  const svg = heatmapSvg(figure);
  save(`${figure.dataset.file}.${button.dataset.save}`, button.dataset.save === "png" ? await asPng(svg) : svg);
}

async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  try {
    await navigator.clipboard.writeText(source.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(source);
    button.textContent = "Selected: now copy it";
  }
}

document.querySelectorAll("table.opens").forEach(addArrowKeys);
document.addEventListener("focusin", describe);
document.addEventListener("mouseover", describe);
document.addEventListener("click", (event) => {
  const target = event.target.closest("[data-cell], [data-copy], [data-sort], [data-save], a[download]");
  if (target?.dataset.cell) openCell(target);
  else if (target?.dataset.copy) copy(target);
  else if (target?.dataset.sort) sortBy(target);
  else if (target?.dataset.save) saveHeatmap(target);
  else if (target) download(target, event);
});
document.getElementById("length")?.addEventListener("change", showLength);
// A browser that reloads the page brings back the length that was chosen.
addEventListener("pageshow", () => document.getElementById("length") && showLength());
dialog.addEventListener("click", (event) => {
  // The second half of a double click on a cell lands on the dialog that the first half opened.
  if (event.detail > 1) event.preventDefault();
  else if (event.target === dialog) dialog.close();
});
dialog.addEventListener("close", () => {
  if (!dialog.open && addressed()) history.back();
});
addEventListener("popstate", followAddress);
arrive();
