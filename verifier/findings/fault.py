"""The exception that ends the check of a class or method at its first broken rule."""


class Fault(Exception):
    """A broken rule, named as in the catalogue.

    `slot` and `stack_slot` (counted from the bottom) locate the offending value, and `target` is the
    offset that control was passing to. Each is -1 where it does not apply, as is `offset`.
    """

    def __init__(
        self,
        rule: str,
        message: str,
        *,
        offset: int = -1,
        expected: str | None = None,
        found: str | None = None,
        slot: int = -1,
        stack_slot: int = -1,
        target: int = -1,
    ) -> None:
        super().__init__(message)
        self.rule = rule
        self.message = message
        self.offset = offset
        self.expected = expected
        self.found = found
        self.slot = slot
        self.stack_slot = stack_slot
        self.target = target


class InputError(Exception):
    """A path, archive or option that cannot be used. The message names it and the cause."""
