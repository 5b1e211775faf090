import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import XarError
from xar_ros.io.files import SPREADSHEET, UNICODE, read_text

TABLE = "room,action\r\n{0},go\r\nhall,{0}\r\n" * 10


@pytest.fixture(scope="module")
def reread(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "file"

    def reread(text, encoding, accepted=SPREADSHEET):
        path.write_bytes(text.encode(encoding))
        return read_text(path, 10_000, accepted)

    return reread


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\ufeff"), min_size=1))
def test_unicode_is_read_as_it_was_saved(reread, encoding, text):
    assert reread(text, encoding) == reread(text, encoding, UNICODE) == text


@pytest.mark.parametrize(
    ("name", "encoding"), [("café", "cp1252"), ("Küche", "cp1252"), ("非常口", "cp932")]
)
def test_bytes_that_fit_one_code_page_are_read_only_where_it_is_accepted(reread, name, encoding):
    text = TABLE.format(name)
    assert reread(text, encoding) == text
    with pytest.raises(XarError, match="its encoding is not UTF-8 or UTF-16; save it as UTF-8"):
        reread(text, encoding, UNICODE)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("裏口", "cp932"), ("entrée", "cp1252"), ("коридор", "cp1251"), ("走廊", "gbk")],
)
def test_bytes_that_would_be_garbled_are_refused(reread, name, encoding):
    with pytest.raises(XarError, match=r"file: its encoding is .*; save it as UTF-8"):
        reread(TABLE.format(name), encoding)


@given(st.text(st.characters(codec="cp932", categories=["Lo"]), min_size=1, max_size=4))
def test_shift_jis_is_never_garbled(reread, name):
    with contextlib.suppress(XarError):
        assert reread(TABLE.format(name), "cp932") == TABLE.format(name)


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(XarError, match="no such file"):
        read_text(tmp_path / "file", 10)
    (tmp_path / "file").write_text("x" * 11)
    with pytest.raises(XarError, match="larger than the limit"):
        read_text(tmp_path / "file", 10)
