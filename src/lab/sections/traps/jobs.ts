import { type LessonResult, runSections } from '../../../lesson/run-rounds.ts';
import {
  scheduleDeadPixelPitfall,
  scheduleLeakPitfall,
  scheduleSpectrumPitfall,
} from '../../../lesson/sections/pitfalls.ts';
import type { ImageDataset } from '../../compute/images.ts';
import type { JobContext } from '../../compute/job-context.ts';

const pitfallSections = {
  deadPixelTrap: scheduleDeadPixelPitfall,
  leakTrap: scheduleLeakPitfall,
  spectrumTrap: scheduleSpectrumPitfall,
};

export function runPitfall(
  {
    images,
    seeds,
    lessonSection,
  }: { images: ImageDataset; seeds: number[]; lessonSection: keyof typeof pitfallSections },
  { signal, reportProgress }: JobContext<LessonResult>,
): Promise<LessonResult> {
  return runSections(
    { [lessonSection]: pitfallSections[lessonSection] },
    { data: images.data, seeds },
    { signal, onProgress: ({ done, total }) => reportProgress(done / total) },
  );
}
