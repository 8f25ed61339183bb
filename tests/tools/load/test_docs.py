import re
from pathlib import Path

from skyjo.cli.load import load
from skyjo.tools.load.plan import Plan
from skyjo.tools.load.report import Thresholds, report_of
from skyjo.tools.load.tally import Tally

PAGE = (Path(__file__).parents[3] / "docs/load-testing.md").read_text()


def test_the_page_names_every_flag_and_every_field_of_the_json():
    report = report_of(Plan(()), Tally(), Thresholds())
    flags = {flag for option in load.params for flag in option.opts if flag.startswith("--")}
    fields = {*report, *report["plan"], *report["faults"], *report["tester"]}
    assert flags | fields <= set(re.findall(r"`([\w-]+)", PAGE))
