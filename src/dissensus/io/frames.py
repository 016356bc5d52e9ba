"""Tables whose columns already have types: in memory, or in Parquet or Arrow files."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from dissensus.core.errors import InputError
from dissensus.io.headers import column_names
from dissensus.io.names import needed_columns
from dissensus.io.sources import Source, parsing
from dissensus.io.table import Table
from dissensus.io.value_labels import distinct_labels

BATCH_ROWS = 500_000
# The keys of a DataFrame's `attrs` under which `read` leaves the file's labels.
VALUE_LABELS = "value_labels"
VARIABLE_LABELS = "variable_labels"
_WITHOUT_VIEW = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def memory_table(data: Any) -> Table:
    """Wrap a pandas, polars or Arrow table, or a dict of columns, without copying its cells."""
    frame = _as_frame(data)
    labels = frame.attrs.get(VALUE_LABELS, {})
    variable_labels = frame.attrs.get(VARIABLE_LABELS, {})
    frame = frame.copy(deep=False)
    frame.attrs = {}
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    if levels:
        frame = pd.concat([frame, frame.index.to_frame()[levels]], axis=1)
    names = [str(name) for name in frame.columns]
    frame.columns = pd.Index(names if len(set(names)) == len(names) else column_names(names, 0))
    labels = {name: own for name, own in labels.items() if name in frame.columns}
    for name in labels:
        frame[name] = _as_codes(frame[name], labels[name])
    return Table(frame, labels=labels, variable_labels=variable_labels)


def _as_frame(data: Any) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "collect") and hasattr(data, "collect_schema"):  # polars, lazily
        data = data.collect()
    try:
        if isinstance(data, pd.Series):
            return data.to_frame()
        if hasattr(data, "__arrow_c_stream__") or isinstance(data, pa.RecordBatch):
            return _from_arrow(pa.table(data))
        if isinstance(data, Mapping):
            return pd.DataFrame({name: _exact(cells) for name, cells in data.items()}, copy=False)
        if isinstance(data, list) and all(isinstance(row, Mapping) for row in data):
            return _as_frame(pd.DataFrame(data, dtype=object).to_dict("list"))
        if isinstance(data, np.ndarray) and data.dtype.names:
            return pd.DataFrame(data)
    except (ValueError, TypeError, pa.ArrowException) as error:
        raise InputError(f"The data cannot be made into a table: {error}.") from None
    raise InputError(
        "The data must be a file's path, a pandas, polars or Arrow table, or a dict of columns, "
        f"not {type(data).__name__}."
    )


def _exact(cells: Any) -> Any:
    """Keep integers beside a None from becoming floats."""
    whole = isinstance(cells, list | tuple) and infer_dtype(cells) in ("integer", "integer-na")
    return pd.array(cells, dtype=object) if whole and pd.isna(list(cells)).any() else cells


def _as_codes(column: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """Undo the labelling that `read` did, so that codes can serve as numbers and as groups."""
    code_of = {label: code for code, label in distinct_labels(labels).items()}
    if isinstance(column.dtype, pd.CategoricalDtype) and set(column.cat.categories) <= set(code_of):
        return column.astype(object).map(code_of)
    return column


def _from_arrow(table: pa.Table) -> pd.DataFrame:
    names = column_names(table.column_names, 0)
    return pd.DataFrame(dict(zip(names, map(_series, table.columns), strict=True)), copy=False)


def _series(column: pa.ChunkedArray) -> pd.Series:
    """Convert to pandas, which lacks polars' text and would round integers beside a blank."""
    if pa.types.is_nested(column.type) and "_view" in str(column.type):
        return pd.Series(column.to_pylist(), dtype=object)
    if pa.types.is_dictionary(column.type):
        kind = _WITHOUT_VIEW.get(column.type.value_type, column.type.value_type)
        chunks = [chunk.dictionary.cast(kind).take(chunk.indices) for chunk in column.chunks]
        column = pa.chunked_array(chunks, kind)
    column = column.cast(_WITHOUT_VIEW.get(column.type, column.type))
    exact = pa.types.is_integer(column.type) and column.null_count
    return pd.Series(pd.arrays.ArrowExtensionArray(column)) if exact else column.to_pandas()


def _open(source: Source) -> Any:
    file = source.path_or_bytes()
    return pa.BufferReader(file) if isinstance(file, bytes) else file.open("rb")


def columnar_tables(
    source: Source, only: Collection[object] = (), batch_rows: int | None = None
) -> Iterator[Table]:
    """Read Parquet or Arrow in batches: just the columns in `only`, if the file has them all."""
    import pyarrow.parquet

    with parsing(source.name, source.format.title()), _open(source) as stream:
        if source.format == "parquet":
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
            schema = file.schema_arrow
            columns = needed_columns(only, schema.names)
            batches = file.iter_batches(batch_rows or BATCH_ROWS, columns=columns)
        else:
            reader = pa.ipc.open_file(stream)
            schema, batches = reader.schema, map(reader.get_batch, range(reader.num_record_batches))
        start = 0
        for batch in batches:
            batch.validate(full=True)
            frame = _from_arrow(pa.table(batch).flatten())
            yield Table(frame.set_axis(pd.RangeIndex(start, start + len(frame))), source.name)
            start += len(frame)
        if not start:
            yield Table(_from_arrow(schema.empty_table()), source.name)
