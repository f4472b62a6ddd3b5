import { parseHTML } from 'linkedom';
import { describe, expect, test } from 'vitest';
import {
  createCellPaths,
  drawCurveChart,
  drawHeatMap,
  drawScoreChart,
  drawSpectrumChart,
  drawSweepChart,
  formatNumber,
  formatPercent,
} from '../../src/charts/index.ts';

const { document } = parseHTML('<!doctype html><html><body></body></html>');
const baseOptions = { document, description: 'A chart', xLabel: 'x', yLabel: 'y' };
const getDotCoordinates = (chart, axis) =>
  [...chart.querySelectorAll('circle')].map((dot) => Number(dot.getAttribute(axis)));

/** Draws each chart type, using `name` for every label and `values` for all data. */
const drawAllCharts = (name, values) => {
  const labelOptions = { document, description: name, xLabel: name, yLabel: name };
  const points = values.map((mean, i) => ({ rate: 10 ** -i, mean, interval: [mean - 0.1, mean + 0.1] }));
  const series = [0, 1].map(() => ({ name, values, points }));
  const order = values.length;
  const data = values.flatMap(() => values);
  return [
    drawSpectrumChart({ ...labelOptions, series }),
    drawCurveChart({ ...labelOptions, series, log: true }),
    drawCurveChart({ ...labelOptions, series }),
    drawSweepChart({ ...labelOptions, series }),
    drawScoreChart({
      ...labelOptions,
      scores: points.map((point) => ({ name, ...point })),
      baseline: { name, value: 0.1 },
    }),
    drawHeatMap({ ...labelOptions, matrix: { rows: order, cols: order, data }, names: values.map(() => name) }),
  ];
};

describe('chart functions', () => {
  test('escape markup in labels', () => {
    for (const chart of drawAllCharts('"><b>葡萄酒', [0.9, 0.5])) {
      const reparsedDocument = parseHTML(`<html><body>${chart.outerHTML}</body></html>`).document;
      expect(reparsedDocument.querySelector('b')).toBeNull();
      expect(reparsedDocument.body.textContent).toContain('"><b>葡萄酒');
      expect(reparsedDocument.querySelector('[role=img]').getAttribute('aria-label')).toBe('"><b>葡萄酒');
    }
  });

  test.each([
    [[]],
    [[1]],
    [[0, 0]],
    [[0.5, Number.NaN, Infinity]],
    [[1e150, 1e-150, 0]],
    [[1e-320, 2e-320]],
    [[5e-324, 1]],
  ])('produce only finite coordinates for %j', (values) => {
    for (const chart of drawAllCharts('a', values)) expect(chart.outerHTML).not.toMatch(/NaN|Infinity|undefined/);
  });
});

test.each([true, false])('drawCurveChart accepts values near the float64 maximum (log: %s)', (log) => {
  const chart = drawCurveChart({ ...baseOptions, series: [{ name: 'a', values: [1, 1.7e308] }], log });
  expect(chart.outerHTML).not.toMatch(/NaN|Infinity|undefined/);
});

test('drawScoreChart covers a domain that crosses zero when only one tick fits', () => {
  const scores = [-3.5, 0.1].map((mean) => ({ name: 'a', mean }));
  const [low, high] = getDotCoordinates(drawScoreChart({ ...baseOptions, scores, unit: 'number', width: 200 }), 'cx');
  expect(low).toBeGreaterThan(0);
  expect(high).toBeGreaterThan(low);
  expect(high).toBeLessThan(200);
});

test('drawSpectrumChart uses a logarithmic y axis and omits zero eigenvalues', () => {
  const yCoordinates = getDotCoordinates(
    drawSpectrumChart({ ...baseOptions, series: [{ name: 'a', values: [100, 10, 1, 0] }] }),
    'cy',
  );
  expect(yCoordinates).toHaveLength(3);
  expect(yCoordinates[1] - yCoordinates[0]).toBeGreaterThan(0);
  expect(yCoordinates[2] - yCoordinates[1]).toBeCloseTo(yCoordinates[1] - yCoordinates[0]);
});

test('drawScoreChart positions the mean proportionally within its interval', () => {
  const chart = drawScoreChart({ ...baseOptions, scores: [{ name: 'a', mean: 0.6, interval: [0.5, 0.9] }] });
  const bar = chart.querySelector('[stroke-width="3"]').getAttribute('d');
  const [low, high] = bar.slice(1).split('L').map(Number.parseFloat);
  expect((getDotCoordinates(chart, 'cx')[0] - low) / (high - low)).toBeCloseTo(0.25);
  expect(chart.textContent).toContain('60.0%');
});

test('drawSweepChart uses a logarithmic x axis', () => {
  const points = [1, 0.01, 0.1].map((rate) => ({ rate, mean: rate }));
  const [a, b, c] = getDotCoordinates(drawSweepChart({ ...baseOptions, series: [{ name: 'a', points }] }), 'cx');
  expect(b - a).toBeGreaterThan(0);
  expect(c - b).toBeCloseTo(b - a);
});

test('tick labels have enough digits to match the tick values', () => {
  const getTickLabels = (chart) => [...chart.querySelectorAll('.tick text')].map((tick) => tick.textContent);
  const spectrum = drawSpectrumChart({ ...baseOptions, series: [{ name: 'a', values: Array(4096).fill(1) }] });
  expect(getTickLabels(spectrum).slice(0, 5)).toEqual(['1', '1,024', '2,048', '3,072', '4,096']);
  const scores = [{ name: 'a', mean: 0.99993, interval: [0.99992, 0.99996] }];
  const narrowOptions = { ...baseOptions, scores, width: 280 };
  expect(getTickLabels(drawScoreChart({ ...narrowOptions, unit: 'number' }))).toEqual([
    '0.99992',
    '0.99994',
    '0.99996',
  ]);
  expect(getTickLabels(drawScoreChart(narrowOptions))).toEqual(['99.992%', '99.994%', '99.996%']);
  const points = [1 / 30, 1].map((rate) => ({ rate, mean: 0.5 }));
  expect(getTickLabels(drawSweepChart({ ...baseOptions, series: [{ name: 'a', points }] })).slice(0, 2)).toEqual([
    '0.0333',
    '1',
  ]);
});

test('drawCurveChart and drawHeatMap downsample large inputs', () => {
  const values = Float64Array.from({ length: 1e6 }, (_, i) => 2 + Math.sin(i));
  expect(drawCurveChart({ ...baseOptions, series: [{ name: 'a', values }] }).outerHTML.length).toBeLessThan(20_000);
  expect(
    drawHeatMap({ ...baseOptions, matrix: { rows: 1000, cols: 1000, data: values } }).outerHTML.length,
  ).toBeLessThan(200_000);
});

test('createCellPaths encodes sign as hue and magnitude as opacity', () => {
  const [opaquePath, translucentPath, ...remainingPaths] = createCellPaths(
    { rows: 2, cols: 2, data: [2, 0, -1, 5] },
    2,
  );
  expect(opaquePath).toMatchObject({ path: 'M0 0h1v1h-1zM1 1h1v1h-1z', opacity: 1 });
  expect(translucentPath).toMatchObject({ path: 'M0 1h1v1h-1z', opacity: 0.5 });
  expect(translucentPath.fill).not.toBe(opaquePath.fill);
  expect(remainingPaths).toEqual([]);
});

test('formatNumber and formatPercent round to 3 significant digits', () => {
  const values = [0, 0.012345, -2.5, 328.4, 80_432, 999_999, 6.31e11, 1e-6, 0.0003, Infinity];
  expect(values.map(formatNumber).join(' ')).toBe('0 0.0123 −2.5 328 80,400 10⁶ 6.31×10¹¹ 10⁻⁶ 0.0003 ∞');
  expect(formatPercent(0.91549)).toBe('91.5%');
});
