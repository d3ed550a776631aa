"""The course as a static web site, whose sliders need no kernel."""
