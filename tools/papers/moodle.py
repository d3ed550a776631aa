"""Write Moodle XML."""

from base64 import b64encode
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tools.papers.bank import Drawn
from tools.papers.markup import Markup
from tools.questions import Question

MARKUP = Markup()


def homework(title: str, problems: list[Drawn]) -> bytes:
    """Give each problem a category of its variants, from which a random question draws one."""
    root = Element("quiz")
    for drawn in problems:
        _category(root, title, drawn.title)
        for index, variant in enumerate(drawn.variants):
            stem = MARKUP.stem(variant, "@@PLUGINFILE@@/picture.png")
            question = _question(root, "numerical", f"{drawn.title}, variant {index + 1}", stem)
            if picture := drawn.pictures[index]:
                attributes = {"name": "picture.png", "path": "/", "encoding": "base64"}
                file = SubElement(question.find("questiontext"), "file", attributes)
                file.text = b64encode(picture).decode()
            _text(question, "generalfeedback", MARKUP.solution(variant), format="html")
            for reply, value in [("Right.", variant.answer), *variant.mistakes.items()]:
                answer = _answer(question, f"{value:.8g}", value == variant.answer, reply)
                SubElement(answer, "tolerance").text = f"{variant.margin(value):.8g}"
    return _file(root)


def quiz(title: str, questions: dict[int, list[Question]]) -> bytes:
    """Give each lecture a category of its questions."""
    root = Element("quiz")
    for lecture, asked in questions.items():
        _category(root, title, f"{lecture:02} Quiz")
        for number, each in enumerate(asked, start=1):
            name = f"{lecture:02} Question {number:02}"
            question = _question(root, "multichoice", name, MARKUP.html(each.stem))
            settings = {"single": "true", "shuffleanswers": "false", "answernumbering": "ABCD"}
            for tag, value in settings.items():
                SubElement(question, tag).text = value
            for option in each.options:
                answer = _answer(question, MARKUP.html(option.text), option.right, option.reply)
                answer.set("format", "html")
    return _file(root)


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _category(root: Element, *names: str) -> None:
    path = "/".join(name.replace("/", "//") for name in names)  # Moodle's escape for a slash
    _text(SubElement(root, "question", type="category"), "category", f"$course$/top/{path}")


def _question(root: Element, kind: str, name: str, stem: str) -> Element:
    question = SubElement(root, "question", type=kind)
    _text(question, "name", name)
    _text(question, "questiontext", stem, format="html")
    SubElement(question, "defaultgrade").text = "1"
    return question


def _answer(question: Element, text: str, right: bool, reply: str) -> Element:
    answer = _text(question, "answer", text, fraction="100" if right else "0")
    _text(answer, "feedback", MARKUP.html(reply), format="html")
    return answer


def _file(root: Element) -> bytes:
    indent(root)
    return tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"
