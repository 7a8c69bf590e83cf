"""Every chart shows its data, and none of its words lies on another or off the figure."""

import itertools
from xml.etree import ElementTree

import matplotlib
import pytest
from matplotlib.text import Text

import dialogsim
from dialogsim import charts
from support.helpers import slots

USERS = [
    {"name": "regular", "volunteer": 0.8},
    {"name": "_new $x$ <b>", "reply": "one", "patience": 6},
]


def words_of(chart):
    """Only those that are drawn."""
    drawn, draw = [], Text.draw
    chart.draw_without_rendering()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", lambda text, canvas: (drawn.append(text), draw(text, canvas)))
        chart.draw_without_rendering()
    return {
        text: text.get_window_extent() for text in drawn if text.get_visible() and text.get_text()
    }


def assert_readable(chart):
    boxes = words_of(chart)
    page = chart.bbox.padded(1)
    assert [
        text
        for text, box in boxes.items()
        if not (page.contains(*box.min) and page.contains(*box.max))
    ] == []
    pairs = itertools.combinations(boxes, 2)
    assert [
        (one, other) for one, other in pairs if boxes[one].padded(-1.5).overlaps(boxes[other])
    ] == []
    return [text.get_text() for text in boxes]


@pytest.mark.parametrize(("name", "dialogues"), [("banking", 20_000), ("bus", 20_000), ("tv", 1)])
def test_paths_and_flow(name, dialogues):
    paths = dialogsim.paths(name, dialogues=dialogues)
    assert "ideal path" in assert_readable(charts.path_chart(paths))
    assert set(paths.states) & set(assert_readable(charts.flow_chart(paths)))


def test_the_flow_counts_every_prompt_and_every_drop_out():
    study = {"domain": slots(2), "users": [{"hang_up": 0.5}]}
    paths = dialogsim.paths(study, dialogues=20_000)
    lost = {state: calls / 20_000 for state, calls in paths.drop_outs().items()}
    assert lost == pytest.approx({"book": 0.5, "confirm_book": 0.25}, abs=0.015)
    asked = charts.flow_chart(paths).axes[1].containers[0]
    assert [bar.get_width() for bar in asked] == pytest.approx([1, 0.5], abs=0.015)


def test_charts_of_one_point_keep_names_as_they_are():
    before = dict(matplotlib.rcParams)
    result = dialogsim.run("train", {"users": USERS, "transitions": True}, dialogues=2000).results[
        0
    ]
    spread = charts.distribution_chart(result)
    assert USERS[1]["name"] in assert_readable(spread)
    assert USERS[1]["name"] in ElementTree.fromstring(spread.to_svg()).itertext()
    assert spread.axes[0].patches[3].get_height() == result.distributions["turns"][3] / 2000
    assert "caller: regular" in assert_readable(charts.group_chart(result))
    assert f"q = {result.transitions.q:.3f}" in assert_readable(charts.transition_chart(result))
    assert dict(matplotlib.rcParams) == before


def test_curves_and_regions():
    run = dialogsim.run("lin-lee-09", dialogues=300)
    curves = charts.sweep_chart(run, "channel.misunderstood", ["turns"])
    assert_readable(curves)
    lossless = [
        each.metrics["turns"].mean for each in run.results if each.parameters["channel.lost"] == 0
    ]
    assert list(curves.axes[0].lines[0].get_ydata()) == lossless
    regions = charts.region_chart(run)
    assert {"G1", "G2", "0.4"} <= set(assert_readable(regions))
    assert regions.axes[0].collections[0].get_array().T.tolist() == run.regions[0].holds
    with pytest.raises(dialogsim.InputError, match=r"did you mean 'channel\.lost'"):
        charts.sweep_chart(run, "channel.lots")


def test_the_front_leaves_out_what_is_beaten_on_both():
    variants = {
        "hasty": {"manager.confirm": "none"},
        "careful": {"manager.verify": "yes-detection"},
        "slow and hasty": {"manager": {"confirm": "none", "ask": 1}, "channel.wrong_value": 0.3},
    }
    run = dialogsim.run("train", {"variants": variants}, dialogues=1000)
    chart = charts.front_chart(run)
    assert set(variants) <= set(assert_readable(chart))
    assert list(chart.axes[0].lines[0].get_xdata()) == [
        each.metrics["turns"].mean for each in run.results[:2]
    ]


def test_retention_and_roc():
    days = dialogsim.population(
        "train", {"users": USERS, "population": {"callers": 100, "days": 9}}
    )
    assert "regular" in assert_readable(charts.retention_chart(days))
    curve = charts.top_hypothesis_roc(dialogsim.simulate_logs("bus", dialogues=60))
    assert f"bus (area {curve.area:.2f})" in assert_readable(charts.roc_chart({"bus": curve}))
    assert charts.top_hypothesis_roc(dialogsim.simulate_logs("train", dialogues=3)) is None


def test_real_beside_simulated():
    found = dialogsim.compare(
        "bus", list(dialogsim.simulate_logs("bus", {"seed": 2}, dialogues=40)), dialogues=40
    )
    chart = charts.resemblance_chart(found)
    assert "top correct" in assert_readable(chart)
    assert [bar.get_height() for bar in chart.axes[0].patches] == [
        each.real for each in found.lengths.values()
    ]


def test_trackers_with_their_intervals():
    calls = list(dialogsim.simulate_logs("bus", dialogues=30))
    scores = {name: dialogsim.score_tracker(name, calls) for name in ("top", "focus")}
    chart = charts.tracker_chart(scores)
    assert {"the whole goal", "route", *scores} <= set(assert_readable(chart))
    joint = scores["top"].joint
    interval, mean = (list(line.get_xdata()) for line in chart.axes[0].lines[:2])
    assert interval == [joint.accuracy - joint.margin, joint.accuracy + joint.margin]
    assert mean == [joint.accuracy]


def test_long_and_wide_names_leave_room_for_the_data():
    names = ["W" * 200 + "1", "W" * 99 + "2" + "W" * 100 + "1", "Ж" * 90 + " $\\frac$"]
    study = {"variants": {name: {} for name in names}, "goals": {names[0]: "success > 0.9"}}
    run = dialogsim.run("train", study | {"sweep": {"channel.lost": [0, 0.2]}}, dialogues=50)
    curves = charts.sweep_chart(run, metrics=["turns"])
    assert len(curves.axes[0].lines) == 3
    named = dict(zip(names, run.results, strict=False))
    for chart in (curves, charts.region_chart(run), charts.group_chart(named)):
        assert_readable(chart)
        assert chart.axes[0].get_position().width > 0.15
