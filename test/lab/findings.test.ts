/** Generated result descriptions, including outcomes that the default seeds do not produce. */
import { expect, test } from 'vitest';
import { Localizer } from '../../src/i18n/localizer.ts';
import { glyphImages } from '../../src/lab/compute/images.ts';
import { describeCloud } from '../../src/lab/sections/cloud/text.ts';
import { describeRace } from '../../src/lab/sections/race/findings.ts';
import { createRaceJobs, diagnoseRace } from '../../src/lab/sections/race/jobs.ts';
import { describeSweep } from '../../src/lab/sections/sweep/text.ts';
import { defaultSettings, readSettings } from '../../src/lab/settings.ts';

const [en, zh] = [new Localizer('en'), new Localizer('zh')];

test('describeSweep reports a diverged entry as neither a tie nor the best rate', () => {
  const createEntry = (method, learningRate, mean, verdict, diverged = 0) => ({
    method,
    learningRate,
    verdict,
    accuracy: { mean, diverged },
  });
  const entries = [
    createEntry('none', 0.1, 0.7, 'same'),
    createEntry('zca', 0.1, 0.8, 'unclear'),
    createEntry('none', 2, 0.9, 'same'),
    createEntry('zca', 2, 0.99, 'diverged', 1),
  ];
  expect(describeSweep(entries, en)).toEqual([
    'Against raw input, ZCA is too close to call at 0.1; not comparable, since training diverged, at 2.',
    'Each at its own best learning rate: Raw 90.0%, ZCA 80.0%.',
  ]);
  expect(describeSweep(entries, zh)[0]).toMatch(/0\.1 时难分高下.*2 时因训练发散/);
});

test('describeCloud reports an increase in the condition number', () => {
  const result = {
    conditionNumber: 9,
    rawConditionNumber: 4,
    conditionNumberWithBias: 9,
    rawConditionNumberWithBias: 12,
    steps: 16,
    rawSteps: 20,
  };
  expect(describeCloud(result, 'max-abs', en)[1]).toMatch(
    /rises from 4 to 9.*falls from 12 to 9.*16 steps, against 20/,
  );
  expect(describeCloud(result, 'max-abs', zh)[1]).toContain('从 4 升到 9');
});

test.each([
  ['skew=25&lanes=none', 600, /feature scale costs Raw \d\d\.\d percentage points.*saturated.*Standardize the input/s],
  ['activation=sigmoid&lanes=none', 100, /gradient vanishes.*a quarter of it\. Use tanh/],
  ['components=1&lanes=pca-whiten', 300, /Too few principal components.*only \d\d% of the variance\. Set k to 32/],
  ['lanes=standardize,zca', 800, /ZCA is .* behind.*overfits.*amplifies noise/],
  ['activation=relu&rate=2&skew=100&lanes=none', 30, /rose from .* to 266.*never activate.*Lower the learning rate/],
  ['lanes=none,standardize', 100, /Raw and Standardized: Still learning/],
  ['activation=relu&rate=2&skew=25&lanes=none', 100, /100% of the units never activate.*Lower the learning rate/],
  ['activation=linear&rate=50&skew=100&lanes=none', 50, /^Raw: Training diverged.*Lower the learning rate/],
])('describeRace reports the cause of the result for %s', async (query, step, expectedPattern) => {
  const settings = { ...defaultSettings, ...readSettings(query).settings, step };
  const { startRace, advanceRace, getRaceEvidence } = createRaceJobs();
  startRace({ images: glyphImages, settings });
  const standings = advanceRace(step);
  const request = { images: glyphImages, settings, evidence: getRaceEvidence(step) };
  const result = { step, standings, diagnoses: await diagnoseRace(request, { signal: new AbortController().signal }) };
  const [english, chinese] = [en, zh].map((localizer) => describeRace(result, settings, localizer).join('\n'));
  expect(english).toMatch(expectedPattern);
  const extractNumbers = (text) => text.match(/\d+\.\d+/g)?.sort();
  expect(extractNumbers(chinese)).toEqual(extractNumbers(english));
  expect(english + chinese).not.toMatch(/NaN|undefined|false/);
});
