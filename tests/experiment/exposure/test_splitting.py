import numpy as np
import pandas as pd
import pytest

from altruism.data import InputError
from altruism.experiment.exposure import measure_exposure

DAYS = np.random.default_rng(0).permutation(60)
LOG = pd.DataFrame({"user": np.arange(60) // 10, "item": (np.arange(60) * 7) % 23, "rating": 1 + DAYS / 100})
MOMENTS = pd.Series(pd.Timestamp("2016-10-13 12:00", tz="UTC") + pd.to_timedelta(DAYS, "D"))


def learnt_from(path, **options):
    """The ratings that the learner is given, each of which tells its day."""
    given = []

    class Recording:
        def fit(self, ratings, seed):
            given.append(ratings)
            return lambda users: np.zeros((len(users), ratings.shape[1]))

    measure_exposure(path, "0", Recording(), split="latest", holdout=0.3, draws=1, **options)
    return sorted(given[0].data)


@pytest.mark.parametrize(
    ("name", "times"),
    [
        ("timestamp", MOMENTS.map(pd.Timestamp.timestamp).astype(int)),
        ("date", MOMENTS.dt.strftime("%Y-%m-%d")),
        ("Date", MOMENTS.dt.strftime("%d/%m/%Y")),
        ("Date", MOMENTS.dt.strftime("%m/%d/%Y %I:%M %p")),
        ("Date", MOMENTS.dt.strftime("%d/%m/%y")),
        ("date_added", MOMENTS.dt.tz_convert("America/Los_Angeles").dt.strftime("%a %b %d %H:%M:%S %z %Y")),
        (
            "time",
            [
                (MOMENTS[0] + pd.Timedelta(minutes=day)).tz_convert(f"Etc/GMT{day % 9 - 4:+}").isoformat()
                for day in DAYS
            ],
        ),
    ],
)
def test_each_users_latest_ratings_are_held_out_however_times_are_spelt(tmp_path, name, times):
    LOG.assign(**{name: times}).to_csv(tmp_path / "log.csv", index=False)
    earliest = LOG.sort_values("rating").groupby("user").head(7)
    assert learnt_from(tmp_path / "log.csv") == pytest.approx(sorted(earliest["rating"]))


def test_a_rating_with_no_time_is_named(tmp_path):
    LOG.assign(when=MOMENTS.mask(LOG.index == 4)).to_csv(tmp_path / "log.csv", index=False)
    with pytest.raises(InputError, match=r"(row|line) 6"):
        learnt_from(tmp_path / "log.csv", time_column="when")


def test_times_that_order_nobodys_ratings_are_refused(tmp_path):
    LOG.assign(timestamp=LOG["user"]).to_csv(tmp_path / "log.csv", index=False)
    with pytest.raises(InputError, match="none is her latest"):
        learnt_from(tmp_path / "log.csv")
