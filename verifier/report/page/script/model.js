// The data that records.py and drawing.py write, and the questions that the views ask of it.

const data = JSON.parse(byId("data").textContent);

// The method on show and its selected instruction. navigation.js alone changes them.
let method, selected;

const covers = (ranges, offset) => ranges.some(([start, end]) => start <= offset && offset < end);
const instructionAt = (offset) => method.byOffset.get(offset);
const findingsAt = (offset) => method.findings.filter((finding) => finding.offset === offset);
const isHandler = (way) => way.kind === "exception";

// Gives each instruction its number and its block, and each block the ways into it.
function index(each) {
  each.byOffset = new Map(each.instructions.map((instruction) => [instruction.offset, instruction]));
  each.instructions.forEach((instruction, number) => (instruction.number = number));
  let next = 0;
  for (const block of each.blocks) {
    block.instructions = each.instructions.slice(next, (next += block.count));
    block.entries = [];
    for (const instruction of block.instructions) instruction.block = block;
  }
  for (const block of each.blocks) {
    for (const exit of block.exits) {
      const source = block.instructions.at(isHandler(exit) ? 0 : -1);
      each.byOffset.get(exit.to).block.entries.push({ ...exit, to: source.offset });
    }
  }
}

const straightTo = (instruction) => [{ to: instruction.offset, kind: "fall-through", label: "fall-through" }];

function successorsOf({ block, number }) {
  if (number < block.instructions.at(-1).number) return straightTo(method.instructions[number + 1]);
  return block.exits.filter((way) => !isHandler(way));
}

const handlersOf = ({ block }) => block.exits.filter(isHandler);

function predecessorsOf({ block, number }) {
  return number > block.instructions[0].number ? straightTo(method.instructions[number - 1]) : block.entries;
}

function frameOf(numbers) {
  return numbers && { stack: method.cells[numbers[0]], locals: method.cells[numbers[1]] };
}

// A variable's name outlasts its scope for as long as its value stays in the slot.
function localAt(offset, slot) {
  const variable = method.variables.find((each) => each.slot === slot && each.start <= offset && offset < each.end);
  const value = method.timeline?.values.find((each) => each.slot === slot && covers(each.held, offset));
  return { name: variable?.name ?? value?.name, dead: value !== undefined && !covers(value.live, offset) };
}
