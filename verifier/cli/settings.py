"""Settings from `verify.toml`, or from `[tool.verify]` in `pyproject.toml`. They become the options' defaults."""

import os
from typing import Any

import click

from verifier.findings.fault import InputError, unknown_name

_OWN_FILE = "verify.toml"
_SHARED_FILE = "pyproject.toml"

_TYPES: dict[str, type] = {
    "class-path": list, "jdk": str, "release": int, "enable-preview": bool, "jobs": int, "exclude": list,
    "infer": bool, "lint": list, "ignore": list, "strict": bool, "allow-unresolved": bool,
    "baseline": list, "format": str, "output": str, "source-root": list, "max-explanations": int,
}  # fmt: skip
_TYPE_NAMES = {list: "a string or a list of strings", str: "a string", int: "a whole number", bool: "true or false"}
_PATHS = {"class-path", "jdk", "baseline", "output", "source-root"}
# The rest are for `verify PATH...` alone.
_SHARED = {"class-path", "jdk", "release", "enable-preview", "jobs", "exclude"}


def apply_settings(ctx: click.Context, parameter: click.Parameter, path: str | None) -> None:
    if ctx.resilient_parsing or path == "none":
        return
    path = path or _nearest_file()
    if path is not None:
        is_main = " " not in (ctx.info_name or "")
        settings = {key: _checked(path, key, value) for key, value in _read(path).items()}
        ctx.default_map = {key.replace("-", "_"): settings[key] for key in settings if is_main or key in _SHARED}


def _nearest_file() -> str | None:
    folder = os.getcwd()
    while True:
        own, shared = os.path.join(folder, _OWN_FILE), os.path.join(folder, _SHARED_FILE)
        if os.path.isfile(own):
            return own
        if os.path.isfile(shared) and "verify" in _text(shared) and _read(shared):
            return shared
        if folder == (folder := os.path.dirname(folder)):
            return None


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"{path}: a TOML file must be UTF-8") from None


def _read(path: str) -> dict[str, Any]:
    import tomllib

    try:
        document = tomllib.loads(_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: {error}") from None
    if os.path.basename(path) != _SHARED_FILE and "tool" not in document:
        return document
    tools = document.get("tool", {})
    settings = tools.get("verify", {}) if isinstance(tools, dict) else None
    if not isinstance(settings, dict):
        raise InputError(f"{path}: tool.verify must be a table")
    return settings


def _checked(path: str, key: str, value: Any) -> object:
    if key not in _TYPES:
        raise unknown_name("setting", key, _TYPES, path)
    if _TYPES[key] is list and isinstance(value, str):
        value = value.split(os.pathsep) if key == "class-path" else [value]
    if type(value) is not _TYPES[key] or (isinstance(value, list) and not all(isinstance(v, str) for v in value)):
        raise InputError(f"{path}: {key} must be {_TYPE_NAMES[_TYPES[key]]}")
    if key not in _PATHS:
        return value
    folder = os.path.dirname(path)
    return (
        [os.path.join(folder, item) for item in value] if isinstance(value, list) else os.path.join(folder, str(value))
    )
