/** ml-matrix, and ml-pca on top of it. */
import {
  CholeskyDecomposition,
  EigenvalueDecomposition,
  inverse,
  Matrix as MlMatrix,
  QrDecomposition,
  SingularValueDecomposition,
  solve,
} from 'ml-matrix';
import { PCA } from 'ml-pca';
import type { Matrix } from '../../src/index.ts';
import { createTimingJob } from '../jobs/timer.ts';

function toMlMatrix({ rows, cols, data }: Matrix): MlMatrix {
  return new MlMatrix(Array.from({ length: rows }, (_, i) => data.subarray(i * cols, (i + 1) * cols)));
}

function fromMlMatrix(x: MlMatrix): Matrix {
  const { rows, columns: cols } = x;
  const data = new Float64Array(rows * cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) data[i * cols + j] = x.get(i, j);
  return { rows, cols, data };
}

export default createTimingJob(({ spec }) => ({
  // Whitening 784 columns takes ml-pca nearly a minute.
  maxColumnCount: spec.kind === 'whiten' ? 512 : 784,
  matmul: (a, b) => fromMlMatrix(toMlMatrix(a).mmul(toMlMatrix(b))),
  eigen(a) {
    const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(toMlMatrix(a), {
      assumeSymmetric: true,
    });
    return {
      values: Float64Array.from(realEigenvalues).reverse(),
      vt: fromMlMatrix(eigenvectorMatrix.flipRows().transpose()),
    };
  },
  svd(a) {
    const { leftSingularVectors, diagonal, rightSingularVectors } = new SingularValueDecomposition(toMlMatrix(a), {
      autoTranspose: true,
    });
    return {
      u: fromMlMatrix(leftSingularVectors),
      values: Float64Array.from(diagonal),
      vt: fromMlMatrix(rightSingularVectors.transpose()),
    };
  },
  solve: (a, b) => fromMlMatrix(solve(toMlMatrix(a), toMlMatrix(b))),
  inverse: (a) => fromMlMatrix(inverse(toMlMatrix(a))),
  cholesky: (a) => fromMlMatrix(new CholeskyDecomposition(toMlMatrix(a)).lowerTriangularMatrix),
  qr(a) {
    const { orthogonalMatrix, upperTriangularMatrix } = new QrDecomposition(toMlMatrix(a));
    return { q: fromMlMatrix(orthogonalMatrix), r: fromMlMatrix(upperTriangularMatrix) };
  },
  // `solve` throws on a wide matrix.
  lstsq:
    spec.kind === 'lstsq' && spec.rows < spec.cols
      ? undefined
      : (a, b) => fromMlMatrix(solve(toMlMatrix(a), toMlMatrix(b))),
  whiten(x, components) {
    const data = toMlMatrix(x);
    const pca = new PCA(data, { method: 'covarianceMatrix' });
    const deviations = pca.getStandardDeviations().slice(0, components);
    return fromMlMatrix(pca.predict(data, { nComponents: components }).divRowVector(deviations));
  },
}));
