"""The `lecturelib` command: keep a student's copy up to date, and open JupyterLab there."""

from lecturelib.classroom.command.launch import main

__all__ = ["main"]
