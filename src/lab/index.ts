/** Importing this module defines `<sphering-lab>`. Without a DOM, the import has no effect. */

import { FigureElement } from './components/figure.ts';
import { SpheringLab } from './element.ts';
import { type SectionName, sections } from './sections/index.ts';

export type { HostImages } from './compute/images.ts';
export type * from './events.ts';
export type { LabSettings, Settings } from './settings.ts';
export { type SectionName, SpheringLab };

// A page that embeds several labs may load this script more than once.
if (typeof document !== 'undefined' && !customElements.get('sphering-lab')) {
  customElements.define('sphering-lab-figure', FigureElement);
  for (const [name, { element }] of Object.entries(sections)) customElements.define(`sphering-lab-${name}`, element);
  customElements.define('sphering-lab', SpheringLab);
}

declare global {
  interface HTMLElementTagNameMap {
    'sphering-lab': SpheringLab;
  }
}
