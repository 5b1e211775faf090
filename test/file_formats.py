"""Every kind of file that the package reads: a small good sample, and its first use."""

import contextlib
import io
import json
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml
from building_files import write_building
from PIL import Image
from small_study import WHOLE

from xar_ros import Atlas, Dialogue
from xar_ros.cli.main import build_parser
from xar_ros.dialogue.memories import read_memory, write_memory
from xar_ros.resources import resource_path

TESTS = Path(__file__).parent
FLOOR = """
    #########
    #<..a..>#
    #.#####.#
    #...B...#
    #.#####.#
    #...c...#
    #########
"""
SOUTH_WAY = [(1.5, 5.5), (1.5, 1.5), (7.5, 1.5), (7.5, 5.5)]
WEIGHTS = np.arange(20.0)
TEXTS = {
    "nav2.yaml": """\
global_costmap:
  global_costmap:
    ros__parameters:
      footprint: "[[0.2, 0.2], [0.2, -0.2], [-0.2, -0.2], [-0.2, 0.2]]"
      footprint_padding: 0.02
      plugins: [static_layer, inflation_layer]
      filters: [keepout_filter]
      keepout_filter: {plugin: "nav2_costmap_2d::KeepoutFilter", enabled: true}
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.45
        cost_scaling_factor: 3.5
speed_info:
  ros__parameters: {type: 1, mask_topic: /speed, base: 90.0, multiplier: -1.0}
route_server:
  ros__parameters:
    edge_cost_functions: [time, penalty, semantic]
    time: {plugin: "nav2_route::TimeScorer", max_vel: 0.8, weight: 1.5}
    penalty: {plugin: "nav2_route::PenaltyScorer", penalty_tag: penalty}
    semantic: {plugin: "nav2_route::SemanticScorer", semantic_classes: [yard], yard: 2.5}
""",
    "site.yaml": """\
lanes: hospital.building.yaml
graph: 0
fleet: carts.yaml
map: map.yaml
start: reception
goal: lab
names:
  café way: [lane 0, lane 1]
world:
  lift_1: closed
""",
    "routes.yaml": "lanes: yard.geojson\nnav2: nav2.yaml\n",
    "pixels.building.yaml": """\
name: tower
coordinate_system: reference_image
reference_level_name: L1
levels:
  L1:
    elevation: 0
    fiducials: [[0, 0, a], [200, 0, b]]
    measurements: [[0, 1, {distance: [3, 5.5]}]]
    vertices: [[0, 0, 0, lobby], [100, 0, 0, ""], [100, 100, 0, shop, {dock_name: [1, bay]}]]
    lanes: [[0, 1, {bidirectional: [4, true]}], [1, 2, {bidirectional: [4, true]}]]
  L2:
    elevation: 3.5
    fiducials: [[10, 10, a], [410, 10, b]]
    vertices: [[210, 10, 0, ""], [410, 10, 0, roof]]
    lanes: [[0, 1, {bidirectional: [4, true], graph_idx: [2, 0]}]]
lifts:
  lift: {x: 100, y: 0, yaw: 0, width: 2, depth: 2, lowest_floor: L1, highest_floor: L2}
""",
    "earth.building.yaml": """\
name: campus
coordinate_system: wgs84
parameters: {generate_crs: [1, "EPSG:3414"], suggested_offset_x: [3, 22000]}
levels:
  L1:
    vertices: [[103.78, 1.3, 0, gate], [103.7801, 1.3, 0, ""], [103.7801, 1.3002, 0, hall]]
    lanes: [[0, 1, {bidirectional: [4, true]}], [1, 2, {bidirectional: [4, true]}]]
""",
    "steps.csv": """\
world,door,room,action,next_room,reached_goal,cost
today,locked,hall,north,hall,false,1
today,locked,hall,east,café,false,2.5
today,locked,café,north,lab,true,3
usual,open,hall,north,lab,true,1
usual,open,hall,east,café,false,2.5
usual,open,café,north,lab,true,3
""",
    "episodes.csv": """\
episode,x,action,next_x,reached_goal
1,0,jump,0,false
1,0,walk,1,false
1,1,walk,2,true
2,0,walk,1,false
2,1,walk,2,true
3,0,jump,2,true
""",
    "samples.csv": """\
world,ice,x,action,next_x,reached_goal,reward
cold,thick,0,slide,2,true,10
cold,thick,0,walk,1,false,-1.5
cold,thick,1,walk,2,true,10
warm,thin,0,slide,2,true,10
warm,thin,0,slide,3,false,-20
warm,thin,0,walk,1,false,-1.5
warm,thin,1,walk,2,true,10
""",
    "queries.csv": """\
step,x,y,dir,has_key,door_open,action,observed,weight,note
1,,,,,,pickup,,2.5,sounded sure
,1,1,1,0,0,pickup,,,
,1,1,0,0,0,,right,,
""",
    "ways.csv": "via,feature,believed,weight\ndoor B,,,1.5\n4.5 1.5,,,\n,door A,closed,\n",
    "person.yaml": """\
mistake: 0.15
informed: 0.5
door_mistake: 0.25
familiar: 60
curiosity: 0.3
detours: 0.22
spread: 0.08
horizon: 5
slip: 0.05
casual: 0.08
casual_odds: 20
""",
}


def write_samples(folder):
    """Fill a folder with a good sample of each format."""
    for name, text in TEXTS.items():
        (folder / name).write_text(text, encoding="utf-8")
    for name in ("yard.geojson", "annexe.yaml", "carts.yaml"):
        shutil.copy(TESTS / "observation/fleet" / name, folder)
    for name in ("hospital.building.yaml", "clinic.yaml"):
        shutil.copy(resource_path(name), folder)
    (folder / "study.yaml").write_text(yaml.safe_dump(WHOLE, sort_keys=False))
    _write_floors(folder)
    with contextlib.chdir(folder):
        for name, source in ATLASES.items():
            Atlas.learn(source, embedding="spectral").save(name)
        for world in ("doorkey", "floor"):
            _write_log(world)
        _write_checkpoints()
        _write_run_files()
        _write_bag()
        shutil.copytree(TESTS / "study/format1/clinic-study-results", "old")
        shutil.copytree(TESTS / "dialogue/format1", "old logs")
        xar("study", "pilot", "study.yaml", "-n", "2")


def _write_floors(folder):
    building = yaml.safe_load(write_building(folder, FLOOR).read_text())
    building |= {"clearance": 0.3, "max_mistakes": 2}
    building["passages"]["door B"] |= {"reason": "being painted", "aliases": ["café door"]}
    building["passages"]["door C"]["area"] = [[4, 1], [5, 1], [5, 2], [4, 2]]
    layers = {"nav2": "nav2.yaml", "keepout": "keepout.yaml", "speed": "speed.yaml"}
    files = {"building.yaml": building, "layers.yaml": building | layers}
    placement = yaml.safe_load((folder / "map.yaml").read_text())
    for name, mode, grey, rows in (("keepout", "trinary", 0, 50), ("speed", "scale", 128, 10)):
        greys = np.full((70, 90), 254, np.uint8)
        greys[rows : rows + 10, 20:30] = grey
        Image.fromarray(greys).save(folder / f"{name}.png")
        files[f"{name}.yaml"] = placement | {"image": f"{name}.png", "mode": mode}
    for name, content in files.items():
        text = yaml.safe_dump(content, default_flow_style=None, allow_unicode=True)
        (folder / name).write_text(text, encoding="utf-8")


def _write_log(world):
    about = {"participant": "ann", "user_world": {"key_y": 3} if world == "doorkey" else None}
    dialogue = Dialogue(Atlas.load(world), log=f"logs/{world}.jsonl", about=about)
    dialogue.share()
    if world == "floor":
        dialogue.query_via("door B")
        dialogue.query_route(SOUTH_WAY)
        dialogue.tell("door A", "closed")
        dialogue.ask("why not door C?")
        write_memory(Path("memory.json"), dialogue.memory())
        dialogue.set_world({"door B": "open"})
        dialogue.set_goal((7.5, 1.5))
    else:
        dialogue.query(1, "pickup", 2)
        dialogue.observe(dialogue.start, "right")
        dialogue.undo()
        dialogue.share()
        dialogue.accept()
    dialogue.explain()
    dialogue.close()


def _write_checkpoints():
    dialogue = Dialogue(Atlas.load("floor"), log="logs/long.jsonl")
    dialogue.share()
    while not Path("logs/long.jsonl.checkpoint").exists():
        dialogue.query_route(SOUTH_WAY)
    _training_checkpoint().save({"weights": WEIGHTS})


def _training_checkpoint():
    from xar_ros.policies.ppo.checkpoint import Checkpoint

    checkpoint = Checkpoint()
    checkpoint.path = Path("training/ppo.checkpoint")
    return checkpoint


def _write_run_files():
    from xar_ros.ros.orders import Orders, OrdersFile

    world = Atlas.load("floor").model.default_world
    OrdersFile(Path()).save(
        Orders("building", world, "desk", {"x": 1.5, "y": 5.5}, "a", "b", ["c"])
    )
    change = {"answers": 0, "words": "", "world": {"door B": "closed"}, "goal": [1.5, 1.5]}
    kept = {"version": 1, "values": {"door B": ["open", "closed"]}, "changes": [change]}
    Path("corrections.json").write_text(json.dumps(kept))
    Path("goals.json").write_text(json.dumps({"version": 2, "actions": {"a" * 32: "follow_path"}}))


def _write_bag():
    """Keep every message of a recording but most of the poses, which make it slow."""
    from rosbags.highlevel import AnyReader
    from rosbags.rosbag2 import Writer

    shutil.copytree(TESTS / "observation/bags/blocked", "mcap")
    with AnyReader([Path("mcap")]) as reader, Writer("bag", version=8) as writer:
        types = reader.typestore
        topics = {
            each.topic: writer.add_connection(each.topic, each.msgtype, typestore=types)
            for each in reader.connections
        }
        for number, (connection, stamp, data) in enumerate(reader.messages()):
            if stamp < reader.start_time + 20e9 and (connection.topic != "/tf" or number % 7 == 0):
                writer.write(topics[connection.topic], stamp, data)


def xar(*arguments):
    """Run a command, and return what it prints."""
    args = build_parser().parse_args(arguments)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        args.run(args)
    return printed.getvalue()


def talk(source, **options):
    """Plan in a world, object to the plan, and return what the robot says."""
    atlas = Atlas.load(source) if Path(source).is_dir() else Atlas.learn(source)
    dialogue, model = Dialogue(atlas, **options), atlas.model
    plan = dialogue.share()
    said = [model.features.values, dialogue.robot, plan.cost, plan.steps]
    if plan.steps and not plan.path:
        dialogue.query(0, next(a for a in (*model.actions, "") if a != plan.steps[0][1]))
        said.append(dialogue.explain().text)
    questions = (f"why not {name[:80]}?" for name in model.features.names[:3])
    said += [dialogue.ask(text).text for text in ("where are you going?", *questions)]
    said.append([round(candidate.score, 6) for candidate in dialogue.estimate()[:3]])
    return "\n".join(map(str, said))


def _with_person():
    return [talk(world, person="person.yaml") for world in ("floor", "doorkey")]


def _with_memory():
    return talk("floor", memory=read_memory(Path("memory.json")))


def _resumed(log):
    row = xar("replay", log, "--json")
    return row, Dialogue.resume(log).preview().text


def _from_checkpoint():
    dialogue = Dialogue.resume("logs/long.jsonl")
    assert len(dialogue.answers) == Path("logs/long.jsonl").read_text().count("query_route")
    return dialogue.preview().text


def _trained_weights():
    """A damaged checkpoint may be passed over, but never gives other weights."""
    for weights in (_training_checkpoint().load() or {}).values():
        assert np.array_equal(weights, WEIGHTS)


def _nav2_goals():
    from xar_ros.ros.nav2.goals import Goals

    return Goals(Path("goals.json"), 0).open


def _study():
    from xar_ros.study.design import Study

    study = Study.read(Path("study.yaml"))
    return study.model_dump(), study.trials(1), study.setups(study.atlas())


def _orders():
    from xar_ros.ros.orders import OrdersFile

    orders = OrdersFile(Path()).load()
    return talk("floor", robot=orders.world, start=orders.start, goal=orders.goal)


def _corrections():
    from xar_ros.ui.corrections import Corrections

    corrections, model = Corrections(Path("corrections.json")), Atlas.load("floor").model
    return corrections.listed(model, model.default_world), corrections.transcript().entries


class Format(NamedTuple):
    """A file among the samples, and what uses it while their folder is the current one."""

    file: str
    use: Callable[[], object]
    cases: int
    """How many damaged copies the tests try."""


def _world(file, source=None, cases=40):
    return Format(file, partial(talk, source or file), cases)


def _command(file, *arguments, cases=20):
    return Format(file, partial(xar, *arguments), cases)


ATLASES = {
    "doorkey": "doorkey-5",
    "floor": "building.yaml",
    "layers": "layers.yaml",
    "lanes": "site.yaml",
    "recorded": "steps.csv",
    "sampled": "samples.csv",
}
_BAG = "--building", "clinic.yaml", "--json"
FORMATS = {
    "building": _world("building.yaml"),
    "map": _world("map.yaml", "building.yaml", 25),
    "map image": _world("map.pgm", "building.yaml", 15),
    "keepout mask": _world("keepout.yaml", "layers.yaml", 15),
    "keepout image": _world("keepout.png", "layers.yaml", 8),
    "speed mask": _world("speed.yaml", "layers.yaml", 15),
    "costmap parameters": _world("nav2.yaml", "layers.yaml", 20),
    "route server parameters": _world("nav2.yaml", "routes.yaml"),
    "route graph": _world("yard.geojson"),
    "RMF building": _world("hospital.building.yaml", cases=25),
    "RMF building in pixels": _world("pixels.building.yaml"),
    "RMF building in degrees": _world("earth.building.yaml", cases=25),
    "RMF nav graph": _world("annexe.yaml"),
    "RMF fleet": _world("carts.yaml", "site.yaml", 15),
    "site": _world("site.yaml", cases=25),
    "transitions": _world("steps.csv"),
    "episodes": _world("episodes.csv"),
    "random steps": _world("samples.csv"),
    "queries": _command("queries.csv", "explain", "doorkey", "--queries", "queries.csv"),
    "queries on a map": _command("ways.csv", "explain", "floor", "--queries", "ways.csv"),
    "person": Format("person.yaml", _with_person, 25),
    "memory": Format("memory.json", _with_memory, 25),
    **{f"{name} atlas": _world(f"{name}/atlas.npz", name, 20) for name in ATLASES},
    **{
        f"{world} log": Format(log, partial(_resumed, log), 25)
        for world, log in (
            ("doorkey", "logs/doorkey.jsonl"),
            ("floor", "logs/floor.jsonl"),
            ("version 1", "old logs/recorded.jsonl"),
        )
    },
    "log checkpoint": Format("logs/long.jsonl.checkpoint", _from_checkpoint, 4),
    "training checkpoint": Format("training/ppo.checkpoint", _trained_weights, 30),
    "Nav2 goals": Format("goals.json", _nav2_goals, 20),
    "study": Format("study.yaml", _study, 40),
    "study progress": _command("old/progress.json", "replay", "old", cases=10),
    "study records": _command("study-pilot/study.sqlite", "replay", "study-pilot"),
    "orders": Format("policy_executor.json", _orders, 20),
    "corrections": Format("corrections.json", _corrections, 20),
    "bag metadata": _command("bag/metadata.yaml", "explain", "bag", *_BAG, cases=8),
    "bag messages": _command("bag/bag.db3", "explain", "bag", *_BAG, cases=8),
    "MCAP bag": _command("mcap/blocked.mcap", "explain", "mcap/blocked.mcap", *_BAG, cases=5),
}
