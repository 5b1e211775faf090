"""What each part may need: the launch files only ROS, the tests no torch, a command its extra."""

import ast
import re
import subprocess
import sys
from importlib.metadata import packages_distributions
from pathlib import Path

import grimp
import networkx as nx
import pytest
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
XAR = "from xar_ros.cli.main import main; sys.exit(main())"


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def without(*modules):
    """Return code after which importing these modules fails."""
    return f"""
import sys

class Absent:
    def find_spec(self, name, *_):
        if name in {modules!r}:
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path.insert(0, Absent())
"""


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


def test_no_modules_import_each_other_even_late_or_for_types():
    package = grimp.build_graph("xar_ros", exclude_type_checking_imports=False, cache_dir=None)
    graph = nx.DiGraph(
        {module: package.find_modules_directly_imported_by(module) for module in package.modules}
    )
    generated = r"xar_ros\.(action|msg|srv)\b"
    graph.remove_nodes_from([module for module in graph if re.match(generated, module)])
    assert graph.has_edge("xar_ros", "xar_ros.atlas")  # a type-only import
    assert [group for group in nx.strongly_connected_components(graph) if len(group) > 1] == []


def test_the_launch_files_need_nothing_but_ros():
    files = [*(ROOT / "launch").glob("*.py"), ROOT / "xar_ros/ros/launching.py"]
    names = {name for file in files for name in imports(file)} - {"xar_ros.ros.launching"}
    rest = [name for name in names if name.split(".")[0] not in ("launch", "launch_ros")]
    done = python("-E", "-S", "-c", f"import {', '.join(rest)}")  # with no site-packages
    assert done.returncode == 0, done.stderr


def test_the_tests_are_collected_without_torch_and_before_any_plug_in_imports_them():
    code = """
import pytest

class Importing:
    def pytest_pycollect_makemodule(self):
        raise AssertionError("a plug-in was asked first")

class Late:
    def pytest_sessionstart(self, session):
        session.config.pluginmanager.register(Importing())

sys.exit(pytest.main(["--collect-only", "-qq", "-p", "no:cacheprovider"], [Late()]))
"""
    done = python("-c", without("torch", "stable_baselines3", "safetensors") + code)
    assert done.returncode == 0, done.stdout


def required(name):
    """Return the distributions that a requirements file names."""
    text = (ROOT / "requirements" / f"{name}.txt").read_text()
    return set(map(canonicalize_name, re.findall(r"^\w[\w-]*", text, re.MULTILINE)))


def test_the_plain_demo_needs_no_more_than_make_demo_installs(ros_domain):
    others = (required("run") | required("ui") | required("experiments")) - required("demo")
    missing = [
        module
        for module, names in packages_distributions().items()
        if others.intersection(map(canonicalize_name, names))
    ]
    assert {"pandas", "PIL", "aiohttp"} <= set(missing)
    done = python("-c", without(*missing) + XAR, "demo")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("demo --world doorkey-5 --embedding spectral", 0, "You seem to think"),
        ("demo --ui", 1, "xar: the web page needs the extra `ui`"),
        ("reproduce 1 --world doorkey-5 --embedding spectral -o {}", 1, "the extra `experiments`"),
        ("blocks train -o {}", 1, "the extra `rl`"),
    ],
)
def test_without_extras_a_command_runs_or_names_its_extra(
    ros_domain, tmp_path, command, status, said
):
    missing = "aiohttp", "yarl", "sklearn", "torch", "stable_baselines3", "safetensors", "ruamel"
    code = without(*missing) + XAR
    done = python("-c", code, *(word.format(tmp_path) for word in command.split()))
    assert done.returncode == status, done.stderr
    assert said in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
