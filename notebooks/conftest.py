"""Lets `pytest --nbval` check these notebooks with any version of matplotlib."""


def pytest_collectstart(collector):
    # nbval skips pictures, whose bytes differ between versions, but not a picture inside HTML.
    if hasattr(collector, "sanitize_patterns"):
        collector.sanitize_patterns[r"data:image/webp;base64,[\w+/=]+"] = "PICTURE"
        collector.sanitize_patterns[r'The figure reads: [^"]*'] = "ITS LETTERING"
