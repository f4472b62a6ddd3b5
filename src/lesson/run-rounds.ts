import { createSeedsValidator, listSeeds } from '../model-selection/experiment/config.ts';
import { experimentOptionSchema } from '../model-selection/experiment/run-experiment.ts';
import type { ExperimentOptions } from '../model-selection/experiment/spec.ts';
import { seedValidator } from '../runtime/random.ts';
import { createYieldThrottle } from '../utils/event-loop.ts';
import {
  createArrayValidator,
  createEnumValidator,
  createNumberValidator,
  createUnionValidator,
  functionValidator,
  type OptionSchema,
  objectValidator,
  validateOptions,
} from '../utils/validation.ts';
import { countComponents, type LessonContext } from './context.ts';
import { CALLER, createSplitter, groupSharedTestRows, type LessonData, type LessonSplit } from './data.ts';
import { createError } from './errors.ts';
import { ExperimentQueue, type SectionScheduler } from './experiment-queue.ts';
import { lessonProtocol } from './protocol.ts';
import { type Claims, scheduleClaimsSection } from './sections/claims.ts';
import {
  type ConditioningRound,
  type IdentityRound,
  scheduleConditioningSection,
  scheduleIdentitySection,
} from './sections/conditioning.ts';
import {
  type DeadPixelTrap,
  type LeakTrap,
  type SpectrumTrap,
  scheduleDeadPixelPitfall,
  scheduleLeakPitfall,
  scheduleSpectrumPitfall,
} from './sections/pitfalls.ts';
import {
  type AccuracyRound,
  type SkewRound,
  type SweepRound,
  scheduleAccuracySection,
  scheduleSkewSection,
  scheduleSweepSection,
} from './sections/training.ts';

export interface SectionResults {
  conditioning: ConditioningRound;
  identity: IdentityRound;
  accuracy: AccuracyRound;
  skew: SkewRound;
  sweep: SweepRound;
  leakTrap: LeakTrap;
  spectrumTrap: SpectrumTrap;
  deadPixelTrap: DeadPixelTrap;
  claims: Claims;
}

export type RoundName = keyof SectionResults;

export interface LessonOptions<Data = LessonData> {
  /** The default is 'glyphs'. */
  data?: Data;
  /** The first seed. The default is 1. */
  seed?: number;
  /** A number of consecutive seeds starting at `seed`, or a list. The default is 1, or 5 if `rounds` has 'claims'. */
  seeds?: number | readonly number[];
  /** The ε of both whitening methods. */
  epsilon?: number;
  /** The multiplier that the 'skew' section applies to every third column. */
  skew?: number;
  /** The default is all but 'claims'. */
  rounds?: readonly RoundName[];
}

export interface LessonSettings {
  data: 'glyphs' | 'digits' | 'custom';
  seeds: number[];
  epsilon: number;
  skew: number;
  components: number;
  trainRows: number;
  testRows: number;
  columns: number;
}

/** Has one field for each section in `options.rounds`. */
export interface LessonResult extends Partial<SectionResults> {
  settings: LessonSettings;
}

const SECTION_SCHEDULERS: { [Name in RoundName]: SectionScheduler<SectionResults[Name]> } = {
  conditioning: scheduleConditioningSection,
  identity: scheduleIdentitySection,
  accuracy: scheduleAccuracySection,
  skew: scheduleSkewSection,
  sweep: scheduleSweepSection,
  leakTrap: scheduleLeakPitfall,
  spectrumTrap: scheduleSpectrumPitfall,
  deadPixelTrap: scheduleDeadPixelPitfall,
  claims: scheduleClaimsSection,
};

/** The section names, in lesson order. */
export const roundNames: readonly RoundName[] = /* @__PURE__ */ Object.keys(SECTION_SCHEDULERS) as RoundName[];

const MAX_SEED_COUNT = 200;

export function createLessonOptionSchema(): OptionSchema<LessonOptions> {
  return {
    data: createUnionValidator(createEnumValidator(['glyphs']), objectValidator, functionValidator),
    seed: seedValidator,
    seeds: createSeedsValidator(MAX_SEED_COUNT),
    epsilon: createNumberValidator(
      ['a number from 0 to 1e12', '0 到 1e12 之间的数'],
      (value) => value >= 0 && value <= 1e12,
    ),
    skew: createNumberValidator(
      ['a number from 1e-12 to 1e12', '1e-12 到 1e12 之间的数'],
      (value) => value >= 1e-12 && value <= 1e12,
    ),
    rounds: createArrayValidator(createEnumValidator(roundNames)),
  };
}

async function createLessonContext(options: LessonOptions, signal?: AbortSignal): Promise<LessonContext> {
  const { data = 'glyphs', epsilon = lessonProtocol.whitening.epsilon, skew = lessonProtocol.skew.factor } = options;
  if (options.seed !== undefined && Array.isArray(options.seeds)) {
    throw createError('lessonSeedConflict', { caller: CALLER });
  }
  const defaultSeedCount = options.rounds?.includes('claims') ? lessonProtocol.claims.seeds : 1;
  const seeds = listSeeds(options.seeds ?? defaultSeedCount, options.seed);
  if (!seeds.every(seedValidator.isValid)) {
    throw createError('lessonSeedOverflow', { caller: CALLER, seedCount: seeds.length, firstSeed: seeds[0] });
  }
  const getSplit = createSplitter(data);
  const yieldIfDue = createYieldThrottle(signal);
  const splits: LessonSplit[] = [];
  for (const seed of seeds) {
    await yieldIfDue();
    splits.push(getSplit(seed));
  }
  if (typeof data === 'function') await groupSharedTestRows(splits, signal);
  const components = await countComponents({ splits, yieldIfDue });
  return { seeds, splits, isSynthetic: data === 'glyphs', epsilon, skew, components, yieldIfDue };
}

/** Runs `schedulers` in key order, without validating `options`. Lets a bundler drop the other sections. */
export async function runSections(
  schedulers: Partial<typeof SECTION_SCHEDULERS>,
  options: LessonOptions,
  runOptions: ExperimentOptions,
): Promise<LessonResult> {
  const context = await createLessonContext(options, runOptions.signal);
  const queue = new ExperimentQueue(context);
  const summaries = Object.entries(schedulers).map(([name, scheduleSection]) => ({
    name,
    summarize: scheduleSection(context, (config) => queue.schedule(config)),
  }));
  await queue.runAll(runOptions);

  const { seeds, epsilon, skew, components, isSynthetic } = context;
  const [{ train, test }] = context.splits;
  const shape = { trainRows: train.x.rows, testRows: test.x.rows, columns: train.x.cols };
  const result: LessonResult = {
    settings: { data: isSynthetic ? 'glyphs' : 'custom', seeds, epsilon, skew, components, ...shape },
  };
  for (const { name, summarize } of summaries) Object.assign(result, { [name]: await summarize() });
  return result;
}

/** Like `runLesson`, but without the 'digits' dataset, so that a bundler can drop it. */
export async function runRounds(
  options: LessonOptions = {},
  runOptions: ExperimentOptions = {},
): Promise<LessonResult> {
  validateOptions(CALLER, options, createLessonOptionSchema());
  validateOptions(CALLER, runOptions, experimentOptionSchema);
  const selectedNames = roundNames.filter((name) => options.rounds?.includes(name) ?? name !== 'claims');
  return runSections(
    Object.fromEntries(selectedNames.map((name) => [name, SECTION_SCHEDULERS[name]])),
    options,
    runOptions,
  );
}
