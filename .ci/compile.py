"""The wheel's build step: compiles the hot packages with mypyc. An editable install stays plain Python."""

import hashlib
import importlib.metadata
import os
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Each group becomes one shared library, within which calls are direct and can be inlined.
GROUPS = {
    "verifier._core": [
        "findings",
        "classfile",
        "classpath",
        "jdk",
        "loading",
        "flow",
        "frames",
        "rules",
        "drivers",
        "links",
    ],
    "verifier._tools": ["diagnosis", "slots", "lint", "engine"],
    "verifier._repair": ["repair"],
    "verifier._machine": ["interpreter", "crosscheck"],
}
# A module that gains nothing from compiling opts out, which keeps the build short.
OPT_OUT = "# uncompiled"

GCC_FLAGS = ["-fno-semantic-interposition", "-fvisibility=hidden", "-fno-plt"]
# mypyc's error handling makes a one-line function look too large to inline, and the core is made of those.
GCC_CORE_FLAGS = ["-O3", "--param=max-inline-insns-auto=130", "--param=inline-unit-growth=200"]


def modules(packages: list[str]) -> list[str]:
    files = (file for package in packages for file in Path("verifier", package).rglob("*.py"))
    return sorted(
        str(file)
        for file in files
        if file.name != "__init__.py" and OPT_OUT not in file.read_text(encoding="utf-8").splitlines()
    )


def compile_into(folder: Path) -> list[Path]:
    from mypyc.build import mypycify
    from setuptools import Distribution

    groups: list[tuple[list[str], str | None]] = [
        (files, name) for name, packages in GROUPS.items() if (files := modules(packages))
    ]
    extensions = mypycify(
        [f"--cache-dir={folder / 'types'}", *(file for files, _ in groups for file in files)],
        separate=groups,
        opt_level="2",
        debug_level="0",
        target_dir=str(folder / "c"),
    )
    for extension in extensions:
        if "gcc" in (os.environ.get("CC") or sysconfig.get_config_var("CC") or "") and sys.platform == "linux":
            flags = GCC_FLAGS + (GCC_CORE_FLAGS if extension.name.startswith("verifier._core") else [])
            extension.extra_compile_args = [*extension.extra_compile_args, *flags]
    build = Distribution({"ext_modules": extensions}).get_command_obj("build_ext")
    build.build_lib, build.build_temp = str(folder / "lib"), str(folder / "objects")
    build.parallel = os.cpu_count()
    build.ensure_finalized()
    build.run()
    return [Path(output) for output in build.get_outputs()]


def fingerprint() -> str:
    sources = {
        str(path): path.read_bytes() for path in [Path(".ci/compile.py"), *sorted(Path("verifier").rglob("*.py"))]
    }
    toolchain = [sysconfig.get_config_var("EXT_SUFFIX"), importlib.metadata.version("mypy"), os.environ.get("CFLAGS")]
    return hashlib.sha256(repr([toolchain, sources]).encode()).hexdigest()


class CompileWithMypyc(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        # The last build is used again only if nothing at all has changed.
        folder = Path("build", sys.implementation.cache_tag)
        stamp = folder / fingerprint()
        if not stamp.exists():
            shutil.rmtree(folder, ignore_errors=True)
            compile_into(folder)
            stamp.touch()
        for library in (folder / "lib").rglob("*.*"):
            build_data["force_include"][str(library)] = library.relative_to(folder / "lib").as_posix()
        build_data.update(pure_python=False, infer_tag=True)
