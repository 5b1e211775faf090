import contextlib
import math

import numpy as np
import pytest
from building_files import write_map
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from xar_ros import XarError
from xar_ros.resources import resource_path
from xar_ros.worlds.building.occupancy import OccupancyMap

GREYS = np.array([[0, 128, 254], [255, 205, 60]], np.uint8)
GRID = [[0, -1, 100], [100, -1, 0]]


def grid(folder, greys, **fields):
    return OccupancyMap.read(write_map(folder, greys, **fields)).grid.tolist()


@pytest.mark.parametrize("name", ["map.pgm", "map.png", "map.bmp"])
def test_rows_run_from_the_bottom_and_saved_unknown_is_not_free(tmp_path, name):
    assert grid(tmp_path, GREYS, image=name) == GRID


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "LA"])
def test_colour_images(tmp_path, mode):
    Image.fromarray(GREYS).convert(mode).save(tmp_path / "map.png")
    assert grid(tmp_path, None, image="map.png") == GRID


def test_ascii_pgm_with_a_comment_and_its_own_white(tmp_path):
    (tmp_path / "map.pgm").write_text("P2\n# drawn\n3 1\n10\n0 5 10\n")
    assert grid(tmp_path, None) == [[100, -1, 0]]


def test_sixteen_bits_are_scaled(tmp_path):
    (tmp_path / "map.pgm").write_bytes(
        b"P5 3 2 65535\n" + (GREYS.astype(int) * 257).astype(">u2").tobytes()
    )
    assert grid(tmp_path, None) == GRID


@pytest.mark.parametrize(
    ("kind", "white"), [("f4", 1), ("f4", 255), ("i4", 255), ("u2", 255), ("u2", 255 * 256)]
)
def test_deep_images_are_scaled_by_their_own_white(tmp_path, kind, white):
    Image.fromarray((GREYS * (white / 255)).astype(kind)).save(tmp_path / "map.tif")
    assert grid(tmp_path, None, image="map.tif") == GRID


def test_not_a_number_is_unknown_and_other_ranges_are_refused(tmp_path):
    Image.fromarray(np.array([[0, np.nan, 1]], "f4")).save(tmp_path / "map.tif")
    assert grid(tmp_path, None, image="map.tif") == [[100, -1, 0]]
    Image.fromarray(np.array([[0, -1, 100]], "f4")).save(tmp_path / "map.tif")
    with pytest.raises(XarError, match=r"map\.tif: has values from -1 to 100"):
        grid(tmp_path, None, image="map.tif")


@pytest.mark.parametrize("negate", [0, 1])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("map.jpg", {"quality": 75}),
        ("map.jpg", {"quality": 95}),
        ("map.tif", {"compression": "jpeg"}),
    ],
)
def test_the_clinic_survives_jpeg(tmp_path, name, options, negate):
    greys = np.asarray(Image.open(resource_path("clinic_map.png")).convert("L"))
    Image.fromarray(255 - greys if negate else greys).save(tmp_path / name, **options)
    assert grid(tmp_path, None, image=name, negate=negate) == grid(tmp_path, greys)


@pytest.mark.parametrize("negate", [1, True, 2, -1, 1.0, "yes"])
def test_negate(tmp_path, negate):
    assert grid(tmp_path, [[255, 128, 0]], negate=negate) == [[100, -1, 0]]


def test_negated_unknown_is_not_free(tmp_path):
    assert grid(tmp_path, [[255 - 205]], negate=1) == [[-1]]


def test_scale_and_raw(tmp_path):
    limits = {"free_thresh": 0.2, "occupied_thresh": 0.6}
    assert grid(tmp_path, [[255, 153, 0]], mode="Scale", **limits) == [[0, 50, 100]]
    assert grid(tmp_path, [[0, 40, 100, 101, 255]], mode="raw") == [[0, 40, 100, -1, -1]]


def test_transparent_pixels_are_unknown(tmp_path):
    assert grid(tmp_path, [[[255] * 4, [255, 255, 255, 254]]], image="map.png") == [[0, -1]]


def test_the_origin_turns_the_grid(tmp_path):
    turned = OccupancyMap.read(write_map(tmp_path, GREYS, resolution=1, origin=[5, 1, math.pi / 2]))
    np.testing.assert_allclose(turned.bounds, [[3, 1], [5, 4]])
    assert turned.at([(4.5, 1.5), (4.5, 3.5), (3.5, 1.5), (5.5, 1.5)]).tolist() == [0, 100, 100, -1]


@pytest.mark.parametrize(
    ("yaw", "turned"), [(-0.0, False), (1e-6, False), (6.283185, False), (0.01, True), (-3, True)]
)
def test_a_map_is_turned_if_its_yaw_moves_a_pixel(yaw, turned):
    assert OccupancyMap(np.zeros((300, 400), np.int8), 0.05, (0, 0, yaw)).is_turned == turned


def test_other_programs_keys_are_passed_over(tmp_path):
    assert (
        grid(tmp_path, GREYS, frame="map", mode="trinary", model="x", image_id=3, floor=2) == GRID
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"image": "gone.pgm"}, "image: .*gone.pgm: no such file"),
        ({"image": "map.yaml"}, "image: .*not a PGM"),
        ({"resolution": None}, "resolution: is missing"),
        ({"resolution": 0}, "resolution: should be greater"),
        ({"origin": [0, 0]}, r"origin: should be \[x, y, yaw\]"),
        ({"mode": "binary"}, "mode: should be 'trinary'"),
        ({"negate": "maybe"}, "negate: should be"),
        ({"negate": None, "negaet": 1}, "unknown key 'negaet' .did you mean 'negate'"),
        ({"mdoe": "raw"}, "unknown key 'mdoe'"),
        ({"free_thresh": 0.9}, "free_thresh: is above"),
    ],
)
def test_errors_name_the_file_and_the_field(tmp_path, fields, message):
    write_map(tmp_path, GREYS)
    with pytest.raises(XarError, match=f"map.yaml: {message}"):
        grid(tmp_path, None, **fields)


@pytest.mark.parametrize("side", [7_000, 100_000])
def test_a_huge_image_is_refused_by_its_header(tmp_path, side):
    (tmp_path / "map.pgm").write_bytes(b"P5 %d %d 255\n" % (side, side))
    with pytest.raises(XarError, match="limit of 40,000,000 pixels"):
        grid(tmp_path, None)


def test_a_map_of_speckles_is_refused():
    speckles = np.tile(np.eye(2, dtype=np.int8), (1_001, 1_001))
    with pytest.raises(XarError, match="pixels border on free space"):
        OccupancyMap(speckles, 0.05, (0, 0, 0)).outline()


@pytest.mark.parametrize("damaged", ["map.yaml", "map.pgm", "map.png"])
@given(at=st.integers(0, 130), cut=st.integers(0, 9), insert=st.binary(max_size=4))
def test_damage_gives_a_map_or_an_error(tmp_path_factory, damaged, at, cut, insert):
    folder = tmp_path_factory.mktemp("map")
    path = write_map(folder, GREYS, image="map.png" if damaged == "map.png" else "map.pgm")
    data = (folder / damaged).read_bytes()
    at %= len(data)
    (folder / damaged).write_bytes(data[:at] + insert + data[at + cut :])
    with contextlib.suppress(XarError):
        read = OccupancyMap.read(path).grid
        assert read.ndim == 2
        assert set(read.ravel()) <= {-1, 0, 100}


def test_a_path_may_be_a_string(tmp_path):
    assert OccupancyMap.read(str(write_map(tmp_path, [[0, 254]]))).grid.tolist() == [[100, 0]]
