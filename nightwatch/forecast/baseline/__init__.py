"""`baseline`: lean, the generic ballot and the incumbent's record, mixed with polls by rated pollsters.

The method is Scott Onestak's, from his 2022 House forecast.
"""

from nightwatch.forecast.baseline.districts import leans
from nightwatch.forecast.baseline.model import fit_baseline
from nightwatch.forecast.baseline.pollsters import ratings

__all__ = ["fit_baseline", "leans", "ratings"]
