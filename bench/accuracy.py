"""Prints the tables of docs/results.md and docs/papers.md, from the corpora's dev splits.

Usage: python3 bench/accuracy.py CORPORA [--only default|jobs|papers] [--birole PATH] [--model DIR]
"""

import argparse
import tempfile
from pathlib import Path

import default_model
import jobs
import papers
from runs import Runs


def main() -> None:
    parts = {"default": default_model.print_tables, "jobs": jobs.print_tables, "papers": papers.print_tables}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--birole", default="target/release/birole")
    parser.add_argument("--model", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runs = Runs(args.birole, args.corpora, Path(folder), args.model)
        for name, print_tables in parts.items():
            if args.only in (None, name):
                print_tables(runs)


if __name__ == "__main__":
    main()
