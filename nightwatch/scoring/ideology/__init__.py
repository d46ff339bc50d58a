"""Whether nominees on centre lists beat their polls by more than those on their party's wing."""

from nightwatch.scoring.ideology.analysis import Ideology, ideology

__all__ = ["Ideology", "ideology"]
