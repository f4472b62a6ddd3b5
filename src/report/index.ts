/** Localized reports and error messages as plain data, which the CLI and the lab render. */

export { type FrontendOptionFormatter, MessageContext } from '../i18n/message-context.ts';
export type { Alignment, Block, Figure, Report, Section, TableBlock } from './blocks.ts';
export { describeLeftOut } from './columns.ts';
export { createComparisonSections } from './comparison.ts';
export { formatError } from './format-error.ts';
export { createInspectionSections } from './inspection.ts';
export { formatMethodName, getMethodStyleIndex } from './methods.ts';
export { describeParserWarnings } from './parser-warnings.ts';
export { describeUnseenCategories } from './predictions.ts';
export { createSearchSummarySections } from './search-summary.ts';
export { createTrainingSections } from './training.ts';
