"""Small generated studies to code, a coder's hands, and an encoder that needs no download."""

import csv
import json
import re

import numpy as np
import openpyxl
import pandas as pd

from altruism.survey import coding_sheet, merge_sheet

STUDY = """format = 1

[[survey.wave]]
name = "spring"
export = "waves/spring/export.csv"

[survey.question]
why = { text = "Why do you shop here?", kind = "text" }
wish = { text = "What would you change?", kind = "text" }
"""
CODEBOOK = """code,label,description,questions
price,Price,Says that it is cheap or expensive.,why|wish
staff,Staff,Says that staff are friendly or rude.,why
parking,Parking,Is about the car park.,
"""
PHRASES = {
    "price": ["it is cheap", "too expensive for me", "a real bargain"],
    "staff": ["the staff are friendly", "a rude cashier", "helpful people"],
    "parking": ["the car park is full", "no parking space", "a big garage"],
}
FILLERS = ["habit I suppose", "hard to say", "we come on Sundays"]


def generated_answers(count, seed=0):
    random = np.random.default_rng(seed)
    themes = random.random((count, 3)) < [0.5, 0.3, 0.15]
    parts = [[random.choice(p) for p, has in zip(PHRASES.values(), row, strict=True) if has] for row in themes]
    return [", ".join([*some, random.choice(FILLERS)]) + f" (visit {n})" for n, some in enumerate(parts)]


def truth(text, code):
    return int(any(phrase in text for phrase in PHRASES[code]))


def make_study(folder, why=12, wish=0, unfinished=()):
    """A study with these answers to its two questions, or with so many generated ones."""
    why = generated_answers(why) if isinstance(why, int) else why
    wish = generated_answers(wish, seed=1) + [""] * len(why)
    (folder / "waves" / "spring").mkdir(parents=True, exist_ok=True)
    for name, text in (("study.toml", STUDY), ("codebook.csv", CODEBOOK)):
        if not (folder / name).exists():
            (folder / name).write_text(text, encoding="utf-8")
    with (folder / "waves" / "spring" / "export.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(response(n), n not in unfinished, text, wish[n]) for n, text in enumerate(why)]
        csv.writer(file).writerows([("ResponseId", "Finished", "why", "wish"), *rows])
    return folder


def response(number):
    return f"R_{number:015}"


def codes_file(study):
    return study / "waves" / "spring" / "codes.csv"


def stored(study):
    return pd.read_csv(codes_file(study))


def write_codes(study, *marks):
    """Marks of (response number, coder, code, value) for the question `why`."""
    lines = [f"{response(number)},why,{coder},{code},{value}" for number, coder, code, value in marks]
    codes_file(study).write_text("\n".join(["response,question,coder,code,value", *lines, ""]))


def edit(path, **cells):
    book = openpyxl.load_workbook(path)
    for address, value in cells.items():
        book["Answers"][address] = value
    book.save(path)
    return path


def fill(path, mark=truth, rows=None):
    """Mark the white cells of a workbook's first `rows` rows with `mark(text, code)`."""
    book = openpyxl.load_workbook(path)
    header, *body = book["Answers"].iter_rows()
    for row in body[:rows]:
        for title, cell in zip(header, row, strict=True):
            if title.value in PHRASES and cell.fill.patternType is None:
                cell.value = mark(row[3].value, title.value)
    book.save(path)
    return path


def code(study, coder, mark=truth, rows=None, **selection):
    """A whole round: a workbook out, filled in, and merged."""
    path = study.parent / f"{coder} {len(list(study.parent.iterdir()))}.xlsx"
    coding_sheet(study, path, coder, **selection)
    return merge_sheet(study, fill(path, mark, rows))


def make_encoder(folder):
    """A bag-of-words encoder in the real format, in which the words of one theme lie close together."""
    from onnx import TensorProto, helper, numpy_helper, save

    words = sorted(set(re.findall(r"\w+", f"{CODEBOOK} {PHRASES} {FILLERS} visit".lower())))
    vocabulary = {word: number for number, word in enumerate(["[UNK]", *words])}
    table = np.random.default_rng(0).normal(0, 0.1, (len(vocabulary), 32)).astype(np.float32)
    near = ["price cheap expensive bargain", "staff friendly rude cashier helpful", "parking car park garage"]
    for axis, theme in enumerate(near):
        table[[vocabulary[word] for word in theme.split()], axis] = 2
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["hidden"])],
        "bag of words",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["batch", "tokens"])],
        [helper.make_tensor_value_info("hidden", TensorProto.FLOAT, ["batch", "tokens", 32])],
        [numpy_helper.from_array(table, "table")],
    )
    folder.mkdir()
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), folder / "model.onnx")
    return folder
