import pytest

from xar_ros import XarError
from xar_ros.io.files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_it_was_saved(tmp_path, encoding):
    text = "place,action\r\ncafé,entrée principale\r\n"
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read_text(tmp_path / "file", 1000) == text


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(XarError, match="no such file"):
        read_text(tmp_path / "file", 10)
    (tmp_path / "file").write_text("x" * 11)
    with pytest.raises(XarError, match="larger than the limit"):
        read_text(tmp_path / "file", 10)
