"""Prints the tables of docs/results.md and docs/papers.md, from the corpora's dev splits.

Usage: python3 bench/accuracy.py CORPORA [--only PART]... [--birole PATH] [--model MODEL] [--second-parser DIR]
"""

import argparse
import tempfile
from pathlib import Path

import checking
import default_model
import everyday
import fine_tuning
import papers
import projection
import two_parsers
from runs import Runs


def main() -> None:
    modules = {
        "everyday": everyday,
        "default": default_model,
        "fine-tuning": fine_tuning,
        "checking": checking,
        "projection": projection,
        "papers": papers,
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", choices=modules, action="append")
    parser.add_argument("--birole", default="target/release/birole")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--second-parser", type=Path, help="a model that was trained apart, for the papers' tables")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runs = Runs(args.birole, args.corpora, Path(folder), args.model)
        for name in args.only or modules:
            modules[name].print_tables(runs)
            if name == "papers" and args.second_parser:
                two_parsers.print_tables(runs, args.second_parser)


if __name__ == "__main__":
    main()
