"""Meters the same model calls with pointbot and with CodeCarbon, offline.

usage: python compare_codecarbon.py POINTBOT MODEL

Needs `pip install codecarbon`, and OLLAMA_HOST set to an Ollama on this machine.
"""

import json
import os
import subprocess
import sys

from codecarbon import OfflineEmissionsTracker

COUNTRY = "DEU"
TITLES = [
    "Export orders as CSV",
    "Fix the typo in the footer",
    "Move sessions to a shared store",
    "Add two-factor login",
    "Show stock levels on the product page",
]


def estimate(pointbot: str, model: str, title: str) -> float:
    """Returns the grams that pointbot reports for one estimate."""
    command = [pointbot, "estimate", "--title", title, "--model", model, "--strategy", "cot", "--format", "json"]
    done = subprocess.run(command, env=os.environ | {"POINTBOT_GRID": COUNTRY}, check=True, capture_output=True)
    item = json.loads(done.stdout)["items"][0]
    if not item["raw_response"]:
        sys.exit(f"the model did not answer: {done.stderr.decode()}")
    return float(item["emissions_gco2"])


def main(pointbot: str, model: str) -> None:
    ours = 0.0
    theirs = 0.0
    print("pointbot g  CodeCarbon g  ratio")
    for title in TITLES:
        tracker = OfflineEmissionsTracker(country_iso_code=COUNTRY, output_methods=[], log_level="error")
        tracker.start()
        grams = estimate(pointbot, model, title)
        reference = 1000 * tracker.stop()  # CodeCarbon reports kilograms.
        print(f"{grams:10.5f}  {reference:12.5f}  {grams / reference:5.3f}  {title}")
        ours += grams
        theirs += reference
    print(f"{ours:10.5f}  {theirs:12.5f}  {ours / theirs:5.3f}  in all")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], sys.argv[2])
