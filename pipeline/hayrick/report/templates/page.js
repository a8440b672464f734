"use strict";
const { models, cells, samples, files } = JSON.parse(document.getElementById("data").textContent);
const dialog = document.querySelector("dialog");
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const MOST_ROWS_SHOWN = 100;
const SHORT_GOLD = 120;
const PNG_SCALE = 2;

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
  sample.replies.forEach((reply, number) => add(modelName(number), ...replyParts(reply)));
  const pieces = sample.pieces.map((text, n) => (n % 2 ? element("mark", "", text) : text));
  if (sample.moreNeedles) pieces.push(element("em", "muted", `\nNeedles not shown: ${sample.moreNeedles}`));
  if (sample.pieces.some(Boolean)) {
    add(sample.pieces.length > 1 ? "Needle in context" : "Context", quoted("context", ...pieces));
  }
  return element("article", "", element("h3", "", id), list);
}

function cellTitle({ task, length, depth }) {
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
    const [figure, ...more] = lines ?? ["Not run"];
    const value = element("dd", "", element("b", "", figure), element("small", "", more.join(" ")));
    return [element("dt", "", modelName(number)), value];
  });
  const ids = [...cell.rows].sort((a, b) => rank(a, model) - rank(b, model)).slice(0, MOST_ROWS_SHOWN);
  const order = `Wrong and unscored replies of ${models[model].name} come first.`;
  const cap = ids.length < cell.total ? `Showing ${ids.length} of ${cell.total} rows; rows.csv has all. ` : "";
  document.getElementById("cell-title").textContent = cellTitle(cell);
  document.getElementById("cell-summary").replaceChildren(...summary);
  document.getElementById("cell-count").textContent = ids.length > 1 ? cap + order : cap;
  document.getElementById("cell-rows").replaceChildren(...ids.map(article));
}

// A cell's address. The dialog follows the address, so Back closes it and Forward opens it again.

function addressOf({ task, length, depth }, model) {
  const address = new URLSearchParams({ task, length });
  if (depth !== null) address.set("depth", depth.replace("%", ""));
  address.set("model", model + 1);
  return `#${address}`;
}

function addressed() {
  const address = new URLSearchParams(location.hash.slice(1));
  const number = cells.findIndex(
    ({ task, length, depth }) =>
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
  const buttons = [...document.querySelectorAll(`.task [data-cell="${number}"]`)];
  buttons[0].closest("details").open = true;
  const visible = buttons.filter((button) => button.offsetParent);
  (visible.find((button) => modelOf(button) === model) ?? visible[0])?.focus();
}

function followAddress() {
  const place = addressed();
  if (!place) {
    dialog.close();
    const section = document.getElementById(location.hash.slice(1));
    if (section?.matches("details")) section.open = true;
    return;
  }
  if (!dialog.open && document.activeElement.dataset.cell !== String(place.number)) reveal(place);
  fill(cells[place.number], place.model);
  if (!dialog.open) dialog.showModal();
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
    const next = place?.querySelector("button");
    if (!place || next) return next;
  }
}

// One tab stop for each table: it may have a thousand cells.
function addArrowKeys(table) {
  const buttons = table.querySelectorAll("button");
  let stop = buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
  table.addEventListener("focusin", ({ target }) => {
    stop.tabIndex = -1;
    stop = target;
    stop.tabIndex = 0;
  });
  table.addEventListener("keydown", (event) => {
    if (!STEPS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    neighbour(table, event.target, STEPS[event.key])?.focus();
  });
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
  return new Blob([blob], { type: name.endsWith(".svg") ? "image/svg+xml" : "application/octet-stream" });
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

// A file that is not packed into the page is left to its link.
async function download(link, event) {
  const source = link.download.replace(/\.png$/, ".svg");
  if (!files[source]) return;
  event.preventDefault();
  const content = await unpack(source);
  const saver = element("a", "");
  saver.download = link.download;
  saver.href = URL.createObjectURL(source === link.download ? content : await asPng(content));
  saver.click();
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
  const target = event.target.closest("[data-cell], [data-copy], a[download]");
  if (target?.dataset.cell) openCell(target);
  else if (target?.dataset.copy) copy(target);
  else if (target) download(target, event);
});
dialog.addEventListener("click", ({ target }) => {
  if (target === dialog) dialog.close();
});
dialog.addEventListener("close", () => {
  if (!dialog.open && addressed()) history.back();
});
addEventListener("popstate", followAddress);
arrive();
