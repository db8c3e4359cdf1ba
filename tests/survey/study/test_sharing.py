"""A study that is shared through git or a synced folder, renamed, or opened in a spreadsheet, loses nothing."""

import os
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from surveys import declare, pid, snapshot, write_export, write_prolific, write_table

from altruism.data.errors import InputError
from altruism.data.study import open_study
from altruism.reports import write_report
from altruism.survey import (
    add_wave,
    coding_sheet,
    final_codes,
    forget,
    init_study,
    load_wave,
    load_waves,
    merge_sheet,
    rename_code,
)
from altruism.survey.coding.store.coded import open_coding
from altruism.survey.coding.store.notes import read_notes, set_notes
from altruism.survey.coding.store.recording import record

WHY = [f"Because of reason number {n}, which is quite my own" for n in range(12)]


@pytest.fixture(params=["random ids", "numbered"])
def study(tmp_path, request):
    if request.param == "random ids":
        export = write_export(tmp_path / "e.csv", [{"why": why} for why in WHY])
    else:
        export = write_table(tmp_path / "e.csv", {"id": [f"{n:03}" for n in range(12)], "why": WHY})
    folder = init_study(tmp_path / "study", export).folder
    (folder / "codebook.csv").write_text("code,questions\nwarm,why\n")
    return folder


def mark(study, coder, values, code="warm"):
    coded = open_coding(study)
    rows = coded.answers.reset_index().iloc[list(values)][["response", "question"]]
    record(coded, rows.assign(coder=coder, code=code, value=list(map(float, values.values()))))
    return rows["response"].tolist()


def marks(study):
    return {(mark.coder, mark.row): mark.value for mark in open_coding(study).marks.itertuples()}


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def git(folder, *words):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", "-C", folder, *who, *words], check=True, capture_output=True)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_two_coders_in_two_clones_merge_their_marks_with_no_conflict(study, tmp_path):
    def exchange():
        for clone in (study, other):
            git(clone, "add", "-A")
            git(clone, "commit", "-m", "Code")
        git(study, "pull", "--no-rebase", "--no-edit", other)
        git(other, "pull", "--no-rebase", "--no-edit", study, "HEAD")

    for words in (["init"], ["add", "-A"], ["commit", "-m", "Start"], ["clone", ".", other := tmp_path / "other"]):
        git(study, *words)
    for clone, coder in ((study, "A"), (other, "B")):
        set_notes(load_wave(clone).folder, {(mark(clone, coder, {0: 1, 1: 1})[0], "why", coder): f"from {coder}"})
    exchange()
    assert marks(study) == marks(other) == {("A", 0): 1, ("A", 1): 1, ("B", 0): 1, ("B", 1): 1}
    assert set(read_notes(load_wave(other).folder).values()) == {"from A", "from B"}

    mark(study, "A", {1: 0, 2: 1})  # revisions in rows that touch
    mark(other, "B", {0: 0, 1: 0, 2: 0})
    exchange()
    expected = {("A", 0): 1, ("A", 1): 0, ("A", 2): 1, ("B", 0): 0, ("B", 1): 0, ("B", 2): 0}
    assert marks(study) == marks(other) == expected

    rename_code(study, "warm", "kind")
    mark(study, "A", {0: 0}, "kind")
    mark(other, "B", {2: 1, 3: 0})
    exchange()
    assert marks(study) == marks(other) == expected | {("A", 0): 0, ("B", 2): 1, ("B", 3): 0}


@pytest.mark.parametrize(
    "name", ["study.toml", "codebook.csv", "withdrawn.csv", "codes.csv", "notes.csv", "*.json", "e.csv"]
)
@pytest.mark.parametrize("study", ["random ids"], indirect=True)
@pytest.mark.parametrize("markers", ["<<<<<<< HEAD\n{0}\n=======\n{0}\n>>>>>>> 3f2a\n", "=======\r\n"])
def test_conflict_markers_are_named_in_any_file(study, name, markers):
    mark(study, "A", {0: 1})
    forget(study, load_wave(study).respondents[5])
    next(study.rglob("codes.csv")).with_name("notes.csv").write_text("response,question,coder,note\n")
    text = (file := next(study.rglob(name))).read_text()
    file.write_text(text + markers.format(text.splitlines()[-1]))
    with pytest.raises(InputError, match=rf"{file.name}, line \d+: has git's conflict markers"):
        final_codes(study)


def test_a_marker_in_somebodys_text_is_text(study):
    (study / "codebook.csv").write_text('code,description,questions\nwarm,"Warmth\n=======\nof any kind",why\n')
    assert final_codes(study).columns.tolist() == [("why", "warm")]


@pytest.mark.parametrize("study", ["random ids"], indirect=True)
@pytest.mark.parametrize("name", ["study.toml", "codebook.csv", "withdrawn.csv", "codes.csv"])
@pytest.mark.parametrize("ending", [" (A's conflicted copy 2026-03-02)", ".sync-conflict-2026", " 2", "-DESKTOP-4F2"])
def test_a_conflicted_copy_is_named(study, name, ending):
    mark(study, "A", {0: 1})
    forget(study, load_wave(study).respondents[5])
    file = next(study.rglob(name))
    file.with_stem(f"{file.stem}-old").write_text(file.read_text().partition("\n")[0])  # the analyst's own copy
    shutil.copy(file, copy := file.with_stem(file.stem + ending))
    assert len(load_wave(study).respondents) == 11
    copy.write_text(file.read_text() + "more\n")
    with pytest.raises(InputError, match=f"conflicted copy of {name}"):
        load_wave(study)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no file modes")
def test_replaced_files_keep_their_permissions(study, tmp_path):
    mark(study, "A", {0: 1})
    write_report(study, out := tmp_path / "out", "md")
    modes = {study / "study.toml": 0o600, next(study.rglob("codes.csv")): 0o660, out / "report.md": 0o640}
    for file, mode in modes.items():
        file.chmod(mode)
    mark(study, "A", {1: 1})
    add_wave(study, write_export(tmp_path / "later.csv", [{"why": "Later"}] * 6, first=50), wave="later")
    write_report(study, out, "md")
    assert {file: file.stat().st_mode & 0o777 for file in modes} == modes


def test_a_renamed_wave_keeps_its_withdrawals_and_coding_and_frees_its_name(study, tmp_path):
    mark(study, "A", {0: 1, 1: 0})
    forget(study, (wave := load_wave(study)).respondents[5])
    before = final_codes(study)
    edit(study / "study.toml", f'name = "{wave.name}"', 'name = "spring"')
    pd.testing.assert_frame_equal(final_codes(study), before)
    later = write_table(
        tmp_path / "later.csv", {"id": [f"{n:03}" for n in range(9)], "why": [f"Not so {n} times" for n in range(9)]}
    )
    add_wave(study, later, wave=wave.name)
    assert [len(each.respondents) for each in load_waves(study)] == [11, 9]
    assert final_codes(study, "spring").equals(before) and final_codes(study).isna().all(axis=None)


def test_a_withdrawal_that_matches_nobody_stops_until_it_is_corrected_or_marked(study):
    wave = load_wave(study)
    forget(study, wave.respondents[7])
    her, file = wave.response_ids[wave.respondents[7]], study / "withdrawn.csv"
    edit(file, her, her[2:])
    for _ in range(2):
        with pytest.raises(InputError, match=r"withdrawn.csv, row \d: .* is nobody"):
            load_wave(study, wave.name)
    edit(file, her[2:], her)
    file.write_text(file.read_text() + "somebody deleted,,Yes\n")
    assert len(load_wave(study).respondents) == 11


def test_forget_erases_her_from_the_studys_own_files_and_names_every_download(tmp_path):
    people = [{"why": why} for why in WHY]
    prolific = write_prolific(tmp_path / "p.csv", {n: {} for n in range(1, 13)})
    study = init_study(tmp_path / "s", write_export(tmp_path / "first.csv", people[:9]), prolific).folder
    add_wave(study, write_export(tmp_path / "second.csv", people))
    (study / "codebook.csv").write_text("code,questions\nwarm,why\n")
    wave, ids = load_wave(study), mark(study, "A", {0: 1, 1: 1})
    for name, rest in {"notes": "coder,note", "suggestions": "suggested,score of warm", "proposals": "theme,x"}.items():
        (wave.folder / f"{name}.csv").write_text(
            f"response,question,{rest}\n" + "".join(f"{id},why,A,0.5\n" for id in ids)
        )
    (wave.folder / "codes.jsonl").write_text(f'[["{ids[0]}","why","B","warm",1,"",""]]\n')
    with (study / "study.toml").open("a") as file:
        file.writelines(
            f'[[survey.coding.quote]]\nrespondent = "{who}"\nquestion = "why"\n' for who in wave.respondents[:2]
        )

    found = forget(study, pid(1))
    assert [file.name for file in found.downloads] == ["second.csv", "p.csv", "first.csv"]
    write_report(study, study / "report")
    own = {name: text for name, text in snapshot(study).items() if study / name not in found.downloads}
    for trace, holders in {ids[0]: ["withdrawn.csv"], wave.respondents[0]: [], WHY[0]: []}.items():
        assert [str(name) for name, text in own.items() if trace.encode() in text] == holders
    assert sum(ids[1].encode() in text for text in own.values()) == 4 and WHY[1].encode() in own["report/report.md"]


def test_a_workbook_outlives_a_rename_and_brings_no_forgotten_person_back(study, tmp_path):
    wave = load_wave(study)
    book = openpyxl.load_workbook(path := coding_sheet(study, tmp_path / "a.xlsx", "A").path)
    column = next(cell.column for cell in book["Answers"][1] if cell.value == "warm")
    for row in range(2, 14):
        book["Answers"].cell(row, column, 1)
    book.save(path)
    forget(study, wave.respondents[3])
    edit(study / "study.toml", f'name = "{wave.name}"', 'name = "spring"')
    merge_sheet(study, path)
    assert len(pd.read_csv(wave.folder / "codes.csv")) == len(marks(study)) == 11


def test_any_second_file_of_withdrawals_is_named(study):
    forget(study, load_wave(study).respondents[0])
    (study / "withdrawn-annas-laptop.csv").write_text("id,wave\nsomeone,\n")
    with pytest.raises(InputError, match="annas-laptop"):
        load_wave(study)


def test_git_is_told_to_keep_both_sides_withdrawals_and_her_own_lines_stay(study):
    (attributes := study / ".gitattributes").write_text("*.csv text\n")
    for person in load_wave(study).respondents[:2]:
        forget(study, person)
    assert attributes.read_text() == "*.csv text\nwithdrawn.csv merge=union\n"


def test_marks_that_come_back_after_a_withdrawal_are_named_until_she_is_forgotten_again(study, caplog):
    mark(study, "A", {0: 1, 1: 1})
    pulled, her = (file := next(study.rglob("codes.csv"))).read_bytes(), load_wave(study).respondents[0]
    forget(study, her)
    assert len(marks(study)) == 1 and not caplog.text
    file.write_bytes(pulled)
    assert len(marks(study)) == 1 and caplog.text.count(f"who have withdrawn: {her!r}.") == 1
    assert forget(study, her).erased == (file,)


def test_a_header_that_git_kept_twice_is_no_row(study):
    mark(study, "A", {0: 1})
    forget(study, load_wave(study).respondents[5])
    for file in (study / "withdrawn.csv", next(study.rglob("codes.csv"))):
        file.write_bytes(file.read_bytes() + "\ufeff".encode() + file.read_bytes().replace(b"\n", b"\r\n"))
    assert (len(load_wave(study).respondents), marks(study)) == (11, {("A", 0): 1})


def forms(path, people, changed=None, time="2024/03/14 10:{:02}:07"):
    """A download with times and no ids."""
    rows = {"Timestamp": [time.format(n) for n in people], "why": [WHY[n] for n in people]}
    rows |= {
        f"q{k}": [("Tea", "Coffee", "Milk")[(n // (k + 1) + (n == changed and not k)) % 3] for n in people]
        for k in range(6)
    }
    return write_table(path, rows)


@pytest.mark.parametrize("ids", [True, False])
def test_a_later_download_may_lack_only_who_withdrew(tmp_path, monkeypatch, ids):
    def download(name, people):
        numbered = {"id": [f"n{n}" for n in people], "why": [WHY[n] for n in people]}
        return write_table(tmp_path / name, numbered) if ids else forms(tmp_path / name, people)

    monkeypatch.chdir(tmp_path)
    init_study("s", download("early.csv", range(8)))
    add_wave("s", download("later.csv", range(10)))
    held = forget("s", load_wave("s").respondents[3]).downloads
    assert {file.name for file in held} == {"early.csv", "later.csv"}
    with pytest.raises(InputError, match="lacks 1 of the 10"):
        add_wave("s", download("short.csv", [0, 1, 2, *range(5, 12)]))
    assert add_wave("s", download("last.csv", [0, 1, 2, *range(4, 12)])).outcome == "updated"
    assert len(load_wave("s").respondents) == 11


@pytest.mark.parametrize(("wave", "size"), [(None, 11), ("two", 2)])
def test_a_changed_answer_does_not_bring_her_back(tmp_path, wave, size):
    study = init_study(tmp_path / "s", forms(tmp_path / "early.csv", range(10))).folder
    forget(study, load_wave(study).respondents[3])
    add_wave(study, forms(tmp_path / "later.csv", range(12), changed=3), wave=wave)
    assert len(load_wave(study).respondents) == size


def test_a_crowd_under_one_placeholder_is_not_one_person(tmp_path):
    rows = [{"PROLIFIC_PID": "1" if n < 12 else str(1000 + min(n, 198)), "why": f"Reason {n}"} for n in range(200)]
    study = init_study(tmp_path / "s", write_export(tmp_path / "e.csv", rows)).folder
    assert len(load_wave(study).respondents) == 199
    forget(study, load_wave(study).respondents[0])
    assert len(load_wave(study).respondents) == 198


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("wording", "yes", "no"),
    [
        ("Can we use your answers for our research?", "Yes", "No"),
        ("May we use the above to design the site?", "Yes", "No"),
        ("Dürfen wir Ihre Daten für die Auswertung verwenden?", "Ja", "Nein"),
        ("Você autoriza o uso das suas respostas nesta pesquisa?", "Sim", "Não"),
        ("J'autorise l'utilisation de mes réponses", "Oui, " + "et je sais pourquoi, " * 5 + "merci", "Non"),
    ],
)
def test_a_refused_use_of_her_answers_is_asked_about_and_the_advice_mends_it(tmp_path, wording, yes, no, is_first):
    asked, others = {wording: [yes] * 9 + [no] * 3}, {f"q{k}": ["Tea", "Milk"] * 6 for k in range(5)}
    export = write_table(tmp_path / "e.csv", asked | others if is_first else others | asked)
    with pytest.raises(InputError, match="looks like a consent question") as error:
        load_wave(init_study(tmp_path / "s", export).folder)
    shown = str(error.value).partition("has the answers '")[2].partition("'")[0]
    assert len(load_wave(init_study(tmp_path / "t", export, consent={wording: [shown]}).folder).respondents) == 9


@pytest.mark.parametrize("time", ["2024/03/14 10:{:02}:07", "14.03.2024 10:{:02}"])
@pytest.mark.parametrize("change", ["blanked", "erased", "retimed"])
def test_she_stays_out_of_a_download_with_no_ids_whatever_happened_to_her_row(tmp_path, change, time):
    study = init_study(tmp_path / "s", forms(tmp_path / "early.csv", range(10))).folder
    forget(study, load_wave(study).respondents[3])
    later = pd.read_csv(forms(tmp_path / "later.csv", range(12), time=time))
    if change == "erased":
        add_wave(study, forms(tmp_path / "without.csv", [0, 1, 2, *range(4, 10)]))
        next(study.rglob("early.csv")).unlink()
    elif change == "blanked":
        later.iloc[3, 1:] = None
    else:
        later.iloc[3, 0] = time.format(59)
    later.to_csv(tmp_path / "later.csv", index=False)
    add_wave(study, tmp_path / "later.csv")
    assert len(load_wave(study).respondents) == 11


def test_an_erased_row_whose_wave_was_respelt_stops_the_command(study):
    (study / "withdrawn.csv").write_text("id,wave,erased\n7,Mar-23,yes\n")
    with pytest.raises(InputError, match="has no wave 'Mar-23'"):
        load_wave(study)


def test_marks_that_fit_no_response_of_a_file_saved_again_stop_the_command(tmp_path):
    study = init_study(tmp_path / "s", write_table(tmp_path / "e.csv", {"why": WHY, "n": ["1.50"] * 12})).folder
    (study / "codebook.csv").write_text("code,questions\nwarm,why\n")
    mark(study, "A", {0: 1})
    edit(next(study.rglob("e.csv")), "1.50", "1.5")
    with pytest.raises(InputError, match="Restore the file"):
        marks(study)
    changed = shutil.copy(file := next(study.rglob("e.csv")), tmp_path / "changed.csv")
    shutil.copy(tmp_path / "e.csv", file)
    assert marks(study) == {("A", 0): 1} and changed.read_text() != file.read_text()


@pytest.mark.parametrize(
    "change", ["reversed", "reversed, with no seconds", "deleted", "deleted, with no seconds", "rewritten"]
)
def test_her_neighbours_in_one_minute_are_not_taken_for_her(tmp_path, change):
    times = [f"2024/03/14 10:0{n // 4}:{10 + n}" for n in range(12)]
    alike = change != "deleted, with no seconds"
    frame = pd.DataFrame(
        {"Timestamp": times, "why": ["No"] * 12 if alike else WHY, "tea": ["Yes", "Yes", "No", "Maybe"] * 3}
    )
    frame.to_csv(tmp_path / "early.csv", index=False)
    study = init_study(tmp_path / "s", tmp_path / "early.csv").folder
    people = list(load_wave(study).respondents)
    forget(study, people.pop(5))
    if change == "rewritten":
        frame.loc[5] = "2024/03/15 09:00:00", "Because", "No"
    frame = frame[::-1] if "reversed" in change else frame.drop([5] * change.startswith("deleted"))
    frame.assign(Timestamp=frame["Timestamp"].str[: -3 if "seconds" in change else None]).to_csv(
        tmp_path / "later.csv", index=False
    )
    add_wave(study, tmp_path / "later.csv")
    assert list(load_wave(study).respondents) == (people[::-1] if "reversed" in change else people)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@pytest.mark.parametrize("first", [0, 1, 2])
def test_two_clones_forget_people_whose_quotes_are_neighbours(study, tmp_path, first):
    people = list(load_wave(study).respondents[:4])
    with (study / "study.toml").open("a") as file:
        file.writelines(f'\n[[survey.coding.quote]]\nrespondent = "{name}"\nquestion = "why"\n' for name in people)
    for words in (["init"], ["add", "-A"], ["commit", "-m", "Start"], ["clone", ".", other := tmp_path / "other"]):
        git(study, *words)
    for clone, name in zip((study, other), people[first:], strict=False):
        forget(clone, name)
        git(clone, "add", "-A")
        git(clone, "commit", "-m", "Forget")
    git(study, "pull", "--no-rebase", "--no-edit", other)
    quoted = [name for name in people if name in (study / "study.toml").read_text()]
    assert quoted == people[:first] + people[first + 2 :] and len(load_wave(study).respondents) == 10


def respelt(path, people, spelling, is_timed):
    columns = {"Timestamp": [f"2024/03/14 10:{n:02}:07" for n in people]} if is_timed else {}
    columns |= {"pet": [spelling[n % 2] for n in people], "drink": [("Tea", "Milk", "Water")[n % 3] for n in people]}
    return write_table(path, columns | {"why": [f"My own reason number {n}" for n in people]})


@pytest.mark.parametrize("is_timed", [False, True])
@pytest.mark.parametrize(("old", "new"), [(("1-2", "3-5"), ("2-Jan", "5-Mar")), (("1.0", "2.50"), ("1", "2.5"))])
def test_a_column_that_a_spreadsheet_respelt_makes_no_new_wave_and_brings_nobody_back(tmp_path, old, new, is_timed):
    study = init_study(tmp_path / "s", respelt(tmp_path / "a.csv", range(30), old, is_timed)).folder
    gone = load_wave(study).respondents[5]
    forget(study, gone)
    if "2-Jan" in new:
        declare(
            open_study(study),
            '[survey.question.pet]\nchoices = ["1-2", "3-5"]\nrelabel = { 2-Jan = "1-2", 5-Mar = "3-5" }',
        )
    assert add_wave(study, respelt(tmp_path / "b.csv", range(50), new, is_timed)).outcome == "updated"
    assert len(people := load_wave(study).respondents) == 49 and gone not in people


def test_a_new_row_where_a_deleted_one_stood_stops_a_download_with_no_ids_or_times(tmp_path):
    study, others = (
        init_study(tmp_path / "s", respelt(tmp_path / "a.csv", range(30), "ab", False)).folder,
        [*range(5), *range(6, 30)],
    )
    forget(study, load_wave(study).respondents[5])
    add_wave(study, respelt(tmp_path / "b.csv", others, "ab", False))
    next(study.glob("waves/*/a.csv")).unlink()
    edit(later := respelt(tmp_path / "c.csv", range(50), "ab", False), "reason number 5\n", "reasons number 5\n")
    with pytest.raises(InputError, match="row 7: is new, yet stands among"):
        add_wave(study, later)
    add_wave(study, respelt(later, [*others, *range(30, 50)], "ab", False))
    assert len(load_wave(study).respondents) == 49


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_copy_of_a_private_download_is_private(tmp_path):
    first, second = (respelt(tmp_path / f"{size}.csv", range(size), "ab", True) for size in (30, 40))
    first.chmod(0o400), second.chmod(0o600)
    add_wave(study := init_study(tmp_path / "s", first).folder, second)
    assert [file.stat().st_mode & 0o777 for file in study.glob("waves/*/?0.csv")] == [0o600] * 2


def test_a_new_wave_with_the_same_closed_answers_and_other_words_is_not_taken_for_a_respelt_one(tmp_path):
    first, second = (
        write_table(tmp_path / f"{word}.csv", {"ok": ["Yes"] * 30, "why": [f"{word} {n}" for n in range(30)]})
        for word in ("Because", "Since")
    )
    add_wave(study := init_study(tmp_path / "s", first).folder, second)
    assert [len(wave.respondents) for wave in load_waves(study)] == [30, 30]


def numbered(path, ids, why="why"):
    columns = {"Response ID": ids, "Date submitted": ["1980-01-01 00:00:00"] * len(ids), "Last page": [2] * len(ids)}
    return write_table(path, columns | {why: [f"Reason {n}" for n in ids], "pet": [["Cat", "Dog"][n % 2] for n in ids]})


@pytest.mark.parametrize("is_cumulative", [True, False])
def test_someone_who_was_deleted_from_a_wave_stays_out_of_a_later_one_that_repeats_it(tmp_path, is_cumulative):
    study = init_study(tmp_path / "s", numbered(tmp_path / "a.csv", range(20))).folder
    forget(study, "7")
    add_wave(study, numbered(tmp_path / "b.csv", [*range(7), *range(8, 20)]))
    later = numbered(tmp_path / "c.csv", range(30))
    if not is_cumulative:  # another survey, whose response 7 is somebody else
        edit(later, "Reason", "Cause")
    add_wave(study, later, wave="two")
    assert len(load_wave(study).respondents) == (10 if is_cumulative else 30)


def test_a_later_download_whose_columns_were_renamed_is_refused(tmp_path):
    study = init_study(tmp_path / "s", numbered(tmp_path / "a.csv", range(20))).folder
    edit(later := numbered(tmp_path / "b.csv", range(30)), ",pet", ",X.pet.s")
    with pytest.raises(InputError, match="lacks 'pet', which wave"):
        add_wave(study, later)


def test_a_pseudonym_that_is_typed_into_the_list_withdraws_her_and_a_workbook_of_it_stops(study):
    her = load_wave(study).respondents[3]
    (study / "withdrawn.csv").write_text(f"id,wave\n{her},\n")
    assert len(left := load_wave(study).respondents) == 11 and her not in left
    (study / "withdrawn.csv").rename(study / "withdrawn.xlsx")
    with pytest.raises(InputError, match=r"only withdrawn\.csv is read"):
        load_wave(study)


def test_forget_names_a_copy_of_the_marks(study):
    her, _ = mark(study, "A", {3: 1, 4: 0})
    copy = shutil.copy(codes := next(study.rglob("codes.csv")), codes.with_name("codes - Copy.csv"))
    assert forget(study, her).copies == {copy: [2]}
