"""The `bayes` forecaster and the frozen file."""

import shutil
from dataclasses import asdict
from pathlib import Path

import arviz
import h5py
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from pytest import approx
from scipy import stats

import nightwatch
from nightwatch import Night, NightwatchError
from nightwatch.election.columns import BUILT_IN
from nightwatch.election.tables import read_tables
from nightwatch.forecast import sampling
from nightwatch.forecast.bayes import Groups
from nightwatch.forecast.design import build_design
from tests.conftest import FROZEN


@pytest.fixture(scope="module")
def tables():
    return read_tables()


@pytest.fixture
def data():
    return Path(shutil.copytree(BUILT_IN, "data"))


def edit(path, change):
    change(pd.read_csv(path, dtype=str)).to_csv(path, index=False)


def assert_same(design, other):
    for name, values in asdict(design).items():
        assert values == approx(other[name]), name


def test_the_2026_priors_come_from_the_tables(tables, frozen):
    design = build_design(tables, 2026)
    assert [*design.national_prior, *design.poll_error_sds] == approx([4.3, 5.9, 3.3, 5.7], abs=0.05)
    assert (len(design.x), len(set(design.poll_race) - {-1})) == (451, 104)
    assert_same(design, frozen.inputs)
    assert frozen.election == tables.election(2026)


def test_tables_saved_by_a_european_spreadsheet_give_the_same_model(tables, data):
    for path in data.glob("*.csv"):
        rows = pd.read_csv(path, keep_default_na=False, na_values=[""])
        for column in {"end", "election_day"} & set(rows):
            rows[column] = pd.to_datetime(rows[column]).dt.strftime("%d.%m.%Y")
        rows.to_csv(path, index=False, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
    assert_same(build_design(read_tables(data), 2026), asdict(build_design(tables, 2026)))


@pytest.mark.parametrize(
    ("table", "change", "cause"),
    [
        (
            "polls",
            lambda rows: rows.assign(d_pct=rows["d_pct"].mask(rows.index == 3, "lots")),
            r"polls.csv, line 5: d_pct",
        ),
        (
            "polls",
            lambda rows: rows.assign(race=rows["race"].mask(rows.index == 3, "PA-77")),
            r"line 5: .*no race PA-77",
        ),
        ("polls", lambda rows: rows.assign(d_pct="0.48", r_pct="0.45"), "fractions"),
        ("polls", lambda rows: rows[rows["cycle"] != "2026"], "no poll"),
        ("races", lambda rows: pd.concat([rows, rows[-1:]]), "line 2352: 2026 WY-S is listed twice"),
        (
            "races",
            lambda rows: rows.assign(lean=rows["lean"].mask(rows.index == 2349)),
            "line 2351: lean is blank",
        ),
        ("races", lambda rows: rows.drop(columns="lean"), "no header row naming lean"),
        ("cycles", lambda rows: rows[rows["cycle"] != "2024"], "national_margin of 2024"),
    ],
)
def test_bad_tables_are_refused_before_any_sampling(data, table, change, cause):
    edit(data / f"{table}.csv", change)
    with pytest.raises(NightwatchError, match=cause):
        nightwatch.freeze(2026, "out.nc", data=data)


def test_integrating_out_a_shared_effect_is_exact():
    residual, variance, group = (
        np.array([1.0, -2, 4, 0.5, 3]),
        np.array([1.0, 2, 3, 4, 5]),
        np.array([0, 0, 1, 1, 1]),
    )
    covariance = np.diag(variance) + 7 * (group[:, None] == group)
    expected = stats.multivariate_normal(cov=covariance).logpdf(residual) + 2.5 * np.log(2 * np.pi)
    assert Groups(residual, variance, group, 3).log_density(7.0).eval(mode="FAST_COMPILE") == approx(expected)


def test_a_fit_that_has_not_converged_is_retried_and_then_not_frozen(monkeypatch):
    plans, sample = [], sampling._sample
    monkeypatch.setattr(
        sampling, "_sample", lambda model, plan, read: plans.append(plan) or sample(model, plan, read)
    )
    monkeypatch.setattr("nightwatch.forecast.bayes.TUNE", 20)
    with pytest.raises(NightwatchError, match="did not converge"):
        nightwatch.freeze(2022, "out.nc", draws=10)
    assert [(plan.draws, plan.target_accept) for plan in plans] == [(10, 0.9), (20, 0.95), (40, 0.99)]
    assert not list(Path().iterdir())


def test_a_frozen_file_is_not_overwritten_without_force():
    Path("taken.nc").write_text("kept")
    with pytest.raises(NightwatchError, match="--force"):
        nightwatch.freeze(2026, "taken.nc")
    assert Path("taken.nc").read_text() == "kept"


def test_xarray_and_arviz_open_the_frozen_file(frozen):
    with xr.open_datatree(FROZEN) as tree:
        assert float(tree["posterior"]["mu"].sel(race="GA-S").mean()) == approx(
            frozen.draws.mu[frozen.election.position["GA-S"]].mean()
        )
    assert float(arviz.ess(arviz.from_netcdf(FROZEN), var_names="national")["national"]) > 400
    assert {"seed", "tables", "versions", "diagnostics"} <= set(frozen.provenance)


def test_damage_anywhere_is_refused():
    whole = (Path(__file__).parent / "fixtures" / "format-1.nc").read_bytes()
    for at in range(0, len(whole) - 100, 160):
        Path("damaged.nc").write_bytes(
            whole[:at] + bytes(byte ^ 0xFF for byte in whole[at : at + 16]) + whole[at + 16 :]
        )
        with pytest.raises(NightwatchError, match=r"damaged\.nc is damaged"):
            nightwatch.load_frozen("damaged.nc")


@pytest.mark.parametrize(
    ("attribute", "value", "cause"),
    [("nightwatch_format", 3, "newer nightwatch"), ("model", "other", "checksum")],
)
def test_a_newer_or_altered_file_is_refused(small, attribute, value, cause):
    Path("changed.nc").write_bytes(small.path.read_bytes().rpartition(b"nightwatch-sha256:")[0])
    assert nightwatch.load_frozen("changed.nc").fingerprint == small.fingerprint
    with h5py.File("changed.nc", "r+") as file:
        file.attrs[attribute] = value
    with pytest.raises(NightwatchError, match=cause):
        Night("changed.nc")
