"""Called by methods.ts with a case, an NPY path, and either a repeat count or an output path.

With a repeat count, prints scikit-learn's minimum fit and transform times. With a path, fits once and saves the output there.
"""

import json
import sys
import timeit

import numpy as np
from sklearn import preprocessing


class GlobalScaler:
    def fit(self, x):
        self.scaler = preprocessing.StandardScaler().fit(x.reshape(-1, 1))

    def transform(self, x):
        return self.scaler.transform(x.reshape(-1, 1)).reshape(x.shape)


class OutlierScorer:
    def __init__(self):
        from sklearn.decomposition import PCA

        self.pca = PCA(5, whiten=True)

    def fit(self, x):
        self.pca.fit(x)

    def transform(self, x):
        scores = self.pca.transform(x)
        residuals = x - self.pca.inverse_transform(scores)
        return np.column_stack([np.linalg.norm(scores, axis=1), np.einsum("ij,ij->i", residuals, residuals)])


def create_ica():
    from sklearn.decomposition import FastICA

    # The tolerance is sphering's default, and "eigh" is the faster solver on tall data.
    return FastICA(tol=1e-6, whiten_solver="eigh", random_state=1)


name, path, target = sys.argv[1:]
x = np.load(path)
model = {
    "quantile": lambda: preprocessing.QuantileTransformer(output_distribution="normal", subsample=None),
    "yeo-johnson": preprocessing.PowerTransformer,
    # scikit-learn has no piecewise-linear encoding. One-hot encoding of the same bins has the same output width.
    "bins": lambda: preprocessing.KBinsDiscretizer(12, encode="onehot-dense", quantile_method="linear", subsample=None),
    "normalize": preprocessing.Normalizer,
    "robust": preprocessing.RobustScaler,
    "row-standardize": lambda: preprocessing.FunctionTransformer(preprocessing.scale, kw_args={"axis": 1}),
    "channels": GlobalScaler,
    "ica": create_ica,
    "outlier-scores": OutlierScorer,
}[name]()
if target.isdigit():
    times_ms = [1000 * min(timeit.repeat(lambda: call(x), number=1, repeat=int(target))) for call in [model.fit, model.transform]]
    print(json.dumps(times_ms))
else:
    model.fit(x)
    np.save(target, model.transform(x))
