"""Which attributes the JVM looks at, where and from which version, and a cursor over a table of them."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64, mypyc_attr

from verifier.classfile.binary import u2, u4
from verifier.classfile.pool import UTF8, Pool, only
from verifier.classfile.symbols import Symbol, symbol_of, text_of
from verifier.classfile.versions import JAVA_5, JAVA_6, JAVA_7, JAVA_11, JAVA_16, JAVA_17
from verifier.findings.fault import Fault

IN_CLASS: Final = 1
IN_FIELD: Final = 2
IN_STATIC_FIELD: Final = 4
IN_METHOD: Final = 8
IN_CODE: Final = 16
IN_COMPONENT: Final = 32
_MEMBERS: Final = IN_CLASS | IN_FIELD | IN_STATIC_FIELD | IN_METHOD
_DECLARATIONS: Final = _MEMBERS | IN_COMPONENT

_ONCE: Final = 64
_ANY_LENGTH: Final = 0xFF
# For each known name: a bit of its own << 24 | length << 16 | first version << 8 | _ONCE | places.
_KNOWN: Final[dict[int, int]] = {}


def _known(name: str, places: int, since: int = 0, length: int = _ANY_LENGTH, *, once: bool = True) -> Symbol:
    _KNOWN[symbol_of(name)] = 1 << 24 + len(_KNOWN) | length << 16 | since << 8 | _ONCE * once | places
    return symbol_of(name)


CONSTANT_VALUE: Final = _known("ConstantValue", IN_STATIC_FIELD, length=2)
CODE: Final = _known("Code", IN_METHOD)
EXCEPTIONS: Final = _known("Exceptions", IN_METHOD)
METHOD_PARAMETERS: Final = _known("MethodParameters", IN_METHOD)
LINE_NUMBERS: Final = _known("LineNumberTable", IN_CODE, once=False)
VARIABLES: Final = _known("LocalVariableTable", IN_CODE, once=False)
VARIABLE_TYPES: Final = _known("LocalVariableTypeTable", IN_CODE, JAVA_5, once=False)
STACK_MAP: Final = _known("StackMapTable", IN_CODE, JAVA_6)
SOURCE_FILE: Final = _known("SourceFile", IN_CLASS, length=2)
INNER_CLASSES: Final = _known("InnerClasses", IN_CLASS)
ENCLOSING_METHOD: Final = _known("EnclosingMethod", IN_CLASS, JAVA_5, length=4)
BOOTSTRAP_METHODS: Final = _known("BootstrapMethods", IN_CLASS, JAVA_7)
NEST_HOST: Final = _known("NestHost", IN_CLASS, JAVA_11, length=2)
NEST_MEMBERS: Final = _known("NestMembers", IN_CLASS, JAVA_11)
RECORD: Final = _known("Record", IN_CLASS, JAVA_16)
PERMITTED_SUBCLASSES: Final = _known("PermittedSubclasses", IN_CLASS, JAVA_17)
SIGNATURE: Final = _known("Signature", _DECLARATIONS, JAVA_5, length=2)
_known("SourceDebugExtension", IN_CLASS)
_known("Synthetic", _MEMBERS, length=0, once=False)
_known("Deprecated", _MEMBERS, length=0, once=False)
_known("AnnotationDefault", IN_METHOD, JAVA_5)
for _visibility in ("Visible", "Invisible"):
    _known(f"Runtime{_visibility}Annotations", _DECLARATIONS, JAVA_5)
    _known(f"Runtime{_visibility}TypeAnnotations", _DECLARATIONS, JAVA_5)
    _known(f"Runtime{_visibility}ParameterAnnotations", IN_METHOD, JAVA_5)


# Symbols that are made this early are small numbers, and so can index a table.
_BY_SYMBOL: Final = vec[i64]([_KNOWN.get(symbol, 0) for symbol in range(max(_KNOWN) + 1)])


@final
@mypyc_attr(free_list_len=1)
class Attributes:
    """Steps through the attribute table at a position. Once it is spent, `end` is the table's end."""

    def __init__(self, pool: Pool, at: i64) -> None:
        self.pool: Final = pool
        self.name: Symbol = 0
        self.start: i64 = 0
        self.end: i64 = at + 2
        self._left = u2(pool.data, at)
        self._seen: i64 = 0

    def advance(self) -> bool:
        if self._left == 0:
            return False
        self._left -= 1
        self.name = self.pool.utf8(u2(self.pool.data, self.end), "an attribute's name")
        self.start = self.end + 6
        self.end = self.start + u4(self.pool.data, self.start - 4)
        if self.end > len(self.pool.data):
            raise Fault("truncated-class", f"the {text_of(self.name)} attribute runs past the end of the file")
        return True

    def advance_to(self, name: Symbol) -> bool:
        while self.advance():
            if self.name == name:
                return True
        return False

    def advance_to_known(self, place: i64) -> bool:
        """Go to the next attribute that the JVM reads in this place, and make the checks that all share."""
        while self.advance():
            known = _BY_SYMBOL[self.name] if self.name < len(_BY_SYMBOL) else i64(0)
            if known & place == 0 or self.pool.major < known >> 8 & 0xFF:
                continue
            if known & _ONCE and self._seen & known >> 24:
                raise self.repeated()
            self._seen |= known >> 24
            if known >> 16 & 0xFF != _ANY_LENGTH:
                self.expect_length(known >> 16 & 0xFF)
            if self.name == SIGNATURE or self.name == SOURCE_FILE:
                self.pool.expect(self.u2(0), only(UTF8), "a Signature or SourceFile attribute")
            return True
        return False

    def has_seen(self, name: Symbol) -> bool:
        return self._seen & _BY_SYMBOL[name] >> 24 != 0

    def skip_all(self) -> i64:
        while self.advance():
            pass
        return self.end

    def u2(self, offset: i64) -> i64:
        return u2(self.pool.data, self.start + offset)

    def body(self) -> bytes:
        return self.pool.data[self.start : self.end]

    def rows(self, size: i64) -> i64:
        """The count that opens a table with rows of this size, which must fill the attribute."""
        count = self.u2(0) if self.end - self.start >= 2 else i64(0)
        self.expect_length(2 + size * count)
        return count

    def class_names(self) -> vec[i64]:
        user = "a list of classes in an attribute"
        return vec[i64]([self.pool.class_name(self.u2(2 + 2 * row), user) for row in range(self.rows(2))])

    def expect_length(self, length: i64) -> None:
        if self.end - self.start != length:
            raise self.malformed(f"declares {self.end - self.start} bytes, but its content takes {length}")

    def malformed(self, why: str) -> Fault:
        return Fault("bad-attribute", f"the {text_of(self.name)} attribute {why}")

    def repeated(self) -> Fault:
        return Fault("duplicate-attribute", f"there is more than one {text_of(self.name)} attribute")
