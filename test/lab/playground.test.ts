import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { moons } from '../../src/datasets/index.ts';
import { Localizer } from '../../src/i18n/localizer.ts';
import { fit, Mlp, toRows } from '../../src/index.ts';
import { computeZeroContour } from '../../src/lab/sections/playground/contour.ts';
import { parsePoints, serializePoints } from '../../src/lab/sections/playground/drawn-points.ts';
import { createPlaygroundJobs } from '../../src/lab/sections/playground/jobs.ts';
import { describePlayground } from '../../src/lab/sections/playground/text.ts';
import { defaultSettings, fields, readSettings } from '../../src/lab/settings.ts';
import { matchError } from '../errors.ts';

const [english, chinese] = [new Localizer('en'), new Localizer('zh')];
const trainPlayground = (changes, epoch) =>
  createPlaygroundJobs().trainToEpoch({ settingsKey: '', settings: { ...defaultSettings, ...changes }, epoch });
const parsePathPoints = (path) =>
  Array.from(path.matchAll(/[ML]([\d.]+) ([\d.]+)/g), ([, x, y]) => [Number(x), Number(y)]);
const extractNumbers = (sentences) =>
  sentences
    .join(' ')
    .match(/\d+(\.\d+)?%?/g)
    ?.toSorted() ?? [];

test('trainToEpoch matches an Mlp trained on the distorted points', () => {
  const { train, test } = moons();
  const applyDistortion = ({ x }) => toRows(x).map(([sourceX, sourceY]) => [3 - sourceY, 3 + 5 * sourceX]);
  for (const { input, accuracies, trainingLosses } of trainPlayground({ angle: 90 }, 5).networks) {
    const preprocessor = fit(applyDistortion(train), input);
    const network = new Mlp({ layers: [2, 6, 4, 2], seed: 1 });
    network.train(preprocessor.transform(applyDistortion(train)), train.y, {
      epochs: 5,
      batchSize: 20,
      learningRate: 0.1,
    });
    expect(accuracies[5]).toBe(network.evaluate(preprocessor.transform(applyDistortion(test)), test.y).accuracy);
    expect(trainingLosses[5]).toBeCloseTo(
      network.evaluate(preprocessor.transform(applyDistortion(train)), train.y).loss,
      9,
    );
  }
});

test('trainToEpoch returns the same state regardless of earlier calls', () => {
  const { trainToEpoch } = createPlaygroundJobs();
  const settings = { ...defaultSettings, dropout: 0.1, normalization: 'batch' };
  const [, , , last] = [2, 9, 3, 7].map((epoch) => trainToEpoch({ settingsKey: '', settings, epoch }));
  expect(last).toEqual(trainPlayground(settings, 7));
});

test('computeZeroContour traces the zero level, which separates the drawn classes', () => {
  const signedDistances = Array.from(
    { length: 2500 },
    (_, index) => Math.hypot(2 * (index % 50) - 49, 2 * Math.floor(index / 50) - 49) - 30,
  );
  const points = parsePathPoints(computeZeroContour(signedDistances, 50));
  expect(points.length).toBeGreaterThan(200);
  for (const [x, y] of points) expect(Math.abs(Math.hypot(x - 50, y - 50) - 30)).toBeLessThan(0.1);

  const [, { boundary, probabilityMargin, unitOutputs }] = trainPlayground(
    { shape: 'drawn', drawn: 'a2020a8020b2060b8060', units: [] },
    300,
  ).visualizations;
  for (const [, y] of parsePathPoints(boundary)) expect(Math.abs(y - 40)).toBeLessThan(2);
  expect([probabilityMargin[0], probabilityMargin.at(-1), unitOutputs[1][0][0]].map(Math.round)).toEqual([-1, 1, -1]);
});

test('the drawn setting round-trips serialized points and rejects malformed text', () => {
  const points = [
    { label: 0, x: 0, y: 99 },
    { label: 1, x: 7, y: 50 },
  ];
  expect(parsePoints(readSettings(`drawn=${serializePoints(points)}`).settings.drawn)).toEqual(points);
  expect(readSettings('drawn=c1234').errors).toEqual([matchError('BAD_OPTION', 'invalidOption', { option: 'drawn' })]);
});

const createSettingArbitrary = (name) => fc.constantFrom(...(fields[name].choices ?? fields[name].stops));
const settingsArbitrary = fc.record({
  ...Object.fromEntries(
    'shape shift stretch inputA inputB features activation normalization dropout decay optimizer'
      .split(' ')
      .map((name) => [name, createSettingArbitrary(name)]),
  ),
  drawn: fc.constantFrom('a1010b9090', 'a5050b5050b5150', 'a1050a2050b8050', 'a1010a9090b1090b9010'),
  angle: fc.constantFrom(0, 45, -90),
  units: fc.constantFrom([], [1], [6, 4], [3, 3, 3, 3, 3, 3]),
  init: fc.constantFrom('xavier', 'he', 0, 0.01, 3),
  rate: fc.constantFrom(0.005, 0.1, 2, 1e6),
  batch: fc.constantFrom(20, 200),
});

test('describePlayground is consistent with the metrics for any settings, in both languages', async () => {
  const matchedPatterns = new Set();
  await fc.assert(
    fc.property(settingsArbitrary, fc.constantFrom(1, 12), (changes, epoch) => {
      const settings = { ...defaultSettings, ...changes };
      const snapshot = trainPlayground(changes, epoch);
      const sentences = describePlayground(snapshot, settings, english);
      const text = sentences.join(' ');
      const checkMatches = (pattern, checkMatch) => {
        for (const match of text.matchAll(pattern)) {
          matchedPatterns.add(pattern.source);
          checkMatch(...match.slice(1).map((part) => snapshot.networks['AB'.indexOf(part)] ?? Number(part)));
        }
      };
      const [a, b] = snapshot.networks;
      expect(text).not.toMatch(/NaN|undefined|–/);
      expect(extractNumbers(describePlayground(snapshot, settings, chinese))).toEqual(
        expect.arrayContaining(extractNumbers([`${text} ${epoch}`]).filter((numberText) => numberText.endsWith('%'))),
      );
      checkMatches(/is ([\d.]+)% for A .* and ([\d.]+)% for B/g, (...displayed) => {
        expect(displayed).toEqual([a, b].map(({ accuracies }) => expect.closeTo(100 * accuracies[epoch], 0.9)));
      });
      checkMatches(/([AB]) first reached 95% at epoch (\d+)/g, ({ accuracies }, firstEpoch) => {
        expect(accuracies[firstEpoch]).toBeGreaterThanOrEqual(0.95);
        expect(Math.max(...accuracies.slice(0, firstEpoch))).toBeLessThan(0.95);
      });
      checkMatches(/([AB]) has not reached/g, ({ accuracies }) => expect(Math.max(...accuracies)).toBeLessThan(0.95));
      checkMatches(/the same network/g, () => expect(a).toEqual(b));
      checkMatches(/only be straight/g, () => {
        for (const points of snapshot.visualizations.map(({ boundary = '' }) => parsePathPoints(boundary))) {
          const [[x0, y0] = [], [x1, y1] = []] = [points[0], points.at(-1)];
          for (const [x, y] of points) {
            expect(Math.abs((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0))).toBeLessThanOrEqual(20);
          }
        }
      });
      checkMatches(/stay alike/g, () => {
        for (const layer of snapshot.visualizations.flatMap(({ unitOutputs = [] }) => unitOutputs.slice(1))) {
          expect(layer).toEqual(layer.map(() => layer[0]));
        }
      });
    }),
    { numRuns: 150 },
  );
  expect(matchedPatterns.size).toBe(6);
});
