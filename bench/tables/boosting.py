"""Prints the test scores of the default CatBoost and LightGBM as JSON. Run by ../tables.ts."""

import json
import sys

import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from sklearn.metrics import balanced_accuracy_score, r2_score

train_path, test_path, label, task = sys.argv[1:]
train, test = pd.read_csv(train_path), pd.read_csv(test_path)
table = pd.concat([train, test], ignore_index=True).drop(columns=label)
categorical_names = []
for name in table.select_dtypes(exclude=["number", "bool"]):
    dates = pd.to_datetime(table[name], format="ISO8601", errors="coerce")
    if dates.notna().all():
        table[name] = dates.astype("int64")
    else:
        table[name] = table[name].fillna("(missing)").astype(str).astype("category")
        categorical_names.append(name)
# LightGBM rejects some characters in column names.
categorical_indices = [table.columns.get_loc(name) for name in categorical_names]
table.columns = [f"x{j}" for j in range(table.shape[1])]
x_train, x_test = table[: len(train)], table[len(train) :]


def score_model(model):
    model.fit(x_train, train[label])
    if task == "regression":
        return r2_score(test[label], model.predict(x_test))
    # The decision rule of `train --balanced`.
    frequencies = train[label].value_counts()[model.classes_].to_numpy()
    return balanced_accuracy_score(test[label], model.classes_[(model.predict_proba(x_test) / frequencies).argmax(axis=1)])


catboost, lightgbm = (CatBoostRegressor, LGBMRegressor) if task == "regression" else (CatBoostClassifier, LGBMClassifier)
models = [catboost(cat_features=categorical_indices, verbose=False, allow_writing_files=False), lightgbm(verbose=-1)]
print(json.dumps([score_model(model) for model in models]))
