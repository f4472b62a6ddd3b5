"""Native NumPy timings. For each JSON line on stdin with a WorkloadSpec (bench/workloads.ts), prints one timing sample."""

import json
import sys
import time
import timeit

import numpy as np

rng = np.random.default_rng(1)


def generate_sample(rows, cols):
    return 3 + rng.uniform(-1, 1, (rows, cols)) * (1 + np.arange(cols) % 5)


def fit_whitening(x, components):
    mean = x.mean(axis=0)
    centered = x - mean
    values, vectors = np.linalg.eigh(centered.T @ centered / (len(x) - 1))
    return centered, vectors[:, -components:] / np.sqrt(values[-components:]), mean


def prepare_matmul(m, k, n, **_):
    a, b = generate_sample(m, k), generate_sample(k, n)
    return lambda: a @ b


def prepare_eigen(n, **_):
    a = np.cov(generate_sample(2 * n, n).T)
    return lambda: np.linalg.eigh(a)


def prepare_svd(rows, cols, **_):
    a = generate_sample(rows, cols)
    return lambda: np.linalg.svd(a, full_matrices=False)


def prepare_solve(rows, cols, **_):
    a, b = generate_sample(rows, cols), generate_sample(rows, 1)
    return lambda: np.linalg.solve(a, b)


def prepare_lstsq(rows, cols, **_):
    a, b = generate_sample(rows, cols), generate_sample(rows, 1)
    return lambda: np.linalg.lstsq(a, b)


def prepare_inverse(rows, cols, **_):
    a = generate_sample(rows, cols)
    return lambda: np.linalg.inv(a)


def prepare_cholesky(rows, **_):
    a = np.cov(generate_sample(2 * rows, rows).T)
    return lambda: np.linalg.cholesky(a)


def prepare_qr(rows, cols, **_):
    a = generate_sample(rows, cols)
    return lambda: np.linalg.qr(a)


def prepare_whiten(rows, cols, components, **_):
    x = generate_sample(rows, cols)
    return lambda: np.matmul(*fit_whitening(x, components)[:2])


def prepare_project(rows, cols, components, **_):
    _, axes, mean = fit_whitening(generate_sample(rows, cols), components)
    row = generate_sample(1, cols)
    return lambda: (row - mean) @ axes


def prepare_standardize(rows, cols, **_):
    x = generate_sample(rows, cols)
    return lambda: (x - x.mean(axis=0)) / x.std(axis=0)


def prepare_train(layers, rows, batchSize, steps, **_):
    x = rng.normal(size=(rows, layers[0]))
    one_hot = np.eye(layers[-1])[rng.integers(layers[-1], size=rows)]

    def run_training():
        net = [(rng.uniform(-0.1, 0.1, shape), np.zeros(shape[1])) for shape in zip(layers, layers[1:])]
        for step in range(steps):
            start_row = step % (rows // batchSize) * batchSize
            inputs = [x[start_row : start_row + batchSize]]
            for weights, biases in net[:-1]:
                inputs.append(np.tanh(inputs[-1] @ weights + biases))
            exponentials = np.exp(inputs[-1] @ net[-1][0] + net[-1][1])
            delta = (exponentials / exponentials.sum(axis=1, keepdims=True) - one_hot[start_row : start_row + batchSize]) * (0.1 / batchSize)
            for i, (weights, biases) in reversed(list(enumerate(net))):
                input_delta = (delta @ weights.T) * (1 - inputs[i] ** 2) if i else None
                weights -= inputs[i].T @ delta
                biases -= delta.sum(axis=0)
                delta = input_delta

    return run_training


timer = None
for line in sys.stdin:
    if not timer:
        spec = json.loads(line)["spec"]
        timer = timeit.Timer(globals()["prepare_" + spec["kind"]](**spec))
        call_count = max(1, timer.autorange()[0] // 8)
    milliseconds = timer.timeit(call_count) / call_count * 1000
    # OpenBLAS's threads spin-wait for about 0.1 s, which would slow the next target's sample.
    time.sleep(0.1)
    print(json.dumps({"medianMs": milliseconds}), flush=True)
