"""Sphinx's settings. Nothing here may load from another host."""

project = html_title = "lecturelib"
copyright = "The lecturelib developers. MIT licence"
extensions = ["myst_nb", "sphinx.ext.mathjax", "sphinx-mathjax-offline"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_code_prompt_show = "Show the drawing code"
nb_code_prompt_hide = "Hide the drawing code"
html_theme = "furo"
html_copy_source = False
_player = "../../lecturelib/classroom/sliders/player"
html_static_path = ["static", f"{_player}.js", f"{_player}.css"]
html_css_files = ["player.css", "sliders.css", "course.css"]
html_js_files = ["player.js", "sliders.js"]
