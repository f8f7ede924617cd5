"""One run's inputs, with the lookup and the loaders that they share."""

from collections.abc import Callable, Sequence
from typing import Any, Final, final

from mypy_extensions import i64

from verifier.classfile.dialect import ANY_RELEASE, Jvm
from verifier.classfile.model import ClassFile
from verifier.classfile.symbols import symbol_of, text_of
from verifier.classpath.archive import OpenFiles
from verifier.classpath.inputs import collect
from verifier.classpath.libraries import ClassPath
from verifier.classpath.source import Source
from verifier.classpath.translated import TranslatedFile
from verifier.engine.environment import Environment
from verifier.findings.records import Finding
from verifier.frames.lattice import Lattice
from verifier.loading.hierarchy import LoadedClass
from verifier.loading.loader import Loader
from verifier.loading.lookup import Lookup

_MOST_KEPT_PARSED: Final = 4_000


@final
class Subject:
    """A class under test, read in full and linked to its supertypes, as far as they load."""

    def __init__(self, source: Source, cls: ClassFile, loader: Loader) -> None:
        self.source: Final = source
        self.cls: Final = cls
        self.loader: Final = loader
        self.loaded: Final[LoadedClass] = loader.load(cls.name)
        self.lattice: Final = Lattice(loader, self.loaded if self.loaded.fault is None else None, cls.dialect)


@final
class Session:
    """`sources` are the classes to check. Excluded ones are left out of it, but can still be looked up."""

    def __init__(
        self,
        environment: Environment,
        paths: Sequence[str | bytes | TranslatedFile],
        exclude: tuple[str, ...] = (),
        checks_limits: bool = True,
    ) -> None:
        self.environment: Final = environment
        self.paths: Final = paths
        self.exclude: Final = exclude
        self.files: Final = OpenFiles()
        inputs = collect(paths, self.files)
        self.texts: Final = [path for path in paths if isinstance(path, TranslatedFile)]
        release = ANY_RELEASE if environment.release is None else environment.release
        visible = [source for source in inputs.sources if source.release <= release]
        self.sources: Final = _without(visible, exclude) if exclude else visible
        self.excluded: Final = len(visible) - len(self.sources)
        self.problems: Final = inputs.problems
        for number in range(len(self.sources)):
            self.sources[number].number = number
            self.sources[number].has_code = True
        manifests = ClassPath(self.files)
        manifests.defer(inputs.manifest_paths)
        self.jvm: Final = Jvm(release, enable_preview=environment.enable_preview, checks_limits=checks_limits)
        self.lookup: Final = Lookup(environment.platform, self.jvm)
        self.lookup.arrange(inputs, environment.class_path, manifests)
        self._loaders: Final[dict[int, Loader]] = {}
        # The findings on supertypes that lie beside a loose input.
        self.neighbours: Final[dict[Source, tuple[Finding, ...]]] = {}

    def open(self, source: Source) -> Subject:
        """Raises a Fault if the class is unreadable or malformed."""
        cls = self.lookup.parse(source)
        # An entry of a multi-release jar is judged for the newest Java that would load it.
        release = self.jvm.release if source.newer is None else min(source.newer.release - 1, self.jvm.release)
        return Subject(source, cls, self.loader(release).for_subject(source))

    def work_through(self, task: Callable[["Session", Source], object], start: i64, end: i64, ahead: i64) -> list[Any]:
        """Apply a task to a run of the sources. This process expects to go on up to `ahead`."""
        results = []
        for number in range(start, end):
            self.lookup.upcoming_start, self.lookup.upcoming_end = number + 1, min(ahead, number + _MOST_KEPT_PARSED)
            try:
                results.append(task(self, self.sources[number]))
            except Exception as error:
                error.add_note(f"while working on {self.sources[number].label()}")
                raise
        return results

    def find(self, name: str) -> Source | None:
        """By its name, with dots or slashes."""
        return self.lookup.find(symbol_of(name.replace(".", "/")), self.jvm.release)

    def loader(self, release: i64) -> Loader:
        loader = self._loaders.get(release)
        if loader is None:
            loader = self._loaders[release] = Loader(self.lookup, release)
        return loader

    def close(self) -> None:
        self.files.close()


def _without(sources: list[Source], globs: tuple[str, ...]) -> list[Source]:
    """A glob may match a class's name, with slashes or dots, or its source."""
    import fnmatch
    import re

    pattern = re.compile("|".join([fnmatch.translate(glob) for glob in globs]))
    kept = []
    for source in sources:
        name = text_of(source.name) if source.name else ""
        if not (pattern.match(name) or pattern.match(name.replace("/", ".")) or pattern.match(source.label())):
            kept.append(source)
    return kept
