"""Every test names its source: generated files in a folder, or a loopback server that serves that folder."""

import gzip
import hashlib
import json
import re
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from altruism.data.errors import InputError
from altruism.data.ratings import read_ratings
from altruism.data.ratings.public.fetching import fetch_ratings
from altruism.data.ratings.source import study_ratings

REVIEWS = "goodreads_reviews_spoiler.json.gz"
READERS = ["a" * 32, "b" * 32]
MATRICES = {
    "goodreads": {"romance": [2, 1], "comics, graphic": [1, 0]},
    "goodbooks": {"romance": [2, 1], "fantasy, paranormal": [1, 0], "young-adult": [1, 1]},
    "movielens": {"Drama": [2, 1], "Comedy": [1, 0]},
}


def json_lines(records):
    return gzip.compress("".join(json.dumps(record) + "\n" for record in records).encode())


def reviews(pairs):
    text = np.random.default_rng(0).bytes(300).hex()
    return json_lines({"user_id": READERS[u], "review_sentences": [[0, text]], "book_id": str(b)} for u, b in pairs)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ALTRUISM_CACHE", str(tmp_path / "cache"))
    (folder := tmp_path / "données").mkdir()
    (folder / REVIEWS).write_bytes(reviews([(0, 1), (0, 2), (1, 2), (1, 3)]))
    genres = {"1": {"fiction": 9, "romance": 1, "comics, graphic": -1}, "2": {"romance": 4}, "3": {}}
    lines = json_lines({"book_id": book, "genres": shelves} for book, shelves in genres.items())
    (folder / "goodreads_book_genres_initial.json.gz").write_bytes(lines)
    goodbooks = {
        "ratings.csv": "user_id,book_id,rating\n1,1,5\n1,2,3\n2,2,4\n2,3,1\n",
        "books.csv": 'book_id,goodreads_book_id,title\n1,70,"A, b"\n2,80,C\n3,90,D\n',
        "tags.csv": "tag_id,tag_name\n0,to-read\n1,paranormal-romance\n2,romance\n3,ya_books\n4,poetry\n5,maya\n",
        # Book 80: young-adult has exactly 20% of the votes, and poetry would pass that only if counted twice.
        "book_tags.csv": "goodreads_book_id,tag_id,count\n70,0,999\n70,1,5\n80,2,65\n80,3,20\n80,4,15\n80,4,14\n"
        "90,5,7\n90,4,-1\n",
    }
    for name, text in goodbooks.items():
        (folder / name).write_text(text)
    with zipfile.ZipFile(folder / "ml-latest-small.zip", "w") as archive:
        archive.writestr("ml-latest-small/ratings.csv", "userId,movieId,rating\n1,1,4.0\n1,2,3.5\n2,2,1\n2,3,1\n")
        movies = 'movieId,title,genres\n1,"A, The",Comedy|Drama|IMAX\n2,B,Drama\n3,C,(no genres listed)\n'
        archive.writestr("ml-latest-small/movies.csv", movies)
    return folder


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, self.server.folder / self.path.lstrip("/")
        if not path.exists():
            return self.send_error(404)
        if server.mishaps:
            return self.send_error(503) if server.mishaps.pop() == "busy" else self.connection.close()
        content = path.read_bytes()
        tag = f'"{hashlib.sha256(content).hexdigest()}"'
        resumed = server.resumes and self.headers["If-Range"] == tag
        start = int(re.findall(r"\d+", self.headers["Range"])[0]) if resumed else 0
        server.requests.append((path.name, start))
        if start >= len(content):
            return self.send_error(416)
        self.send_response(206 if resumed else 200)
        self.send_header("ETag", tag)
        end = min(len(content), start + server.pieces.pop()) if resumed and server.pieces else len(content)
        self.send_header("Content-Length", str(end - start))
        if resumed:
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{len(content)}")
        self.end_headers()
        return self.wfile.write(content[start:end][: server.breaks.pop() if server.breaks else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(folder, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        server.folder, server.requests, server.breaks, server.resumes = folder, [], [], True
        server.mishaps, server.pieces = [], []
        server.address = f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def matrix(dataset, source, **options):
    return fetch_ratings(dataset, source, **options).ratings.to_frame().to_dict("list")


@pytest.mark.parametrize("dataset", MATRICES)
def test_each_data_set_gives_its_matrix_from_an_address_or_from_disk(server, folder, dataset):
    assert matrix(dataset, server.address) == matrix(dataset, folder) == MATRICES[dataset]


def test_files_on_disk_may_have_been_unpacked(folder):
    (folder / REVIEWS.removesuffix(".gz")).write_bytes(gzip.decompress((folder / REVIEWS).read_bytes()))
    (folder / REVIEWS).unlink()
    zipfile.ZipFile(folder / "ml-latest-small.zip").extractall(folder)
    assert matrix("goodreads", folder) == MATRICES["goodreads"]
    assert matrix("movielens", folder / "ml-latest-small") == MATRICES["movielens"]


def test_the_hash_of_what_arrived_is_recorded(server, folder):
    fetched = fetch_ratings("goodreads", server.address)
    digest = hashlib.sha256((folder / REVIEWS).read_bytes()).hexdigest()
    assert fetched.hashes["sha256"][0] == digest
    assert fetched.ratings.files[0].with_name(f"{REVIEWS}.sha256").read_text() == f"{digest}  {REVIEWS}\n"


def test_the_cache_is_used_until_a_file_in_it_changes(server):
    cached = fetch_ratings("goodreads", server.address).ratings.files[0]
    server.requests.clear()
    assert matrix("goodreads", server.address + REVIEWS) == MATRICES["goodreads"]
    assert server.requests == []
    cached.write_bytes(reviews([(0, 1)]))
    assert matrix("goodreads", server.address) == MATRICES["goodreads"]
    assert server.requests == [(REVIEWS, 0)]


@pytest.mark.parametrize(("resumes", "starts"), [(True, [0, 100, 200]), (False, [0, 0, 0])])
def test_a_download_that_breaks_off_goes_on(server, resumes, starts):
    server.breaks, server.resumes = [100, 100], resumes
    assert matrix("goodreads", server.address) == MATRICES["goodreads"]
    assert [start for name, start in server.requests if name == REVIEWS] == starts


def test_a_busy_server_and_a_dropped_connection_are_tried_again(server):
    server.mishaps = ["busy", "dropped"]
    assert matrix("goodreads", server.address) == MATRICES["goodreads"]


def test_a_short_piece_is_not_taken_for_the_rest_of_the_file(server):
    server.breaks, server.pieces = [100], [50]
    assert matrix("goodreads", server.address) == MATRICES["goodreads"]
    assert [start for name, start in server.requests if name == REVIEWS] == [0, 100, 150]


def test_a_later_run_resumes_unless_the_file_has_changed(server, folder):
    server.breaks = [10] * 10
    for byte in (50, 100):
        with pytest.raises(InputError, match=f"at byte {byte}. Run this again"):
            fetch_ratings("goodreads", server.address)
    (folder / REVIEWS).write_bytes(reviews([(1, 1)]))
    assert matrix("goodreads", server.address) == {"comics, graphic": [1], "romance": [1]}


def test_a_run_that_is_stopped_after_the_last_byte_leaves_no_bad_file(server):
    def stop(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fetch_ratings("goodreads", server.address, stop)
    assert matrix("goodreads", server.address) == MATRICES["goodreads"]


def test_a_bad_download_is_not_kept(server, folder):
    whole = (folder / REVIEWS).read_bytes()
    (folder / REVIEWS).write_bytes(whole[:-20])
    with pytest.raises(InputError, match="cut off"):
        fetch_ratings("goodreads", server.address)
    (folder / REVIEWS).write_bytes(whole)
    assert matrix("goodreads", server.address) == MATRICES["goodreads"]


def test_missing_files_are_named(server, folder):
    (folder / "tags.csv").unlink()
    with pytest.raises(InputError, match=r"tags.csv: cannot be downloaded \(404"):
        fetch_ratings("goodbooks", server.address)
    with pytest.raises(InputError, match=r"has no tags\.csv"):
        fetch_ratings("goodbooks", folder)


def test_the_command_shows_the_terms_and_writes_a_matrix_that_knows_its_data_set(altruism, server, tmp_path):
    run = altruism("fetch", "goodreads", "--source", server.address, "--out", tmp_path / "m.csv")
    assert run.status == 0
    assert run.err.startswith("Terms of use: The UCSD Goodreads data is for academic use")
    assert "1 of 4 events" in run.err
    assert read_ratings(tmp_path / "m.csv").dataset == "goodreads"


def study(folder, settings):
    (folder.parent / "study.toml").write_text(f"format = 1\n[ratings]\n{settings}", "utf-8")
    return folder.parent


def test_a_study_can_name_a_data_set(folder, server):
    on_disk = study_ratings(study(folder, 'dataset = "MovieLens"\nsource = "données"'))
    assert (on_disk.dataset, on_disk.files) == ("movielens", (folder / "ml-latest-small.zip",))
    assert "GroupLens" in on_disk.credit
    served = study_ratings(study(folder, f'dataset = "movielens"\nsource = "{server.address}"\ncredit = "Ours"'))
    assert (served.credit, served.to_frame().to_dict("list")) == ("Ours", MATRICES["movielens"])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('dataset = "goodread"\nsource = "données"', "Did you mean 'goodreads'"),
        ('dataset = "goodreads"\nsource = "données"\nfile = "m.csv"', "both"),
        ('source = "données"', "no `dataset`"),
        ("", r"ratings\.csv: no such file"),
    ],
)
def test_a_wrong_ratings_section_is_explained(folder, settings, message):
    with pytest.raises(InputError, match=message):
        study_ratings(study(folder, settings))
