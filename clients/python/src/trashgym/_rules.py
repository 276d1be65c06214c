"""Rule options, from the shapes that a config file may hold to the text that --rule takes."""

from collections.abc import Iterator, Mapping
from typing import Any


def spell_rules(rules: Mapping[str, object]) -> dict[str, str]:
    """Return the text of each option. The keys of nested mappings are joined by dots."""
    spelled: dict[str, tuple[str, str]] = {}
    for key, value in _flatten(rules, ""):
        folded = key.lower().replace("-", "_")
        if folded in spelled:
            raise ValueError(f"rule {key!r} is given twice")
        spelled[folded] = key, _spell(key, value)
    return dict(spelled.values())


def _flatten(rules: Mapping[str, object], prefix: str) -> Iterator[tuple[str, object]]:
    for key, value in rules.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}".strip(), value


def _spell(key: str, value: Any) -> str:
    """Spell a list as "a, b", and a list of rows as "a, b; c, d"."""
    if not isinstance(value, list | tuple):
        return _plain(key, value)
    rows = [_row(key, item) for item in value]
    flat = not any(isinstance(item, Mapping | list | tuple) or "," in str(item) for item in value)
    return (", " if flat else "; ").join(rows) if rows else "none"


def _row(key: str, row: Any) -> str:
    if isinstance(row, Mapping):
        return ", ".join(f"{name}={_plain(key, cell)}" for name, cell in row.items())
    if isinstance(row, list | tuple):
        return ", ".join(_plain(key, cell) for cell in row)
    return _plain(key, row)


def _plain(key: str, value: object) -> str:
    if value is None or not str(value).strip():
        raise ValueError(f"rule {key!r} holds {value!r}; leave it out for the default, or give [] for none")
    if isinstance(value, Mapping | list | tuple):
        raise ValueError(f"rule {key!r}: a row must hold plain values, not {value!r}")
    return str(value)
