// What is said in words about the class, the method and the selected instruction.

const MOST_NUMBERED_WAYS = 9;

const findingTexts = (findings) => findings.map(({ text }) => element("pre", "", [text]));

function setVerdict(id, subject, verdict) {
  fill(id, [element("span", "", [`${subject} `]), verdict]).className = `verdict ${verdict}`;
}

function describeClass() {
  document.title = data.name;
  fill("class", typeName(data.name));
  setVerdict("verdict", "class", data.verdict);
  fill("basis", [data.basis]);
  fill("class-findings", findingTexts(data.findings));
  fill("notes", data.notes.map((note) => element("p", "", [note])));
  for (const node of document.querySelectorAll(".needs-code")) node.hidden = data.methods.length === 0;
}

function describeMethod() {
  const number = data.methods.indexOf(method);
  fill("method", [method.signature]).title = method.name;
  fill("position", [`${number + 1} of ${data.methods.length}`]);
  setVerdict("method-verdict", "method", method.verdict);
  fill("limits", [method.limits]);
  fill("findings", findingTexts(method.findings));
  byId("previous-method").disabled = number === 0;
  byId("next-method").disabled = number === data.methods.length - 1;
  byId("peak").disabled = !instructionAt(method.maxStack.offset);
  byId("fault").disabled = faultyInstructions().length === 0;
  for (const id of ["instruction", "remarks", "complaints", "successors", "handlers", "predecessors", "frames"]) fill(id, []);
  byId("misfit").hidden = true;
}

function describeInstruction() {
  const [mnemonic] = selected.text.split(" ");
  fill("instruction", [`${selected.offset}: ${mnemonic}`, element("span", "", breakable(selected.text.slice(mnemonic.length)))]);
  const remarks = [
    selected.line !== undefined && `line ${selected.line}`,
    selected.declared && "declared frame",
    selected.offset === method.maxStack.offset && `peak: the stack grows to ${method.maxStack.computed}`,
    !selected.before && method.unreached,
  ];
  fill("remarks", [remarks.filter(Boolean).join(", ")]);
  fill("complaints", findingsAt(selected.offset).map(({ headline }) => element("p", "", [headline])));
}

// The ways out that the keys 1 to 9 take.
const numberedWays = () => [...successorsOf(selected), ...handlersOf(selected)].slice(0, MOST_NUMBERED_WAYS);

function wayButton(way, key, go) {
  const hint = key <= MOST_NUMBERED_WAYS ? [element("kbd", "", [key])] : [];
  const label = element("span", "", [`${way.to} (${way.label})`]);
  return button(classes({ exception: isHandler(way) }), [label, ...hint], () => {
    pane.focus();
    go(instructionAt(way.to));
  });
}

function listWays() {
  const [successors, handlers] = [successorsOf(selected), handlersOf(selected)];
  const list = (id, buttons, otherwise) => fill(id, buttons.length || !otherwise ? buttons : [otherwise]);
  list("successors", successors.map((way, number) => wayButton(way, number + 1, stepTo)), "nowhere in this method");
  list("handlers", handlers.map((way, number) => wayButton(way, successors.length + number + 1, stepTo)));
  const origin = selected.number === 0 ? "the method's entry" : "nowhere";
  list("predecessors", predecessorsOf(selected).map((way) => wayButton(way, Infinity, jumpTo)), origin);
}

// Hands the keys to a list of ways, from which the reader chooses.
function offerWays(id) {
  byId(id).querySelector("button")?.focus();
}
