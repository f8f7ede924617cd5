"""Random class paths on disk: jars, manifests and signatures that are sound, or nearly so."""

import struct
import zlib
from dataclasses import dataclass
from functools import cache

from support.packaging import MANIFEST, signed
from support.samples import make, write

# A class may extend any that comes before it.
NAMES = ["q/Base", "Top", "p/A", "p/B", "q/C"]
JARS = ["a.jar", "b.jar", "lib/c.jar", "my lib/d.jar"]
FOLDER = "classes"
_FULL = 0xFFFFFFFF
_URLS = [
    "a.jar", "b.jar", "lib/c.jar", "my%20lib/d.jar", "../a.jar", "../b.jar", "c.jar", "./b.jar", "none/../b.jar",
    "classes/", "classes", "classes/.", "../classes/", "b.jar/", "lib/*", "my lib/d.jar", "absent.jar", "link.jar",
    "file:b.jar", "file:{root}/lib/c.jar", "file://{root}/b.jar", "FILE:{root}/a.jar", "{root}/classes/",
    "b.jar#part", "b.jar?query", "jrt:/java.base", "C:/lib/b.jar", "jar:file:{root}/b.jar!/",
]  # fmt: skip


@dataclass
class Item:
    """An entry of a zip, whose fields may be made to lie."""

    name: bytes
    data: bytes
    method: int = 8
    flags: int = 0
    extra: bytes = b""
    comment: bytes = b""
    crc_error: int = 0
    size_error: int = 0
    is_zip64: bool = False


@cache
def _class(name, superclass, flags, code):
    return make(f"class {flags} {name} extends {superclass}\nfield static copy000:I\nmethod static f()V\n{code}", 52)


class Layout:
    """`elements` are those of a class path. Each copy of a class has one field, whose name tells it from the rest."""

    def __init__(self, rng, root):
        self._rng, self._root, self._copies = rng, root, 0
        for name, data in self._classes().items():
            write(root / FOLDER / name, data)
        for path in JARS:
            write(root / path, self._zip(self._items()))
        (root / "link.jar").symlink_to("lib/c.jar")
        self.elements = [root / each for each in rng.sample([*JARS, FOLDER, "link.jar", "lib/*"], rng.randint(1, 4))]

    def _chance(self, percent):
        return self._rng.random() * 100 < percent

    def _copy(self, name):
        earlier = NAMES[: NAMES.index(name)]
        superclass = self._rng.choice(earlier) if earlier and self._chance(35) else "java/lang/Object"
        flags, code = "public final" if self._chance(8) else "public", "pop, return" if self._chance(5) else "return"
        self._copies += 1
        return _class(name, superclass, flags, code).replace(b"copy000", b"copy%03d" % self._copies)

    def _classes(self):
        return {f"{name}.class": self._copy(name) for name in self._rng.sample(NAMES, self._rng.randint(1, 4))}

    def _items(self):
        rng, entries = self._rng, self._classes()
        if self._chance(25):
            for name in rng.sample(NAMES, 2):
                folder = rng.choice(["META-INF/versions/"] * 5 + ["BOOT-INF/"])
                entries[f"{folder}{rng.choice(['7', '8', '9', '011', '17', '25', '26'])}/{name}.class"] = self._copy(
                    name
                )
        headers = self._headers()
        if self._chance(12):
            entries = self._signed(entries, "".join(f"{header}\r\n" for header in headers))
        elif self._chance(85):
            entries[MANIFEST.lower() if self._chance(5) else MANIFEST] = self._manifest(headers)
        items = [Item(name.encode(), data, rng.choice([0, 8, 8])) for name, data in entries.items()]
        if self._chance(25):
            self._spoil_entry(items)
        return items

    def _headers(self):
        rng, headers = self._rng, []
        if self._chance(45):
            urls = [url.format(root=self._root) for url in rng.sample(_URLS, rng.randint(1, 3))]
            headers.append(rng.choice(["Class-Path: ", "class-path: "]) + rng.choice([" ", "  ", "\t"]).join(urls))
        if self._chance(50):
            headers.append("Multi-Release: " + rng.choice(["true", "true", "TRUE", "true ", " true", "false"]))
        if self._chance(8):
            headers.append("Sealed: " + rng.choice(["true", "True", "true ", "false"]))
        return rng.sample(headers, len(headers))

    def _manifest(self, headers):
        rng, lines = self._rng, ["Manifest-Version: 1.0", *headers]
        if self._chance(10):
            lines += ["", f"Name: {rng.choice(['p/', 'q/', 'p'])}", f"Sealed: {rng.choice(['true', 'false'])}"]
        if self._chance(30) and len(line := lines[at := rng.randrange(len(lines))]) > 1:
            cut = rng.randrange(1, len(line))
            lines[at : at + 1] = line[:cut], f" {line[cut:]}"
        if self._chance(15):
            odd = ["", " ", "A:b", "A:", "A: ", "A b: c", ": b", "é: b", "A: é", "# note", "Name: x", "A" * 70 + ": b"]
            odd += ["A" * 71 + ": b", *("A: ".ljust(length, "x") for length in (510, 511, 511, 512))]
            lines.insert(rng.randint(0, len(lines)), rng.choice(odd))
        end = rng.choice(["\r\n", "\r\n", "\n", "\r"])
        return ("\ufeff" * self._chance(2) + end.join(lines) + end * rng.choice([0, 1, 1, 1, 2, 2])).encode()

    def _signed(self, entries, main):
        rng = self._rng
        entries = signed(entries, rng.choice(["one", "one", "two"]), main, "SHA1" if self._chance(10) else "SHA-256")
        victim, newcomer = rng.choice([name for name in entries if name.endswith(".class")]), rng.choice(NAMES)
        manifest = entries[MANIFEST]
        changes = [
            {victim: entries[victim].replace(b"copy0", b"copy9")},
            {f"{newcomer}.class": self._copy(newcomer)},
            {MANIFEST: b"Manifest-Version: 1.0\r\nCreated-By: shading\r\n\r\n"},
            {MANIFEST: manifest + b"Name: more\r\nA: b\r\n\r\n"},
            {MANIFEST: manifest[: manifest.rindex(b"Name: ")]},
            {MANIFEST: manifest[:-2] + b"A: b\r\n\r\n"},
            {MANIFEST: manifest.replace(b"\r\n", b"\n")},
            {"META-INF/A.SF": entries["META-INF/A.SF"] + b"\r\n"},
            {"META-INF/A.RSA": entries["META-INF/A.RSA"][:-9], victim: entries[victim].replace(b"copy0", b"copy9")},
        ]
        return entries | rng.choice(changes) if self._chance(60) else entries

    def _spoil_entry(self, items):
        rng = self._rng
        item, resource, name = rng.choice(items), Item(b"notes.txt", b"text"), rng.choice(NAMES)
        items.insert(rng.randint(0, len(items)), resource)
        target, field, value = rng.choice([
            (item, "crc_error", 1), (item, "size_error", rng.choice([-1, 1])), (item, "is_zip64", True),
            (item, "name", item.name + b"/"), (item, "name", item.name.replace(b".class", b".CLASS")),
            (resource, "name", f"{name}.class".encode()), (resource, "name", f"{name}.class/".encode()),
            (resource, "name", b"caf\xe9"), (resource, "name", "café".encode()), (resource, "comment", b"\xff"),
            (resource, "method", 12), (resource, "flags", 1), (resource, "flags", 0x808),
            (resource, "extra", b"\x77\x77\x09\0x"), (resource, "extra", b"\x77\x77\x01\0xyz"),
            (resource, "extra", b"\1\0\x08\0" + bytes(8)), (resource, "extra", b"\1\0\0\0"),
        ])  # fmt: skip
        setattr(target, field, value)
        if b".class" in resource.name:
            resource.data = self._copy(name)

    def _zip(self, items):
        script = b"#!/bin/sh\n" * self._chance(10)
        is_counted = self._chance(50)
        body, directory = script * is_counted, b""
        for item in items:
            local, record = _records(item, len(body))
            body, directory = body + local, directory + record
        count, sizes = len(items), (len(directory), len(body))
        if self._chance(10):
            end64 = struct.pack("<4sQ12x4Q", b"PK\6\6", 44, count, count, *sizes)
            directory += end64 + struct.pack("<4sIQI", b"PK\6\7", 0, sum(sizes), 1)
            count, sizes = (0xFFFF, (_FULL, _FULL)) if self._chance(50) else (count, sizes)
        count = self._rng.choice([0, 1, 500]) if self._chance(3) else count
        comment = b"a comment" * self._chance(10)
        end = struct.pack("<4s4x2H2IH", b"PK\5\6", count, count, *sizes, len(comment)) + comment
        end = end + b"more" if self._chance(6) else end[:-1] if self._chance(2) else end
        return script * (not is_counted) + body + directory + end


def _records(item, offset):
    packed = zlib.compress(item.data, wbits=-15) if item.method == 8 else item.data
    crc, size, extra = zlib.crc32(item.data) ^ item.crc_error, len(item.data) + item.size_error, item.extra
    start = struct.pack("<3H4xI", 20, item.flags, item.method, crc)
    local = b"PK\3\4" + start + struct.pack("<2I2H", len(packed), size, len(item.name), 0) + item.name + packed
    if item.is_zip64:
        extra, size, offset = struct.pack("<2H2Q", 1, 16, size, offset), _FULL, _FULL
    rest = struct.pack("<2I3H8xI", len(packed), size, len(item.name), len(extra), len(item.comment), offset)
    return local, b"PK\1\2\x14\0" + start + rest + item.name + extra + item.comment
