import stat

import pytest
from platformdirs import user_state_path

from xar_ros import XarError
from xar_ros.ui.access import Access


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("example.org:8080", None),
        ("127.0.0.1.example.org", None),
        ("192.0.2.9:8080", None),
        ("", None),
        ("[", None),
        ("127.0.0.1:8080", "http://example.org"),
        ("127.0.0.1:8080", "http://127.0.0.1:3000"),
        ("127.0.0.1:8080", "null"),
    ],
)
def test_a_foreign_host_or_origin_is_refused(host, origin):
    with pytest.raises(XarError):
        Access.to("127.0.0.1", "run", staff=False).check_sender(host, origin, "127.0.0.1")


def test_it_answers_to_the_address_it_was_reached_on_and_to_given_names():
    access = Access.to("0.0.0.0", "run", staff=False, names=["Robot.lab"])
    for host in ("192.0.2.9:8080", "robot.lab:8080", "[::1]:8080"):
        access.check_sender(host, f"http://{host}", "192.0.2.9")
    with pytest.raises(XarError, match="host_names"):
        access.check_sender("192.0.2.10:8080", None, "192.0.2.9")


def test_each_secret_opens_its_own_view_only():
    access = Access.to("0.0.0.0", "run", staff=True)
    assert access.admit(f"/{access.token}/app.js") == (False, "/app.js")
    assert access.admit(f"/{access.staff_token}/") == (True, "/")
    for path in ("/", "//", "/é/", f"/{access.token[:-1]}/", f"/{access.token}x/"):
        with pytest.raises(XarError, match="link is incomplete"):
            access.admit(path)
    assert Access.to("127.0.0.1", "run", staff=True).admit("//socket") == (False, "//socket")


def test_secrets_last_as_long_as_the_run_and_come_from_a_private_key():
    first, again, other = (Access.to("0.0.0.0", run, staff=True) for run in "aab")
    assert first == again
    assert len({first.token, first.staff_token, other.token, other.staff_token}) == 4
    assert stat.S_IMODE((user_state_path("xar_ros") / "page.key").stat().st_mode) == 0o600
