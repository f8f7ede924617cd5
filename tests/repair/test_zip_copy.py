import io
import struct
import zipfile

import pytest
from support.samples import bad, good, make, write, zip_bytes
from support.stripping import strip

from verifier.api import InputError, fix, fix_bytes

SCRIPT = b'#!/bin/sh\nexec java -jar "$0"\n'
UNFINISHED = strip(make("class p/A\nmethod static f(I)I\niload_0, ifeq out, iinc 0 1, out: iload_0, ireturn"))
FINISHED = fix_bytes(UNFINISHED)


class Pipe(io.BytesIO):
    """Where it cannot seek, zipfile writes data descriptors."""

    def seek(self, *_):
        raise OSError


def archive(content, method=zipfile.ZIP_DEFLATED, sink=io.BytesIO, zip64=False, prefix=b""):
    """The entries are the same but for two classes, which hold `content`. Stored ones then give equal bytes."""
    buffer = sink()
    buffer.write(prefix)
    entries = {
        "META-INF/MANIFEST.MF": b"Multi-Release: true\r\n\r\n",
        "p/A.class": content,
        "notes/é.txt": b"text " * 99,
        "META-INF/versions/17/p/A.class": content,
        "p/Bad.class": bad(),
    }
    with zipfile.ZipFile(buffer, "w") as jar:
        jar.comment = b"the archive's comment"
        for day, (name, data) in enumerate(entries.items(), 1):
            info = zipfile.ZipInfo(name, (2001, 2, day, 4, 5, 6))
            info.compress_type, info.comment, info.extra = method, b"note", b"\xfe\xca\x02\x00hi"
            with jar.open(info, "w", force_zip64=zip64) as entry:
                entry.write(data)
    return buffer.getvalue()


def fixed(tmp_path, data):
    fix(write(tmp_path / "in.jar", data), tmp_path / "out.jar", frames=True)
    return (tmp_path / "out.jar").read_bytes()


def raw_entry(data, name):
    info = zipfile.ZipFile(io.BytesIO(data)).getinfo(name)
    return data[info.header_offset :][: 30 + len(name.encode()) + len(info.extra) + info.compress_size]


@pytest.mark.parametrize("sink", [io.BytesIO, Pipe])
@pytest.mark.parametrize(
    ("zip64", "outside", "prefix"),
    [(False, b"", b""), (False, SCRIPT, b""), (False, b"", SCRIPT), (True, b"", b""), (True, b"", SCRIPT)],
)
def test_the_result_is_the_archive_that_would_have_been_written(tmp_path, monkeypatch, sink, zip64, outside, prefix):
    if zip64:
        monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 1)
    before, after = (
        outside + archive(each, zipfile.ZIP_STORED, sink, zip64, prefix) for each in (UNFINISHED, FINISHED)
    )
    assert fixed(tmp_path, before) == after


@pytest.mark.parametrize("sink", [io.BytesIO, Pipe])
def test_other_entries_are_not_compressed_again(tmp_path, sink):
    before = archive(UNFINISHED, sink=sink)
    after = fixed(tmp_path, before)
    jar = zipfile.ZipFile(io.BytesIO(after))
    assert (jar.testzip(), jar.read("p/A.class"), jar.getinfo("p/A.class").compress_type) == (None, FINISHED, 8)
    for name in ("notes/é.txt", "p/Bad.class"):
        assert raw_entry(after, name) == raw_entry(before, name)


def test_an_archive_without_changes_is_copied(tmp_path):
    assert fixed(tmp_path, archive(FINISHED)) == archive(FINISHED)


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_nested_archives_are_fixed_at_every_depth(tmp_path, method):
    inner = zip_bytes({"lib/b.jar": archive(UNFINISHED, zipfile.ZIP_STORED)}, method)
    outer = zipfile.ZipFile(io.BytesIO(fixed(tmp_path, zip_bytes({"BOOT-INF/lib/a.jar": inner, "x": b"x"}, method))))
    assert [info.compress_type for info in outer.infolist()] == [method, method]
    middle = zipfile.ZipFile(io.BytesIO(outer.read("BOOT-INF/lib/a.jar")))
    assert middle.read("lib/b.jar") == archive(FINISHED, zipfile.ZIP_STORED)


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_entries_of_one_name_keep_their_own_content(tmp_path):
    jar = zipfile.ZipFile(
        io.BytesIO(fixed(tmp_path, zip_bytes([("p/A.class", bad("p/A")), ("p/A.class", UNFINISHED)])))
    )
    assert [jar.read(info) for info in jar.infolist()] == [bad("p/A"), FINISHED]


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_signed_jar_is_refused_only_if_it_would_change(tmp_path, is_nested):
    def outcome(content):
        data = zip_bytes({"META-INF/KEY.SF": b"", "META-INF/KEY.RSA": b"", "p/A.class": content})
        path = write(tmp_path / "in.jar", zip_bytes({"a.jar": data}) if is_nested else data)
        return fix(path, tmp_path / "out.jar", frames=True)

    refused = outcome(UNFINISHED)
    assert "the jar is signed (META-INF/KEY.SF)" in refused.report.problems[0]
    assert (refused.exit_status(), (tmp_path / "out.jar").exists()) == (2, False)
    assert outcome(FINISHED).written == [str(tmp_path / "out.jar")]


def test_overlapping_entries_are_refused(tmp_path):
    data = bytearray(zip_bytes({"p/A.class": UNFINISHED, "other": good()}))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 42, 0)
    with pytest.raises(InputError, match="other: the entry overlaps another"):
        fixed(tmp_path, data)
    assert [path.name for path in tmp_path.iterdir()] == ["in.jar"]
