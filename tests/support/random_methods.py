"""Random methods that are meant to be valid, written with their frames as assembler text."""

from contextlib import contextmanager
from itertools import count

OBJECT, STRING = "java/lang/Object", "java/lang/String"
THROWABLES = ["java/lang/Throwable", "java/lang/Exception", "java/lang/Error"]
ARRAY_INTERFACES = ["java/lang/Cloneable", "java/io/Serializable"]
PRIMITIVES = {"int": "I", "float": "F", "long": "J", "double": "D"}
SUPERTYPES = {
    OBJECT: [],
    STRING: ["java/io/Serializable"],
    "Base": [],
    "Face": [],
    "Left": ["Base", "Face"],
    "Right": ["Base", "Face"],
    **{name: [] for name in ARRAY_INTERFACES},
    **dict.fromkeys(THROWABLES, THROWABLES[:1]),
}
ARRAYS = ["[I", "[B", "[Z", "[J", "[[I", "[[B", "[[LLeft;", "[[LFace;"] + [
    f"[L{name};" for name in (OBJECT, STRING, "Base", "Face", "Left", "Right", "java/lang/Cloneable")
]
REFERENCES = [*SUPERTYPES, *ARRAYS]
HELPERS = """
class Base
interface Face
class Left extends Base implements Face
class Right extends Base implements Face
"""
# The values that each takes, the topmost last, and those that it leaves.
SHUFFLES = [
    ("pop", "a", ""), ("pop2", "ab", ""), ("pop2", "W", ""), ("dup", "a", "aa"), ("swap", "ab", "ba"),
    ("dup_x1", "ab", "bab"), ("dup_x2", "abc", "cabc"), ("dup_x2", "Wa", "aWa"), ("dup2", "ab", "abab"),
    ("dup2", "W", "WW"), ("dup2_x1", "abc", "bcabc"), ("dup2_x1", "aW", "WaW"), ("dup2_x2", "WX", "XWX"),
    ("dup2_x2", "abcd", "cdabcd"), ("dup2_x2", "abW", "WabW"), ("dup2_x2", "Wab", "abWab"),
]  # fmt: skip


def descriptor(kind):
    return PRIMITIVES.get(kind) or (kind if kind.startswith("[") else f"L{kind};")


def element_of(array):
    element = array[1:]
    primitive = {"I": "int", "B": "int", "Z": "int", "J": "long"}.get(element)
    return primitive or (element if element.startswith("[") else element[1:-1])


def width(kind):
    return 2 if kind in ("long", "double") else 1


def prefix(kind):
    return kind[0] if kind in PRIMITIVES else "a"


def is_usable(kind):
    return kind in PRIMITIVES or kind in REFERENCES


def fits(kind, target):
    if kind == target or kind not in REFERENCES:
        return kind == target
    if kind in SUPERTYPES or target not in ARRAYS:
        return target == OBJECT or target in SUPERTYPES.get(kind, ARRAY_INTERFACES)
    return element_of(kind) in REFERENCES and fits(element_of(kind), element_of(target))


class MethodWriter:
    """Tracks the types as it writes. Inside a loop, try block or subroutine, a pinned slot keeps its type."""

    def __init__(self, rng, version):
        self.rng = rng
        self.version = version
        self.lines = []
        self.locals = {}
        self.stack = []
        self.pinned = {}
        self.returns = []  # The slots of the return addresses of the open subroutines.
        self.slots = [*range(6), *[255, 256, 300] * (rng.random() < 0.2)]
        self.labels = (f"L{number}" for number in count())
        self.last_frame = []
        self.result = "V"

    def method(self, is_constructor):
        rng = self.rng
        parameters = [self.any_kind() for _ in range(rng.randint(0, 2))]
        receiver = ["uninitializedThis"] if is_constructor else rng.choice([[], [], ["Base"]])
        for kind in receiver + parameters:
            self.locals[sum(map(width, self.locals.values()))] = kind
        self.last_frame = ["Case" if receiver == ["Base"] else kind for kind in receiver] + parameters
        if is_constructor:
            self.initialise_this()
        else:
            self.result = rng.choice(["V", self.any_kind()])
        self.block(2, most=4)
        self.leave()
        name = "<init>" if is_constructor else "run" if receiver else "static run"
        result = "V" if self.result == "V" else descriptor(self.result)
        signature = f"({''.join(map(descriptor, parameters))}){result}"
        return "\n".join([f"method {name}{signature} stack 40 locals {self.slots[-1] + 2}", *self.lines])

    def emit(self, *lines):
        self.lines += lines

    def any_kind(self):
        return self.rng.choice(self.rng.choice([list(PRIMITIVES), REFERENCES]))

    def block(self, depth, most=2):
        simple = [self.assign, self.assign, self.use, self.use, self.shuffle, self.array, self.debug_row]
        nested = [self.choose, self.choose, self.loop, self.guard, self.construct, self.carry, self.dead_code]
        nested += [self.subroutine] * 5 * (self.version <= 50)
        for _ in range(self.rng.randint(1, most)):
            if depth > 0 and self.rng.random() < 0.6:
                self.rng.choice(nested)(depth - 1)
            else:
                self.rng.choice(simple)()

    def local(self, operation, slot):
        forms = [f"wide {operation} {slot}"] + [f"{operation} {slot}"] * 3 * (slot < 256)
        self.emit(self.rng.choice(forms + [f"{operation}_{slot}"] * 6 * (slot < 4 and operation != "ret")))

    def push(self, wanted):
        """Returns the exact type of the value."""
        holders = [slot for slot, kind in self.locals.items() if fits(kind, wanted)]
        if holders and self.rng.random() < 0.6:
            slot = self.rng.choice(holders)
            self.local(f"{prefix(wanted)}load", slot)
            return self.locals[slot]
        if wanted in PRIMITIVES:
            self.emit(f"{wanted[0]}const_0")
            return wanted
        kind = self.rng.choice([kind for kind in REFERENCES if fits(kind, wanted)])
        self.emit("aconst_null" if self.rng.random() < 0.1 else f"getstatic Case.source:{descriptor(kind)}")
        return kind

    def consume(self, kind):
        target = self.rng.choice([other for other in [*PRIMITIVES, *REFERENCES] if fits(kind, other)])
        sink = descriptor(self.rng.choice([kind, target]))
        self.emit(self.rng.choice([f"putstatic Case.sink:{sink}", f"invokestatic Case.take({sink})V"]))

    def free_slot(self, kind):
        taken = {slot + part for slot, held in self.pinned.items() for part in range(width(held))}
        free = [slot for slot in self.slots if not taken & {slot, slot + width(kind) - 1}]
        return self.rng.choice(free) if free else None

    def store(self, kind, slot):
        self.local(f"{prefix(kind)}store", slot)
        apart = {s: k for s, k in self.locals.items() if s + width(k) <= slot or s >= slot + width(kind)}
        self.locals = apart | {slot: kind}

    def assign(self):
        known = [(slot, kind) for slot, kind in self.locals.items() if kind in REFERENCES]
        if known and self.rng.random() < 0.4:  # Another reference in the same slot makes for a merge.
            slot, kind = self.rng.choice(known)
            if slot not in self.pinned or self.pinned[slot] in REFERENCES:
                related = [other for other in REFERENCES if fits(kind, other)]
                self.store(self.push(self.pinned.get(slot, self.rng.choice(related))), slot)
            return
        kind = self.any_kind()
        if (slot := self.free_slot(kind)) is not None:
            self.store(self.push(kind), slot)

    def use(self):
        usable = [(slot, kind) for slot, kind in self.locals.items() if is_usable(kind)]
        slot, kind = self.rng.choice(usable) if usable else (0, None)
        if kind is None:
            self.emit("nop")
        elif kind == "int" and self.rng.random() < 0.5:
            self.emit(f"{'wide ' * (slot > 255 or self.rng.random() < 0.3)}iinc {slot} 1")
        else:
            self.local(f"{prefix(kind)}load", slot)
            self.consume(kind)

    def shuffle(self):
        mnemonic, before, after = self.rng.choice(SHUFFLES)
        choices = {False: ["int", "float", STRING], True: ["long", "double"]}
        kinds = {name: self.push(self.rng.choice(choices[name.isupper()])) for name in before}
        self.emit(mnemonic)
        for name in reversed(after):
            self.consume(kinds[name])

    def array(self):
        array = self.push(self.rng.choice(ARRAYS))
        element, letter = element_of(array), {"[B": "b", "[Z": "b"}.get(array)
        self.emit("iconst_0")
        if self.rng.random() < 0.6:
            self.emit(f"{letter or prefix(element)}aload")
            self.consume(element)
        else:
            self.push(element)
            self.emit(f"{letter or prefix(element)}astore")

    def debug_row(self):
        label, slot = next(self.labels), self.rng.choice(self.slots)
        row = f"{slot} v{label}:{self.rng.choice('IJ')} from {label} to {self.rng.choice([label, 'end'])}"
        self.emit(f"{label}:", *[f"{table} {row}" for table in ("var", "vartype")[: self.rng.randint(1, 2)]])
        self.emit("line 1", "nop")

    def place(self, label, local_types, stack):
        """A jump target, whose frame becomes the state."""
        self.locals, self.stack = dict(local_types), list(stack)
        items, slot = [], 0
        end = min(max(self.locals, default=-1) + self.rng.choice([1, 1, 1, 2, 4]), self.slots[-1] + 2)
        while slot < end:
            items.append(self.locals.get(slot, "top"))
            slot += width(items[-1])
        frame = self.compact_frame(items) or " ".join([*items, "stack", *stack])
        self.last_frame = items
        self.emit(f"{label}:", *[f"frame {frame.replace('returnAddress', 'top')}"] * (self.version >= 50), "nop")

    def compact_frame(self, items):
        last, growth = self.last_frame, len(items) - len(self.last_frame)
        if items == last and len(self.stack) <= 1:
            return "same" + "".join(f" stack {kind}" for kind in self.stack)
        if self.stack or abs(growth) > 3 or items[: len(last)] != last[: len(items)]:
            return None
        return f"chop {-growth}" if growth < 0 else " ".join(["append", *items[len(last) :]])

    def merge(self, states):
        merged = {}
        for slot, kind in states[0].items():
            common = [k for k in [kind, *REFERENCES] if all(fits(state.get(slot), k) for state in states)]
            common = [k for k in common if fits(k, self.pinned.get(slot, k))]
            if common:
                merged[slot] = common[0] if common[0] == kind else self.rng.choice(common)
        return merged

    @contextmanager
    def pin(self, slots):
        outer = self.pinned
        self.pinned = {slot: self.locals[slot] for slot in slots} | outer
        yield dict(self.pinned)
        self.pinned = outer

    def some_slots(self):
        return [slot for slot in self.locals if self.rng.random() < 0.8]

    def choose(self, depth):
        arms, join = [next(self.labels) for _ in range(2)], next(self.labels)
        left = self.rng.choice([None, self.any_kind()])
        if self.rng.random() < 0.3:
            switch = self.rng.choice(["tableswitch", "lookupswitch"])
            self.emit("iconst_0", f"{switch} 0: {arms[0]} 1: {join if left is None else arms[1]} default: {arms[1]}")
        else:
            self.emit(*self.rng.choice([["iconst_0", f"ifeq {arms[1]}"], ["aconst_null", f"ifnull {arms[1]}"]]))
        before, stack = self.locals, self.stack
        states = [before] if left is None else []
        for arm in arms:
            self.place(arm, before, stack)
            self.block(depth)
            if left is not None:
                self.push(left)
            states.append(self.locals)
            self.emit(f"{self.rng.choice(['goto', 'goto', 'goto_w'])} {join}")
        self.place(join, self.merge(states), stack + [left] * (left is not None))
        if left is not None:
            self.consume(self.stack.pop())

    def loop(self, depth):
        head = next(self.labels)
        with self.pin(self.some_slots()) as kept:
            self.place(head, kept, self.stack)
            self.block(depth)
        self.emit("iconst_0", f"ifne {head}")

    def guard(self, depth, body=None):
        start, stop, handler, after = (next(self.labels) for _ in range(4))
        caught, stack = self.rng.choice(["any", *THROWABLES]), self.stack
        with self.pin(self.some_slots()) as kept:
            self.emit(f"{start}:", "nop")
            (body or self.block)(depth)
        self.emit(f"{stop}:", f"goto {after}", f"catch {caught} from {start} to {stop} using {handler}")
        states = [self.locals]
        self.place(handler, kept, [THROWABLES[0] if caught == "any" else caught])
        if stack or body or self.rng.random() < 0.4:
            self.emit("athrow")
        else:
            self.consume(self.stack.pop())
            self.block(depth)
            states.append(self.locals)
        self.place(after, self.merge(states), stack)

    def carry(self, depth):
        self.stack = [*self.stack, self.push(self.any_kind())]
        self.block(depth)
        self.consume(self.stack[-1])
        self.stack = self.stack[:-1]

    def construct(self, depth):
        label, kind = next(self.labels), self.rng.choice(["Left", "Right", OBJECT])
        fresh, outer = f"uninitialized {label}", self.stack
        slot = self.free_slot(fresh) if self.rng.random() < 0.6 else None
        self.emit(f"{label}:", f"new {kind}")
        if slot is None:
            self.emit("dup")
            self.stack = [*outer, fresh, fresh]
        else:
            self.store(fresh, slot)
        with self.pin([] if slot is None else [slot]):
            self.block(depth)
        if slot is not None:
            self.local("aload", slot)
            self.locals = self.locals | {slot: kind}
        self.emit(f"invokespecial {kind}.<init>()V")
        self.stack = outer
        if slot is None:
            self.consume(kind)

    def initialise_this(self):
        with self.pin([0]):
            self.block(self.rng.randint(0, 1))
        if self.rng.random() < 0.3:
            self.emit("aload_0", "iconst_0", "putfield Case.own:I")

        def call(_depth):
            self.emit("aload_0", f"invokespecial {self.rng.choice(['Base', 'Case'])}.<init>()V")
            self.locals = self.locals | {0: "Base"}

        self.guard(0, call) if self.rng.random() < 0.3 else call(0)

    def dead_code(self, depth):
        after, state, stack = next(self.labels), self.locals, self.stack
        self.emit(f"goto {after}")
        self.place(next(self.labels), state, [self.any_kind() for _ in range(self.rng.randint(0, 6))])
        self.block(depth)
        self.emit("aconst_null", "athrow")
        self.place(after, state, stack)

    def subroutine(self, depth):
        slot = self.free_slot("returnAddress")
        if slot is None:
            return
        entry, after = next(self.labels), next(self.labels)
        self.locals = {s: kind for s, kind in self.locals.items() if not s <= slot < s + width(kind)}
        with self.pin(self.some_slots()) as kept:
            for _ in range(self.rng.randint(1, 3)):
                self.rng.choice([self.assign, self.use])()
                self.emit(f"{self.rng.choice(['jsr', 'jsr', 'jsr_w'])} {entry}")
                self.locals = dict(kept)
            self.emit(f"goto {after}", f"{entry}:")
            self.store("returnAddress", slot)
            self.returns.append(slot)
            with self.pin([slot]):
                self.block(depth + (self.rng.random() < 0.3))
            self.local("ret", slot if self.rng.random() < 0.7 else self.rng.choice(self.returns))
            self.returns.pop()
        self.place(after, {s: kind for s, kind in self.locals.items() if s != slot}, self.stack)

    def leave(self):
        if self.result == "V":
            self.emit("return")
        else:
            self.push(self.result)
            self.emit(f"{prefix(self.result)}return")


def method_class(rng, versions=(45, 49, 49, 49, 50, 50, 51, 55, 69, 69)):
    version = rng.choice(versions)
    method = MethodWriter(rng, version).method(is_constructor=rng.random() < 0.25)
    return f"version {version}\nclass Case extends Base\nfield own:I\n{method}{HELPERS}"
