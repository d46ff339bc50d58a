"""Fitting many specifications from one compile."""

from collections.abc import Callable, Mapping

from nightwatch.errors import NightwatchError, check_seed
from nightwatch.scoring.poll_error.design import Design
from nightwatch.scoring.poll_error.posterior import Posterior

DRAWS = 1000
_DRAWS_RANGE = (200, 5000)

type Progress = Callable[[str, int, int], None]
"""Told what starts now, how many steps are done, and how many there are."""


def check_sampling(draws: int, seed: int) -> None:
    fewest, most = _DRAWS_RANGE
    if not fewest <= draws <= most:
        raise NightwatchError(f"draws must be from {fewest} to {most:,}, not {draws:,}")
    check_seed(seed)


def fit_all(
    designs: Mapping[str, Design], draws: int, seed: int, progress: Progress | None = None
) -> dict[str, Posterior]:
    """The first design is the main one, and gets `draws` in each chain. The others get half as many."""
    tell, steps = progress or (lambda *_: None), len(designs) + 1
    tell("compiling the model", 0, steps)
    # Importing the sampler takes seconds, which a mistake in the input should not cost.
    from nightwatch.scoring.poll_error import model

    room = model.Room.of(designs.values())
    model.compiled_model(room)
    fits = {}
    for done, (name, design) in enumerate(designs.items(), start=1):
        tell(name, done, steps)
        fits[name] = model.fit(design, room, draws if done == 1 else draws // 2, seed)
    tell("done", steps, steps)
    return fits
