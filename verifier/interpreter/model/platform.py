# uncompiled
"""The whole model, as the machine asks for it."""

from verifier.interpreter.code import Constants, Native
from verifier.interpreter.machine import Machine
from verifier.interpreter.model import (
    bootstraps,
    boxes,
    exceptions,
    functions,
    maths,
    objects,
    strings,
    system,
)
from verifier.interpreter.model.binding import Members, bind
from verifier.interpreter.types import Type

CLASSES: dict[str, Members] = {
    **objects.CLASSES,
    **strings.CLASSES,
    **boxes.CLASSES,
    **maths.CLASSES,
    **exceptions.CLASSES,
    **system.CLASSES,
    **functions.CLASSES,
}


class Model:
    def members(self, machine: Machine, type: Type) -> dict[str, Native]:
        members = CLASSES.get(type.name, {})
        return {key.replace("?", ""): bind(machine, type, key, member) for key, member in members.items()}

    def call_site(self, machine: Machine, constants: Constants, index: int) -> Native:
        return bootstraps.link(machine, constants, index)
