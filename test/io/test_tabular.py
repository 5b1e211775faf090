import contextlib
import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import XarError
from xar_ros.io.tabular import csv_text, number_or_text, read_table

CLEAN = "room,action,weight\nSalle à café,go left,2\nhall,wait,\n"
RECORDS = [
    {"room": "Salle à café", "action": "go left", "weight": "2"},
    {"room": "hall", "action": "wait"},
]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table.csv"

    def read(content, size=10_000, rows=100):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ["action", "weight"], size=size, rows=rows)

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "decomposed": CLEAN.replace("é", "e\u0301"),
    "capitals": CLEAN.replace("room,action", "ROOM,Action"),
    "title": "Action,,\n\n" + CLEAN,
    "excel hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "blank rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "comment": CLEAN + "# checked twice\n",
    "joined files": CLEAN.replace("hall", "room,action,weight\nhall"),
    "closing separator": CLEAN.replace("2\n", "2,\n"),
    "short row": CLEAN.replace("wait,", "wait"),
    "row numbers": ",room,action,weight\n0,Salle à café,go left,2\n1,hall,wait,\n",
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_ordinary_ways_of_saving_give_the_same_rows(read, content):
    assert list(read(content).records()) == RECORDS


def test_lines_count_titles_blank_rows_and_line_breaks_in_cells(read):
    table = read('Study\n\naction,note\na,"two\nlines"\n\nb,\n')
    assert table.lines.tolist() == [4, 7]
    assert str(table.error("wrong", 1, 0)).endswith("table.csv, lines 4 and 7: wrong")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no header row"),
        ("a,b\n1,2\n", "no header row"),
        ("action,Action\n1,2\n", "line 1: two columns are named 'Action'"),
        ("title\naction,weight\na,1\nb,1,5\n", "line 4: '5' is in a column that has no name"),
        ("title\naction,weight\na,1\nb,1,5,6\n", "line 4: 4 cells, but the header has 2"),
        ('title\naction,weight\na,1\n"b,1\n', "line 4: a quotation mark is never closed"),
        ("action\na\nb\0\n", "line 3: holds a NUL"),
        ("action\n" + "a\n" * 101, "the limits are 100 rows"),
        ("action" + "," * 300 + "\na\n", "256 columns"),
        ("action\n" + "a" * 10_000, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(XarError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("text", "value"),
    [("12", 12), ("12.0", 12), ("1,5", 1.5), ("1e2", 100), ("\u22123", -3), ("nan", "nan")],
)
def test_numbers(text, value):
    found = number_or_text(text)
    assert (found, type(found)) == (value, type(value))


def test_a_comma_that_may_group_thousands_is_not_guessed():
    with pytest.raises(XarError, match=r"write 1234 or 1\.234"):
        number_or_text("1,234")


def test_written_text_is_never_a_formula_and_numbers_stay_numbers():
    cells = ["=1+1", "+x", "-x", "@x", " =x", "a;=x", "a\t=x", "P-1", -2.5, None]
    [_, row] = csv.reader(io.StringIO(csv_text(["name"], [cells])))
    assert row == ["'=1+1", "'+x", "'-x", "'@x", "' =x", "a;'=x", "a\t'=x", "P-1", "-2.5", ""]


@given(st.lists(st.lists(st.text('ab,;"\n é', min_size=1), min_size=2, max_size=2), max_size=5))
def test_what_is_written_is_read_back(read, rows):
    rows = [[f"x{cell}x" for cell in row] for row in rows]
    table = read(csv_text(["action", "weight"], rows))
    assert [list(record.values()) for record in table.records()] == rows


@given(st.binary(max_size=60) | st.text(',;\t"\r\n #a1\ufeff', max_size=40).map(str.encode))
def test_any_bytes_give_a_table_or_an_error(read, data):
    for content in (data, b"action" + data, b"action,weight\n" + data):
        with contextlib.suppress(XarError):
            table = read(content)
            assert len(list(table.records())) == len(table)
