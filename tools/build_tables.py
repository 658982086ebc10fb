"""Rebuild the bundled tables from Debian's r-cran-mlbench and r-cran-cba.

    pip install rdata
    python tools/build_tables.py                  # rewrites habos_core/data/bundled
    python tools/build_tables.py --measured DIR   # the measured tables of config/carry-over.yaml

Needs `apt-get` (after `apt-get update`) and `dpkg-deb`; installs nothing.
"""

import argparse
import subprocess
import tempfile
import warnings
from pathlib import Path

import pandas as pd
import rdata

BUNDLED = Path(__file__).parents[1] / "habos_core" / "data" / "bundled"
FOUR_DISEASES = [
    "diaporthe-stem-canker",
    "charcoal-rot",
    "rhizoctonia-root-rot",
    "phytophthora-rot",
]
# mlbench numbers the votes; these are their subjects, in the donor's order.
VOTE_SUBJECTS = """handicapped-infants water-project-cost-sharing budget-resolution
physician-fee-freeze el-salvador-aid religious-groups-in-schools anti-satellite-test-ban
aid-to-nicaraguan-contras mx-missile immigration synfuels-corporation-cutback
education-spending superfund-right-to-sue crime duty-free-exports south-africa-exports"""


def unpack_packages(folder: Path) -> None:
    subprocess.run(["apt-get", "download", "r-cran-mlbench", "r-cran-cba"], cwd=folder, check=True)
    for package in folder.glob("*.deb"):
        subprocess.run(["dpkg-deb", "-x", package, folder], check=True)


def read_r_table(folder: Path, name: str, label: str) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # the files declare no text encoding
        table: pd.DataFrame = rdata.read_rda(next(folder.rglob(f"{name}.rda")))[name]
    return table.drop(columns=label).assign(**{"class": table[label]})


def bundled_tables(folder: Path) -> dict[str, pd.DataFrame]:
    zoo = read_r_table(folder, "Zoo", "type")
    zoo = zoo.astype(dict.fromkeys(zoo.columns[:-1], int)).rename_axis("animal").reset_index()
    votes = read_r_table(folder, "HouseVotes84", "Class")
    soybean = read_r_table(folder, "Soybean", "Class")
    return {
        "zoo": zoo,
        "votes": votes.set_axis([*VOTE_SUBJECTS.split(), "class"], axis="columns"),
        "breast-cancer-wisconsin": read_r_table(folder, "BreastCancer", "Class").drop(columns="Id"),
        "mushroom": read_r_table(folder, "Mushroom", "class"),
        "soybean-large": soybean.head(307),
        "soybean-4": soybean[soybean["class"].isin(FOUR_DISEASES)].dropna(),
    }


def measured_tables(folder: Path) -> dict[str, pd.DataFrame]:
    return {
        "vehicle": read_r_table(folder, "Vehicle", "Class"),
        "glass": read_r_table(folder, "Glass", "Type"),
        "ionosphere": read_r_table(folder, "Ionosphere", "Class"),
        "letters": read_r_table(folder, "LetterRecognition", "lettr").head(2000),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measured", type=Path, metavar="DIR")
    target = parser.parse_args().measured
    with tempfile.TemporaryDirectory() as scratch:
        unpack_packages(Path(scratch))
        tables = (measured_tables if target else bundled_tables)(Path(scratch))
    target = target or BUNDLED
    target.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        table.to_csv(target / f"{name}.csv", index=False, lineterminator="\n")
        print(f"{name}: {len(table)} rows")


if __name__ == "__main__":
    main()
