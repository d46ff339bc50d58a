"""The night's page, opened in Chromium."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from playwright.sync_api import expect

import nightwatch
from nightwatch.election.columns import BUILT_IN
from nightwatch.election.races import Sides
from nightwatch.forecast.saving import save_frozen
from nightwatch.reporting.pages import night as night_page
from nightwatch.reporting.pages.keeper import PageKeeper
from nightwatch.reporting.pages.shapes import WIDTH, histogram
from nightwatch_tui.live import LiveSession
from tests.browser import DESKTOP, opened
from tests.conftest import CALLS, first_rows
from tests.desk import NO_REFITS
from tests.desk import opened as desk_on

ATTACK = "<script>alert(1)</script><img src=x onerror=alert(2)>{{ 7*7 }}$a^$"


@pytest.fixture(scope="module")
def real_page(frozen, replayed, tmp_path_factory):
    return nightwatch.report(
        frozen, CALLS, tmp_path_factory.mktemp("page") / "night.html", BUILT_IN / "results.csv"
    )


def test_the_slider_replays_the_night_on_a_phone(real_page, replayed):
    with opened(real_page) as page:
        for row in (73, 0, 10, 46):
            if row != 73:
                page.fill("#row", str(row))
            seats = replayed[row].bodies["house"].d_seats
            assert f"ESS {replayed[row].ess:,.0f}" in page.inner_text("#when")
            assert "{1} ({0} to {2})".format(*seats) in page.inner_text("[data-part=control]")
            assert ("One-sided" in page.inner_text("[data-part=shared]")) == replayed[row].one_sided
            assert ("OH-15" in page.inner_text("[data-part=upsets]")) == (row >= 46)
            assert page.locator(".map i").count() == 102
        page.fill("#row", "10")
        assert page.inner_text(".gauge .d >> nth=1").startswith(f"{replayed[10].bodies['senate'].p_d:.0%}")
        assert page.get_attribute(".cursor >> nth=0", "transform") == f"translate({WIDTH * 10 / 73:.1f})"
        page.click("#play")
        expect(page.locator("#when")).to_contain_text(re.compile("after (1[2-9]|[2-7][0-9]) rows"))


def test_the_page_is_whole_without_scripts_and_says_what_is_provisional(real_page):
    with opened(real_page, DESKTOP, java_script_enabled=False) as page:
        assert "after 73 rows" in page.inner_text("#when") and not page.is_visible("#row")
        assert "PROVISIONAL: 134 of the 134 results" in page.inner_text("main")
        titles = page.locator("section figure h3").all_inner_texts()
        assert len(titles) == 4 and all(title.endswith("(provisional)") for title in titles)


def test_names_stay_text_and_the_sides_keep_their_own(small, run):
    races = tuple(replace(race, d_name=f"A {ATTACK}", r_name=f"B {ATTACK}") for race in small.election.races)
    election = replace(small.election, name=ATTACK, races=races, sides=Sides("<b>", "No", "<i>Ayes", "Noes"))
    save_frozen(Path("odd.nc"), election, small.draws, model="test")
    Path("calls.csv").write_text(f"race,status,winner,reported_by\nTX-23,called,D,{ATTACK}\n")
    Path("<u>results.csv").write_text("race,margin,status\nTX-23,4,provisional\nGA-S,9,provisional\n")
    assert run("report", "odd.nc", "calls.csv", "--results", "<u>results.csv", "-o", "page.html")[0] == 0
    with opened("page.html") as page:
        for row in ("0", "1"):
            page.fill("#row", row)
        assert page.title().startswith(ATTACK) and ATTACK in page.inner_text("[data-part=upsets]")
        assert page.locator("script").count() == 2 and page.locator("img, u").count() == 0
        assert "<i>Ayes" in page.inner_text(".gauge >> nth=0") and "Democrat" not in page.text_content("main")


def test_a_log_with_no_rows_gives_the_eve(small):
    nightwatch.report(small, first_rows(0, Path("calls.csv")), "page.html", csv="tables")
    assert sorted(path.name for path in Path("tables").iterdir()) == ["report-races.csv", "report-trace.csv"]
    with opened("page.html") as page:
        assert page.inner_text("#when").startswith("The eve") and not page.is_visible("#row")


def test_only_an_earlier_page_is_written_over(small, run):
    log = first_rows(0, Path("calls.csv"))
    Path("index.html").write_text("mine")
    assert "end it in .html" in run("report", small.path, log, "-o", log, "--force")[2]
    assert "--force" in run("report", small.path, log, "-o", "index.html")[2]
    assert Path("index.html").read_text() == "mine"
    assert run("report", small.path, log, "-o", "index.html", "--force")[0] == 0
    assert run("report", small.path, log, "-o", "index.html")[0] == 0


def test_a_long_night_keeps_the_eve_the_end_and_a_spread_between(night, monkeypatch):
    monkeypatch.setattr(night_page, "MOST_FRAMES", 5)
    page = night_page.NightPage()
    page.add(night.moment())
    for district in range(1, 17):
        night.add(f"tx {district} too early")
        page.add(night.moment())
    rows = [snapshot.row for snapshot in page.snapshots]
    assert (len(rows), rows[0], rows[-1]) == (5, 0, 16)
    assert max(later - earlier for earlier, later in pairwise(rows)) <= 8


def test_the_histogram_turns_colour_where_control_begins(replayed):
    senate = replayed[0].bodies["senate"]
    bars = histogram(senate, senate)
    seat = WIDTH / bars.eve.count("H")
    (fifty,) = (x for x, seats in bars.ticks.items() if seats == 50)
    assert senate.body.d_needs == 51 and bars.line == pytest.approx(fifty + seat / 2, abs=0.2)
    assert f"V100.0H{bars.line}V" in bars.enough and f"H{bars.line}V100.0" in bars.short


def written(path, words):
    return path.exists() and words in path.read_text(encoding="utf-8")


@pytest.mark.usefixtures("cold_worker")
async def test_the_live_page_follows_entries_and_fills_in_the_past(small):
    nightwatch.add(small, "night.db", "pa7 pa8 d")
    path = Path("shared/live.html")
    session = LiveSession(nightwatch.Night(small, "night.db", NO_REFITS), page=PageKeeper(path))
    async with desk_on(session) as desk:
        await desk.until(lambda: written(path, "after 2 rows") and written(path, "after 1 row."))
        await desk.enter("tx s r")
        await desk.until(lambda: written(path, "TX-S called R") and written(path, '"live": true'))
        path.unlink()
        path.mkdir()
        await desk.enter("oh s d")
        await desk.until("is out of date")
        assert session.rows == 4
        path.rmdir()
    session.close()
    assert written(path, "after 4 rows") and written(path, '"live": false')
    assert [file.name for file in path.parent.iterdir()] == ["live.html"]


def test_a_live_page_reloads_itself_unless_its_reader_is_looking_back(night):
    page = night_page.NightPage()

    def enter(entry):
        night.add(entry)
        page.add(night.moment())
        page.write("live.html", live=True)

    page.add(night.moment())
    enter("pa7 d")
    with opened("live.html") as browser:
        browser.clock.install()
        browser.reload()
        browser.fill("#row", "0")
        enter("pa8 d")
        browser.clock.run_for(20_000)
        assert browser.get_attribute("#row", "max") == "1"
        browser.fill("#row", "1")
        browser.clock.fast_forward(20_000)
        expect(browser.locator("#when")).to_contain_text("after 2 rows")
