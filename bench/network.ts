/**
 * Times a training step with each normalization, dropout and optimizer, relative to the base configuration. Given the
 * entry point of another build, such as an earlier release, it also times that build's base configurations.
 * Usage: node bench/network.ts [OTHER/dist/index.js]
 */
import { pathToFileURL } from 'node:url';
import * as current from '../src/index.ts';
import { Random } from '../src/runtime/random.ts';
import { formatDuration, formatRatio, NOT_RUN, printTable } from './report.ts';

type Library = Pick<typeof current, 'Mlp' | 'configure'>;
type Settings = Partial<current.MlpOptions & current.TrainOptions>;

const REPEAT_COUNT = 15;
const ROW_COUNT = 400;
const ADAM_SETTINGS = { activation: 'relu', optimizer: 'adam' } as const;

const networks: Record<string, Settings & { layers: readonly number[]; steps: number }> = {
  "the lesson's, 64-32-16-10": { layers: [64, 32, 16, 10], steps: 60 },
  'the same, batches of 32': { layers: [64, 32, 16, 10], batchSize: 32, steps: 600 },
  '20-64-32-2, ReLU, Adam, batches of 32': { layers: [20, 64, 32, 2], ...ADAM_SETTINGS, batchSize: 32, steps: 600 },
  '784-128-10, ReLU, Adam, batches of 128': { layers: [784, 128, 10], ...ADAM_SETTINGS, batchSize: 128, steps: 10 },
};

const variants: Record<string, Settings> = {
  'batch norm': { normalization: 'batch' },
  'layer norm': { normalization: 'layer' },
  dropout: { dropout: 0.2 },
  RMSProp: { optimizer: 'rmsprop' },
};

/** Returns a function that trains a new network and returns the milliseconds per step. */
function createStepTimer(
  { Mlp }: Library,
  settings: Settings & { layers: readonly number[]; steps: number },
): () => number {
  const { steps, batchSize, optimizer, ...options } = settings;
  const random = new Random(1);
  const [cols] = options.layers;
  const x = { rows: ROW_COUNT, cols, data: new Float64Array(ROW_COUNT * cols).map(() => random.nextNormal()) };
  const y = Int32Array.from({ length: ROW_COUNT }, (_, i) => i % 2);
  return () => {
    const net = new Mlp(options);
    const startTime = performance.now();
    net.train(x, y, { steps, batchSize, optimizer, learningRate: 0.001 });
    return (performance.now() - startTime) / steps;
  };
}

const otherBuild: Library | undefined = process.argv[2] && (await import(pathToFileURL(process.argv[2]).href));

for (const threads of [1, 2]) {
  for (const library of [current, otherBuild]) library?.configure({ threads });
  const rows = Object.entries(networks).map(([name, baseSettings]) => {
    const stepTimers = [{}, ...Object.values(variants)].map((variant) =>
      createStepTimer(current, { ...baseSettings, ...variant }),
    );
    if (otherBuild) stepTimers.push(createStepTimer(otherBuild, baseSettings));
    // Interleave the repetitions, so that transient system load affects every variant equally.
    const repetitions = Array.from({ length: REPEAT_COUNT }, () => stepTimers.map((measureStep) => measureStep()));
    const [baseTime, ...variantTimes] = stepTimers.map((_, index) =>
      Math.min(...repetitions.map((times) => times[index])),
    );
    return [
      name,
      formatDuration(baseTime),
      ...variantTimes.map((time) => formatRatio(time / baseTime)),
      ...(otherBuild ? [] : [NOT_RUN]),
    ];
  });
  const header = ['network', 'a plain step', ...Object.keys(variants), 'the other build'];
  printTable(`Training steps on ${threads} thread${threads > 1 ? 's' : ''}`, header, rows);
}
