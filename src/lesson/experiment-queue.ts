/** Collects the experiments that the sections schedule, deduplicates them, and runs each under every seed. */

import type { Matrix } from '../linalg/matrix.ts';
import type { Cell } from '../model-selection/experiment/result.ts';
import { runExperiments } from '../model-selection/experiment/run-experiment.ts';
import type { ExperimentOptions, ExperimentSpec, SampleSplit } from '../model-selection/experiment/spec.ts';
import type { Activation } from '../nn/options.ts';
import type { Step } from '../preprocessing/index.ts';
import { type LessonContext, REPRODUCIBLE } from './context.ts';
import { lessonProtocol } from './protocol.ts';

/** A data transformation that `fit` does not provide. `name` is its identity for deduplication. */
export interface Perturbation {
  name: string;
  apply(train: Matrix, test: Matrix, seed: number): [train: Matrix, test: Matrix];
}

/** Omitted fields default to `lessonProtocol`. */
export interface ExperimentConfig {
  perturbation?: Perturbation;
  preprocess?: Step;
  activation?: Activation;
  learningRate?: number;
  steps?: number;
}

/** Returns an experiment's result. Valid only after `ExperimentQueue.runAll` has resolved. */
export type ResultGetter = () => Cell;

/** Schedules a section's experiments, and returns a function that summarizes them after they have run. */
export type SectionScheduler<Result> = (
  context: LessonContext,
  schedule: (config: ExperimentConfig) => ResultGetter,
) => () => Result | Promise<Result>;

function getPerturbedSplit({ seeds, splits }: LessonContext, seed: number, perturbation?: Perturbation): SampleSplit {
  const { train, test } = splits[seeds.indexOf(seed)];
  const [trainX, testX] = perturbation?.apply(train.x, test.x, seed) ?? [train.x, test.x];
  return { train: { x: trainX, y: train.y }, test: { x: testX, y: test.y, groups: test.groups } };
}

export class ExperimentQueue {
  private readonly specs = new Map<string, ExperimentSpec>();
  private results: Cell[] = [];
  private readonly context: LessonContext;

  constructor(context: LessonContext) {
    this.context = context;
  }

  schedule({ perturbation, preprocess = 'none', ...overrides }: ExperimentConfig): ResultGetter {
    const { hidden, init, activation, learningRate, steps } = lessonProtocol;
    const settings = { hidden, init, activation, learningRate, steps, ...overrides, preprocess: [preprocess] };
    const key = JSON.stringify([perturbation?.name, settings]);
    const getSplit = (seed: number): SampleSplit => getPerturbedSplit(this.context, seed, perturbation);
    this.specs.set(key, { ...settings, ...REPRODUCIBLE, data: getSplit, seeds: this.context.seeds });
    const index = [...this.specs.keys()].indexOf(key);
    return () => this.results[index];
  }

  async runAll(options: ExperimentOptions): Promise<void> {
    const results = await runExperiments([...this.specs.values()], options);
    this.results = results.map(({ cells }) => cells[0]);
  }
}
