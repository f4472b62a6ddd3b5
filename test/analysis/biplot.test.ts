import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { type Biplot, type Inspection, inspect } from '../../src/analysis/index.ts';
import { drawChart } from '../../src/charts/index.ts';
import { createInspectionSections, type Figure, MessageContext } from '../../src/report/index.ts';
import { openFixtureTable, sampleNormal } from './tables.ts';

function drawBiplot(inspection: Inspection): HTMLElement {
  const [block] = createInspectionSections(inspection, new MessageContext('en')).components.blocks;
  const [{ chart }] = (block as { figures: Figure[] }).figures;
  return drawChart(chart, { document: parseHTML('<html></html>').document, description: 'biplot' });
}
const listLegend = (chart: HTMLElement) =>
  [...chart.querySelectorAll('.chart-legend > span')].map((e) => e.textContent);
const countPoints = (chart: HTMLElement) => String(chart.lastElementChild?.innerHTML).match(/h\.01/g)?.length;

test('the biplot of wine matches scikit-learn', async () => {
  const inspection = await inspect(await openFixtureTable('wine', 'cultivar'));
  const { explainedVarianceRatio, scores, loadings } = inspection.biplot as Biplot;
  // PCA(2) after StandardScaler, whose ddof of 0 makes the scores larger by √(178/177).
  expect(explainedVarianceRatio).toEqual([expect.closeTo(0.36198848, 7), expect.closeTo(0.1920749, 7)]);
  expect(scores[0].map((score) => Math.abs(score) * Math.sqrt(178 / 177))).toEqual([
    expect.closeTo(3.31675081, 7),
    expect.closeTo(1.44346263, 7),
  ]);
  expect(loadings[0].column).toBe('flavanoids');
  expect(loadings[0].values[0]).toBeCloseTo(0.91747, 5);
  const chart = drawBiplot(inspection);
  expect(listLegend(chart)).toEqual(inspection.label?.classes.map(({ name }) => name));
  expect(countPoints(chart)).toBe(178);
  expect(chart.textContent).toContain('flavanoids');
});

test('a large sorted table is sampled uniformly, and each point keeps its label', async () => {
  const noise = sampleNormal(6000, 1);
  const records = noise.map((value, i) => {
    const offset = i < 3000 ? -20 : 20;
    return { a: offset + value, b: i % 50 ? offset + noise[5999 - i] : null, side: offset < 0 ? 'low' : 'high' };
  });
  const { scores, labels } = (await inspect(records, { label: 'side' })).biplot as Biplot;
  expect(scores.length).toBeGreaterThan(1900);
  expect(scores.length).toBeLessThanOrEqual(2000);
  expect(labels).toEqual(scores.map(([x]) => (x < 0 ? 'low' : 'high')));
  expect(scores.filter(([x]) => x < 0).length / scores.length).toBeCloseTo(0.5, 1);
});

test('a regression target is coloured by quartile, and classes beyond the palette share one series', async () => {
  const x = sampleNormal(200, 2).map((value, i) => [value, Math.sin(i)]);
  const regression = drawBiplot(await inspect({ x, y: x.map((_, i) => i + 0.5) }));
  expect(listLegend(regression)).toHaveLength(4);
  const classes = drawBiplot(await inspect({ x, y: x.map((_, i) => `class ${i % 20}`) }));
  expect(listLegend(classes)).toHaveLength(15);
  for (const chart of [regression, classes]) {
    expect(countPoints(chart)).toBe(200);
    expect(chart.innerHTML).not.toMatch(/NaN|Infinity/);
  }
});

test('data of rank 1 has no biplot', async () => {
  expect((await inspect(sampleNormal(20, 3).map((value) => [value, 2 * value]))).biplot).toBeNull();
});
