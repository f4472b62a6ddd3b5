/**
 * Keeps the sections' experiments independent, although they share setting names. A scoped setting, such as
 * `race.rate`, overrides the plain one in that section.
 */

import {
  type LabSettings,
  SECTION_SETTING_NAMES,
  type SectionName,
  type SettingName,
  type Settings,
} from './settings.ts';

/** Restoring a section's defaults keeps the visitor's drawing, the playback position, and what has no control. */
const UNRESTORED_NAMES: readonly SettingName[] = ['drawn', 'step', 'epoch', 'lanes'];

/** Returns the settings that apply in `section`. */
export function resolveSettings(settings: LabSettings, section: SectionName): Settings {
  const names = Object.keys(settings).filter((key) => !key.includes('.')) as SettingName[];
  return Object.fromEntries(names.map((name) => [name, settings[`${section}.${name}`] ?? settings[name]])) as Settings;
}

/** Applies `changes`. A plain name sets all sections, except those that `changes` also names in scoped form. */
export function mergeSettings(settings: LabSettings, changes: Partial<LabSettings>): LabSettings {
  const retainedEntries = Object.entries(settings).filter(
    ([key]) => !key.includes('.') || !(key.split('.')[1] in changes),
  );
  return { ...Object.fromEntries(retainedEntries), ...changes } as LabSettings;
}

/**
 * Applies `changes` to `section` alone. The plain name takes the new value, so that a host reads the visitor's latest
 * choice there, and the other `shownSections` keep theirs in scoped form. The plain `seed` belongs to the toolbar.
 */
export function updateSectionSettings(
  settings: LabSettings,
  section: SectionName,
  changes: Partial<Settings>,
  shownSections: readonly SectionName[],
): LabSettings {
  const scopedChanges: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(changes) as [SettingName, unknown][]) {
    const affectedSections = shownSections.filter((shown) => SECTION_SETTING_NAMES[shown].includes(name));
    const plainValue = name === 'seed' && affectedSections.length > 1 ? settings.seed : value;
    scopedChanges[name] = plainValue;
    for (const affected of affectedSections) {
      const sectionValue = affected === section ? value : resolveSettings(settings, affected)[name];
      if (sectionValue !== plainValue) scopedChanges[`${affected}.${name}`] = sectionValue;
    }
  }
  return mergeSettings(settings, scopedChanges);
}

/** Returns the changes that restore the controls of `section` to `defaults`, and its seed to the toolbar's. */
export function getRestoringChanges(
  settings: LabSettings,
  defaults: LabSettings,
  section: SectionName,
): Partial<Settings> {
  const current = resolveSettings(settings, section);
  const restored = resolveSettings({ ...defaults, seed: settings.seed }, section);
  const changedNames = SECTION_SETTING_NAMES[section].filter(
    (name) => !UNRESTORED_NAMES.includes(name) && String(current[name]) !== String(restored[name]),
  );
  return Object.fromEntries(changedNames.map((name) => [name, restored[name]]));
}
