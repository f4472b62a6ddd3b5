import type { MessageContext } from '../../i18n/message-context.ts';
import type { ImageDataset } from '../compute/images.ts';
import type { Settings } from '../settings.ts';

/** State that the element passes to its components. Recreated on every render. */
export interface LabContext {
  /** One instance per language, so charts can compare it by identity to decide when to redraw. */
  localizer: MessageContext;
  /** In a section, the values that apply to it. `updateSettings` then affects no other section. */
  settings: Settings;
  /** The settings supplied by the host page. Sliders include the host's value among their stops. */
  hostSettings: Settings;
  /** The changes that restore the section's shown controls to their defaults. */
  restoringChanges: Partial<Settings>;
  images: ImageDataset;
  /** Returns false if the `hide` attribute lists `name`. */
  isShown(name: string): boolean;
  updateSettings(settings: Partial<Settings>): void;
}
