import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  getRestoringChanges,
  mergeSettings,
  resolveSettings,
  updateSectionSettings,
} from '../../src/lab/section-settings.ts';
import { defaultSettings, readSettings, SECTION_SETTING_NAMES, settingNames } from '../../src/lab/settings.ts';
import { matchError } from '../errors.ts';

const SECTIONS = Object.keys(SECTION_SETTING_NAMES);
const getExperiment = (settings, section) => {
  const resolved = resolveSettings(settings, section);
  return Object.fromEntries(SECTION_SETTING_NAMES[section].map((name) => [name, resolved[name]]));
};

test('every setting belongs to a section', () => {
  expect(new Set(Object.values(SECTION_SETTING_NAMES).flat())).toEqual(new Set(settingNames));
});

test('any sequence of changes leaves each section as if it were alone, and its defaults can be restored', async () => {
  const sharedControls = SECTIONS.flatMap((section) =>
    ['seed', 'seeds', 'skew', 'rate', 'init']
      .filter((name) => SECTION_SETTING_NAMES[section].includes(name))
      .map((name) => [section, name]),
  );
  const changesArbitrary = fc.array(fc.tuple(fc.constantFrom(...sharedControls), fc.constantFrom(2, 5, 25)));
  const checkChanges = (changes) => {
    let settings = defaultSettings;
    const expected = Object.fromEntries(SECTIONS.map((section) => [section, getExperiment(settings, section)]));
    for (const [[section, name], value] of changes) {
      settings = updateSectionSettings(settings, section, { [name]: value }, SECTIONS);
      expected[section][name] = value;
    }
    const reloaded = mergeSettings(defaultSettings, readSettings(String(new URLSearchParams(settings))).settings);
    for (const section of SECTIONS) {
      expect(getExperiment(settings, section)).toEqual(expected[section]);
      expect(getExperiment(reloaded, section)).toEqual(expected[section]);
    }
    for (const section of SECTIONS)
      settings = updateSectionSettings(
        settings,
        section,
        getRestoringChanges(settings, defaultSettings, section),
        SECTIONS,
      );
    expect(settings).toEqual(defaultSettings);
  };
  await fc.assert(fc.property(changesArbitrary, checkChanges), { seed: 1, numRuns: 50 });
});

test('a plain name sets every section, and holds the latest value of any control', () => {
  const changed = updateSectionSettings(defaultSettings, 'race', { rate: 2 }, SECTIONS);
  expect(changed).toMatchObject({ rate: 2, 'playground.rate': 0.1, 'layers.rate': 0.1 });
  expect(mergeSettings(changed, { rate: 0.5 })).toEqual({ ...defaultSettings, rate: 0.5 });
});

test.each(['cloud.rate', 'nowhere.rate', 'race.rate.rate', 'constructor.rate'])(
  'readSettings rejects %s',
  (setting) => {
    expect(readSettings(`${setting}=1`).errors).toEqual([matchError('BAD_OPTION', 'unknownSetting', { setting })]);
  },
);
