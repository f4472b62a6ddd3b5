/** Follows the advice of each diagnosis over a grid of settings, and checks that the run improves. */
import { describe, expect, test } from 'vitest';
import { glyphs } from '../../src/datasets/index.ts';
import { Localizer } from '../../src/i18n/localizer.ts';
import { toRows } from '../../src/index.ts';
import { glyphImages, readImages } from '../../src/lab/compute/images.ts';
import { describeDiagnosis } from '../../src/lab/diagnosis/text.ts';
import { compareNormalizations } from '../../src/lab/sections/layers/jobs.ts';
import { describeComparisons } from '../../src/lab/sections/layers/text.ts';
import { createPlaygroundJobs, diagnosePlayground } from '../../src/lab/sections/playground/jobs.ts';
import { createRaceJobs, diagnoseRace } from '../../src/lab/sections/race/jobs.ts';
import { defaultSettings } from '../../src/lab/settings.ts';

const jobContext = { signal: new AbortController().signal, reportProgress() {} };
const [english, chinese] = [new Localizer('en'), new Localizer('zh')];
const { x, y } = glyphs({ seed: 1 }).train;
/** 50 training images, which keeps the grid quick. */
const fewImages = readImages({ images: toRows(x).slice(0, 150), labels: y.slice(0, 150) });

/** Returns every combination of the values in `axes`. */
const expandGrid = (axes) =>
  Object.entries(axes).reduce(
    (points, [name, values]) => points.flatMap((point) => values.map((value) => ({ ...point, [name]: value }))),
    [{}],
  );

/** Trains one network as the race does. `loss` is Infinity after divergence. */
function runRace({ input = 'none', duration, images = fewImages, ...changes }) {
  const settings = { ...defaultSettings, ...changes, lanes: [input], step: duration };
  const { startRace, advanceRace, getRaceEvidence } = createRaceJobs();
  startRace({ images, settings });
  const [{ loss, failure }] = advanceRace(duration);
  const diagnose = async () =>
    (await diagnoseRace({ images, settings, evidence: getRaceEvidence(duration) }, jobContext))[0];
  return { loss: failure === 'diverged' ? Infinity : loss, failure, settings, diagnose };
}

function runPlayground({ input = 'none', duration, ...changes }) {
  const settings = { ...defaultSettings, ...changes, inputA: input, inputB: input, epoch: duration };
  const { networks, evidence } = createPlaygroundJobs().trainToEpoch({ settingsKey: '', settings, epoch: duration });
  const diagnose = async () => (await diagnosePlayground({ settings, evidence }, jobContext))[0];
  return { loss: networks[0].diverged ? Infinity : networks[0].trainingLosses.at(-1), settings, diagnose };
}

function applyAdvice(point, { remedy }) {
  if (!remedy) return { ...point, duration: 2 * point.duration };
  const { standardize, ...changes } = remedy;
  return { ...point, ...changes, ...(standardize && { input: 'standardize' }) };
}

const ACTIVATIONS = ['tanh', 'relu', 'sigmoid', 'linear'];
const COMMON_CAUSES = ['dead-units', 'diverged', 'rate-too-high', 'saturated', 'still-learning', 'vanishing-gradient'];

test.each([
  {
    section: 'race',
    runSection: runRace,
    grid: [
      ...expandGrid({
        activation: ACTIVATIONS,
        rate: [0.02, 0.1, 2],
        skew: [1, 25],
        optimizer: ['sgd', 'adam'],
        duration: [150],
      }),
      ...expandGrid({ input: ['pca-whiten'], components: [1, 3], rate: [0.1, 0.5], duration: [150] }),
    ],
    causes: [...COMMON_CAUSES, 'too-few-components'],
    poorLoss: 2.2,
  },
  {
    section: 'playground',
    runSection: runPlayground,
    grid: expandGrid({
      activation: ACTIVATIONS,
      rate: [0.1, 2],
      init: ['xavier', 0.01, 3],
      input: ['none', 'zca'],
      duration: [40],
    }),
    causes: COMMON_CAUSES,
    poorLoss: 0.66,
  },
])(
  'in $section, every poor run gets advice, and all advice lowers the loss',
  async ({ runSection, grid, causes, poorLoss }) => {
    const seenCauses = new Set();
    for (const point of grid) {
      const { loss, settings, diagnose } = runSection(point);
      const diagnosis = await diagnose();
      const label = JSON.stringify({ ...point, loss, diagnosis });
      if (!diagnosis) {
        expect.soft(loss, label).toBeLessThan(poorLoss);
        continue;
      }
      seenCauses.add(diagnosis.cause);
      const improvedLoss = runSection(applyAdvice(point, diagnosis)).loss;
      expect.soft(improvedLoss, label).toBeLessThan(loss);
      if (diagnosis.remedy) expect.soft(diagnosis.remedyLoss, label).toBe(improvedLoss);
      const [englishText, chineseText] = [english, chinese].map((localizer) =>
        describeDiagnosis('A', diagnosis, settings, localizer),
      );
      expect(englishText + chineseText).not.toMatch(/NaN|undefined|false|–/);
      expect(chineseText.match(/\d[\d.,]*\d/g)).toEqual(englishText.match(/\d[\d.,]*\d/g));
    }
    expect([...seenCauses].sort()).toEqual(causes.toSorted());
  },
);

describe('causes', () => {
  test.each(expandGrid({ activation: ['tanh', 'relu'], input: ['none', 'zca'] }))(
    'on spirals at learning rate 2, the loss rose and the rate must be lowered: %j',
    async (point) => {
      const { settings, diagnose } = runPlayground({ ...point, shape: 'spirals', rate: 2, duration: 300 });
      expect(describeDiagnosis('A', await diagnose(), settings, english)).toMatch(
        /^A: The loss rose.*Lower the learning rate/,
      );
    },
  );

  test.each([100, 150])('a slow run that later converges has not failed at step %i', async (duration) => {
    const { failure, diagnose } = runRace({ images: glyphImages, duration });
    expect([failure, (await diagnose()).cause]).toEqual([null, 'still-learning']);
  });

  test('a converged run has no diagnosis', async () => {
    expect(await runPlayground({ input: 'zca', duration: 100 }).diagnose()).toBeNull();
  });

  test('the layers section counts diverged runs, and its advice prevents the divergence', async () => {
    const settings = { ...defaultSettings, activation: 'relu', init: 1, seeds: 2 };
    const comparisons = await compareNormalizations({ images: fewImages, settings }, jobContext);
    const divergedCount = comparisons.reduce((count, { accuracy }) => count + accuracy.diverged, 0);
    expect(describeComparisons(comparisons, 10, settings, english).join(' ')).toContain(
      `diverged in ${divergedCount} of 18 runs`,
    );
    const { remedy } = comparisons[3].diagnosis;
    expect(remedy).toEqual({ init: 'he' });
    const improved = await compareNormalizations(
      { images: fewImages, settings: { ...settings, ...remedy } },
      jobContext,
    );
    expect(improved[3].accuracy).toMatchObject({ diverged: 0 });
  });
});
