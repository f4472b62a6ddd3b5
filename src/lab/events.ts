/** Events that the lab dispatches. Each bubbles, and its `detail` includes the current settings. */

import type { LessonResult } from '../lesson/index.ts';
import type { CloudResult } from './sections/cloud/scene.ts';
import type { DataResult } from './sections/data/index.ts';
import type { SectionName } from './sections/index.ts';
import type { LayersResult } from './sections/layers/index.ts';
import type { PixelResult } from './sections/pixels/jobs.ts';
import type { PlaygroundResult } from './sections/playground/jobs.ts';
import type { RaceResult } from './sections/race/jobs.ts';
import type { BenchmarkTiming } from './sections/speed/jobs.ts';
import type { SweepResult } from './sections/sweep/jobs.ts';
import type { LabSettings, Settings } from './settings.ts';

export interface Results {
  cloud: CloudResult;
  pixels: PixelResult;
  race: RaceResult;
  sweep: SweepResult;
  traps: LessonResult;
  playground: PlaygroundResult;
  layers: LayersResult;
  data: DataResult;
  speed: { timings: BenchmarkTiming[] };
}

export type ResultDetail = {
  [Name in SectionName]: { section: Name; settings: Settings; result: Results[Name] };
}[SectionName];

export interface ChangeDetail {
  settings: LabSettings;
  lang: 'en' | 'zh';
}

export interface ErrorDetail {
  /** Undefined if the error is in an attribute or a property. */
  section?: SectionName;
  settings: Settings;
  error: Error;
}

declare global {
  interface GlobalEventHandlersEventMap {
    'sphering-result': CustomEvent<ResultDetail>;
    'sphering-change': CustomEvent<ChangeDetail>;
    'sphering-error': CustomEvent<ErrorDetail>;
  }
}
