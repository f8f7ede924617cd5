"""Inputs cut from real jars."""

import zipfile

from verifier.classfile.reader import read_class


def classes_in(jars):
    """Each name once, as a class loader would see them."""
    seen = set()
    for path in jars:
        with zipfile.ZipFile(path) as jar:
            for name in jar.namelist():
                if (
                    name.endswith(".class")
                    and name not in seen
                    and "META-INF" not in name
                    and "module-info" not in name
                ):
                    seen.add(name)
                    yield name, jar.read(name)


def write_jar(path, classes):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as jar:
        for name, data in classes:
            jar.writestr(name, data)
    return path


def write_folder(path, classes):
    for name, data in classes:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


def is_old(data):
    return data[7] <= 49


def broken(data):
    """With a pop at the start of its first method, or None if it has no code."""
    code = next((method.code for method in read_class(data).methods if method.code), None)
    return code and data[: code.start] + b"\x57" + data[code.start + 1 :]
