"""Writes the bundled platform index: `python -m verifier.jdk.make_index JDK_HOME`.

The index is a zip with one entry a package. An entry's first line says whether the package is
exported. Each further line is a class, in tab-separated columns: simple name, flags, superclass,
interfaces, permitted subclasses, and members as `flags:name:descriptor`. Only members that can
decide another class's verdict are kept.
"""

# uncompiled

import sys
import zipfile
from collections import defaultdict
from pathlib import Path

from verifier.classfile import access
from verifier.classfile.header import ABSENT, Header, header_of
from verifier.classfile.names import is_method_descriptor
from verifier.classfile.reader import read_class
from verifier.classfile.symbols import bytes_of, descriptor_in, name_in
from verifier.classpath.archive import OpenFiles
from verifier.classpath.image import Image
from verifier.jdk.platforms import EXPORTED, INDEX_NAME, ModularPlatform

_KEPT_FLAGS = access.PUBLIC | access.PRIVATE | access.PROTECTED | access.STATIC | access.FINAL


def write_index(jdk: Path, out: Path) -> None:
    files = OpenFiles()
    image = Image(str(jdk / "lib" / "modules"), files)
    platform = ModularPlatform(image)
    headers = {source.name: header_of(read_class(source.read(), with_code=False)) for source in image.classes()}
    packages: dict[bytes, list[bytes]] = defaultdict(list)
    for header in headers.values():
        package, _, simple_name = bytes_of(header.name).rpartition(b"/")
        packages[package].append(b"\t".join([simple_name, *_columns(header, headers)]))
    with zipfile.ZipFile(out, "w") as index:
        for package, lines in sorted(packages.items()):
            text = b"\n".join([EXPORTED if platform.exports(package) else b"concealed", *sorted(lines), b""])
            index.writestr(zipfile.ZipInfo(package.decode()), text, zipfile.ZIP_DEFLATED, 9)
    files.close()


def _columns(header: Header, headers: dict[int, Header]) -> list[bytes]:
    members = [
        b"%d:%s:%s" % (flags & _KEPT_FLAGS, bytes_of(name_in(key)), bytes_of(descriptor_in(key)))
        for key in header.member_keys
        if _matters(header, key, flags := header.flags_of(key), headers)
    ]
    return [
        b"%d" % header.flags,
        bytes_of(header.superclass) if header.superclass else b"",
        b" ".join(map(bytes_of, header.interfaces)),
        b" ".join(map(bytes_of, header.permitted)),
        b" ".join(members),
    ]


def _matters(header: Header, key: int, flags: int, headers: dict[int, Header]) -> bool:
    """Protected members, those that can hide one, and final methods that a subclass might override."""
    if header.flags & access.FINAL:
        return False
    if flags & access.PROTECTED:
        return True
    if not is_method_descriptor(descriptor_in(key)):
        if header.is_interface():
            return True
    elif flags & (access.PUBLIC | access.FINAL | access.STATIC) == access.PUBLIC | access.FINAL:
        return True
    while header.superclass in headers:
        header = headers[header.superclass]
        if (inherited := header.flags_of(key)) != ABSENT and inherited & access.PROTECTED:
            return True
    return False


if __name__ == "__main__":
    write_index(Path(sys.argv[1]), Path(__file__).with_name(INDEX_NAME))
