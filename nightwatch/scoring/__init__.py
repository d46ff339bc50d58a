"""After the count: how the forecast, the polls and claims about them fared."""
