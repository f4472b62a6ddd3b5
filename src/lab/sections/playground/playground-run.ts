import { findMaxMagnitude } from '../../../charts/heat-map-cells.ts';
import type { TrainTestData } from '../../../datasets/index.ts';
import { diagnose, fit, type Matrix, Mlp } from '../../../index.ts';
import { REPRODUCIBLE } from '../../compute/job-context.ts';
import { TrainingMonitor } from '../../diagnosis/training-monitor.ts';
import type { Settings } from '../../settings.ts';
import { computeZeroContour } from './contour.ts';
import { applyDistortion, createGrid, createPlotPaths } from './points.ts';
import { DEFAULT_EPOCH_COUNT } from './settings.ts';

/** Metrics of one network up to the current epoch. */
export interface NetworkMetrics {
  input: Settings['inputA'];
  /** Condition number of the input, including the bias term. */
  conditionNumber: number;
  /** One entry per epoch, starting at epoch 0. The three arrays end early if the network diverged. */
  trainingLosses: number[];
  testLosses: number[];
  accuracies: number[];
  diverged: boolean;
  /** Fraction of the first hidden layer's outputs that are saturated on the training set. */
  saturated: number;
  /** Maximum fraction of dead units in any hidden layer. */
  dead: number;
}

/** A square grid of values in [-1, 1] that covers the plot. */
export type ScalarField = Float32Array;

/** Data for plotting a network. After divergence, only `inputPlot` is defined. */
export interface NetworkVisualization {
  /** The preprocessed training points, on axes that span [-axisLimit, axisLimit]. */
  inputPlot: { pointPaths: string[]; axisLimit: number };
  /** P(class 1) − P(class 0). */
  probabilityMargin?: ScalarField;
  boundary?: string;
  /** Each unit's output over the plane, by layer. The first layer is the input; the last is the probability margin. */
  unitOutputs?: ScalarField[][];
  /** One inputs × outputs matrix between each pair of adjacent layers. */
  weights?: Float64Array[];
}

const PLOT_GRID_SIZE = 64;
const UNIT_GRID_SIZE = 20;

/** Subtracts `midpoint` from each column and scales it to a maximum magnitude of 1. */
function toScalarFields({ rows, cols, data }: Matrix, midpoint: number): ScalarField[] {
  return Array.from({ length: cols }, (_, j) => {
    const values = Float64Array.from({ length: rows }, (_, i) => data[i * cols + j] - midpoint);
    const maxMagnitude = findMaxMagnitude(values) || 1;
    return Float32Array.from(values, (value) => value / maxMagnitude);
  });
}

/** Returns column 1 minus column 0 of the row-major, two-column matrix `pairs`. */
function subtractColumns(pairs: Float64Array): Float64Array {
  return Float64Array.from({ length: pairs.length / 2 }, (_, i) => pairs[2 * i + 1] - pairs[2 * i]);
}

/** The training state of one network and its preprocessed inputs. */
export class PlaygroundRun {
  readonly metrics: NetworkMetrics;
  readonly monitor: TrainingMonitor;
  private readonly network: Mlp;
  private readonly inputPlot: NetworkVisualization['inputPlot'];
  private readonly inputs: Record<'train' | 'test' | 'plot' | 'units', Matrix>;
  private readonly dataset: TrainTestData;
  private readonly settings: Settings;

  constructor(input: NetworkMetrics['input'], dataset: TrainTestData, settings: Settings) {
    this.dataset = dataset;
    this.settings = settings;
    const preprocessor = fit(applyDistortion(dataset.train.x, settings), input, REPRODUCIBLE);
    const preprocessPoints = (points: Matrix): Matrix => preprocessor.transform(applyDistortion(points, settings));
    const [train, test, plotGrid, units] = [
      dataset.train.x,
      dataset.test.x,
      createGrid(PLOT_GRID_SIZE),
      createGrid(UNIT_GRID_SIZE),
    ].map(preprocessPoints);
    this.inputs = { train, test, plot: plotGrid, units };
    const axisLimit = 1.15 * Math.max(1.2, findMaxMagnitude(train.data.filter((_, index) => index % train.cols < 2)));
    this.inputPlot = { pointPaths: createPlotPaths(train, dataset.train.y, axisLimit), axisLimit };

    const { activation, init, normalization, dropout, seed, optimizer, rate } = settings;
    const layers = [train.cols, ...settings.units, 2];
    this.network = new Mlp({ layers, activation, init, normalization, dropout, seed, ...REPRODUCIBLE });
    this.monitor = new TrainingMonitor({
      network: this.network,
      x: train,
      y: dataset.train.y,
      config: { activation, optimizer, rate, init, maxDuration: DEFAULT_EPOCH_COUNT },
      miniBatch: { batchSize: settings.batch, weightDecay: settings.decay },
    });
    const conditionNumber = diagnose(train, REPRODUCIBLE).conditionNumberWithBias;
    const history = { trainingLosses: [], testLosses: [], accuracies: [] };
    this.metrics = { input, conditionNumber, ...history, diverged: false, saturated: 0, dead: 0 };
  }

  /** Trains up to `epoch`, updates `metrics` and returns the data to plot. */
  trainToEpoch(epoch: number): NetworkVisualization {
    const { metrics, monitor, inputPlot } = this;
    while (!monitor.diverged && metrics.accuracies.length <= epoch) this.trainEpoch();
    const { diverged, fractions } = monitor.getEvidence();
    Object.assign(metrics, { diverged, ...fractions });
    return diverged ? { inputPlot } : { inputPlot, ...this.inspectNetwork() };
  }

  /** Trains one epoch and records its metrics. The first call records epoch 0 without training. */
  private trainEpoch(): void {
    const { network, monitor, inputs, dataset, metrics } = this;
    const epoch = metrics.accuracies.length;
    monitor.train(Math.min(1, epoch));
    if (monitor.diverged) return;
    const { loss, accuracy } = network.evaluate(inputs.test, dataset.test.y);
    metrics.trainingLosses.push(monitor.losses[epoch]);
    metrics.testLosses.push(loss);
    metrics.accuracies.push(accuracy);
  }

  private inspectNetwork(): Omit<NetworkVisualization, 'inputPlot'> {
    const { network, inputs } = this;
    const { activation, units } = this.settings;
    const computeProbabilityMargin = (grid: Matrix): ScalarField =>
      Float32Array.from(subtractColumns(network.probabilities(grid).data));
    const midpoint = activation === 'sigmoid' ? 0.5 : 0;
    const weights = network.operations.flatMap((operation) => (operation.kind === 'dense' ? [operation.weights] : []));
    return {
      probabilityMargin: computeProbabilityMargin(inputs.plot),
      boundary: computeZeroContour(subtractColumns(network.forward(inputs.plot).data), PLOT_GRID_SIZE),
      unitOutputs: [
        toScalarFields(inputs.units, 0),
        ...network.activations(inputs.units).map((layer) => toScalarFields(layer, midpoint)),
        [computeProbabilityMargin(inputs.units)],
      ],
      weights: weights.map((layerWeights, layer) =>
        layer < units.length ? layerWeights.slice() : subtractColumns(layerWeights),
      ),
    };
  }
}
