"""Generates the benchmark's files, and runs the Python peers on them.

Usage: peers.py generate DIRECTORY ROW_COUNT, or peers.py TASK DIRECTORY OUTPUT_PATH.
A task prints its duration, without imports, and its peak memory as JSON.
"""
import json
import pickle
import resource
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

NUMERIC_NAMES = [f"x{j}" for j in range(11)]
CATEGORICAL_NAMES = ["city", "channel", "member"]
TRAINING_ROW_COUNT = 5000
DAY_MS = 86_400_000


def generate_files(directory, row_count):
    random = np.random.default_rng(1)
    numbers = random.normal(size=(row_count, 11)) + random.normal(size=(row_count, 1))
    cities = ["Amsterdam", "Beijing", "Cairo", "Denver", "Lima", "Oslo", "Paris", "Tokyo"]
    city_codes = random.integers(len(cities), size=row_count)
    score = numbers[:, 0] * numbers[:, 1] + numbers[:, 2] + city_codes / 4 + random.normal(size=row_count)
    numbers = np.round(numbers * 10.0 ** (np.arange(11) % 3), 2) + 0.0
    numbers[random.random(row_count) < 0.03, 3] = np.nan
    table = pl.DataFrame(
        {
            "created": 1000 * (1_640_995_200 + random.integers(3 * 365 * 86_400, size=row_count)),
            "city": np.array(cities)[city_codes],
            "channel": random.choice(["partner", "phone", "store", "website"], row_count),
            "member": random.random(row_count) < 0.4,
            **dict(zip(NUMERIC_NAMES, numbers.T)),
            "label": np.where(score > 2, "churned", "retained"),
        },
        nan_to_null=True,
    ).with_columns(pl.col("created").cast(pl.Datetime("ms")))
    table.write_parquet(directory / "table.parquet", compression="snappy")
    table.head(row_count // 32).to_pandas().to_excel(directory / "table.xlsx", index=False)
    table = table.with_columns(pl.col("created").dt.strftime("%Y-%m-%dT%H:%M:%SZ"))
    table.write_csv(directory / "table.csv")
    table.write_ndjson(directory / "table.jsonl")
    table.head(TRAINING_ROW_COUNT).write_csv(directory / "train.csv")
    pl.DataFrame(np.round(random.normal(size=(row_count // 4, 50)), 6)).write_csv(directory / "numbers.csv")

    from lightgbm import LGBMClassifier

    train = read_with_pandas(directory / "train.csv")
    transformer = create_transformer().fit(train)
    model = LGBMClassifier(verbose=-1).fit(transformer.transform(train), train["label"])
    (directory / "peers.pickle").write_bytes(pickle.dumps((transformer, model)))


def compute_date_features(milliseconds, year_phase):
    phases = {"day": milliseconds / DAY_MS, "week": milliseconds / (7 * DAY_MS), "year": year_phase}
    cycles = {f"{name}_{f.__name__}": f(2 * np.pi * phase) for name, phase in phases.items() for f in (np.sin, np.cos)}
    return {"trend": milliseconds.astype(float), **cycles}


def read_with_pandas(path):
    readers = {".csv": pd.read_csv, ".jsonl": lambda path: pd.read_json(path, lines=True), ".xlsx": pd.read_excel}
    table = readers[path.suffix](path)
    dates = pd.to_datetime(table["created"], format="ISO8601")
    milliseconds = dates.dt.as_unit("ms").astype("int64").to_numpy()
    return table.assign(**compute_date_features(milliseconds, dates.dt.dayofyear.to_numpy() / 365.25))


def read_with_polars(path):
    table = pl.read_parquet(path) if path.suffix == ".parquet" else pl.read_csv(path, try_parse_dates=True)
    dates = table["created"].dt
    return table.with_columns(**compute_date_features(dates.epoch("ms").to_numpy(), dates.ordinal_day().to_numpy() / 365.25))


def create_transformer():
    cycle_names = [f"{cycle}_{name}" for cycle in ("day", "week", "year") for name in ("sin", "cos")]
    return ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(), StandardScaler()), ["trend", *NUMERIC_NAMES]),
            ("categories", OneHotEncoder(sparse_output=False), CATEGORICAL_NAMES),
            ("cycles", "passthrough", cycle_names),
        ]
    )


def run_task(task, directory, output_path):
    transformer, model = pickle.loads((directory / "peers.pickle").read_bytes())
    csv_path = directory / "table.csv"

    def apply_to_csv():
        table = read_with_polars(csv_path)
        pl.DataFrame(transformer.transform(table)).with_columns(table["label"]).write_csv(output_path)

    def predict():
        table = read_with_pandas(csv_path)
        table["prediction"] = model.predict(transformer.transform(table))
        table.to_csv(output_path, index=False, columns=["created", *CATEGORICAL_NAMES, *NUMERIC_NAMES, "label", "prediction"])

    run = {
        "fit-csv": lambda: create_transformer().fit(read_with_pandas(csv_path)),
        "fit-parquet": lambda: create_transformer().fit(read_with_polars(directory / "table.parquet")),
        "fit-xlsx": lambda: create_transformer().fit(read_with_pandas(directory / "table.xlsx")),
        "fit-jsonl": lambda: create_transformer().fit(read_with_pandas(directory / "table.jsonl")),
        "apply-npy": lambda: np.save(output_path, transformer.transform(read_with_pandas(csv_path))),
        "apply-csv": apply_to_csv,
        "predict": predict,
        "fit-numbers": lambda: StandardScaler().fit(pd.read_csv(directory / "numbers.csv")),
    }[task]
    start_time = time.perf_counter()
    run()
    duration_ms = 1000 * (time.perf_counter() - start_time)
    print(json.dumps({"durationMs": duration_ms, "peakBytes": 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss}))


if sys.argv[1] == "generate":
    generate_files(Path(sys.argv[2]), int(sys.argv[3]))
else:
    run_task(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
