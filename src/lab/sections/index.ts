import type { SectionDefinition } from '../components/section.ts';
import type { SectionName } from '../settings.ts';
import { cloudSection } from './cloud/index.ts';
import { dataSection } from './data/index.ts';
import { layersSection } from './layers/index.ts';
import { pixelsSection } from './pixels/index.ts';
import { playgroundSection } from './playground/index.ts';
import { raceSection } from './race/index.ts';
import { speedSection } from './speed/index.ts';
import { sweepSection } from './sweep/index.ts';
import { trapsSection } from './traps/index.ts';

/** In lesson order. A section's settings are registered in settings.ts, and its jobs in compute/jobs.ts. */
export const sections = {
  cloud: cloudSection,
  pixels: pixelsSection,
  race: raceSection,
  sweep: sweepSection,
  traps: trapsSection,
  playground: playgroundSection,
  layers: layersSection,
  data: dataSection,
  speed: speedSection,
} satisfies Record<SectionName, SectionDefinition>;

export type { SectionName };

export const sectionNames = Object.keys(sections) as SectionName[];
