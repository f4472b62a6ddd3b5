/** SVG plots of the point cloud and its loss surface. The y axis points up. */
import { html, svg, type TemplateResult } from 'lit';
import { formatNumber } from '../../../charts/index.ts';
import {
  applyCloudTransform,
  type CloudTransform,
  computeTarget,
  getLinearPart,
  invertMatrix,
  type Matrix2x2,
  type Point,
  TARGET_WEIGHTS,
  transformPoint,
} from './geometry.ts';

/** Both axes span [-AXIS_LIMIT, AXIS_LIMIT] for every method. */
export const AXIS_LIMIT = 4;
/** Radius of the covariance ellipse, in standard deviations. */
export const ELLIPSE_STD_COUNT = 2;

const MAX_UNSAMPLED_STEPS = 200;
const TICKS = [-3, -2, -1, 1, 2, 3];
const CONTOUR_RADII = Array.from({ length: 9 }, (_, i) => (9 - i) / 5);

const formatSvgMatrix = (linear: Matrix2x2, [x, y]: Point = [0, 0]): string => `matrix(${linear.join(' ')} ${x} ${y})`;
/** Returns a zero-length segment per point, which round line caps render as a dot. */
const createDotPath = (points: readonly Point[]): string => points.map(([x, y]) => `M${x} ${y}h0`).join('');

function renderEllipse(pose: CloudTransform, className: string): TemplateResult {
  const transform = `scale(1 ${pose[6]}) ${formatSvgMatrix(getLinearPart(pose), [pose[4], pose[5]])}`;
  return svg`<circle class=${className} r=${ELLIPSE_STD_COUNT} transform=${transform} />`;
}

export function renderCloudPlot(
  unitPoints: readonly Point[],
  pose: CloudTransform,
  rawPose: CloudTransform,
  label: string,
): TemplateResult {
  const points = applyCloudTransform(unitPoints, pose);
  const filterByTargetSign = (sign: number): Point[] =>
    points.filter((_, i) => sign * computeTarget(unitPoints[i]) > 0);
  const axisLength = 2 * AXIS_LIMIT;
  return html`<svg viewBox="${-AXIS_LIMIT} ${-AXIS_LIMIT} ${axisLength} ${axisLength}" role="img" aria-label=${label}>
    <path class="grid" d=${TICKS.map((tick) => `M${tick} ${-AXIS_LIMIT}v${axisLength}M${-AXIS_LIMIT} ${tick}h${axisLength}`).join('')} />
    <path class="axes" d="M0 ${-AXIS_LIMIT}v${axisLength}M${-AXIS_LIMIT} 0h${axisLength}" />
    ${[-2, 2].map((tick) => svg`<text x=${tick} y="0.32">${formatNumber(tick)}</text><text x="-0.24" y=${0.08 - tick}>${formatNumber(tick)}</text>`)}
    <g transform="scale(1 -1)">
      ${renderEllipse(rawPose, 'raw-ellipse')} ${renderEllipse(pose, 'ellipse')}
      <path class="points above" d=${createDotPath(filterByTargetSign(1))} />
      <path class="points below" d=${createDotPath(filterByTargetSign(-1))} />
    </g>
  </svg>`;
}

/** Returns the matrix that maps the unit circle to the weight errors with loss 1, at the optimal bias. */
function computeContourTransform(pose: CloudTransform): Matrix2x2 {
  const [[a, b, c, d], x, y] = [getLinearPart(pose), pose[4], pose[5]];
  // Inverts the Cholesky factor of the second-moment matrix.
  const l11 = Math.hypot(a, c, x);
  const l21 = (a * b + c * d + x * y) / l11;
  return invertMatrix([l11, 0, l21, Math.sqrt(b * b + d * d + y * y - l21 * l21)]);
}

/** Renders the loss contours over the two weights, centered on the minimum, and `descentPath`. */
export function renderLossSurface(
  pose: CloudTransform,
  descentPath: readonly number[][],
  label: string,
): TemplateResult {
  const [a, b, c, d] = invertMatrix(getLinearPart(pose));
  const optimalWeights = transformPoint(TARGET_WEIGHTS, [a, c, b, d]);
  // Subsamples late steps, which overlap. The stride is odd to preserve the oscillation.
  const stride = 2 * Math.floor(descentPath.length / MAX_UNSAMPLED_STEPS) + 1;
  const weightErrors = descentPath
    .filter((_, step) => step < MAX_UNSAMPLED_STEPS || step % stride === 0)
    .map(
      (weights): Point => [weights[0] - optimalWeights[0], (weights.length > 2 ? weights[1] : 0) - optimalWeights[1]],
    );
  const zoom = 0.92 / Math.max(Math.hypot(a, b, c, d), ...weightErrors.flat().map(Math.abs));
  const path = weightErrors.map(([x, y]): Point => [zoom * x, zoom * y]);
  const contourTransform = computeContourTransform(pose);
  return html`<svg viewBox="-1 -1 2 2" role="img" aria-label=${label}>
    <g transform="scale(1 -1)">
      <g class="contours" transform="scale(${zoom}) ${formatSvgMatrix(contourTransform)}">${CONTOUR_RADII.map((r) => svg`<circle r=${r} />`)}</g>
      <path class="descent" d="M${path.join('L')}" />
      <path class="descent steps" d=${createDotPath(path)} />
      <circle class="start" cx=${path[0][0]} cy=${path[0][1]} r="0.026" />
      <path class="minimum" d="M-.03 0h.06M0 -.03v.06" />
    </g>
  </svg>`;
}
