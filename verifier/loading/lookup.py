"""Finds the class that a name stands for, and reads its header."""

from typing import Final, final

from mypy_extensions import i64

from verifier.classfile.dialect import Jvm
from verifier.classfile.header import Header, broken_header, header_of
from verifier.classfile.model import ClassFile
from verifier.classfile.reader import declared_name, read_class
from verifier.classfile.symbols import NO_SYMBOL, Symbol
from verifier.classpath.inputs import Inputs
from verifier.classpath.libraries import ClassPath
from verifier.classpath.places import Folder, Index, Place
from verifier.classpath.source import FileSource, Source
from verifier.findings.fault import Fault
from verifier.jdk.platforms import Platform


@final
class Lookup:
    """The first hit wins: the platform, inputs that lie where their name says, the class path, other inputs.

    Inputs that are themselves a platform, such as java.base.jmod, come before all.
    """

    def __init__(self, platform: Platform, jvm: Jvm) -> None:
        self.platform: Final = platform
        self.jvm: Final = jvm
        self._places: list[Place] = [platform]
        # Inputs in this range of numbers are about to be checked, so their parse is worth keeping.
        self.upcoming_start: i64 = 0
        self.upcoming_end: i64 = 0

    def arrange(self, inputs: Inputs, class_path: ClassPath, manifests: ClassPath) -> None:
        boot, placed = Index(), Index()
        for source in inputs.sources:
            if source.name != NO_SYMBOL:
                (boot if source.is_platform else placed).add(source.name, source)
        roots = inputs.roots.items()
        self._places = [
            boot,
            *[Folder(root, True, True) for root, is_platform in roots if is_platform],
            self.platform,
            placed,
            *[Folder(root, True) for root, is_platform in roots if not is_platform],
            class_path,
            manifests,
            _ByDeclaredName(inputs.sources),
        ]

    def find(self, name: Symbol, release: i64) -> Source | None:
        for place in self._places:
            source = place.find(name, release)
            if source is not None and self.header(source).name == name:
                return source
        return None

    def header(self, source: Source) -> Header:
        header = source.header
        if header is None:
            try:
                cls = self.parse(source)
                if self.upcoming_start <= source.number < self.upcoming_end:
                    source.parsed = cls
            except Fault:
                pass
            header = source.header
            assert header is not None
        return header

    def parse(self, source: Source) -> ClassFile:
        """Read a class in full, and note its header. Raises a Fault if it is unreadable or malformed."""
        cls = source.parsed
        if cls is not None:
            source.parsed = None
            return cls
        data = b""
        try:
            data = source.read()
            cls = read_class(data, self.jvm, with_code=source.has_code)
        except Fault as fault:
            source.header = broken_header(declared_name(data) or source.name, fault.detached())
            raise
        if source.header is None:
            header = header_of(cls)
            if source.has_code or not source.is_platform:
                header.fault = self.jvm.version_fault(cls.major, cls.minor) or header.fault
            source.header = header
        return cls


@final
class _ByDeclaredName(Place):
    """Loose files such as `0001.class`, which are read only once every other place has failed."""

    def __init__(self, sources: list[Source]) -> None:
        self._sources: Final = sources
        self._index: Index | None = None

    def find(self, name: Symbol, release: i64) -> Source | None:
        if self._index is None:
            self._index = Index()
            for source in self._sources:
                if isinstance(source, FileSource):
                    self._index.add(_name_within(source), source)
        return self._index.find(name, release)


def _name_within(source: Source) -> Symbol:
    if source.header is not None:
        return source.header.name
    try:
        return declared_name(source.read())
    except Fault:
        return source.name
