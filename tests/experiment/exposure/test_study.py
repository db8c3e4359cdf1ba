from altruism.experiment import run_exposure


def test_a_study_names_items_by_their_labels(sample_study):
    (sample_study / "titles.csv").write_text("id,title\npoetry,Verse / drama\n")
    with (sample_study / "study.toml").open("a", encoding="utf-8") as file:
        file.write('\n[exposure]\nto = "Verse / drama"\nlabels = "titles.csv"\nlearners = "popular"\n')
        file.write('actions = "add"\nfractions = ["90%"]\ntop = 1\ndraws = 2\n')
    items = run_exposure(sample_study).items
    assert items.loc[items["is_target"], ["to", "item"]].to_numpy().tolist() == [["Verse / drama"] * 2] * 2
