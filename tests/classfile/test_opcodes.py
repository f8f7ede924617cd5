from verifier.classfile import opcodes, optable


def test_the_numbers_are_those_of_the_table():
    numbers = {name.lower(): number for name, number in vars(opcodes).items() if name.isupper()}
    assert numbers == optable.BY_MNEMONIC
    assert len(numbers) == 202
