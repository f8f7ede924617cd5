"""Verifies the methods of a class under test."""

from verifier.classpath.translated import frameless_methods
from verifier.drivers.choice import infer_all, verify_methods
from verifier.engine.session import Subject
from verifier.rules.state import MethodState


def verify_subject(subject: Subject, *, infer: bool, skips_passed: bool = False) -> list[MethodState]:
    """As the JVM does, except for the methods of a text that a fault left without frames."""
    cls, frameless = subject.cls, frameless_methods(subject.source)
    if infer or not frameless:
        return verify_methods(cls, subject.lattice, always_infer=infer, skips_passed=skips_passed)
    labels = set(frameless)
    both = zip(verify_methods(cls, subject.lattice), infer_all(cls, subject.lattice), strict=True)
    return [inferred if inferred.method.label() in labels else checked for checked, inferred in both]
