"""Strategies for generated classes, and a walk from one of them along the edge of what HotSpot accepts."""

from hypothesis import strategies as st
from support import corpus, random_classes
from support.hotspot import group_of
from support.mutation import mutate
from support.random_methods import method_class
from support.random_operands import operands

from verifier.assembly import AssemblyError, assemble
from verifier.classfile.reader import declared_name
from verifier.classfile.symbols import NO_SYMBOL, symbol_of

CORPUS_TEXTS = [f"version {case.version}\n{case.text}" for case in corpus.cases() if "*" not in case.text]

# Each writes a text whose first class is the one under test.
WRITERS = {
    "methods": method_class,
    "operands": operands,
    "tangles": random_classes.tangle,
    "assignments": random_classes.assignment,
    "hierarchies": random_classes.hierarchy,
    "platform": random_classes.platform_subclass,
    "declarations": random_classes.declarations,
    "corpus": lambda rng: rng.choice(CORPUS_TEXTS),
}

# A class takes hundreds of choices, so they come from one seed: drawing each would be a hundred times slower.
randoms = st.randoms(use_true_random=True)


def walk(write, rng, hotspot, length):
    """Yields distinct texts with their classes and HotSpot's verdict.

    Once HotSpot has accepted one, each is a small change to the last that it accepted.
    """
    text, accepted, seen = write(rng), None, set()
    while len(seen) < length:
        classes = _group(text)
        content = tuple(cls.data for cls in classes)
        if classes and content not in seen:
            seen.add(content)
            verdict = hotspot.verdict(group_of(classes))
            yield text, classes, verdict
            if verdict.verdict == "ok":
                accepted = text
        text = mutate(accepted or write(rng), rng) if accepted or rng.random() < 0.3 else write(rng)


def _group(text):
    """No classes if a change has left the text unreadable, or a class that could not be found by its name."""
    try:
        classes = assemble(text)
    except AssemblyError:
        return []
    names = [declared_name(cls.data) for cls in classes]
    wanted = [symbol_of(cls.name) for cls in classes]
    is_findable = names[:1] in (wanted[:1], [NO_SYMBOL]) and names[1:] == wanted[1:]
    return classes if is_findable and len(set(wanted)) == len(wanted) else []
