/** Compares the results of each lab section with those of the library in Node. */
import { describe, expect, test } from 'vitest';
import { glyphs, skew } from '../../src/datasets/index.ts';
import { covariance, diagnose, fit, Mlp, runExperiment, toRows } from '../../src/index.ts';
import { runLesson } from '../../src/lesson/index.ts';
import { computeMaxStepCount } from '../lab/convergence-bound.ts';
import {
  checkRadio,
  clickButton,
  embedLab,
  getEvents,
  getText,
  SET_BAR_IMAGES_SCRIPT,
  scaledBarImages,
  waitForResult,
  waitUntil,
} from './lab.ts';

const REPRODUCIBLE = { reproducible: true };
const whitening = { epsilon: 1e-6, ddof: 0, unitRms: true };
const formatPercent = (fraction) => `${(100 * fraction).toFixed(1)}%`;
const createElementCounter = (page, selector) => () => page.locator(selector).count();

describe('cloud section', () => {
  const CLOUD_SECTION_HTML = '<sphering-lab section="cloud"></sphering-lab>';
  const getDrawnPoints = async (page) => {
    const paths = await page
      .locator('.points')
      .evaluateAll((elements) => elements.map((path) => path.getAttribute('d')));
    return Array.from(paths.join('').matchAll(/M(\S+) (\S+?)h0/g), ([, x, y]) => [Number(x), Number(y)]);
  };

  test('plots the output of each method and converges within the theoretical step bound', async () => {
    const { page, errors } = await embedLab(CLOUD_SECTION_HTML, { reducedMotion: 'reduce' });
    expect((await waitForResult(page, 'cloud')).conditionNumber).toBeCloseTo((1.2 / 0.3) ** 2, 9);
    const rawPoints = await getDrawnPoints(page);
    const stages = {
      Centre: 'center',
      Scale: 'max-abs',
      Standardize: 'standardize',
      PCA: 'pca',
      Whiten: 'pca-whiten',
      ZCA: 'zca',
    };
    for (const [name, stage] of Object.entries(stages)) {
      await checkRadio(page, name);
      const { conditionNumber, conditionNumberWithBias, steps } = await waitForResult(page, 'cloud', { stage });
      const transformed = fit(rawPoints, stage).transform(rawPoints);
      // The sign of a principal axis is arbitrary.
      const normalizeSign = stage.startsWith('pca') ? Math.abs : Number;
      expect((await getDrawnPoints(page)).flat().map(normalizeSign)).toEqual(
        Array.from(transformed.data, (value) => expect.closeTo(normalizeSign(value), 9)),
      );
      expect(conditionNumber).toBeCloseTo(diagnose(transformed).conditionNumber, 9);
      expect(conditionNumberWithBias).toBeCloseTo(diagnose(transformed).conditionNumberWithBias, 9);
      expect(steps).toBeLessThanOrEqual(computeMaxStepCount(conditionNumberWithBias));
    }
    expect(await getText(page, '.findings')).toMatch(/falls from 16 to 1,.*Gradient descent takes a single step/);

    await checkRadio(page, 'Keep one');
    expect((await waitForResult(page, 'cloud', { stage: 'keep-one' })).lossLeft).toBeGreaterThan(0.5);
    expect((await getDrawnPoints(page)).every(([, y]) => y === 0)).toBe(true);
    expect(errors).toEqual([]);
  });

  test('reports that centering reduces the step count without changing the condition number', async () => {
    const { page } = await embedLab(CLOUD_SECTION_HTML);
    await checkRadio(page, 'Centre');
    await waitUntil(() => getText(page, '.findings')).toContain(
      'stays at 16, and with the bias it falls from 35.4 to 16. Gradient descent takes 28 steps, against 61 on raw data.',
    );
  });

  test('animates the transition between methods and ends at the target position', async () => {
    const { page } = await embedLab(CLOUD_SECTION_HTML);
    const getMeanX = async () =>
      (await getDrawnPoints(page)).reduce((sum, [x], _, points) => sum + x / points.length, 0);
    await waitForResult(page, 'cloud');
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(60_000);
    await page.getByRole('radio', { name: 'Centre' }).dispatchEvent('change');
    await waitForResult(page, 'cloud', { stage: 'center' });
    await page.clock.runFor(400);
    expect(await getMeanX()).toBeCloseTo(0.45, 1);
    await page.clock.runFor(600);
    expect(await getMeanX()).toBeCloseTo(0, 9);
  });

  test.each([1200, 375])('changes length and tilt when a handle is dragged at %i px', async (width) => {
    const { page } = await embedLab(CLOUD_SECTION_HTML, { viewport: { width, height: 1600 } });
    await page.locator('.handle').first().hover();
    const box = await page.locator('.plane svg').first().boundingBox();
    await page.mouse.down();
    // Moves to 3 units above the cloud's center, on axes that span [-4, 4].
    await page.mouse.move(box.x + (box.width * (4 + 0.9)) / 8, box.y + (box.height * (4 - 3.6)) / 8);
    await page.mouse.up();
    expect((await waitForResult(page, 'cloud', { length: 1.5, tilt: 90 })).conditionNumber).toBeCloseTo(25, 9);
  });

  test('standardizing gives condition number 1 at 0° and has no effect at 45°', async () => {
    const { page } = await embedLab(CLOUD_SECTION_HTML);
    await clickButton(page, 'Standardize it at 0°');
    expect((await waitForResult(page, 'cloud', { tilt: 0 })).conditionNumber).toBeCloseTo(1, 9);
    await clickButton(page, 'Standardize it at 45°');
    await waitUntil(() => getText(page, '.findings')).toContain('stays at 16');
  });
});

test('the pixels section matches fit, diagnose and covariance on the glyphs', async () => {
  const { page, errors } = await embedLab('<sphering-lab section="pixels" seed="2"></sphering-lab>');
  const { x } = glyphs({ seed: 2 }).train;
  const whitened = fit(x, { method: 'zca', epsilon: 1e-6 }, REPRODUCIBLE).transform(x);
  const initialResult = await waitForResult(page, 'pixels');
  expect(initialResult.before.conditionNumber).toBe(diagnose(x, REPRODUCIBLE).conditionNumber);
  expect(initialResult.after.covariance).toEqual(covariance(whitened, REPRODUCIBLE));
  expect(toRows(initialResult.gallery.zca)).toEqual(toRows(whitened).slice(0, 10));
  await waitUntil(createElementCounter(page, '.chart')).toBe(3);

  await page.getByRole('slider', { name: 'Feature scale' }).fill('4');
  await page.getByRole('slider', { name: 'Epsilon' }).fill('5');
  await page.getByRole('slider', { name: 'Components' }).fill('10');
  await checkRadio(page, /^PCA-whitened/);
  const updatedResult = await waitForResult(page, 'pixels', {
    skew: 25,
    epsilon: 0.01,
    components: 10,
    method: 'pca-whiten',
  });
  const reduced = fit(skew(x), { method: 'pca-whiten', epsilon: 0.01, components: 10 }, REPRODUCIBLE);
  expect(updatedResult.after.eigenvalues).toEqual(diagnose(reduced.transform(skew(x)), REPRODUCIBLE).eigenvalues);
  expect(toRows(updatedResult.leadingEigenvectors)).toEqual(
    toRows(fit(skew(x), 'pca', REPRODUCIBLE).steps[0].components).slice(0, 8),
  );
  const { eigenvalues } = diagnose(skew(x));
  const sumValues = (values) => values.reduce((sum, value) => sum + value);
  expect(await getText(page, '.findings')).toContain(
    formatPercent(sumValues(eigenvalues.slice(0, 10)) / sumValues(eigenvalues)),
  );
  expect(errors).toEqual([]);
});

test('the pixels section does not round a partial variance up to 100%', async () => {
  const { page } = await embedLab('<sphering-lab section="pixels" settings="skew=100"></sphering-lab>');
  await waitUntil(() => getText(page, '.findings')).toContain('hold >99.9% of the variance');
});

test('the pixels section applies each method without additional rescaling', async () => {
  const { page } = await embedLab('<sphering-lab section="pixels" settings="epsilon=1"></sphering-lab>');
  const { before, after } = await waitForResult(page, 'pixels');
  expect(after.eigenvalues[0]).toBeCloseTo(before.eigenvalues[0] / (before.eigenvalues[0] + 1), 12);
  expect(after.eigenvalues[0]).toBeCloseTo(0.68, 2);
  await checkRadio(page, /^Standardized/);
  await waitUntil(() => getText(page, '.readouts')).toMatch(/Diagonal\s+1\.0000\s/);
});

describe('race section', () => {
  function computeExpectedMetrics(step, steps, factor = 1) {
    const { train, test } = glyphs({ seed: 1 });
    const preprocessor = fit(skew(train.x, { factor }), step, REPRODUCIBLE);
    const [x, testX] = [train, test].map((part) => preprocessor.transform(skew(part.x, { factor })));
    const network = new Mlp({ layers: [x.cols, 32, 16, 10], init: 0.1, seed: 1, ...REPRODUCIBLE });
    network.train(x, train.y, { steps, learningRate: 0.1 });
    const [{ data }] = network.activations(x);
    const saturated = data.filter((output) => Math.abs(output) > 0.99).length / data.length;
    return { loss: network.evaluate(x, train.y).loss, accuracy: network.evaluate(testX, test.y).accuracy, saturated };
  }

  test('steps, plays, pauses and resets with results that are bit-identical to Node', async () => {
    const { page, errors } = await embedLab('<sphering-lab section="race"></sphering-lab>');
    const getDisplayedStep = async () => Number((await getText(page, '.playback b')).replace(',', ''));
    await clickButton(page, 'Take ten steps');
    await clickButton(page, 'Take ten steps');
    const steps = [
      'none',
      'standardize',
      { method: 'pca-whiten', components: 32, ...whitening },
      { method: 'zca', ...whitening },
    ];
    expect((await waitForResult(page, 'race', { step: 20 })).standings).toMatchObject(
      steps.map((step) => computeExpectedMetrics(step, 20)),
    );

    // Pauses from inside the page, so that test latency cannot let the race finish first.
    await page.locator('.playback').evaluate((playbackControls) => {
      new MutationObserver((_, observer) => {
        if (Number(playbackControls.querySelector('b').textContent) < 60) return;
        observer.disconnect();
        playbackControls.querySelector('[aria-label=Pause]').click();
      }).observe(playbackControls, { subtree: true, characterData: true });
    });
    await clickButton(page, 'Play');
    const pausedResult = await waitForResult(page, 'race', { step: 60 });
    expect(pausedResult.standings[0]).toMatchObject(computeExpectedMetrics('none', 60));
    expect(await getDisplayedStep()).toBe(60);
    expect(await getText(page, '.headline dd')).toBe(
      pausedResult.standings.map(({ accuracy }) => formatPercent(accuracy)).join('\n'),
    );
    expect(await getText(page, '.findings')).toContain(
      formatPercent(Math.max(...pausedResult.standings.map(({ accuracy }) => accuracy))),
    );

    await clickButton(page, 'Reset');
    await waitUntil(getDisplayedStep).toBe(0);
    expect(errors).toEqual([]);
  });

  test('saturates on skewed raw input but not on standardized input', async () => {
    const { page } = await embedLab('<sphering-lab section="race" settings="skew=25&step=50"></sphering-lab>');
    const [raw, standardized] = (await waitForResult(page, 'race')).standings;
    expect(raw).toMatchObject(computeExpectedMetrics('none', 50, 25));
    expect(raw.saturated).toBeGreaterThan(0.5);
    expect(standardized.saturated).toBeLessThan(0.01);
  });

  test('reports a failed run with its cause and a fix, and plots the loss spike', async () => {
    const { page } = await embedLab(
      '<sphering-lab section="race" settings="activation=relu&rate=2&skew=100&step=30"></sphering-lab>',
    );
    const [raw] = (await waitForResult(page, 'race')).standings;
    expect(raw).toMatchObject({ failure: 'collapsed', dead: 1, peak: { step: 1 } });
    expect(await getText(page, '.lane:first-child')).toMatch(/Collapsed.*Dead units\s+100%/s);
    expect(await getText(page, '.findings')).toMatch(
      /Raw: The loss rose from \S+ to 266.*100% of the units never activate.*Lower the learning rate/,
    );
    await waitUntil(() => page.locator('.chart').first().textContent()).toContain('1,000');
  });

  test('does not mark a slow run as failed, and its differences match the displayed accuracies', async () => {
    const { page } = await embedLab('<sphering-lab section="race" settings="step=100"></sphering-lab>');
    await waitForResult(page, 'race');
    expect(await page.locator('.flag').count()).toBe(0);
    const findings = await getText(page, '.findings');
    expect(findings).toMatch(/Raw.*: Still learning/);
    const accuracies = (await page.locator('.headline dd').allInnerTexts()).map(Number.parseFloat);
    expect(findings).toContain(
      `Raw is ${(Math.max(...accuracies) - accuracies[0]).toFixed(1)} percentage points behind`,
    );
  });

  test('stops when every run has diverged', async () => {
    const settings = 'activation=linear&rate=50&lanes=none&step=1500';
    const { page } = await embedLab(`<sphering-lab section="race" settings="${settings}"></sphering-lab>`);
    expect((await waitForResult(page, 'race')).step).toBeLessThan(50);
    expect(await getText(page, '.findings')).toMatch(/Training diverged.*Lower the learning rate to 0\.1/);
  });

  test('applies and displays host-supplied rate, lanes, layers and optimizer', async () => {
    const settings = 'rate=0.01&lanes=center,pca-whiten&layers=12,7&optimizer=adam&components=8&step=25';
    const { page, errors } = await embedLab(`<sphering-lab section="race" settings="${settings}"></sphering-lab>`);
    const { step, standings } = await waitForResult(page, 'race');
    const { x, y } = glyphs({ seed: 1 }).train;
    const centred = fit(x, 'center', REPRODUCIBLE).transform(x);
    const network = new Mlp({ layers: [64, 12, 7, 10], init: 0.1, seed: 1, ...REPRODUCIBLE });
    network.train(centred, y, { steps: 25, learningRate: 0.01, optimizer: 'adam' });
    expect([step, standings.length, standings[0].loss]).toEqual([25, 2, network.evaluate(centred, y).loss]);
    expect(await getText(page, '.control, .lane h3')).toMatch(/Learning rate\s+0\.01.*Components, k\s+8.*k = 8/s);
    expect(await page.getByRole('textbox', { name: 'Hidden layer widths' }).inputValue()).toBe('12, 7');
    expect(await page.getByRole('combobox', { name: 'Optimizer' }).inputValue()).toBe('adam');
    expect(errors).toEqual([]);
  });

  test('reproduces the same result when replayed after the last step', async () => {
    const { page } = await embedLab('<sphering-lab section="race" settings="step=1500"></sphering-lab>', {
      script: SET_BAR_IMAGES_SCRIPT,
    });
    const getResults = async () => (await getEvents(page, 'result')).map(({ result }) => result);
    expect((await waitForResult(page, 'race')).step).toBe(1500);
    await clickButton(page, 'Play');
    await waitUntil(getResults).toHaveLength(2);
    const [first, second] = await getResults();
    expect(second).toEqual(first);
  });
});

test('the sweep section matches the scores and intervals of runExperiment', async () => {
  const { page, errors } = await embedLab('<sphering-lab section="sweep" settings="seeds=3"></sphering-lab>');
  const { entries } = await waitForResult(page, 'sweep');
  const { cells } = await runExperiment({
    data: (seed) => glyphs({ seed }),
    preprocess: ['none', { method: 'zca', ...whitening }],
    learningRates: [0.02],
    seeds: [1, 2, 3],
    hidden: [32, 16],
    init: 0.1,
    steps: 800,
    ...REPRODUCIBLE,
  });
  expect(entries).toHaveLength(12);
  const [raw, zca] = cells.map(({ score: { mean, sd, interval } }) => ({ mean, sd, interval }));
  expect(entries[0].accuracy).toMatchObject(raw);
  expect(entries[2]).toMatchObject({
    method: 'zca',
    accuracy: zca,
    interval: cells[1].versusFirst.interval,
  });
  expect(await getText(page, 'tbody tr:first-child')).toContain(formatPercent(cells[0].score.mean));
  expect(await getText(page, '.findings')).toMatch(/ZCA is ahead at 0\.02;.* behind at .*2/);
  await waitUntil(createElementCounter(page, '.chart circle')).toBe(12);

  await clickButton(page, 'Try new seeds');
  await clickButton(page, 'Stop');
  await waitUntil(() => page.workers()).toEqual([]);
  expect((await getEvents(page, 'change')).at(-1).settings.seed).toBe(4);
  expect(await getText(page, '.run')).toBe('Run');
  expect(errors).toEqual([]);
});

describe('traps section', () => {
  const TRAPS_SECTION_HTML = '<sphering-lab section="traps" settings="seeds=3"></sphering-lab>';

  test('reports the accuracy lost by dividing by std + 1e-8 for tanh and ReLU', async () => {
    const { page } = await embedLab(TRAPS_SECTION_HTML);
    const { deadPixelTrap } = await waitForResult(page, 'traps');
    expect(deadPixelTrap).toEqual((await runLesson({ seeds: 3, rounds: ['deadPixelTrap'] })).deadPixelTrap);
    expect(await getText(page, '.findings')).toMatch(
      /8 pixels.*10⁸.*tanh: the mistake clearly lowers.*ReLU: the mistake clearly lowers/s,
    );
    await waitUntil(() => page.locator('.chart').textContent()).toContain(
      formatPercent(deadPixelTrap.relu.baseline.mean),
    );
  });

  test('matches runLesson for the leak and wrong-end pitfalls on custom images', async () => {
    const { page, errors } = await embedLab(TRAPS_SECTION_HTML, { script: SET_BAR_IMAGES_SCRIPT });
    const expected = await runLesson({ data: scaledBarImages, seeds: 3, rounds: ['leakTrap', 'spectrumTrap'] });
    await checkRadio(page, 'Fitting on the test set');
    expect((await waitForResult(page, 'traps', { trap: 'leak' })).leakTrap).toEqual(expected.leakTrap);
    await checkRadio(page, 'Keeping the wrong components');
    expect((await waitForResult(page, 'traps', { trap: 'wrong-end' })).spectrumTrap).toEqual(expected.spectrumTrap);
    expect(errors).toEqual([]);
  });
});

test('the speed section displays the ratios of its measured times', async () => {
  const { page, errors } = await embedLab('<sphering-lab section="speed"></sphering-lab>');
  await clickButton(page, 'Measure');
  const { timings } = await waitForResult(page, 'speed');
  expect(timings.map(({ name }) => name)).toEqual(['matmul', 'eigen', 'whiten', 'train']);
  expect(timings.every(({ engine, baseline }) => engine > 0 && Number.isFinite(engine + baseline))).toBe(true);
  expect(await getText(page, '.benchmark > b')).toBe(
    timings.map(({ engine, baseline }) => `${(baseline / engine).toFixed(1)}×`).join('\n'),
  );
  expect(errors).toEqual([]);
});
