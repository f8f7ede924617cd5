"""Big-endian numbers. A read raises IndexError past the end of the data."""

from librt.strings import BytesWriter, read_i8, read_i16_be, read_i32_be, read_u16_be, read_u32_be
from mypy_extensions import i64


def u1(data: bytes, at: i64) -> i64:
    return i64(read_i8(data, at)) & 0xFF


def s1(data: bytes, at: i64) -> i64:
    return i64(read_i8(data, at))


def u2(data: bytes, at: i64) -> i64:
    return i64(read_u16_be(data, at))


def s2(data: bytes, at: i64) -> i64:
    return i64(read_i16_be(data, at))


def u4(data: bytes, at: i64) -> i64:
    return i64(read_u32_be(data, at))


def s4(data: bytes, at: i64) -> i64:
    return i64(read_i32_be(data, at))


def write_u2(out: BytesWriter, value: i64) -> None:
    out.append(value >> 8)
    out.append(value & 0xFF)
