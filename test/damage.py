"""Damaging a file at random: its bytes, or its structure while the syntax stays valid.

Each function takes the file and a `random.Random`, changes the file, and says what it did.
"""

import csv
import dataclasses
import json
import math
import reprlib
import sqlite3
import struct
import zipfile
import zlib
from contextlib import closing, suppress

import numpy as np
import yaml
from PIL import Image

from xar_ros.atlas import storage

NUMBERS = (0, -1, 2, 0.5, 1e-9, 5e-324, 1000, 99_999, 2**31, 2**64, 10**400, 1e300, -1e300)
NUMBERS += (math.nan, math.inf, -math.inf)
TEXTS = ("", " ", "x", "\0", "\ud800", "é\n=1", "{0}%s$^", "../..", "x" * 20_000, "9" * 5000)
OTHERS = (None, True, [], {}, [[]], [None], ["x", 1], {"x": {}}, [0] * 5000, [[0, 0]] * 3)
_DEEP, _ALIASES = "deep nesting", "many aliases"
_short = reprlib.repr


def damage(path, random):
    """Damage a file in a way that suits its kind."""
    if random.random() < 0.2:
        return _bytes(path, random)
    return _BY_SUFFIX[path.suffix](path, random)


def _bytes(path, random):
    data = path.read_bytes()
    at = random.randrange(len(data) if random.random() < 0.7 else min(len(data), 60))
    noise = random.choice([b"", b"\xff" * 4, bytes(8), b"9" * 9, b'"', random.randbytes(2)])
    lost = random.choice([0, 1, len(noise), len(noise), 50, len(data)])
    path.write_bytes(data[:at] + noise + data[at + lost :])
    return f"{lost} bytes at {at} become {noise}"


def _slots(holder, path=()):
    """Yield each place in nested data: its path without list positions, its holder and its key."""
    if isinstance(holder, dict | list):
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            own = (*path, key if isinstance(holder, dict) or len(holder) < 5 else "*")
            yield own, holder, key
            yield from _slots(holder[key], own)


def _edit(data, random):
    """Change one place in nested data. Each kind of place is as likely, however many it has."""
    kinds = {}
    for path, holder, key in _slots(data):
        kinds.setdefault(path, []).append((holder, key))
    path = random.choice(list(kinds))
    holder, key = random.choice(kinds[path])
    old, way = holder[key], random.random()
    if way < 0.12:
        del holder[key]
        return f"{path} is left out"
    if way < 0.18 and isinstance(holder, dict):
        holder[name := random.choice(TEXTS)] = holder.pop(key)
        return f"{path} is renamed {_short(name)}"
    if way < 0.18:
        holder[key:key] = [old] * (count := random.choice([1, 300]))
        return f"{path} comes {count} more times"
    if way < 0.3:
        other, at = random.choice(random.choice(list(kinds.values())))
        holder[key] = json.loads(json.dumps(other[at]))
    elif way < 0.7 and isinstance(old, int | float | str):
        holder[key] = random.choice(TEXTS if isinstance(old, str) else (*NUMBERS, -old, old + 1))
    else:
        holder[key] = random.choice((*NUMBERS[::3], *TEXTS[::3], *OTHERS, *[_DEEP, _ALIASES] * 2))
    return f"{path} becomes {_short(holder[key])}"


def _nested(random):
    depth = random.choice([10, 500, 50_000])
    return "[" * depth + "]" * depth


def _yaml(path, random):
    document = [yaml.load(path.read_bytes(), yaml.CSafeLoader)]
    change = _edit(document, random)
    text = yaml.safe_dump_all(document, sort_keys=False, default_flow_style=None, width=10**6)
    aliases = "&a0 x"
    entry, brackets = random.choice([("", "[]"), ("k{}: ", "{}")])
    for level in range(12):
        entries = [aliases, *[f"*a{level} "] * 9]
        listed = ", ".join(entry.format(number) + each for number, each in enumerate(entries))
        aliases = f"&a{level + 1} {brackets[0]}{listed}{brackets[1]}"
    path.write_text(text.replace(_DEEP, _nested(random)).replace(_ALIASES, aliases))
    return change


def _json_lines(lines, random):
    values = [json.loads(line) for line in lines]
    change = _edit(values, random)
    return "\n".join(map(json.dumps, values)).replace(f'"{_DEEP}"', _nested(random)), change


def _json(path, random):
    text = path.read_text()
    text, change = _json_lines(text.splitlines() if path.suffix == ".jsonl" else [text], random)
    path.write_text(text + "\n")
    return change


def _csv(path, random):
    rows = list(csv.reader(path.read_text().splitlines()))
    row, column = random.randrange(len(rows)), random.randrange(len(rows[0]))
    cell = random.choice([*NUMBERS, *TEXTS, *random.choice(rows), *rows[0], "1,000", "1e999"])
    way = random.choice(["cell"] * 5 + ["column", "no column", "no row", "rows", "columns"])
    if way == "no row":
        del rows[row]
    elif way == "rows":
        rows += [[*rows[row][:column], n, *rows[row][column + 1 :]] for n in range(300)]
    elif way == "columns":
        rows = [[*cells, *(f"{cells[column]}{n}" for n in range(100))] for cells in rows]
    else:
        for cells in {"cell": [rows[row]], "column": rows[1:], "no column": rows}[way]:
            cells[column : column + 1] = [] if way == "no column" else [cell]
    with path.open("w", newline="", errors="replace") as file:
        csv.writer(file).writerows(rows)
    return f"{way} at row {row}, column {column}: {_short(cell)}"


def _image(path, random):
    if random.random() < 0.25:  # a header that claims more than the file holds
        width, height = random.choice([(0, 0), (6000, 6000), (10**5, 10**5), (2**31 - 1, 1)])
        size = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
        png = b"\x89PNG\r\n\x1a\n\0\0\0\r%b%b\0\0\0\0IDAT" % (size, zlib.crc32(size).to_bytes(4))
        path.write_bytes(random.choice([png, b"P5 %d %d 255 \0" % (width, height)]))
        return f"claims {width} by {height} pixels"
    with Image.open(path) as good:
        image = good.resize(random.choice([good.size] * 4 + [(1, 1), (1, 500), (900, 700)]))
    noise = np.random.default_rng(random.getrandbits(32)).integers(0, 256, image.size[::-1])
    pixels = {"same": image, "noise": noise, "black": noise * 0, "white": noise * 0 + 255}
    content = random.choice(["same", *pixels])
    mode, kind = random.choice(
        [(mode, "PNG") for mode in ("1", "P", "RGBA", "LA", "I;16")]
        + [("L", "JPEG"), ("CMYK", "JPEG"), ("F", "TIFF"), ("I", "TIFF"), ("P", "GIF")]
    )
    Image.fromarray(np.asarray(pixels[content], np.uint8)).convert(mode).save(path, kind)
    return f"{content}, {image.size} pixels, {mode} {kind}"


def _array(array, random):
    """Return an array of another shape, type or content, and say how."""
    odd, value = array.copy(), random.choice([-7, 0, 120, 2**30, math.nan, math.inf])
    with suppress(ValueError, OverflowError, IndexError), np.errstate(all="ignore"):
        odd.flat[random.randrange(odd.size)] = value
    ways = {
        "is empty": lambda: array[:0],
        "is shorter": lambda: array[:-1],
        "is longer": lambda: np.concatenate([array, array]),
        "has another axis": lambda: array[None],
        "is one number": lambda: np.array(1),
        "holds fractions": lambda: array + 0.5,
        "holds text": lambda: array.astype(str),
        "holds zeros": lambda: np.zeros_like(array),
        f"holds {value}": lambda: odd,
    }
    way = random.choice([*ways, *[f"holds {value}"] * 3])
    return ways[way](), way


def _atlas(path, random):
    """Edit an atlas. Its hash is what guards its content, so that stays as it is.

    A building's edited header gets a hash that fits, since it is checked as a building file is.
    """
    header, arrays, content_hash = storage.unpack(path.read_bytes())
    way = random.random()
    if way < 0.1:
        shape = random.choice([(10**8,), (10**6, 10**6), (-1,)])
        with zipfile.ZipFile(path, "a") as archive, archive.open("extra.npy", "w") as member:
            claim = {"descr": "<f8", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(member, claim)
        return f"an array claims the shape {shape}"
    if way < 0.5 and arrays:
        array = arrays.pop(name := random.choice(sorted(arrays)))
        change = f"{name} is left out"
        if way > 0.15:
            arrays[name], how = _array(array, random)
            change = f"{name} {how}"
    else:
        is_building, change = header["kind"] == "building", _edit(header, random)
        content_hash = storage.digest(header, arrays) if is_building else content_hash
    path.write_bytes(storage.pack(header, arrays, content_hash))
    return change


def _records(path, random):
    with closing(sqlite3.connect(path)) as database, database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        [table] = random.choice(tables + [("events",)] * 3)
        rows = database.execute(f"SELECT rowid, * FROM {table}")
        columns, row = [each[0] for each in rows.description], random.choice(rows.fetchall())
        column, way = random.randrange(1, len(columns)), random.random()
        if way < 0.15:
            database.execute(f"DELETE FROM {table} WHERE rowid = ?", row[:1])
            return f"row {row[0]} of {table} is left out"
        change = value = random.choice([-1, 0, 2**62, 0.5, "", "x", "{}", "[", b"\xff"])
        if way < 0.7 and columns[-1] in ("event", "value", "reply"):
            column, (value, change) = -1, _json_lines([row[-1]], random)
        update = f"UPDATE {table} SET {columns[column]} = ? WHERE rowid = ?"
        with suppress(sqlite3.IntegrityError):
            database.execute(update, (value, row[0]))
    return f"{table}.{columns[column]} of row {row[0]}: {change!r}"


def _fields(message, path=()):
    """Yield each field of a ROS message that is no message itself: its path, holder and name."""
    for field in dataclasses.fields(message):
        value, own = getattr(message, field.name), (*path, field.name)
        if dataclasses.is_dataclass(value):
            yield from _fields(value, own)
        elif field.name.islower() and not field.name.startswith("_"):
            yield own, message, field.name
            for item in value[:1] + value[-1:] if isinstance(value, list) else ():
                yield from _fields(item, own) if dataclasses.is_dataclass(item) else ()


def _bag(path, random):
    """Give one field of one message a value that its type allows."""
    from rosbags.highlevel import AnyReader

    with AnyReader([path.parent]) as reader:
        topic = random.choice([each for each in reader.connections if each.msgcount])
        _, stamp, data = random.choice(list(reader.messages([topic])))
        message = reader.deserialize(data, topic.msgtype)
    where, holder, name = random.choice(list(_fields(message)))
    old = getattr(holder, name)
    choices = {
        float: [0.0, -1.0, 1e-30, 1e4, 1e30, math.nan, math.inf],
        int: [0, 1, 100, 10**9],
        str: ["", "x", "map", "base_link"],
        bool: [not old] if isinstance(old, bool) else [],
    }
    new = random.choice(choices.get(type(old)) or [old[:0], old[:1], old[::-1].copy()])
    setattr(holder, name, new)
    with closing(sqlite3.connect(path)) as database, database, suppress(Exception):  # too large
        changed = bytes(reader.typestore.serialize_cdr(message, topic.msgtype))
        update = "UPDATE messages SET data = ? WHERE timestamp = ? AND data = ?"
        database.execute(update, (changed, stamp, data))
    return f"{topic.topic} {'.'.join(where)} becomes {_short(new)}"


_BY_SUFFIX = {
    ".yaml": _yaml,
    ".csv": _csv,
    ".npz": _atlas,
    ".sqlite": _records,
    ".db3": _bag,
    **dict.fromkeys((".mcap", ".checkpoint"), _bytes),
    **dict.fromkeys((".json", ".geojson", ".jsonl"), _json),
    **dict.fromkeys((".png", ".pgm"), _image),
}
