"""Finding and reading the documents of a study: its own, those it extends, and its domain."""

import fnmatch
import itertools
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from dialogsim.configs.curves import read_csv
from dialogsim.configs.matrices import read_matrix
from dialogsim.configs.overrides import merge
from dialogsim.configs.plugins import code_of
from dialogsim.configs.schema import StudySettings
from dialogsim.domains import domain
from dialogsim.domains.acts import COMMANDS
from dialogsim.domains.databases import read_database
from dialogsim.domains.mistakes import (
    InputError,
    Text,
    advice,
    beside_its_file,
    is_left_out,
    key_like,
    place_of,
    shorten,
    spelling,
)
from dialogsim.domains.reading import MOST_ITEMS, read_yaml
from dialogsim.domains.schema import DomainSettings

BUNDLED = Path(__file__).parent / "bundled"
STARTER = Path(__file__).parent / "starter"
MOST_EXTENDED = 20

_TABLES = (  # the settings that may be the path of a file
    ("operating_curve",),
    ("domain", "database"),
    ("domains", "*", "database"),
    ("channel", "substitutions"),
    ("channel", "in", "*"),
    ("channel", "slots", "*", "confusions"),
)
_AXES = (("sweep",), ("search",))

Source = str | os.PathLike[str] | Mapping[str, Any]
Document = dict[str, Any]


def bundled_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob("*.yaml"), key=lambda path: path.stem)}


def read_study(source: Source, found: dict[str, None]) -> tuple[Document, str]:
    """The study's document, and what to call it in messages. A domain becomes a plain study."""
    if isinstance(source, Mapping):
        return _as_study(as_document(source), "study", found, 0), "study"
    path = _find(os.fspath(source), BUNDLED, "study", "")
    return _as_study(read_yaml(path, found), _title(path), found, 0), str(path)


def as_document(value: Any) -> Any:
    """Python's many containers and numbers as the few that a file can hold."""
    if isinstance(value, Mapping):
        return {as_document(key): as_document(item) for key, item in value.items()}
    if hasattr(value, "tolist"):  # NumPy's and pandas'
        return value.tolist()
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple | range | Iterator):
        return [as_document(item) for item in itertools.islice(value, MOST_ITEMS)]
    return code_of(value) if callable(value) else value


def read_domain(reference: Any, origin: str, found: dict[str, None]) -> Any:
    if isinstance(reference, dict):
        return reference
    if not isinstance(reference, str | os.PathLike):
        raise InputError(*found, f"{origin}: a study needs `domain:`, a file or a bundled name")
    path = _find(os.fspath(reference), domain.BUNDLED, "domain", origin)
    document = _lower_keys(read_yaml(path, found))
    if "domain" in document or "extends" in document:
        raise InputError(
            f"{place_of(reference, origin)}: {path} is a study; name it under `extends`"
        )
    return _as_domain(document, _title(path), found)


def with_tables(document: Document) -> Document:
    """Each table in place of the path of its file, so that a saved study stands alone."""

    def inlined(node: Any, path: tuple[str, ...]) -> Any:
        own = path[2:] if path[:1] == ("variants",) else path[1:] if path[:1] in _AXES else path
        leads_to = [table for table in _TABLES if all(map(fnmatch.fnmatchcase, own, table))]
        if isinstance(node, dict) and any(len(table) > len(own) for table in leads_to):
            changed = {
                key: inlined(value, (*path, *map(spelling, str(key).split(".", _dots(path)))))
                for key, value in node.items()
            }
            return node if all(changed[key] is node[key] for key in node) else changed
        if not any(len(table) == len(own) for table in leads_to):
            return node
        if path[:1] in _AXES and isinstance(node, list) and (files := list(filter(_is_path, node))):
            place = place_of(files[0], path[0])
            raise InputError(f"{place}: to compare files, name each in one of the `variants`")
        if not _is_path(node):
            return node
        return _read_table(own, beside_its_file(os.fspath(node)), document)

    changed: Document = inlined(document, ())
    return changed


def _dots(path: tuple[str, ...]) -> int:
    """A key may be a dotted path, unless it is the name of a variant, a domain or a slot."""
    return 0 if path[-1:] in [("variants",), ("domains",), ("slots",), ("in",)] else -1


def _is_path(node: Any) -> bool:
    return isinstance(node, str | os.PathLike) and not is_left_out(node)


def _read_table(setting: tuple[str, ...], file: Path, document: Document) -> Any:
    if setting == ("operating_curve",):
        return read_csv(file)
    if setting[0] != "channel":
        return read_database(file)
    if setting[1] == "slots":
        return read_matrix(file)
    return read_matrix(file, _intention_labels(read_domain(document.get("domain"), str(file), {})))


def _intention_labels(domain_document: Document) -> Callable[[str], str]:
    """A recogniser's matrix has `book` where a study has `task(book)`."""
    labels = dict.fromkeys(("none", "null"), "nothing")
    for key, kind in (("slots", "inform"), ("tasks", "task")):
        named = domain_document.get(key_like(domain_document, key))
        for name in named if isinstance(named, dict) else ():
            labels[spelling(name)] = labels[spelling(f"{kind}({name})")] = f"{kind}({name})"
    labels |= {kind.name.lower(): kind.name.lower() for kind in COMMANDS}
    labels |= {word: word for word in ("yes", "no", "nothing")}
    return lambda label: labels.get(spelling(label), label)


def _as_domain(document: Document, name: str, found: dict[str, None]) -> Document:
    strays = set(StudySettings.key_names()) - set(DomainSettings.key_names())
    for key in document:
        if key in strays:
            problem = f"{key}: belongs in a study, which names this file under `domain`"
            found[f"{place_of(key, name)}: {problem}"] = None
    own = _named({key: document[key] for key in document if key not in strays}, name)
    whole: Document = with_tables({"domain": own})["domain"]
    return whole


def _title(path: Path) -> str:
    """What a file with no `name` is called. A `study.yaml` has its folder's."""
    is_generic = path.stem in ("study", "domain")
    title = (path.resolve().parent.name if is_generic else "") or path.stem
    return title.encode(errors="replace").decode()


def _named(document: Document, name: str) -> Document:
    return document | {"name": name} if is_left_out(document.get("name")) else document


def _as_study(document: Document, name: str, found: dict[str, None], depth: int) -> Document:
    document = _lower_keys(document)
    if _is_domain(document):
        return {"name": _named(document, name)["name"], "domain": _as_domain(document, name, found)}
    document = _named(document, name)
    if is_left_out(base := document.get("extends")) or not isinstance(base, str):
        return document
    path = _find(base, BUNDLED, "study", name)
    if depth == MOST_EXTENDED:
        raise InputError(f"{path}: extends itself, or more than {MOST_EXTENDED} studies in a row")
    inherited = _as_study(read_yaml(path, found), name, found, depth + 1)
    merged: Document = merge(inherited | {"description": ""}, document)
    del merged["extends"]
    return merged


def _is_domain(document: Document) -> bool:
    def has(*keys: str) -> bool:
        return any(key_like(document, key) for key in keys)

    return has("slots", "tasks") and not has("domain", "extends")


def _lower_keys(document: Document) -> Document:
    """The top-level keys in the schema's spelling, unless that would hide a duplicate."""
    lowered = {
        Text.at(spelling(key), key.origin, key.line) if isinstance(key, Text) else key: value
        for key, value in document.items()
    }
    return lowered if len(lowered) == len(document) else document


def _find(name: str, bundled: Path, what: str, origin: str) -> Path:
    """A file wins over a bundled name."""
    path, names = beside_its_file(name), bundled_in(bundled)
    if os.path.exists(path) and not os.path.isdir(path):  # noqa: PTH110, PTH112 (these never raise)
        return path
    if name in names:
        return names[name]
    if what == "study" and os.path.isfile(path / "study.yaml"):  # noqa: PTH113
        return path / "study.yaml"
    place = place_of(name, origin or name)
    if what == "study" and os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{place}: this folder has no study.yaml; name a file in it")
    nearby = [str(Path(name).parent / other.name) for other in path.parent.glob("*.y*ml")]
    hint = advice(name, [*names, *nearby])
    raise InputError(f"{place}: there is no file or bundled {what} {shorten(name)}; {hint}")
