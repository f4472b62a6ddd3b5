/** The errors of the factorizations. They have their own catalog so that a bundle of `matmul` omits them. */

import type { LocalizedText } from '../i18n/localizer.ts';
import { createErrorFactory, type ErrorCatalog } from '../utils/error-catalog.ts';
import type { EntryPosition } from './errors.ts';
import type { FailureReason } from './krylov/convergence.ts';

const KRYLOV_FAILURES: Record<FailureReason, LocalizedText> = {
  range: [
    'The smallest is too small relative to the largest, because of low rank or mixed units. Request fewer, or standardize the columns.',
    '其中最小的相对于最大的过小，原因是秩不足或各列量纲悬殊。请减少个数，或先对各列做标准化。',
  ],
  multiplicity: [
    'One of them is repeated too many times for all copies to be found. Request fewer.',
    '其中一个的重数过高，无法全部找出。请减少个数。',
  ],
  rate: [
    'They are too close to the following ones, as in pure noise. Request fewer.',
    '它们与后续的值过于接近（例如数据是纯噪声）。请减少个数。',
  ],
};

export const solverErrors = {
  matrixNotSquare: [
    'BAD_SHAPE',
    (
      { name, rows, cols, alternative }: { name: string; rows: number; cols: number; alternative: string },
      { translate },
    ) =>
      translate(
        `${name} must be square, got ${rows}×${cols}. For other shapes, use ${alternative}.`,
        `${name} 必须是方阵，实际为${rows}×${cols}。其他形状请使用 ${alternative}。`,
      ),
  ],
  matrixNotSymmetric: [
    'NOT_SYMMETRIC',
    ({ name, row, column, upper, lower }: EntryPosition & { upper: number; lower: number }, { translate }) =>
      translate(
        `${name} is not symmetric: row ${row}, column ${column} is ${upper}, but row ${column}, column ${row} is ${lower}. Average it with its transpose, or use svd.`,
        `${name} 不对称：第${row}行、第${column}列是 ${upper}，而第${column}行、第${row}列是 ${lower}。请取它与其转置的平均值，或使用 svd。`,
      ),
  ],
  spectrumOverflow: [
    'NON_FINITE',
    ({ name, kind }: { name: string; kind: 'eigenvalue' | 'singular value' }, { translate }) =>
      translate(
        `The largest ${kind} of ${name} overflows float64. Scale ${name} down.`,
        `${name} 的最大${kind === 'eigenvalue' ? '特征值' : '奇异值'}超出了 float64 的范围。请按比例缩小 ${name}。`,
      ),
  ],
  jacobiNotConverged: [
    'NO_CONVERGENCE',
    ({ sweepCount }: { sweepCount: number }, { translate }) =>
      translate(
        `The Jacobi solver did not converge in ${sweepCount} sweeps.`,
        `Jacobi 求解器经过${sweepCount}轮迭代仍未收敛。`,
      ),
  ],
  krylovNotCertified: [
    'NO_CONVERGENCE',
    ({ count, passCount, reason }: { count: number; passCount: number; reason: FailureReason }, { translate }) =>
      translate(
        `The ${count} largest eigenvalues could not be certified after ${passCount} passes, and the matrix is too large for the full solver. ${KRYLOV_FAILURES[reason][0]}`,
        `经过${passCount}遍迭代仍无法验证最大的${count}个特征值，而矩阵过大，不能改用完整求解器。${KRYLOV_FAILURES[reason][1]}`,
      ),
  ],
  rightHandSideRowCount: [
    'BAD_SHAPE',
    ({ actual, expected }: { actual: number; expected: number }, { translate }) =>
      translate(
        `The row count of b (${actual}) must equal the row count of a (${expected}). A flat list of numbers is one column.`,
        `b 的行数（${actual}）必须等于 a 的行数（${expected}）。一维数字数组视为一列。`,
      ),
  ],
  matrixSingular: [
    'SINGULAR',
    ({ reciprocalCondition }: { reciprocalCondition: number }, { translate }) => {
      const value = reciprocalCondition > 0 ? reciprocalCondition.toExponential(1) : 0;
      return translate(
        `a is singular to working precision: its reciprocal condition number after equilibration is ${value}, below 2.2e-16. For a minimum-norm solution, use lstsq.`,
        `a 在工作精度下是奇异矩阵：行列均衡后的条件数倒数为 ${value}，小于 2.2e-16。如需最小范数解，请使用 lstsq。`,
      );
    },
  ],
  matrixNotPositiveDefinite: [
    'NOT_POSITIVE_DEFINITE',
    ({ column }: { column: number }, { translate }) =>
      translate(
        `a is not positive definite: the pivot of column ${column} is negative, or 0 to working precision. If a is semidefinite, add a small multiple of the identity, or use symmetricEigen.`,
        `a 不是正定矩阵：第${column}列的主元为负数，或在工作精度下为0。如果 a 是半正定矩阵，请加上单位矩阵的一个小倍数，或使用 symmetricEigen。`,
      ),
  ],
  resultOverflow: [
    'NON_FINITE',
    (_: object, { translate }) =>
      translate('The result overflows float64. Rescale the input.', '结果超出了 float64 的范围。请按比例缩放输入。'),
  ],
} as const satisfies ErrorCatalog;

export const createError = /* @__PURE__ */ createErrorFactory(solverErrors);
