"""Findings on where a class lies, as opposed to what it holds."""

from verifier.classfile import versions
from verifier.classfile.dialect import ANY_RELEASE
from verifier.classfile.model import ClassFile
from verifier.classfile.names import package_of
from verifier.classfile.symbols import bytes_of, text_of
from verifier.classpath.archive import Entry
from verifier.classpath.jar import FIRST_VERSIONED_RELEASE, Jar
from verifier.classpath.source import NOT_AN_INPUT
from verifier.engine.copies import shadow_warnings
from verifier.engine.session import Session, Subject
from verifier.findings.records import ERROR, WARNING, Finding


def placement_findings(session: Session, subject: Subject) -> list[Finding]:
    source, origin = subject.source, subject.source.origin
    findings = _entry_findings(source, subject.cls) if isinstance(source, Entry) else []
    if origin is None or source.is_platform:
        return findings
    # With a release, that Java alone counts, and the class's own version is held against it.
    if source.release != 0 and session.jvm.release == ANY_RELEASE:
        findings += _version_findings(source.release, subject.cls)
    if origin.first_number == source.number and source.number != NOT_AN_INPUT:
        if isinstance(origin, Jar):
            findings += _manifest_warnings(origin)
        if origin.module_descriptors:
            from verifier.engine.module_path import module_warnings

            findings += module_warnings(origin, session.jvm.release)
    if origin.application is not None and origin.application.parent is None:
        findings += _platform_warnings(subject)
    if subject.loader.scope.preferred is not None:
        findings += shadow_warnings(session, source, origin)
    return findings


def _entry_findings(entry: Entry, cls: ClassFile) -> list[Finding]:
    """A loose file may have any name, but a class loader looks for an archive's entry by the class's name."""
    findings = []
    if entry.has_wrong_crc:
        message = "the entry's CRC does not match its data; Java loads it, but other tools refuse it"
        findings.append(Finding("wrong-crc", WARNING, message))
    if entry.is_duplicate:
        message = "the archive has another entry of this name, which Java loads instead"
        findings.append(Finding("duplicate-entry", WARNING, message))
    if entry.name != cls.name:
        name = text_of(cls.name)
        if bytes_of(entry.name).endswith(b"/" + bytes_of(cls.name)):
            message = f"the entry holds {name}, which a class path with this archive on it does not reach"
            findings.append(Finding("misplaced-class", WARNING, message))
        else:
            message = f"the entry holds the class {name}, so the JVM can load it under neither name"
            findings.append(Finding("wrong-name", ERROR, message, expected=text_of(entry.name), found=name))
    return findings


def _platform_warnings(subject: Subject) -> list[Finding]:
    platform, package = subject.loader.platform, package_of(subject.cls.name)
    module = platform.module_of(package)
    if module is None or package.startswith(b"java/"):
        return []
    owner = f"in Java {platform.release} its package belongs to the module {module}"
    return [Finding("hidden-by-platform", WARNING, f"the class is never loaded from the class path; {owner}")]


def _version_findings(folder: int, cls: ClassFile) -> list[Finding]:
    first, needed = max(folder, FIRST_VERSIONED_RELEASE), versions.release_of(cls.major)
    if needed <= first:
        return []
    message = f"class file version {cls.major} needs Java {needed}, but Java {first} takes it from versions/{folder}"
    return [Finding("unsupported-version", ERROR, message)]


def _manifest_warnings(jar: Jar) -> list[Finding]:
    warnings = []
    if jar.manifest().dropped.strip(b" \x1a\0"):
        header = jar.manifest().dropped.partition(b":")[0].decode("utf-8", "replace")
        message = f"the manifest of {jar.short_label()} does not end in a line end, so Java ignores its {header}"
        warnings.append(Finding("unfinished-manifest", WARNING, message))
    if jar.ignored_versions and jar.defect is None:
        first = jar.ignored_versions[0].path.decode("utf-8", "replace")
        which = first if len(jar.ignored_versions) == 1 else f"{first} and {len(jar.ignored_versions) - 1:,} more"
        why = 'that takes "Multi-Release: true" in the manifest, and a version from 9 on'
        warnings.append(Finding("ignored-versions", WARNING, f"Java does not look at {which}, nor does verify: {why}"))
    return warnings
