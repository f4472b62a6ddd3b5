/** Formatting of comparisons between two values. */
import type { Contrast } from '../../lesson/index.ts';
import { formatPoints, getDisplayedDifference } from '../../lesson/text/lesson-localizer.ts';

/** Compares at 3 significant digits, the displayed precision, so that text never reports an invisible change. */
export function classifyChange(current: number, previous: number): 'same' | 'lower' | 'higher' {
  if (current.toPrecision(3) === previous.toPrecision(3)) return 'same';
  return current < previous ? 'lower' : 'higher';
}

/** Formats `difference` and `interval` in percentage points, such as "+1.2 ± 0.4". */
export function formatScoreDifference(contrast: Contrast): string {
  const { difference, interval } = contrast;
  if (!interval) return '–';
  const margin = Math.max(interval[1] - difference, difference - interval[0]);
  return `${difference < 0 ? '−' : '+'}${formatPoints(getDisplayedDifference(contrast))}\u00a0±\u00a0${formatPoints(margin)}`;
}
