// Binds the keys, and the buttons that stand for them. Then opens the page.

const METHOD_KEYS = {
  "[": () => showNeighbour(-1),
  "]": () => showNeighbour(1),
  "/": openChooser,
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: toggleFit,
};

const INSTRUCTION_KEYS = {
  ArrowDown: stepDown,
  ArrowUp: () => jumpTo(method.instructions[selected.number - 1]),
  ArrowRight: follow,
  ArrowLeft: goBack,
  Home: () => jumpTo(method.instructions[0]),
  End: () => jumpTo(method.instructions.at(-1)),
  p: () => jumpTo(instructionAt(method.maxStack.offset)),
  f: goToNextFinding,
};
for (let key = 1; key <= MOST_NUMBERED_WAYS; key++) {
  INSTRUCTION_KEYS[key] = () => stepTo(instructionAt(numberedWays()[key - 1]?.to));
}

// While a way has the focus, the arrow that points along it takes it, and the other gives up the choice.
function wayKeys(way) {
  const ways = [...byId("ways").querySelectorAll("button")];
  const [take, leave] = [() => way.click(), () => pane.focus()];
  const leadsBack = byId("predecessors").contains(way);
  return {
    ArrowDown: () => moveFocus(ways, 1),
    ArrowUp: () => moveFocus(ways, -1),
    ArrowRight: leadsBack ? leave : take,
    ArrowLeft: leadsBack ? take : leave,
    Escape: leave,
  };
}

function actionOf(key) {
  const way = document.activeElement.closest("#ways button");
  return { ...(method && METHOD_KEYS), ...(selected && INSTRUCTION_KEYS), ...(way && wayKeys(way)) }[key];
}

document.addEventListener("keydown", (event) => {
  // Many keyboards need AltGr, which may count as Ctrl and Alt, for the brackets.
  const isForBrowser = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const action = isForBrowser || chooser.open ? undefined : actionOf(event.key);
  if (!action) return;
  event.preventDefault();
  action();
  // Browsers limit how often the address may change, so a key that is held waits for its release.
  if (!event.repeat) writeAddress();
});

for (const node of document.querySelectorAll("[data-key]")) {
  node.addEventListener("click", () => actionOf(node.dataset.key)?.());
}
byId("packages").addEventListener("change", sizeFrames);
document.addEventListener("keyup", writeAddress);
document.addEventListener("click", writeAddress);
window.addEventListener("hashchange", readAddress);

describeClass();
byId("packages").checked = data.verdict === "rejected";
readAddress();
