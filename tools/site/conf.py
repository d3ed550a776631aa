"""Sphinx's settings. Nothing here may load from another host."""

project = html_title = "lecturelib"
copyright = "The lecturelib developers. MIT licence"
extensions = ["myst_nb", "sphinx.ext.githubpages", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]
exclude_patterns = [".html"]  # the output, which holds notebooks to download
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_code_prompt_show = "Show the drawing code"
nb_code_prompt_hide = "Hide the code"
mathjax3_config = {"options": {"enableMenu": False}}  # its menu makes each formula a tab stop
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "a11y-dark"
html_theme = "furo"
html_copy_source = False
html_favicon = "static/icon.svg"
_shared = ["grips.js", "player.js", "player.css"]
html_static_path = ["static", *(f"../../lecturelib/classroom/sliders/{name}" for name in _shared)]
html_css_files = ["player.css", "sliders.css", "course.css", "print.css"]
html_js_files = ["grips.js", "player.js", "sliders.js", "wide.js", "findings.js", "drawers.js"]
templates_path = ["templates"]
