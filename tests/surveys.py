"""Small surveys for tests, written as the platforms write them."""

import csv
import io
import json

from altruism.survey import count, init_study, load_wave, questions
from altruism.survey.answer_list import known_scores


def csv_text(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def pid(number):
    return f"{number:06x}" + "abcdef" * 3


def qualtrics_rows(responses, texts=None, first=1, day="2025-06-02", closed=True):
    """Three header rows and a row for each dict of cells; metadata that a dict lacks is that of a sound response.

    Unless its questions are `closed`, nothing says whether their answers were picked or typed.
    """
    rows = [
        {
            "StartDate": f"{day} 10:{number // 60 % 60:02}:{number % 60:02}",
            "Status": "IP Address",
            "IPAddress": f"192.0.2.{number % 250}",
            "Duration (in seconds)": 300,
            "Finished": "True",
            "ResponseId": f"R_{number:015}",
            "RecipientEmail": f"person{number}@example.org",
            "PROLIFIC_PID": pid(number),
            **cells,
        }
        for number, cells in enumerate(responses, first)
    ]
    names = list(dict.fromkeys(name for row in rows for name in row))
    ids = [json.dumps({"ImportId": name.replace("Q", "QID") if closed else name}) for name in names]
    return [
        names,
        [(texts or {}).get(name, name) for name in names],
        ids,
        *([row.get(n, "") for n in names] for row in rows),
    ]


def write_rows(path, rows, separator=",", encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(csv_text(rows, separator).encode(encoding))
    return path


def write_export(path, responses, **options):
    return write_rows(path, qualtrics_rows(responses, **options))


def write_prolific(path, people):
    """`people` maps a participant's number to the cells that differ from a submission awaiting review."""
    rows = [
        {
            "Submission id": pid(5000 + number),
            "Participant id": pid(number),
            "Status": "AWAITING REVIEW",
            "Sex": "Female",
            **cells,
        }
        for number, cells in people.items()
    ]
    return write_rows(path, [list(rows[0]), *(row.values() for row in rows)])


def write_study(folder, responses, settings="", prolific=None, **options):
    """A study of one wave. `settings` follow the wave's own lines in the study file."""
    write_export(folder / "export.csv", responses, **options)
    wave = '[[survey.wave]]\nname = "one"\nexport = "export.csv"\n'
    if prolific:
        write_prolific(folder / "prolific.csv", prolific)
        wave += 'prolific = "prolific.csv"\n'
    (folder / "study.toml").write_text(f"format = 2\n{wave}{settings}\n", encoding="utf-8")
    return folder


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_table(path, columns, separator=","):
    return write_rows(path, [list(columns), *zip(*columns.values(), strict=True)], separator)


def write_columns(path, columns, finished="True"):
    """A Qualtrics export. `columns` maps (name, wording, ImportId) or (name, wording, ImportId, choiceId) to cells."""
    size = len(next(iter(columns.values())))
    columns = {
        ("Finished", "Finished", "finished"): [finished] * size,
        ("ResponseId", "Response ID", "_recordId"): [f"R_{number:015}" for number in range(size)],
        **columns,
    }
    ids = [json.dumps(dict(zip(("ImportId", "choiceId"), map(str, key[2:]), strict=False))) for key in columns]
    header = [[key[0] for key in columns], [key[1] for key in columns], ids]
    return write_rows(path, [*header, *zip(*columns.values(), strict=True)])


def counts(source, question, **options):
    return {row.answer: row.count for row in count(source, question, **options).rows if row.count}


def decisions(folder, export):
    return questions(init_study(folder / "study", export)).table.set_index("column")


def write_questions(path, columns, lists=(), first=0, **definitions):
    """A Qualtrics export of the closed questions Q1, Q2 ..., and a .qsf in which they have these `lists` of choices."""
    size = max(map(len, columns))
    padded = {f"Q{n}": [*column, *[""] * (size - len(column))] for n, column in enumerate(columns, 1)}
    rows = [{"group": "AB"[row % 2]} | {name: cells[row] for name, cells in padded.items()} for row in range(size)]
    questions = [
        {"QuestionID": f"QID{n}", "DataExportTag": f"Q{n}", "QuestionType": "MC", "Selector": "SAVR"}
        | {"Choices": {code: {"Display": label} for code, label in enumerate(choices, 1)}, **definitions}
        for n, choices in enumerate(lists, 1)
    ]
    elements = [{"Element": "SQ", "Payload": question} for question in questions]
    path.with_suffix(".qsf").write_text(json.dumps({"SurveyElements": elements}), encoding="utf-8")
    return write_export(path, rows, first=first + 1), path.with_suffix(".qsf")


def scores_in(study, wave=None):
    """The scores behind the means that nobody asks for, by question."""
    return {name: known_scores(question.answer_list) for name, question in load_wave(study, wave).questions.items()}


def repeated(answers, times):
    return [answer for answer, count in zip(answers, times, strict=True) for _ in range(count)]


def declare(study, settings):
    with study.file.open("a", encoding="utf-8") as file:
        file.write(f"\n{settings}\n")
    return study
