"""Turn the problem bank and the lectures' questions into papers and quizzes.

`problem` is what an author needs, and `bank` draws the variants. `pdf`, `moodle` and `canvas`
each write one format, from the HTML of `markup`. docs/marked-work.md is the manual.
"""
