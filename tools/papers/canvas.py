"""Write a QTI file for Canvas, through text2qti."""

import io
import re
import zipfile

from text2qti.config import Config
from text2qti.err import Text2qtiError
from text2qti.markdown import Image, Markdown
from text2qti.qti import QTI
from text2qti.quiz import Quiz

from tools.papers.bank import Drawn
from tools.papers.markup import Markup
from tools.papers.problem import PaperError
from tools.questions import Question

MARKUP = Markup(Markdown(Config()).latex_to_canvas_img)


def homework(title: str, problems: list[Drawn]) -> bytes:
    """Give each problem a group of its variants, from which each student draws one."""
    lines, images = [], []
    for drawn in problems:
        lines += ["GROUP", "pick: 1"]
        for index, variant in enumerate(drawn.variants):
            name = f"{drawn.lecture:02}-{drawn.problem.name}-{index + 1}.png"
            image = Image(name, drawn.pictures[index] or b"")
            if variant.picture:
                images.append(image)
            lines += [
                f"Title: {drawn.title}, variant {index + 1}",
                _line("1.", MARKUP.stem(variant, image.src_path)),
                _line("...", MARKUP.solution(variant)),
                # text2qti gives a numerical question one reply for all wrong answers.
                _line("-", MARKUP.mistakes(variant)),
                f"= {variant.answer:.8g} +- {variant.margin(variant.answer):.8g}",
            ]
        lines.append("END_GROUP")
    return _package(title, lines, images)


def quiz(title: str, questions: dict[int, list[Question]]) -> bytes:
    """Ask all the lectures' questions, with each option's reply."""
    lines = []
    for lecture, asked in questions.items():
        for number, question in enumerate(asked, start=1):
            lines.append(f"Title: {lecture:02} Question {number:02}")
            lines.append(_line("1.", MARKUP.html(question.stem)))
            for option in question.options:
                mark = f"*{option.letter})" if option.right else f"{option.letter})"
                lines.append(_line(mark, MARKUP.html(option.text)))
                lines.append(_line("...", MARKUP.html(option.reply)))
    return _package(f"{title}: quiz", lines, [])


def _line(mark: str, html: str) -> str:
    """Write finished HTML on one line, with nothing in it that text2qti would interpret."""
    inert = re.sub(r"[$\\`\n]", lambda found: f"&#{ord(found[0])};", html)
    return f"{mark} <div>{inert}</div>"


def _package(title: str, lines: list[str], images: list[Image]) -> bytes:
    try:
        parsed = Quiz("\n".join([f"Quiz title: {title}", *lines, ""]), config=Config())
    except Text2qtiError as error:
        raise PaperError(f"text2qti refused {title!r}. {error}") from error
    parsed.images.update({image.name: image for image in images})
    package = QTI(parsed)
    # text2qti stamps the manifest and each member of the zip with the time.
    package.imsmanifest_xml = re.sub(
        r"(?<=<imsmd:dateTime>)[^<]*", "1980-01-01", package.imsmanifest_xml
    )
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(package.zip_bytes())) as stamped,
        zipfile.ZipFile(file, "w") as timeless,
    ):
        for name in stamped.namelist():
            timeless.writestr(zipfile.ZipInfo(name), stamped.read(name), zipfile.ZIP_DEFLATED)
    return file.getvalue()
