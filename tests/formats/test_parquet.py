import io
from datetime import date
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curation.formats.records import FileError
from tests.formats.files import opened, records, refusals


def parquet(**columns: Any) -> bytes:
    data = io.BytesIO()
    pq.write_table(pa.table(columns), data)
    return data.getvalue()


def test_typed_columns_keep_their_values() -> None:
    content = parquet(
        input=[1193],
        output=[["MCXCIII", "007"]],
        price=[Decimal("1.10")],
        weight=pa.array([0.1], pa.float32()),
        about=[{"day": date(2024, 3, 4)}],
    )
    [record] = records("a.parquet", content)
    assert (record.input, record.outputs) == ("1193", ("MCXCIII", "007"))
    assert record.metadata == '{"price":1.10,"weight":0.1,"about":{"day":"2024-03-04"}}'


def test_values_that_json_cannot_hold_are_refused_by_row() -> None:
    content = parquet(input=["a", "b"], output=["x", "y"], score=[[1.0], [float("nan")]])
    assert refusals("a.parquet", content).startswith("line 2: the metadata holds nan")
    assert "holds bytes" in refusals("a.parquet", parquet(input=[b"\xff"]))


def test_a_cut_off_file_is_explained() -> None:
    with pytest.raises(FileError, match="Parquet file cannot be read"):
        opened("a.parquet", parquet(input=["a"])[:-20])
