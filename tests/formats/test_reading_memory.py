"""Reading takes memory for what is there, not for the limit. Windows commits all that is asked."""

import gzip
import io
import tracemalloc

import pytest

from tests.blank import blank
from zxemu.files import read_up_to
from zxemu.formats.reading import read


@pytest.mark.parametrize("name", ["small.zxstate", "small.z80", "small.z80.gz"])
def test_a_small_file_is_read_in_little_memory(name, tmp_path):
    plain = tmp_path / name.removesuffix(".gz")
    blank("48k").save(plain)
    if name != plain.name:
        (tmp_path / name).write_bytes(gzip.compress(plain.read_bytes()))
    read(tmp_path / name)  # which imports its reader
    tracemalloc.start()
    try:
        assert read(tmp_path / name).content.model == "48k"
        assert tracemalloc.get_traced_memory()[1] < 4 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("likely_bytes", [0, 1000, 300_000, 400_000])
@pytest.mark.parametrize("most_bytes", [0, 999, 299_999, 300_000, 1 << 40])
def test_a_stream_is_read_whatever_length_was_expected(most_bytes, likely_bytes):
    data = bytes(range(250)) * 1200
    assert read_up_to(io.BytesIO(data), most_bytes, likely_bytes) == data[:most_bytes]
