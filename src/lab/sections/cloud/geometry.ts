/** Geometry of the point cloud. Points are row vectors. */
import type { Settings } from '../../settings.ts';

export type Point = readonly [x: number, y: number];
/** A 2×2 matrix in row-major order, as SVG's `matrix()` expects. */
export type Matrix2x2 = readonly [number, number, number, number];

/**
 * An affine transform of the unit cloud: a symmetric matrix, a rotation by `angle`, then a translation. Finally the
 * second feature is multiplied by `yScale`, which is 0 if that feature is dropped and 1 otherwise.
 */
export type CloudTransform = readonly [
  xx: number,
  xy: number,
  yy: number,
  angle: number,
  x: number,
  y: number,
  yScale: number,
];

export type CloudShape = Pick<Settings, 'length' | 'width' | 'tilt' | 'offsetX' | 'offsetY'>;

/** Weights that define the regression target on the unit cloud, so the target is independent of the pose. */
export const TARGET_WEIGHTS: Point = [0.45, 0.89];

export const computeTarget = ([x, y]: Point): number => x * TARGET_WEIGHTS[0] + y * TARGET_WEIGHTS[1];

export function transformPoint([x, y]: Point, [a, b, c, d]: Matrix2x2): Point {
  return [x * a + y * c, x * b + y * d];
}

export function invertMatrix([a, b, c, d]: Matrix2x2): Matrix2x2 {
  const determinant = a * d - b * c;
  return [d / determinant, -b / determinant, -c / determinant, a / determinant];
}

export function createRotation(angle: number): Matrix2x2 {
  return [Math.cos(angle), Math.sin(angle), -Math.sin(angle), Math.cos(angle)];
}

export function getLinearPart([xx, xy, yy, angle]: CloudTransform): Matrix2x2 {
  return [...transformPoint([xx, xy], createRotation(angle)), ...transformPoint([xy, yy], createRotation(angle))];
}

export function applyCloudTransform(points: readonly Point[], pose: CloudTransform): Point[] {
  const linear = getLinearPart(pose);
  return points.map((point) => transformPoint(point, linear)).map(([x, y]) => [x + pose[4], (y + pose[5]) * pose[6]]);
}

export function createRawTransform({ length, width, tilt, offsetX, offsetY }: CloudShape): CloudTransform {
  return [length, 0, width, (tilt * Math.PI) / 180, offsetX, offsetY, 1];
}

/** Interpolates pose parameters by `fraction` in [0, 1]. Interpolating the angle keeps a rotation rigid. */
export function interpolatePose(from: CloudTransform, to: CloudTransform, fraction: number): CloudTransform {
  const delta = to.map((value, i) => value - from[i]);
  delta[3] = Math.atan2(Math.sin(delta[3]), Math.cos(delta[3]));
  return from.map((value, i) => value + fraction * delta[i]) as unknown as CloudTransform;
}
