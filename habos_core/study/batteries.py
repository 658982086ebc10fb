"""Entries of `datasets` that stand for several: batteries, and sweeps over a list of values."""

from itertools import product
from typing import Any

from habos_core.study.datasets.catalogue import BATTERIES, battery, catalogue

SWEEPS = ["planted", "degrade"]
ORIGINS = {"path", "url", "planted"}


def with_uses(entries: list[Any]) -> list[Any]:
    """An entry that uses another one of the study starts from that one's keys."""
    named = {str(each.get("name")): each for each in entries if isinstance(each, dict)}

    def resolved(entry: Any, seen: list[str]) -> Any:
        use = entry.get("use") if isinstance(entry, dict) else None
        if not isinstance(use, str) or use in seen or named.get(use, entry) is entry:
            return entry
        if entry.keys() & ORIGINS:  # refused when it is checked
            return entry
        used = resolved(named[use], [*seen, use])
        origin = {} if used.keys() & ORIGINS else {"use": use}
        inherited = {key: used[key] for key in used if key != "title"}
        return {"made_from": use} | origin | inherited | {k: entry[k] for k in entry if k != "use"}

    return [resolved(entry, []) for entry in entries]


def members(entry: Any) -> list[Any]:
    """The data sets that an entry stands for. They share its options."""
    entry = {"name": entry} if isinstance(entry, str) else entry
    if not isinstance(entry, dict) or "name" not in entry:
        return [entry]
    return [point for table in _tables(entry) for point in _points(table)]


def swept_keys(entry: Any) -> dict[tuple[str, str], list[Any]]:
    """The lists under `planted` and `degrade`, by that word and their key."""
    return {
        (part, key): values
        for part in SWEEPS
        if isinstance(entry, dict) and isinstance(entry.get(part), dict)
        for key, values in entry[part].items()
        if isinstance(values, list) and values
    }


def is_battery(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return entry in BATTERIES
    return entry.get("name") in BATTERIES and not entry.keys() & {"use", *ORIGINS}


def expanded(entries: list[Any]) -> list[Any]:
    """A table comes once: as its own entry has it, or else as its first battery does."""
    taken = {each["name"] for entry in entries if not is_battery(entry) for each in members(entry)}
    datasets = []
    for entry in entries:
        listed = members(entry)
        datasets += [each for each in listed if not is_battery(entry) or each["name"] not in taken]
        taken.update(each["name"] for each in listed)
    return datasets


def _tables(entry: dict[str, Any]) -> list[dict[str, Any]]:
    if is_battery(entry):
        named = {table: {"name": table} for table in battery(entry["name"])}
    elif entry.get("use") in BATTERIES:
        named = {
            table: {"name": f"{entry['name']} {table}", "use": table, "made_from": table}
            for table in battery(entry["use"])
        }
    else:
        return [entry]
    for table in named if entry.get("title") else []:
        named[table]["title"] = f"{entry['title']} {table}"
    return [{"control": "control" in catalogue()[table]} | entry | named[table] for table in named]


def _points(entry: dict[str, Any]) -> list[dict[str, Any]]:
    """A data set for each combination of the listed values, named like `zoo noise=0.1`."""
    if not (lists := swept_keys(entry)):
        return [entry]
    origin = {} if entry.keys() & ORIGINS else {"use": entry["name"]}
    points = []
    for values in product(*lists.values()):
        swept = {key: value for (_, key), value in zip(lists, values, strict=True)}
        point = origin | {"made_from": entry.get("use", entry["name"])} | entry | {"swept": swept}
        for (part, key), value in zip(lists, values, strict=True):
            point |= {"name": f"{point['name']} {key}={value}", part: point[part] | {key: value}}
        points.append(point)
    return points
