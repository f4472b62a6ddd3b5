/** Verifies results by their defining identities on random probe vectors, in a few passes over the data. */
import type { Matrix, Qr, Svd } from 'sphering';
import type { Eigenpairs } from '../implementations/implementation.ts';
import { centerColumns, generateUniformMatrix } from './inputs.ts';

const createProbeVector = (length: number): Float64Array => generateUniformMatrix(1, length, 7).data;
const dot = (a: Float64Array, b: Float64Array): number => a.reduce((sum, value, i) => sum + value * b[i], 0);
const norm = (a: Float64Array): number => Math.sqrt(dot(a, a));

function multiplyVector({ rows, cols, data }: Matrix, v: Float64Array): Float64Array {
  const product = new Float64Array(rows);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) product[i] += data[i * cols + j] * v[j];
  return product;
}

function multiplyTransposeVector({ rows, cols, data }: Matrix, v: Float64Array): Float64Array {
  const product = new Float64Array(cols);
  for (let i = 0; i < rows; i++) for (let j = 0; j < cols; j++) product[j] += data[i * cols + j] * v[i];
  return product;
}

export function assertResult(condition: boolean, message: string): void {
  if (!condition) throw new Error(`Wrong result: ${message}.`);
}

export function checkClose(label: string, actual: Float64Array, expected: Float64Array, tolerance: number): void {
  const error = norm(expected.map((value, i) => value - actual[i])) / norm(expected);
  assertResult(actual.length === expected.length && error <= tolerance, `${label} is off by ${error}`);
}

export function checkProduct(a: Matrix, b: Matrix, product: Matrix, tolerance: number): void {
  const v = createProbeVector(b.cols);
  checkClose('the product', multiplyVector(product, v), multiplyVector(a, multiplyVector(b, v)), tolerance);
}

export function checkEigenpairs(a: Matrix, { values, vt }: Eigenpairs): void {
  const v = createProbeVector(a.cols);
  const coordinates = multiplyVector(vt, v);
  checkClose('VVᵀ', multiplyTransposeVector(vt, coordinates), v, 1e-10);
  const scaled = coordinates.map((value, i) => value * values[i]);
  checkClose('VΛVᵀ', multiplyTransposeVector(vt, scaled), multiplyVector(a, v), 1e-10);
  checkClose('the order of the values', values, values.toSorted().reverse(), 0);
}

export function checkSvd(a: Matrix, { u, values, vt }: Svd): void {
  const [v, w] = [createProbeVector(a.cols), createProbeVector(values.length)];
  const scaled = multiplyVector(vt, v).map((value, i) => value * values[i]);
  checkClose('UΣVᵀ', multiplyVector(u, scaled), multiplyVector(a, v), 1e-10);
  checkClose('UᵀU', multiplyTransposeVector(u, multiplyVector(u, w)), w, 1e-10);
  checkClose('VᵀV', multiplyVector(vt, multiplyTransposeVector(vt, w)), w, 1e-10);
  checkClose('the order of the values', values, values.toSorted().reverse(), 0);
}

/** Checks the normal equations, which every least-squares solution satisfies. `b` has one column. */
export function checkSolution(a: Matrix, b: Matrix, x: Matrix): void {
  checkClose('AᵀAx', multiplyTransposeVector(a, multiplyVector(a, x.data)), multiplyTransposeVector(a, b.data), 1e-9);
}

export function checkInverse(a: Matrix, inverse: Matrix): void {
  const v = createProbeVector(a.cols);
  checkClose('AA⁻¹', multiplyVector(a, multiplyVector(inverse, v)), v, 1e-9);
}

export function checkCholesky(a: Matrix, l: Matrix): void {
  const v = createProbeVector(a.cols);
  checkClose('LLᵀ', multiplyVector(l, multiplyTransposeVector(l, v)), multiplyVector(a, v), 1e-11);
}

export function checkQr(a: Matrix, { q, r }: Qr): void {
  const w = createProbeVector(q.cols);
  checkProduct(q, r, a, 1e-11);
  checkClose('QᵀQ', multiplyTransposeVector(q, multiplyVector(q, w)), w, 1e-11);
}

export function checkIdentityCovariance(z: Matrix, tolerance: number): void {
  const v = createProbeVector(z.cols);
  const projection = multiplyVector(z, v);
  const mean = projection.reduce((sum, value) => sum + value) / z.rows;
  assertResult(Math.abs(mean) <= tolerance * norm(v), `the whitened mean is ${mean}`);
  const covarianceTimesV = multiplyTransposeVector(z, projection).map((value) => value / (z.rows - 1));
  checkClose('the whitened covariance', covarianceTimesV, v, tolerance);
}

/** Asserts that `z` has identity covariance, and that its first column is a principal component of `x`. */
export function checkWhitened(x: Matrix, z: Matrix, components: number, tolerance: number): void {
  assertResult(z.cols === components, `${z.cols} components in place of ${components}`);
  checkIdentityCovariance(z, tolerance);
  const centered = centerColumns(x);
  const firstComponent = Float64Array.from({ length: z.rows }, (_, i) => z.data[i * z.cols]);
  const gramProduct = multiplyVector(centered, multiplyTransposeVector(centered, firstComponent));
  const scale = norm(firstComponent) / norm(gramProduct);
  checkClose(
    'the first component',
    gramProduct.map((value) => value * scale),
    firstComponent,
    tolerance,
  );
}

export function checkStandardized(x: Matrix, z: Matrix): void {
  const { rows, cols, data } = centerColumns(x);
  const variance = new Float64Array(cols);
  for (let i = 0; i < data.length; i++) variance[i % cols] += data[i] ** 2 / rows;
  const v = createProbeVector(cols);
  const scaled = v.map((value, j) => value / (Math.sqrt(variance[j]) || 1));
  checkClose('the standardized data', multiplyVector(z, v), multiplyVector({ rows, cols, data }, scaled), 1e-10);
}
