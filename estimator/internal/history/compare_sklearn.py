"""Times an estimate from history beside scikit-learn's TF-IDF and nearest neighbours.

usage: python compare_sklearn.py POINTBOT HISTORY.csv...

Needs `pip install scikit-learn`. The files' issues (title, description and
story_points) are repeated up to each size. Both sides answer one story at a
time, as a bot does, and the median time is shown.
"""

import csv
import json
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

Issue = dict[str, str]
QUERIES = 100


def write_csv(path: Path, issues: list[Issue]) -> None:
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["title", "description", "story_points"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(issues)


def time_pointbot(binary: str, history: list[Issue], stories: list[Issue]) -> float:
    """Returns the median seconds of an estimate, as pointbot reports them."""
    with tempfile.TemporaryDirectory() as folder:
        stories_file = Path(folder, "stories.csv")
        history_file = Path(folder, "history.csv")
        write_csv(stories_file, stories)
        write_csv(history_file, history)
        options = ["--model=none", "--format=json", "--no-input", "--history", history_file]
        output = subprocess.check_output([binary, "estimate", stories_file, *options])
    return statistics.median(item["latency_s"] for item in json.loads(output)["items"])


def time_sklearn(history: list[Issue], stories: list[Issue]) -> float:
    """Returns the median seconds of finding a story's 30 nearest neighbours."""

    def text(issue: Issue) -> str:
        return f"{issue['title']} {issue['description']}"

    vectorizer = TfidfVectorizer(sublinear_tf=True)
    vectors = vectorizer.fit_transform(map(text, history))
    neighbours = NearestNeighbors(n_neighbors=30, metric="cosine").fit(vectors)
    seconds = []
    for story in stories:
        began = time.perf_counter()
        neighbours.kneighbors(vectorizer.transform([text(story)]))
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def main(binary: str, paths: list[str]) -> None:
    issues: list[Issue] = []
    for path in paths:
        with open(path, newline="", encoding="utf-8") as file:
            issues += csv.DictReader(file)
    # The stories to estimate are spread evenly over the files.
    stride = max(1, len(issues) // QUERIES)
    stories = issues[::stride]
    for size in (10_000, 100_000):
        history = list(islice(cycle(issues), size))
        ours = time_pointbot(binary, history, stories)
        theirs = time_sklearn(history, stories)
        print(
            f"{size:>7} issues: pointbot {ours * 1e3:.2f} ms, "
            f"scikit-learn {theirs * 1e3:.2f} ms, {theirs / ours:.0f} times as long"
        )


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2:])
