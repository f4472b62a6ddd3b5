import { type Language, Localizer } from '../i18n/localizer.ts';
import { describeLesson, type LessonResult } from '../lesson/index.ts';
import type { Report, Section } from './blocks.ts';
import { createLessonFigures } from './lesson-figures.ts';

export function createLessonReport(result: LessonResult, language: Language): Report {
  const { title, setting, sections, glossary } = describeLesson(result, language);
  const figures = createLessonFigures(result, language);
  const numberedSections = sections.map(
    ({ round, title, intro, table, findings }, i): Section => ({
      heading: `${i + 1}. ${title}`,
      blocks: [intro, { figures: figures[round] ?? [] }, { table }, { list: findings }],
    }),
  );
  const glossarySection = {
    heading: new Localizer(language).translate('Terms', '术语'),
    blocks: [{ definitions: glossary }],
  };
  return { title, sections: [{ blocks: setting }, ...numberedSections, glossarySection] };
}
