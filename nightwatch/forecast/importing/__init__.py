"""Freezing someone else's simulations."""

from nightwatch.forecast.importing.importer import import_draws

__all__ = ["import_draws"]
