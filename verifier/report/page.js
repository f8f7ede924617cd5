"use strict";

const MARGIN = 16;
const MOST_EMPTY_BOXES = 64;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// The method on show, the element of each of its instructions, and the rows from which branches were followed.
let method, rows, selected, trail;

function element(tag, classes, ...children) {
  const node = document.createElement(tag);
  node.className = classes;
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS(byId("graph").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function fill(id, children) {
  byId(id).replaceChildren();
  for (const child of children) byId(id).append(child);
}

const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).join(" ");
const rowAt = (offset) => method.instructions.findIndex(([each]) => each === offset);
const covers = (ranges, offset) => ranges.some(([start, end]) => start <= offset && offset < end);
const slotsOf = (slot, width) => (width > 1 ? `${slot}-${slot + width - 1}` : `${slot}`);

function drawRow(x, y, width) {
  const number = rows.length;
  const [offset, , brief, , stack] = method.instructions[number];
  const peak = offset === method.maxStack.offset;
  const flags = {
    row: true,
    peak,
    unreached: stack === undefined,
    fault: method.faults.includes(offset),
    blamed: method.blamed.includes(offset),
  };
  const row = shape(
    "g",
    { class: classes(flags) },
    shape("rect", { x: x + 1, y, width: width - 2, height: data.row }),
    shape("text", { x: x + 2, y: y + 13 }, `${String(offset).padStart(5)} ${brief}${peak ? " \u25b2" : ""}`),
  );
  row.addEventListener("click", () => select(number));
  rows.push(row);
  return row;
}

function drawBlock({ box: [x, y, width, height], count, onPath }) {
  const outline = shape("rect", { x, y, width, height, rx: 4 });
  const block = shape("g", { class: classes({ block: true, "on-path": onPath }) }, outline);
  for (let n = 0; n < count; n++) block.append(drawRow(x, y + 4 + n * data.row, width));
  return block;
}

const isException = (edge) => edge.labels.every((label) => label.startsWith("catch "));

function drawEdge(edge) {
  const [first, ...rest] = edge.curve;
  const flags = { edge: true, exception: isException(edge), "on-path": edge.onPath };
  const title = shape("title", {}, edge.labels.join(", "));
  return shape("path", { class: classes(flags), d: `M${first} C${rest.join(" ")}` }, title);
}

function drawGraph() {
  rows = [];
  fill("drawing", [...method.edges.map(drawEdge), ...method.blocks.map(drawBlock)]);
  const box = byId("drawing").getBBox();
  const [width, height] = [box.width + 4, box.height + 2 * MARGIN];
  byId("graph").setAttribute("viewBox", [box.x - 2, box.y - MARGIN, width, height].join(" "));
  byId("graph").setAttribute("width", width);
  byId("graph").setAttribute("height", height);
}

function drawValue(value) {
  const track = element("div", "track");
  for (const kind of ["held", "pinned", "live"]) {
    for (const [start, end] of value[kind]) {
      const span = element("span", kind);
      span.title = `${kind} ${start}..${end}`;
      span.style.left = `${(100 * start) / method.timeline.length}%`;
      span.style.width = `${(100 * (end - start)) / method.timeline.length}%`;
      track.append(span);
    }
  }
  const role = value.role === "local" || value.role === value.name ? "" : `(${value.role})`;
  const label = element("div", "", [value.type, value.name, role].filter(Boolean).join(" "));
  return [element("div", "", slotsOf(value.slot, value.width)), label, track];
}

function drawTimeline() {
  const timeline = method.timeline;
  fill("timeline", timeline ? timeline.values.flatMap(drawValue) : []);
  byId("reuse").textContent = timeline
    ? `reused: ${timeline.reused.join(", ") || "none"}; renumbered, max_locals would be ${timeline.renumbered_max_locals}`
    : "none, as the code is unsound or takes too much work";
}

// A box for each value, and an empty one for each slot of the declared limit that holds nothing.
function boxes(cells, limit, valueIn) {
  const drawn = [];
  let next = 0;
  const emptyUpTo = (end) => {
    const width = end - next > MOST_EMPTY_BOXES ? end - next : 1;
    for (; next < end; next += width) drawn.push(element("div", "box empty", element("small", "", slotsOf(next, width))));
  };
  for (const [slot, width, type] of cells) {
    emptyUpTo(slot);
    const { name, dead } = valueIn(slot);
    const head = [slotsOf(slot, width), name, dead && "dead"].filter(Boolean).join(" ");
    const flags = { box: true, wide: width > 1, dead, excess: slot + width > limit };
    drawn.push(element("div", classes(flags), element("small", "", head), type));
    next = slot + width;
  }
  emptyUpTo(limit);
  return drawn;
}

function localAt(offset, slot) {
  const values = method.timeline?.values.filter((value) => value.slot === slot) ?? [];
  const value = values.find(({ held }) => covers(held, offset));
  return { name: value?.name, dead: value !== undefined && !covers(value.live, offset) };
}

function select(number) {
  if (!rows[number]) return;
  rows[selected]?.classList.remove("selected");
  selected = number;
  rows[number].classList.add("selected");
  rows[number].scrollIntoView({ block: "nearest", inline: "nearest" });
  const [offset, text, , line, stack, locals] = method.instructions[number];
  const reached = stack !== undefined;
  byId("instruction").textContent = `${offset}: ${text}`;
  byId("remarks").textContent = [
    line !== null && `line ${line}`,
    method.declared.includes(offset) && "declared frame",
    offset === method.maxStack.offset && `peak: the stack grows to ${method.maxStack.computed}`,
    !reached && "not reached",
  ].filter(Boolean).join(", ");
  fill("stack", reached ? boxes(method.cells[stack], method.maxStack.declared, () => ({})) : []);
  fill("slots", reached ? boxes(method.cells[locals], method.maxLocals.declared, (slot) => localAt(offset, slot)) : []);
  byId("timeline").style.setProperty("--cursor", `${(100 * (offset + 0.5)) / (method.timeline?.length ?? 1)}%`);
}

// From the last instruction of a block, take the way out that is not simply the next instruction.
function follow() {
  const block = rows[selected].parentNode;
  const [start] = method.instructions[rows.indexOf(block.querySelector(".row"))];
  const exits = method.edges.filter((edge) => edge.ends[0] === start && !isException(edge));
  const exit = exits.find((edge) => !edge.labels.includes("fall-through"));
  trail.push(selected);
  select(exit && rows[selected] === block.lastChild ? rowAt(exit.ends[1]) : selected + 1);
}

function showFindings(findings) {
  fill("findings", findings.map((text) => element("pre", "", text)));
}

function show(number) {
  if (!data.methods[number]) return;
  method = data.methods[number];
  trail = [];
  byId("methods").selectedIndex = number;
  byId("verdict").textContent = byId("verdict").className = method.verdict;
  byId("limits").textContent = method.limits;
  for (const id of ["instruction", "remarks", "stack", "slots"]) fill(id, []);
  showFindings([...method.findings, ...data.findings]);
  drawGraph();
  drawTimeline();
  select(Math.max(rowAt(method.faults[0]), 0));
}

const KEYS = {
  ArrowDown: () => select(selected + 1),
  ArrowUp: () => select(selected - 1),
  ArrowRight: follow,
  ArrowLeft: () => select(trail.pop() ?? selected - 1),
  Home: () => select(0),
  End: () => select(rows.length - 1),
  p: () => select(rowAt(method.maxStack.offset)),
  f: () => select(rowAt(method.faults[0])),
  "[": () => show(byId("methods").selectedIndex - 1),
  "]": () => show(byId("methods").selectedIndex + 1),
};

document.addEventListener("keydown", (event) => {
  const isForBrowser = event.ctrlKey || event.metaKey || event.altKey || event.target === byId("methods");
  if (method && !isForBrowser && Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});
byId("methods").addEventListener("change", (event) => show(event.target.selectedIndex));

document.title = byId("class").textContent = data.name;
fill("methods", data.methods.map(({ name, verdict }) => new Option(verdict === "ok" ? name : `${name} (${verdict})`)));
showFindings(data.findings);
show(Math.max(data.methods.findIndex(({ verdict }) => verdict !== "ok"), 0));
