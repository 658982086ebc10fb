"""`habos init`: a study to start from."""

from pathlib import Path


def init(folder: Path) -> None:
    """Write a commented starter study."""
    from habos_core.study.launch import write_starter

    for path in write_starter(folder):
        print(f"Wrote {path}")
    print("Run it from that folder with: habos run")
