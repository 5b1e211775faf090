"""A whole study in a browser."""

import re

from small_study import WHOLE, write_study

from xar_ros.study.design import Study
from xar_ros.study.online import serving
from xar_ros.study.records import Records, results_folder

ONE_TRIAL = {
    "conditions": {"only": {}},
    "scenarios": {"first": WHOLE["scenarios"]["first"]},
    "practice": "",
    "id_parameter": "PID",
}


def test_from_consent_to_the_code_and_withdrawal(tmp_path, small_atlas, open_tab):
    file = write_study(tmp_path, WHOLE, **ONE_TRIAL)
    with (
        Records.open(results_folder(file)) as records,
        serving(Study.read(file), small_atlas, records, "127.0.0.1", 0) as greeting,
    ):
        entry, watching = re.findall(r"is at (\S+)", greeting)
        tab, experimenter = open_tab(entry.replace("=ID", "=5f2a")), open_tab(watching)
        tab.shows("h1", "<i>Keys</i>")
        assert tab.press("I agree to take part") == "quiz"
        tab.page.get_by_label("Say so").check()
        assert tab.press("Continue") == "ready"
        tab.press("Begin round 1 of 1")
        assert tab.object(1, "Pick up the key") == "check"
        experimenter.shows(".study", "5f2a: Is looking at a check plan.")
        tab.agree()
        tab.shows(".log", "You seem to think")
        assert tab.button("Undo").is_disabled()
        assert tab.press("Continue") == "route"
        for column, row in ((1, 3), (1, 1), (4, 1), (4, 4)):
            tab.button(f"Column {column}, row {row}").click()
        tab.press("This is the route")
        for rating in ("4", "2"):
            tab.page.get_by_role("radio", name=rating, exact=True).check()
            for text in tab.page.get_by_label("Anything else?").all():
                text.fill("<b>fine</b>")
            tab.press("Continue")
        tab.shows(".code", records.participant("5f2a").code)
        with records.transaction():
            replies = records.replies("5f2a")
        assert replies["route", 1]["route_right"] == 1
        assert replies["after_trial", 1] == {"clear": 4}
        assert replies["at_end", 0] == {"trust": 2, "more": "<b>fine</b>"}

        tab.page.on("dialog", lambda dialog: dialog.accept())
        assert tab.press("Withdraw") == "withdrawn"
        experimenter.shows(".study", "Nobody has begun")
