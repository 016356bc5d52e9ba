"""From what `network` is given to named networks, each with the user's labels."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dissensus.core.errors import InputError
from dissensus.core.links import Links
from dissensus.events.files import COMPRESSED
from dissensus.events.networks import read_network
from dissensus.events.options import LinkOptions
from dissensus.io.labels import read_node_elites, read_node_groups
from dissensus.io.links import NoLinksError
from dissensus.io.sources import is_path
from dissensus.networks.division import NetworkInput
from dissensus.networks.names import UNNAMED
from dissensus.networks.options import LabelOptions


def named_networks(data: Any) -> dict[str, Any]:
    """Tell one network from several, and name each."""
    if is_path(data):
        return _named_files([data])
    if isinstance(data, list | tuple) and data and all(map(is_path, data)):
        return _named_files(data)
    if isinstance(data, list | tuple) and data and _is_network(data[0]):
        raise InputError("Pass several networks as a dict by name, such as {'a': one, 'b': other}.")
    if not isinstance(data, Mapping) or (data and all(map(_is_column, data.values()))):
        return {UNNAMED: data}
    named = {str(name): network for name, network in data.items()}
    if not data or len(named) < len(data):
        raise InputError("A dict of networks needs one or more, each with a name of its own.")
    return named


def read_networks(
    named: dict[str, Any], labels: LabelOptions, reading: LinkOptions
) -> dict[str, NetworkInput]:
    """Read every network before any is analysed, so that a fault in the last costs no time."""
    inputs = {}
    for name, data in named.items():
        try:
            groups = _labels_for(name, named, labels.node_groups)
            elites = _labels_for(name, named, labels.node_elites)
            links = read_network(data, reading)
            inputs[name] = NetworkInput(
                links,
                None if groups is None else read_node_groups(groups, links, reading.node_id),
                None if elites is None else read_node_elites(elites, links, reading.node_id),
            )
        except InputError as error:
            if len(named) == 1:
                raise
            if not isinstance(error, NoLinksError):
                raise InputError(f"In the network {name!r}: {error}") from error
            nobody = np.empty(0, np.int32)
            inputs[name] = NetworkInput(Links(pd.Index([]), nobody, nobody, dropped=error.dropped))
    return inputs


def describe(given: Any) -> str | None:
    """Say where an input came from, without its folder or any account."""
    if given is None:
        return None
    return Path(given).name if is_path(given) else "in memory"


def _is_network(item: Any) -> bool:
    return hasattr(item, "is_multigraph") or len(getattr(item, "shape", ())) == 2


def _is_column(values: Any) -> bool:
    if is_path(values) or _is_network(values):
        return False
    if hasattr(values, "shape"):
        return len(values.shape) == 1
    if isinstance(values, Sequence):
        return not values or not isinstance(values[0], list | tuple | np.ndarray | Mapping)
    return hasattr(values, "to_pylist")  # An Arrow array; Arrow tables have a shape.


def _labels_for(name: str, named: dict[str, Any], spec: Any) -> Any:
    """Pick one network's labels from a dict by network; any other labels serve every network."""
    if isinstance(spec, Mapping) and spec and set(map(str, spec)) <= named.keys():
        return {str(network): labels for network, labels in spec.items()}.get(name)
    return spec


def _named_files(files: Sequence[Any]) -> dict[str, Any]:
    """Name files by their stems, with as much more of the path as tells them apart."""
    paths = [Path(file).expanduser().absolute() for file in files]
    if len(set(paths)) < len(paths):
        twice = next(path for path in paths if paths.count(path) > 1)
        raise InputError(f"{twice.name} is given twice.")
    names = [_stem(path) for path in paths]
    for depth in range(2 * max(len(path.parts) for path in paths)):
        for place in np.flatnonzero(pd.Index(names).duplicated(keep=False)):
            path = paths[place]
            folders = path.parts[-1 - (depth + 1) // 2 : -1]
            names[place] = "/".join([*folders, _stem(path) if depth % 2 else path.name])
    return dict(zip(names, files, strict=True))


def _stem(path: Path) -> str:
    if path.name == "-":
        return UNNAMED
    return Path(path.stem).stem if path.suffix.lower() in COMPRESSED else path.stem
