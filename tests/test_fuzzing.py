import pytest
from support import fuzzing
from support.samples import good, write

from verifier.api import Environment, verify


@pytest.mark.parametrize("reader", fuzzing.READERS)
def test_any_bytes_give_a_verdict_or_a_message(reader):
    assert fuzzing.fuzz(reader, 25) >= 1000


def test_the_image_to_be_damaged_is_sound(tmp_path):
    image = write(tmp_path / "lib/modules", fuzzing.small_image())
    assert verify(good("A", "p/Base"), Environment(jdk=tmp_path)).ok
    assert [result.name for result in verify(image).classes] == ["java/lang/Object", "p/Base"]
