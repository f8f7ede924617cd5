# uncompiled
"""The dynamic call sites that javac writes: concatenation, lambdas, records' methods and pattern switches."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from verifier.classfile import opcodes as op
from verifier.classfile import pool as tags
from verifier.classfile import tables
from verifier.interpreter import utf16
from verifier.interpreter.arithmetic import convert
from verifier.interpreter.budget import Holder
from verifier.interpreter.code import CALL_SITES, FIELDS, METHODS, Constants, Native, Site
from verifier.interpreter.machine import Machine
from verifier.interpreter.model import boxes, objects
from verifier.interpreter.model.binding import BOXES, STR, UNBOXED, state_of, to_java, to_python
from verifier.interpreter.model.functions import function_class
from verifier.interpreter.model.text import joined, value_text
from verifier.interpreter.references import checked_cast, is_instance
from verifier.interpreter.signals import Thrown, not_modelled
from verifier.interpreter.types import INT, REFERENCE, Type
from verifier.interpreter.values import VOID, Instance, Value, Whole

_INVOKERS = {
    tags.REF_INVOKE_VIRTUAL: op.INVOKEVIRTUAL,
    tags.REF_INVOKE_STATIC: op.INVOKESTATIC,
    # Only a private method is named so, and that needs no dispatch.
    tags.REF_INVOKE_SPECIAL: op.INVOKEVIRTUAL,
    tags.REF_NEW_INVOKE_SPECIAL: op.INVOKESPECIAL,
    tags.REF_INVOKE_INTERFACE: op.INVOKEINTERFACE,
}
_IS_SERIALIZABLE = 1
_HAS_MARKERS = 2
_HAS_BRIDGES = 4


class _CallSite(NamedTuple):
    machine: Machine
    constants: Constants
    site: Site
    number: int
    arguments: list[int]

    def require(self, condition: object) -> None:
        if not condition:
            raise self.malformed()

    def malformed(self) -> Thrown:
        return self.machine.error("BootstrapMethodError", f"the arguments do not suit the call site {self.site.key}")

    def take(self, tag: int) -> int:
        """The pool index of the next bootstrap argument."""
        self.require(self.arguments and self.constants.pool.tag(self.arguments[0]) == tag)
        return self.arguments.pop(0)

    def take_number(self) -> int:
        return int(self.constants.pool.number(self.take(tags.INTEGER)))

    def take_signature(self) -> Site:
        descriptor = self.constants.pool.text(self.take(tags.METHOD_TYPE))
        return self.machine.site(self.site.owner.name, self.site.name, descriptor)


def link(machine: Machine, constants: Constants, index: int) -> Native:
    pool = constants.pool
    bootstrap = tables.bootstrap_methods(constants.cls)[pool.first(index)]
    method = constants.site(pool.handle(bootstrap.handle)[1], FIELDS | METHODS)
    name = f"{method.owner.name}.{method.name}"
    if name not in BOOTSTRAPS:
        raise not_modelled(f"the bootstrap method {name}")
    return BOOTSTRAPS[name](
        _CallSite(machine, constants, constants.site(index, CALL_SITES), index, bootstrap.arguments)
    )


def _concatenation(call: _CallSite, recipe: str) -> Native:
    """In the recipe, U+0001 stands for the next operand and U+0002 for the next constant."""
    machine, types = call.machine, call.site.parameters
    call.require(recipe.count("\1") == len(types) and machine.types.of(STR).fits(call.site.result))
    pieces = [
        re.sub("\2", lambda _: call.constants.pool.text(call.take(tags.STRING)), piece) for piece in recipe.split("\1")
    ]
    first, *others = map(utf16.split_pairs, pieces)

    def concatenate(operands: list[Value]) -> Value:
        parts = [first]
        for type, operand, piece in zip(types, operands, others, strict=True):
            parts += [value_text(machine, type, operand), piece]
        return machine.string(joined(machine, parts))

    return concatenate


def _lambda(call: _CallSite) -> Native:
    machine, constants = call.machine, call.constants
    signatures = [call.take_signature()]
    kind, member = constants.pool.handle(call.take(tags.METHOD_HANDLE))
    instantiated = call.take_signature()
    interfaces = [call.site.result.name]
    flags = call.take_number() if call.arguments else 0
    if flags & _IS_SERIALIZABLE:
        interfaces.append("java/io/Serializable")
    if flags & _HAS_MARKERS:
        interfaces += [constants.type(call.take(tags.CLASS)).name for _ in range(call.take_number())]
    if flags & _HAS_BRIDGES:
        signatures += [call.take_signature() for _ in range(call.take_number())]
    call.require(all(machine.linker.link(machine.types.named(name)).is_interface for name in interfaces))
    call.require(kind in _INVOKERS)
    target = constants.site(member, METHODS)
    methods = {each.key: _forwarder(call, each, instantiated, kind, target) for each in signatures}
    type = function_class(machine, f"{constants.owner.name}$$Lambda.{call.number}", interfaces, methods)
    if not call.site.parameters:
        only = machine.make(type, [], Holder([]))
        return lambda _: only
    return lambda captured: machine.make(type, [], Holder(captured))


def _forwarder(call: _CallSite, declared: Site, instantiated: Site, kind: int, target: Site) -> Native:
    machine, constructs = call.machine, kind == tags.REF_NEW_INVOKE_SPECIAL
    given = call.site.parameters + instantiated.parameters
    wanted = target.parameters if constructs or kind == tags.REF_INVOKE_STATIC else [target.owner, *target.parameters]
    result_type = target.owner if constructs else target.result
    call.require(len(given) == len(wanted))
    call.require([type.tag for type in declared.parameters] == [type.tag for type in instantiated.parameters])
    call.require(declared.result.descriptor == "V" or result_type.descriptor != "V")

    def forward(arguments: list[Value]) -> Value:
        values = state_of(arguments[0]).values + arguments[1:]
        operands = [_adapted(machine, *row) for row in zip(values, given, wanted, strict=True)]
        if constructs:
            result: Value = machine.allocate(target.owner)
            machine.invoke(_INVOKERS[kind], target, [result, *operands])
        else:
            result = machine.invoke(_INVOKERS[kind], target, operands)
        return VOID if declared.result.descriptor == "V" else _adapted(machine, result, result_type, declared.result)

    return forward


def _adapted(machine: Machine, value: Value, source: Type, target: Type) -> Value:
    if source.tag != REFERENCE:
        if target.tag != REFERENCE:
            return convert(value, target.tag)
        return checked_cast(machine, boxes.box(machine, source.descriptor, to_python(source, value)), target)
    value = checked_cast(machine, value, source)
    if target.tag == REFERENCE:
        return checked_cast(machine, value, target)
    box = machine.instance(value)
    if box.type.name not in UNBOXED:
        machine.cast(box, machine.types.named(BOXES[target.descriptor]))
    return boxes.unbox(machine, box, target.descriptor)


def _record_method(call: _CallSite) -> Native:
    machine, constants = call.machine, call.constants
    record = constants.type(call.take(tags.CLASS))
    names = utf16.split_pairs(constants.pool.text(call.take(tags.STRING))).split(";")
    handles = [constants.pool.handle(call.take(tags.METHOD_HANDLE)) for _ in filter(None, names)]
    call.require(all(kind == tags.REF_GET_FIELD for kind, _ in handles))
    fields = [constants.site(member, FIELDS) for _, member in handles]
    call.require(all(field.owner is record for field in fields))

    def components(this: Value) -> list[Value]:
        return [_adapted(machine, machine.get_field(f, this), f.result, _boxed(f.result)) for f in fields]

    def text(this: Value) -> str:
        pairs = zip(names, components(this), strict=False)
        parts = [f"{name}={value_text(machine, record, value)}" for name, value in pairs]
        return f"{objects.simple_name(machine, record)}[{joined(machine, parts, ', ')}]"

    def equals(this: Value, other: Value) -> bool:
        pairs = zip(components(this), components(other), strict=True) if is_instance(other, record) else None
        return pairs is not None and all(objects.are_equal(machine, *pair) for pair in pairs)

    def hash_code(this: Value) -> int:
        return objects.combined_hash((objects.hash_of(machine, value) for value in components(this)), 0)

    methods: dict[str, Callable[..., Any]] = {
        f"toString({record.descriptor}){STR}": text,
        f"equals({record.descriptor}Ljava/lang/Object;)Z": equals,
        f"hashCode({record.descriptor})I": hash_code,
    }
    call.require(call.site.key in methods)
    return lambda operands: to_java(machine, call.site.result, methods[call.site.key](*operands))


def _boxed(type: Type) -> Type:
    return type if type.tag == REFERENCE else type.types.named(BOXES[type.descriptor])


def _pattern_switch(call: _CallSite, is_on_enum: bool) -> Native:
    machine, pool = call.machine, call.constants.pool
    call.require([type.tag for type in [*call.site.parameters, call.site.result]] == [REFERENCE, INT, INT])
    labels = [machine.constant(call.constants, index) for index in call.arguments]
    kinds = [pool.tag(index) for index in call.arguments]

    def matches(subject: Instance, row: int) -> bool:
        label = labels[row]
        if kinds[row] == tags.CLASS:
            return is_instance(subject, state_of(label))
        if kinds[row] == tags.STRING and is_on_enum:
            return objects.is_constant_named(machine, subject, state_of(label))
        if isinstance(label, Whole) and subject.type.name in UNBOXED:
            return bool(label.number == to_python(call.site.result, boxes.unbox(machine, subject, "I")))
        return isinstance(label, Instance) and objects.are_equal(machine, label, subject)

    def choose(operands: list[Value]) -> Value:
        subject, restart = operands[0], to_python(call.site.result, operands[1])
        if not isinstance(subject, Instance):
            return Whole(INT, -1)
        rows = range(max(restart, 0), len(labels))
        return Whole(INT, next((row for row in rows if matches(subject, row)), len(labels)))

    return choose


BOOTSTRAPS: dict[str, Callable[[_CallSite], Native]] = {
    "java/lang/invoke/StringConcatFactory.makeConcat":
        lambda call: _concatenation(call, "\1" * len(call.site.parameters)),
    "java/lang/invoke/StringConcatFactory.makeConcatWithConstants":
        lambda call: _concatenation(call, call.constants.pool.text(call.take(tags.STRING))),
    "java/lang/invoke/LambdaMetafactory.metafactory": _lambda,
    "java/lang/invoke/LambdaMetafactory.altMetafactory": _lambda,
    "java/lang/runtime/ObjectMethods.bootstrap": _record_method,
    "java/lang/runtime/SwitchBootstraps.typeSwitch": lambda call: _pattern_switch(call, False),
    "java/lang/runtime/SwitchBootstraps.enumSwitch": lambda call: _pattern_switch(call, True),
}  # fmt: skip
