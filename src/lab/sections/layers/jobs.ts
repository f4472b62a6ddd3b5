import { fit, type LayerReading, Mlp, runExperiment } from '../../../index.ts';
import { type Contrast, contrast, type LessonSplit, lessonProtocol } from '../../../lesson/index.ts';
import { NORMALIZATIONS } from '../../../nn/options.ts';
import type { ImageDataset } from '../../compute/images.ts';
import { createSkewedSplit } from '../../compute/inputs.ts';
import { type JobContext, REPRODUCIBLE } from '../../compute/job-context.ts';
import { type Diagnosis, diagnoseTraining } from '../../diagnosis/diagnose-training.ts';
import { TrainingMonitor } from '../../diagnosis/training-monitor.ts';
import type { Settings } from '../../settings.ts';
import { COMPARED_METHODS, LAYER_WIDTH, TRAINING_OPTIONS } from './settings.ts';

export { trainAutoencoder } from './autoencoder.ts';

export interface LayersRequest {
  images: ImageDataset;
  settings: Settings;
}

export interface LayerSignals {
  /** Range of every histogram. Outputs outside it are counted in the first or last bin. */
  span: [number, number];
  /** One entry per hidden layer. */
  layers: (Omit<LayerReading, 'outputs'> & { histogram: number[] })[];
}

/** Compares preprocessing method `input` with raw input, both using `normalization`. */
export interface NormalizationComparison extends Contrast {
  input: (typeof COMPARED_METHODS)[number];
  normalization: Settings['normalization'];
  /** For standardized input, the diagnosis of the first seed's run. */
  diagnosis?: Diagnosis | null;
}

const BIN_COUNT = 31;
const HISTOGRAM_RANGES: Record<Settings['activation'], LayerSignals['span']> = {
  tanh: [-1, 1],
  sigmoid: [0, 1],
  relu: [0, 3],
  'leaky-relu': [0, 3],
  linear: [-3, 3],
};

function computeHistogram(values: Float64Array, [low, high]: LayerSignals['span']): number[] {
  const counts = Array<number>(BIN_COUNT).fill(0);
  for (const value of values)
    counts[Math.min(BIN_COUNT - 1, Math.max(0, Math.floor((BIN_COUNT * (value - low)) / (high - low))))]++;
  return counts.map((count) => count / values.length);
}

const getHiddenLayerSizes = ({ depth }: Settings): number[] => Array(depth).fill(LAYER_WIDTH);

/** Returns an untrained network, and its training images, standardized after scaling by `skewFactor`. */
function createStandardizedRun(
  { images, settings }: LayersRequest,
  skewFactor: number,
): { network: Mlp } & LessonSplit['train'] {
  const { seed, activation, init, normalization } = settings;
  const { x, y } = createSkewedSplit(images, seed, skewFactor).train;
  const layers = [x.cols, ...getHiddenLayerSizes(settings), images.classCount];
  const network = new Mlp({ layers, activation, init, normalization, seed, ...REPRODUCIBLE });
  return { network, x: fit(x, 'standardize', REPRODUCIBLE).transform(x), y };
}

/** Repeats the comparison's first run on standardized input, because `runExperiment` does not return its networks. */
function diagnoseStandardizedRun({ images, settings }: LayersRequest, signal: AbortSignal): Promise<Diagnosis | null> {
  const { epochs, batchSize } = TRAINING_OPTIONS;
  const startTrial = (changes: Partial<Settings>): TrainingMonitor => {
    const trialSettings = { ...settings, ...changes };
    return new TrainingMonitor({
      ...createStandardizedRun({ images, settings: trialSettings }, settings.inputSkew),
      config: { ...trialSettings, maxDuration: epochs },
      miniBatch: { batchSize },
    });
  };
  const monitor = startTrial({});
  monitor.train(epochs);
  return diagnoseTraining(monitor.getEvidence(), { duration: epochs, startTrial, signal });
}

/** Runs one forward and backward pass of an untrained network on standardized images. */
export function computeLayerSignals(request: LayersRequest): LayerSignals {
  const { network, x, y } = createStandardizedRun(request, 1);
  const layerStatistics = network.diagnose(x, y).slice(0, -1);
  const { activation } = request.settings;
  const span = HISTOGRAM_RANGES[activation];
  return {
    span,
    layers: layerStatistics.map(({ outputs, ...statistics }) => ({
      ...statistics,
      histogram: computeHistogram(outputs.data, span),
    })),
  };
}

/** Trains the network with every combination of `COMPARED_METHODS` and normalization. */
export async function compareNormalizations(
  { images, settings }: LayersRequest,
  { signal, reportProgress }: JobContext<NormalizationComparison[]>,
): Promise<NormalizationComparison[]> {
  const { seed, activation, init, optimizer, rate: learningRate } = settings;
  const { cells } = await runExperiment(
    {
      data: (runSeed) => createSkewedSplit(images, runSeed, settings.inputSkew),
      preprocess: COMPARED_METHODS.map((input) =>
        input === 'zca' ? { method: input, ...lessonProtocol.whitening } : input,
      ),
      variants: NORMALIZATIONS.map((normalization) => ({ normalization })),
      seeds: Array.from({ length: settings.seeds }, (_, i) => seed + i),
      hidden: getHiddenLayerSizes(settings),
      ...{ activation, init, optimizer, learningRate, ...TRAINING_OPTIONS, ...REPRODUCIBLE },
    },
    { signal, onProgress: ({ done, total }) => reportProgress(done / total) },
  );
  const diagnoses = await Array.fromAsync(NORMALIZATIONS, (normalization) =>
    diagnoseStandardizedRun({ images, settings: { ...settings, normalization } }, signal),
  );
  return COMPARED_METHODS.flatMap((input, row) =>
    NORMALIZATIONS.map((normalization, col) => ({
      input,
      normalization,
      ...contrast(cells[row * NORMALIZATIONS.length + col], cells[col]),
      ...(input === 'standardize' && { diagnosis: diagnoses[col] }),
    })),
  );
}
