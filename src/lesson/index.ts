export type { Language } from '../i18n/localizer.ts';
export { getInputStep as lessonStep, type InputName, inputNames } from './context.ts';
export { type Accuracy, type Contrast, contrast, type Verdict } from './contrast.ts';
export { type ImageSplit, type Images, type LessonData, type LessonSplit, lessonSplit } from './data.ts';
export { lessonProtocol } from './protocol.ts';
export { lessonDigits, runLesson } from './run-lesson.ts';
export {
  type LessonOptions,
  type LessonResult,
  type LessonSettings,
  type RoundName,
  roundNames,
  runRounds,
} from './run-rounds.ts';
export type { Claims } from './sections/claims.ts';
export type { ConditioningRound, IdentityRound } from './sections/conditioning.ts';
export type { DeadPixelTrap, LeakTrap, SpectrumTrap } from './sections/pitfalls.ts';
export type { AccuracyRound, SkewRound, SweepRound } from './sections/training.ts';
export type { Ruling } from './text/claims.ts';
export { describeLesson, type LessonSection, type LessonText } from './text/describe.ts';
export type { TextTable } from './text/lesson-localizer.ts';
