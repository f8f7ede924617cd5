// The method's source lines, of which a click selects the first instruction.

let sourceRows;

function drawSource() {
  const starts = new Map(method.instructions.toReversed().map((each) => [each.line, each]));
  const shown = new Set();
  for (const line of starts.keys()) {
    for (let near = line - data.sourceContext; line && near <= line + data.sourceContext; near++) shown.add(near);
  }
  const lines = [...shown].filter((line) => line in data.source).sort((a, b) => a - b);
  const indent = Math.min(...lines.map((line) => data.source[line].search(/\S/)).filter((column) => column >= 0));
  sourceRows = new Map();
  for (const line of lines) {
    const flags = { "has-code": starts.has(line), "after-gap": line !== lines[0] && !shown.has(line - 1) };
    const row = element("div", classes(flags), [element("b", "", [line]), data.source[line].slice(indent)]);
    row.addEventListener("click", () => jumpTo(starts.get(line)));
    sourceRows.set(line, row);
  }
  fill("source", sourceRows.values()).hidden = lines.length === 0;
}

function highlightLine() {
  const [source, row] = [byId("source"), sourceRows.get(selected.line)];
  markOnly(source, "selected", [row]);
  if (row) source.scrollTop = row.offsetTop - (source.clientHeight - row.offsetHeight) / 2;
}
