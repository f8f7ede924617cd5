"""Run as `python -m support.round_trip PATH...`, it counts the classes that `dis` and `asm` give back unchanged."""

import sys
import zipfile
from collections import Counter
from pathlib import Path

from verifier import api


def outcome(data):
    try:
        text, damage = api.dis(data)
    except api.InputError:
        return "damaged"
    if damage is not None:
        return "damaged"
    return "same" if list(api.asm_text(text).values()) == [data] else "different"


def classes_in(path):
    if path.is_dir():
        yield from ((str(file), file.read_bytes()) for file in sorted(path.rglob("*.class")))
        return
    with zipfile.ZipFile(path) as jar:
        yield from ((each.filename, jar.read(each)) for each in jar.infolist() if each.filename.endswith(".class"))


if __name__ == "__main__":
    total = Counter()
    for path in sys.argv[1:]:
        counts = Counter()
        for name, data in classes_in(Path(path)):
            counts[found := outcome(data)] += 1
            if found == "different":
                print(f"{name} differs")
        print(path, dict(counts), flush=True)
        total += counts
    print(dict(total))
    sys.exit("different" in total)
