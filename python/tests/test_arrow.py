"""Tables as Arrow."""

import re
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import flags, records, solved

import stonepurse as sp


def address(array):
    return array.__array_interface__["data"][0]


@pytest.mark.parametrize(
    ("chosen", "words"),
    [
        ({}, ""),
        ({"moves": True, "reachable": True}, "--moves --reachable"),
        ({"sample": 9, "seed": 2, "outcome": "win"}, "--sample 9 --seed 2 --outcome win"),
        (
            {"within": 3, "columns": ["plies", "best", "flag"]},
            "--within 3 --columns plies,best,flag",
        ),
    ],
)
def test_a_table_is_the_export_of_the_command_line(game, solution, chosen, words):
    records("export", *flags(game), "--output", "theirs.parquet", *words.split())
    right = pq.read_table("theirs.parquet")
    table = solution.table(**chosen)
    table.validate(full=True)
    assert table.cast(right.schema).equals(right)
    assert table.schema.metadata == {b"stonepurse": right.schema.metadata[b"stonepurse"]}
    assert solution.export("ours.parquet", **chosen) == right.num_rows
    assert pq.read_table("ours.parquet").equals(right)


def test_a_layer_of_stage_one():
    records("export", "purses", "--stage", "one", "--layer", 5, "--output", "theirs.csv")
    solved(sp.Purses()).export("ours.csv", stage="one", layer=5)
    assert Path("ours.csv").read_text() == Path("theirs.csv").read_text()


def test_a_batch_and_a_table_are_taken_without_a_copy(small):
    batch = small.sample(1000)
    table = pa.table(batch)
    assert table["parts"].chunk(0).values.buffers()[1].address == address(batch.parts)
    assert table["move_values"].chunk(0).values.buffers()[1].address == address(batch.move_values)
    assert address(batch.to_pandas()["value"].to_numpy()) == address(batch.values)
    assert address(pl.DataFrame(batch)["value"].to_numpy()) == address(batch.values)

    table = small.table()
    values = table["value"].chunk(0).buffers()[1].address
    assert address(pl.DataFrame(table)["value"].to_numpy()) == values
    assert address(table.to_pandas(split_blocks=True)["value"].to_numpy()) == values


def test_pandas_polars_and_duckdb_take_every_table(small):
    line = small.best_line()
    for rows in (
        line,
        small.annotate([move.move for move in line]),
        small.puzzles(3),
        sp.sweep(sp.Stones, piles=(2, range(2, 5)), games=1, seed=2**64 - 1),
        solved(sp.Purses(5, 12)).puzzles(20),
    ):
        values = [row.value for row in rows]
        assert len(values) > 1
        assert rows.to_pandas()["value"].tolist() == values
        assert pl.DataFrame(rows)["value"].to_list() == values
        assert [value for (value,) in duckdb.sql("select value from rows").fetchall()] == values


def test_tables_are_read_by_the_names_of_their_columns(game, solution):
    batch = solution.sample(50)
    backwards = pd.DataFrame(batch.parts, columns=game.part_names).iloc[:, ::-1]
    unnamed = pd.DataFrame(batch.parts)
    for given in (
        batch,
        batch.to_arrow(),
        batch.to_pandas(),
        pl.DataFrame(batch),
        backwards,
        unnamed,
    ):
        assert solution.values(given).tolist() == batch.values.tolist()
    table = solution.table(sample=50)
    query = duckdb.from_arrow(table).project("position")
    for given in table, table.to_pandas(), pl.DataFrame(table), query, table["position"]:
        assert solution.values(given).tolist() == table["value"].to_pylist()


def test_rows_have_their_types_even_where_all_are_empty(small):
    table = sp.sweep(sp.Purses, purses=16, coins=1000).to_arrow()
    assert table.select(["coins", "status", "value"]).to_pylist() == [
        {"coins": 1000, "status": "too_large", "value": None}
    ]
    assert table.schema.field("value").type == pa.float64()
    assert small.best_line()[:0].to_arrow().schema == small.best_line().to_arrow().schema


@pytest.mark.parametrize("compression", ["none", "snappy", "gzip", "brotli", "lz4", "zstd"])
def test_a_list_in_parquet_may_have_any_compression(small, compression):
    table = small.table(sample=20)
    pq.write_table(table, "list.parquet", compression=compression)
    answers = records("probe", *flags(small.game), "--positions", "list.parquet")
    assert [answer["value"] for answer in answers] == table["value"].to_pylist()


def test_the_oldest_polars_reads_an_export(small):
    assert pl.__version__.startswith("1.38.")
    small.export("rows.parquet", moves=True)
    assert pl.read_parquet("rows.parquet").equals(pl.DataFrame(small.table(moves=True)))


def test_polars_reads_the_moves_of_a_csv_as_the_manual_says(small):
    manual = (Path(__file__).parents[2] / "docs" / "commands.md").read_text("utf-8")
    [call] = re.findall(r"`(pl\.read_csv\(.*?\))`", manual)
    small.export("rows.csv", moves=True)
    moves = pl.selectors.starts_with("move_")
    right = pl.DataFrame(small.table(moves=True)).select(moves)
    assert eval(call).select(moves).equals(right)
    assert pl.String in pl.read_csv("rows.csv").select(moves).dtypes
