/** Converts a workload specification into a function to time and a check of its result. */
import type { Matrix } from 'sphering';
import * as reference from '../../src/reference/index.ts';
import type { Implementation } from '../implementations/implementation.ts';
import type { WorkloadSpec } from '../workloads.ts';
import {
  assertResult,
  checkCholesky,
  checkClose,
  checkEigenpairs,
  checkInverse,
  checkProduct,
  checkQr,
  checkSolution,
  checkStandardized,
  checkSvd,
  checkWhitened,
} from './checks.ts';
import { createSymmetricMatrix, generateLabels, generateUniformMatrix, loadSample } from './inputs.ts';

export interface BenchmarkCase<Result = unknown> {
  run(): Result | Promise<Result>;
  check(result: Result): void;
}

const LEARNING_RATE = 0.1;

function createCase<Result>(
  run: () => Result | Promise<Result>,
  check: (result: Result) => void,
): BenchmarkCase<Result> {
  return { run, check };
}

const getTolerance = ({ usesFloat32 }: Implementation): number => (usesFloat32 ? 1e-4 : 1e-11);
const getWhiteningTolerance = ({ preservesSmallEigenvalues }: Implementation): number =>
  preservesSmallEigenvalues ? 1e-10 : 1e-3;

/** Returns undefined if `implementation` does not support `spec`. */
export async function prepareCase(
  implementation: Implementation,
  spec: WorkloadSpec,
): Promise<BenchmarkCase | undefined> {
  const width =
    spec.kind === 'eigen'
      ? spec.n
      : spec.kind === 'whiten'
        ? spec.cols
        : spec.kind === 'svd'
          ? Math.min(spec.rows, spec.cols)
          : 0;
  if (!implementation[spec.kind] || width > (implementation.maxColumnCount ?? Infinity)) return undefined;
  const library = implementation as Required<Implementation>;
  switch (spec.kind) {
    case 'matmul': {
      const [a, b] = [generateUniformMatrix(spec.m, spec.k, 1), generateUniformMatrix(spec.k, spec.n, 2)];
      return createCase(
        () => library.matmul(a, b),
        (product) => checkProduct(a, b, product, getTolerance(library)),
      );
    }
    case 'eigen': {
      const a = await createSymmetricMatrix(spec.n, spec.indefinite, spec.data);
      return createCase(
        () => library.eigen(a),
        (pairs) => checkEigenpairs(a, pairs),
      );
    }
    case 'svd': {
      const a = generateUniformMatrix(spec.rows, spec.cols, 1);
      return createCase(
        () => library.svd(a),
        (factors) => checkSvd(a, factors),
      );
    }
    case 'solve':
    case 'lstsq': {
      const [a, b] = [generateUniformMatrix(spec.rows, spec.cols, 1), generateUniformMatrix(spec.rows, 1, 2)];
      const solveSystem = library[spec.kind];
      return createCase(
        () => solveSystem(a, b),
        (x) => checkSolution(a, b, x),
      );
    }
    case 'inverse': {
      const a = generateUniformMatrix(spec.rows, spec.cols, 1);
      return createCase(
        () => library.inverse(a),
        (inverse) => checkInverse(a, inverse),
      );
    }
    case 'cholesky': {
      const a = await createSymmetricMatrix(spec.rows);
      return createCase(
        () => library.cholesky(a),
        (l) => checkCholesky(a, l),
      );
    }
    case 'qr': {
      const a = generateUniformMatrix(spec.rows, spec.cols, 1);
      return createCase(
        () => library.qr(a),
        (factors) => checkQr(a, factors),
      );
    }
    case 'whiten': {
      const x = await loadSample(spec);
      return createCase(
        () => library.whiten(x, spec.components),
        (z) => checkWhitened(x, z, spec.components, getWhiteningTolerance(library)),
      );
    }
    case 'standardize': {
      const x = await loadSample(spec);
      const out = spec.out ? { ...x, data: new Float64Array(x.data.length) } : undefined;
      return createCase(
        () => library.standardize(x, out),
        (z) => checkStandardized(x, z),
      );
    }
    case 'project':
      return prepareProjection(library, await loadSample(spec), spec.components);
    case 'train':
      return prepareTraining(library, spec);
  }
}

function prepareProjection(library: Required<Implementation>, x: Matrix, components: number): BenchmarkCase<Matrix> {
  const transform = library.project(x, components);
  const getRow = (i: number): Matrix => ({ rows: 1, cols: x.cols, data: x.data.slice(i * x.cols, (i + 1) * x.cols) });
  const firstRow = getRow(0);
  return createCase(
    () => transform(firstRow),
    (result) => {
      const data = new Float64Array(x.rows * components);
      for (let i = 0; i < x.rows; i++) data.set((i === 0 ? result : transform(getRow(i))).data, i * components);
      checkWhitened(x, { rows: x.rows, cols: components, data }, components, getWhiteningTolerance(library));
    },
  );
}

/** Libraries order mini-batches differently, so parameters are compared after 10 steps on a single batch. */
async function prepareTraining(
  library: Required<Implementation>,
  spec: WorkloadSpec & { kind: 'train' },
): Promise<BenchmarkCase> {
  const { layers, rows, batchSize, steps, data } = spec;
  const x = reference.standardize(await loadSample({ rows, cols: layers[0], data }));
  const y = generateLabels(x, layers[layers.length - 1]);
  const parameterCount = layers.slice(1).reduce((sum, width, i) => sum + (layers[i] + 1) * width, 0);
  const initialParameters = generateUniformMatrix(1, parameterCount, 4, 0.1).data;
  const training = { layers, steps, batchSize, learningRate: LEARNING_RATE };
  const computeLoss = (parameters: Float64Array): number =>
    reference.train(parameters, x, y, { layers, steps: 1, learningRate: 0 })[0];
  return createCase(
    () => library.train(initialParameters, x, y, training),
    (trainedParameters) => {
      assertResult(
        computeLoss(trainedParameters) < computeLoss(initialParameters) / 2,
        `the loss went from ${computeLoss(initialParameters)} to ${computeLoss(trainedParameters)}`,
      );
      const batch = { rows: batchSize, cols: x.cols, data: x.data.slice(0, batchSize * x.cols) };
      const [labels, shortTraining, expected] = [
        y.slice(0, batchSize),
        { ...training, steps: 10 },
        initialParameters.slice(),
      ];
      reference.train(expected, batch, labels, shortTraining);
      checkClose(
        'a short run',
        library.train(initialParameters, batch, labels, shortTraining),
        expected,
        getTolerance(library),
      );
    },
  );
}
