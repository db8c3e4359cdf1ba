"""A Qualtrics survey definition (.qsf), which gives columns their kind, and numeric values their choice text."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ....data.errors import InputError
from ....data.files import StrPath, read_text
from ...kinds import Kind
from ..columns import ExportColumn, one_line
from .address import Address, address_of, with_import_id

Payload = dict[str, Any]
_WITHOUT_CHOICES = {"TE": Kind.TEXT, "Slider": Kind.NUMBER, "CS": Kind.NUMBER, "RO": Kind.RANK}
_OF_ONE_SIDE = ("RecodeValues", "VariableNaming", "AnalyzeChoices")
_NO_QUESTION = "QID0"
_NOT_ASKED = ("Timing", "Meta", "Captcha", "Draw", "FileUpload", "DB")
_MALFORMED = (json.JSONDecodeError, KeyError, TypeError, AttributeError, IndexError, RecursionError)


@dataclass(frozen=True)
class Definition:
    """A survey's questions by their ids, without those in its trash."""

    source: str
    questions: Mapping[str, Payload]

    def describe(self, columns: Sequence[ExportColumn], export: str) -> tuple[list[ExportColumn], tuple[str, ...]]:
        """The columns with what the definition says of them, and the names of the questions that it cannot label."""
        try:
            described = [self._described(column) for column in columns]
        except _MALFORMED as error:
            raise _malformed(self.source, error) from None
        if not any(column and column.is_defined for column in described):
            raise InputError(f"{self.source}: describes no question of {export}. Is it another survey's definition?")
        pairs = list(zip(columns, described, strict=True))
        return [new or old for old, new in pairs], tuple(old.name for old, new in pairs if new is None)

    def _described(self, column: ExportColumn) -> ExportColumn | None:
        """None for a question that should have labels and gets none."""
        if not column.import_id:
            column = self._located_by_name(column)
        if (address := address_of(column.import_id)) is None or address.suffix:
            return column
        if (question := self.questions.get(address.question)) is None:
            return None
        form = question["QuestionType"]
        if form in _NOT_ASKED:
            return column
        if form == "SBS":
            side = _entries(question.get("AdditionalQuestions")).get(address.side)
            if side is None:
                return None
            question, form = {**question, **dict.fromkeys(_OF_ONE_SIDE), **side}, "Matrix"
        wording = self._wording(column, address, question, form)
        column = replace(column, text=wording, stated_by="the .qsf", is_defined=True)
        selector = question.get("Selector", "")
        if kind := _WITHOUT_CHOICES.get(selector if form == "Matrix" else form):
            return replace(column, kind=kind)
        if form == "MC":
            return self._with_choices(column, question, "Choice", selector.startswith("M"), address.keys)
        if form == "Matrix" and selector in ("Likert", "Bipolar"):
            several = question.get("SubSelector") == "MultipleAnswer"
            return self._with_choices(column, question, "Answer", several, address.keys[1:])
        return None

    def _with_choices(
        self, column: ExportColumn, question: Payload, part: str, several: bool, keys: Sequence[str]
    ) -> ExportColumn | None:
        recodes, renames = _entries(question.get("RecodeValues")), _entries(question.get("VariableNaming"))
        texts = {key: _plain(renames[key]) if key in renames else t for key, t in self._texts(question, part).items()}
        codes = {key: str(recodes.get(key, key.lstrip("x"))) for key in texts}
        # A carried-forward choice that is not recoded can have the number of one of the question's own.
        unrecoded = [code for key, code in codes.items() if key not in recodes]
        if not texts or len(set(unrecoded)) < len(unrecoded):
            return None
        labels = tuple((codes[key], text) for key, text in texts.items())
        if not (several and (keys or column.choice_id)):
            analysed = _entries(question.get("AnalyzeChoices") or None)
            excluded = frozenset(codes[key] for key in texts if analysed.get(key) == "No")
            return replace(column, kind=Kind.MULTIPLE if several else Kind.SINGLE, labels=labels, unscored=excluded)
        choice = texts.get(keys[0]) if keys else dict(labels).get(column.choice_id) or texts.get(column.choice_id)
        return None if choice is None else replace(column, part_of=column.part_of or column.stem, choice=choice)

    def _texts(self, question: Payload, part: str) -> dict[str, str]:
        """The text of each `Choice` or `Answer` by its key, in display order. Carried-forward keys start with x."""
        texts = {}
        if locator := _entries(question.get(f"Dynamic{part}s") or None).get("Locator"):
            origin = self.questions.get(locator.split("/")[2], {})
            inherited = self._texts(origin, "Answer" if re.search(r"/\w+Answers$", locator) else "Choice")
            texts = {f"x{key}": text for key, text in inherited.items()}
        own = _entries(question.get(f"{part}s"))
        order = [str(key) for key in question.get(f"{part}Order") or own]
        texts |= {key: _plain(own[key]["Display"]) for key in order if key in own}
        return dict(sorted(texts.items(), key=lambda item: order.index(item[0]) if item[0] in order else -1))

    def _wording(self, column: ExportColumn, address: Address, question: Payload, form: str) -> str:
        """The export's own wording, which has each loop's fields filled in, unless it lacks it or cuts it short."""
        if column.text and column.text != column.name and "..." not in column.text:
            return column.text
        row = self._texts(question, "Choice").get(address.keys[0]) if address.keys and form != "MC" else ""
        if row is None or address.loop:
            return column.text
        return " - ".join(filter(None, [_plain(question.get("QuestionText", "")), row])) or column.text

    @cached_property
    def _tags(self) -> dict[str, tuple[str, str]]:
        """Each prefix of column names, with its question and row. A prefix that two questions share is left out."""
        claims = defaultdict(set)
        for number, question in self.questions.items():
            claims[tag := question["DataExportTag"]].add((number, ""))
            for key, row in _entries(question.get("ChoiceDataExportTags") or None).items():
                claims[row].add((number, key))
                claims[f"{tag}_{row}"].add((number, key))
        return {tag: owners.pop() if len(owners) == 1 else (_NO_QUESTION, "") for tag, owners in claims.items()}

    def _located_by_name(self, column: ExportColumn) -> ExportColumn:
        """For exports without ImportIds. A number in a name may be a row's position, so it never picks the row."""
        name = re.sub(r"^\d+_(?=\D)| ?\(\d+\)$", "", column.name) if column.name not in self._tags else column.name
        starts = [name, *reversed([name[: cut.start()] for cut in re.finditer("[_#]", name)])]
        if column.kind is Kind.TEXT or (tag := next((start for start in starts if start in self._tags), None)) is None:
            return column
        if not (rest := re.fullmatch(r"(#\d+)?((?:_[_-]?x?\d+)*)", name.removeprefix(tag))):
            return column
        (number, row), parts = self._tags[tag], re.findall(r"-?x?\d+", rest[2].replace("__", "_-"))
        if number == _NO_QUESTION:
            return with_import_id(column, number)
        if not row and parts and self.questions[number]["QuestionType"] != "MC":
            row, parts = "0", parts[1:]  # no row has this key
        loop = "1_" if name != column.name else ""
        import_id = f"{loop}{number}{rest[1] or ''}{f'_{row}' if row else ''}"
        return with_import_id(column, import_id, parts[-1] if parts else "")


def read_definition(path: StrPath) -> Definition:
    try:
        elements = json.loads(read_text(path))["SurveyElements"]
        blocks = [block for e in elements if e["Element"] == "BL" for block in _entries(e["Payload"]).values()]
        trash = [block.get("BlockElements") or [] for block in blocks if block["Type"] == "Trash"]
        deleted = {entry.get("QuestionID") for entries in trash for entry in entries}
        questions = {e["Payload"]["QuestionID"]: e["Payload"] for e in elements if e["Element"] == "SQ"}
    except _MALFORMED as error:
        raise _malformed(path, error) from None
    return Definition(str(path), {number: question for number, question in questions.items() if number not in deleted})


def _malformed(path: object, error: Exception) -> InputError:
    return InputError(f"{path}: is not a Qualtrics survey definition ({error!r}). Export the .qsf again.")


def _entries(collection: Any) -> dict[str, Any]:
    """Qualtrics writes a mapping whose keys happen to count from zero as a list."""
    pairs = collection.items() if isinstance(collection, dict) else enumerate(collection or [])
    return {str(key): value for key, value in pairs}


def _plain(markup: object) -> str:
    return one_line(html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", "", re.sub(r"<(br|/p|/div)[^>]*>", " ", str(markup)))))
