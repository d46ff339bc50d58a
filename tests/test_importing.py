"""Draws and races as people have them, and what is refused."""

import gzip
import json
import shlex
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from pytest import approx

import nightwatch
from nightwatch import NightwatchError
from nightwatch.election.races import Body, Sides
from nightwatch.forecast.importing import limits
from nightwatch.forecast.importing.ballot import read_sides
from tests.forecasts import simulated_margins, ward_keys, write_races

KEYS = ["PA-07", "OH-S", "AK-00", "TX-S"]
MARGINS = simulated_margins(600, 4).round(2)
WIDE = pd.DataFrame(MARGINS, columns=KEYS)
LONG = WIDE.rename_axis("draw").reset_index().melt("draw", var_name="race", value_name="margin")
FIXTURES = Path(__file__).parent / "fixtures"


def imported(draws, keys=KEYS, columns=None, **options):
    races = write_races(keys, **columns or {})
    return nightwatch.import_draws(draws, races, "out.nc", force=True, **{"day": "2028-11-07"} | options)


def saved(contents, name="draws.csv"):
    Path(name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return name


def written(write, name):
    write(name)
    return name


def trace(**variables):
    arrays = {
        name: (("chain", "draw", "seat"), values.reshape(2, -1, 4)) for name, values in variables.items()
    }
    return xr.DataTree.from_dict({"posterior": xr.Dataset(arrays, coords={"seat": KEYS[::-1]})})


FORMS = {
    "wide": lambda: saved(WIDE.to_csv(index=False)),
    "numbered and reordered": lambda: saved(WIDE[KEYS[::-1]].assign(note="x").to_csv()),
    "other spellings": lambda: saved(
        WIDE.set_axis(["pa7", "Ohio Senate", "AK-AL", " tx s"], axis=1).to_csv()
    ),
    "from a spreadsheet": lambda: saved(
        "\ufeffMy draws;;;\r\n\r\n"
        + WIDE.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
        + ";;;\r\n"
    ),
    "percent signs": lambda: saved(WIDE.map("{}%".format).to_csv(index=False, sep="\t")),
    "gzip": lambda: saved(gzip.compress(WIDE.to_csv(index=False).encode()), "draws.csv.gz"),
    "long, shuffled": lambda: saved(LONG.sample(frac=1, random_state=0).to_csv(index=False)),
    "long, in chains": lambda: saved(
        LONG.assign(chain=LONG.draw // 300, draw=LONG.draw % 300)[["chain", *LONG]].to_csv()
    ),
    "wide parquet": lambda: written(WIDE.to_parquet, "draws.parquet"),
    "long parquet": lambda: written(LONG.to_parquet, "draws.parquet"),
    "netcdf": lambda: written(trace(margin=MARGINS[:, ::-1]).to_netcdf, "draws.nc"),
    "trace": lambda: trace(margin=MARGINS[:, ::-1]),
    "frame": lambda: LONG,
    "chains": lambda: MARGINS.reshape(2, -1, 4),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_forecast(form):
    assert imported(FORMS[form]()).fingerprint == imported(MARGINS).fingerprint


@pytest.mark.parametrize(
    ("values", "scale"),
    [(0.5 + MARGINS / 200, None), (50 + MARGINS / 2, "percent"), (MARGINS / 100, "fraction")],
    ids=["share", "percent", "fraction"],
)
def test_every_scale_gives_the_same_margins(values, scale):
    assert imported(values, scale=scale).draws.mu == approx(imported(MARGINS).draws.mu, abs=0.02)


def with_cell(text):
    return saved(
        WIDE.astype(object).mask((WIDE.index == 7)[:, None] & (WIDE.columns == "OH-S"), text).to_csv()
    )


def mixed(races):
    return simulated_margins(4000, 4) + np.random.default_rng(0).choice([-14, 14], (4000, 1)) * races


@pytest.mark.parametrize(
    ("draws", "options", "cause"),
    [
        (lambda: 50 + MARGINS / 2, {}, "more than one scale"),
        (lambda: MARGINS / 100, {}, "more than one scale"),
        (lambda: 0.5 + MARGINS / 200, {"scale": "margin"}, "too little for --scale margin"),
        (lambda: 50 + MARGINS / 2, {"scale": "share"}, "which is no share"),
        (lambda: MARGINS > 0, {}, "only who wins"),
        (lambda: LONG.rename(columns={"margin": "rep_margin"}), {}, "seems to measure the Republicans"),
        (lambda: with_cell("lots"), {}, "draws.csv, line 9: OH-S: 'lots' is not a number"),
        (lambda: with_cell(""), {}, "line 9: OH-S is blank"),
        (lambda: saved(WIDE.to_csv(index=False) + "1,2,3,4,5\n"), {}, "line 602: more cells"),
        (lambda: WIDE.rename(columns={"OH-S": "OHX"}), {}, "no draws for OH-S; it has OHX"),
        (lambda: WIDE.assign(pa7=1), {}, "'PA-07' and 'pa7' are both PA-07"),
        (lambda: saved(LONG.drop(index=605).to_csv()), {}, "line 7: this draw has no row for OH-S"),
        (lambda: pd.concat([LONG, LONG[:1]]), {}, "row 2401: this draw already has a row for PA-07"),
        (lambda: trace(mu=MARGINS, result=MARGINS), {}, "--variable .* posterior/mu, posterior/result"),
        (lambda: FIXTURES / "format-1.nc", {}, "frozen forecast already"),
        (
            lambda: saved(gzip.compress(WIDE.to_csv().encode())[:-99], "cut.csv.gz"),
            {},
            "cannot read cut.csv.gz",
        ),
        (lambda: saved("not parquet", "draws.parquet"), {}, "cannot read"),
        (lambda: saved("not netcdf", "draws.nc"), {}, "cannot read"),
        (lambda: MARGINS.T, {}, r"shape \(4, 600\)"),
        (lambda: MARGINS[:100], {}, "at least 500"),
        (lambda: saved(",".join(KEYS) + "\n" + "x,x,x,x\n" * 300_000), {}, "limit of 200,000 draws"),
        (lambda: mixed(np.ones(4)), {}, "cannot be represented"),
        (lambda: mixed(np.array([0, 0, 1, 0])), {}, "cannot be represented.*AK-00"),
        (lambda: MARGINS, {"held": {"senate": (1, 1)}}, "no body 'senate'"),
        (lambda: MARGINS, {"needs": {"council": (2, 2)}}, "both sides could"),
        (lambda: MARGINS, {"needs": {"council": (270, 270)}}, "one side never could"),
        (lambda: MARGINS, {"keys": ["PA-07", "pa7"]}, "line 3: pa7 is listed twice"),
        (lambda: MARGINS, {"keys": ward_keys(limits.MAX_RACES + 1)}, "from 1 to 5,000"),
        (lambda: MARGINS, {"columns": {"closes": "20:00"}, "day": None}, "line 2: closes: .*--day"),
        (lambda: MARGINS, {"sides": ["Republicans", "Democrats"]}, "D must come first"),
        (lambda: MARGINS, {"sides": ["Liberals", "Libertarians"]}, "will not do as labels"),
    ],
)
def test_what_cannot_be_imported_is_refused_with_its_cause(draws, options, cause):
    with pytest.raises(NightwatchError, match=cause):
        imported(draws(), **options)
    assert not Path("out.nc").exists()


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    with pytest.raises(NightwatchError, match="once unpacked"):
        imported(FORMS["gzip"]())


def test_no_file_is_replaced_unasked():
    races = write_races(KEYS)
    with pytest.raises(NightwatchError, match="--force"):
        nightwatch.import_draws(MARGINS, races, saved("precious", "taken.nc"))
    with pytest.raises(NightwatchError, match="is being read"):
        nightwatch.import_draws(MARGINS, races, races, force=True)


def test_two_races_among_hundreds_keep_a_link_of_their_own():
    margins = simulated_margins(3000, 300)
    margins[:, [150, 170]] += np.random.default_rng(1).normal(0, 2.5, (3000, 1))
    draws = imported(margins, ward_keys(300)).draws
    kept, given = np.cov(draws.mu[[150, 170]])[0, 1], np.cov(margins[:, [150, 170]].T)[0, 1]
    assert kept == approx(given, abs=1.5) and given > 17


def test_an_electoral_college_with_districts_a_tie_and_a_race_of_no_body():
    keys = ["ME", "ME-1", "ME-2", "IN", "DC", "IN-GOV"]
    margins = simulated_margins(4000, 6, spread=2)
    margins[:, 0], margins[:, 4] = margins[:, 1:3].mean(axis=1), 100
    columns = {"body": ["Electoral College"] * 4 + ["electoral_college"] + [""], "seats": [2, 1, 1, 11, 3, 1]}
    draws = pd.DataFrame(margins, columns=keys).assign(national=margins[:, :4].mean(axis=1))
    frozen = imported(draws, keys, columns, held={"electoral_college": (10, 2)})
    assert frozen.election.bodies == (Body("electoral college", 10, 2, 16, 16),)
    with nightwatch.Night(frozen) as night:
        eve = night.snapshot()
        seats = 10 + (margins[:, :5] > 0) @ [2, 1, 1, 11, 3]
        assert eve.bodies["electoral college"].p_neither == approx(np.mean(seats == 15), abs=0.01)
        assert eve.shared["national"] == approx(np.quantile(draws.national, [0.05, 0.5, 0.95]), abs=0.1)
        night.add("in gov d")
        assert night.snapshot().races["IN"] > eve.races["IN"] + 0.1
        assert night.snapshot().bodies["electoral college"].called == {"D": 0, "R": 0}
        night.add("me1 d; maine 2 d")
        assert night.snapshot().races["ME"] > 0.98


@pytest.mark.parametrize(
    ("names", "sides"),
    [
        (["Labor (ALP)", "Coalition"], Sides("ALP", "Coa", "Labor", "Coalition")),
        (["Yes", "No"], Sides("Yes", "No", "Yes", "No")),
        (["New Left", "the Tories"], Sides("NL", "Tor", "New Left", "the Tories")),
        (["Dem", "GOP"], Sides()),
    ],
)
def test_sides_get_short_labels(names, sides):
    assert read_sides(names) == sides


def test_only_named_sides_need_format_2():
    def version(frozen):
        with h5py.File(frozen.path) as file:
            return int(np.ravel(file.attrs["nightwatch_format"])[0])

    plain = imported(MARGINS)
    assert version(plain) == 1
    named = imported(MARGINS, sides=["Gold", "Teal"])
    assert version(named) == 2 and named.fingerprint != plain.fingerprint
    assert named.election == replace(plain.election, sides=Sides("Gold", "Teal", "Gold", "Teal"))


def test_format_2_opens_whole():
    frozen = nightwatch.load_frozen(FIXTURES / "format-2.nc")
    assert frozen.fingerprint == "e84ec8854d4296b2576d53eda5e32672fe764058c8ad19d354d56f6889d26017"
    assert frozen.election.sides == Sides("ALP", "Coa", "Labor", "Coalition")
    assert [race.body for race in frozen.election.races] == ["council", ""]


def test_the_example_runs_as_it_is(run, monkeypatch):
    code, out, _ = run("init", "my election", "--json")
    change, freeze, status, _ = (shlex.split(command) for command in json.loads(out)["commands"])
    assert code == 0 and "already exists" in run("init", "my election")[2]
    monkeypatch.chdir(change[1])
    code, out, _ = run(*freeze[1:])
    assert code == 0 and "1 shared factor, Normal tails" in out and "Council: Gold seats" in out
    code, out, _ = run(*status[1:], "--json")
    assert code == 0 and json.loads(out)["bodies"]["council"]["called"] == {"D": 1, "R": 1}
    assert run("add", "forecast.nc", "night.db", "old town gold; mayor close")[0] == 0
