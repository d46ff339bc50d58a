"""The AP Elections API: its responses, their place in a forecast, and polling for them."""
