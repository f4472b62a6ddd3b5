/** Returns a CSS colour that `--sphering-NAME` overrides, and that otherwise follows the page's `color-scheme`. */
function createThemeColor(name: string, light: string, dark: string): string {
  return `var(--sphering-${name}, light-dark(${light}, ${dark}))`;
}

export const colors = {
  background: createThemeColor('background', '#ffffff', '#15181d'),
  surface: createThemeColor('surface', '#f5f6f8', '#1f232a'),
  text: createThemeColor('text', '#1b1f24', '#e7e9ed'),
  muted: createThemeColor('muted', '#59626e', '#a2abb7'),
  line: createThemeColor('line', '#dde1e6', '#343a44'),
  accent: createThemeColor('accent', '#0069a5', '#6cbdf0'),
  positive: createThemeColor('positive', '#08589e', '#7cc4f5'),
  negative: createThemeColor('negative', '#c85400', '#f5a04a'),
};

/** Based on the Okabe–Ito palette, which is distinguishable under common colour vision deficiencies. */
const SERIES_COLORS = [
  ['#0072b2', '#56b4e9'],
  ['#d55e00', '#f58a3c'],
  ['#009e73', '#2fc79b'],
  ['#b85c98', '#e29bc6'],
  ['#b88a00', '#f0e442'],
  ['#4b5563', '#c3c9d2'],
  ['#6a3fb5', '#a98af0'],
].map(([light, dark], i) => createThemeColor(`series-${i + 1}`, light, dark));

export const SERIES_COLOR_COUNT: number = SERIES_COLORS.length;

/** Series also differ in dash pattern, so that they can be distinguished without colour. */
const DASH_PATTERNS = ['none', '7 4', '1 4', '9 4 1 4', '3 4', '14 4', '6 3 1 3 1 3'];

export function getSeriesColor(styleIndex: number): string {
  return SERIES_COLORS[styleIndex % SERIES_COLORS.length];
}

export function getSeriesDash(styleIndex: number): string {
  return DASH_PATTERNS[(styleIndex + Math.floor(styleIndex / SERIES_COLORS.length)) % DASH_PATTERNS.length];
}

/** CSS that must be included once in each document or shadow root that contains charts. */
export const chartStyles: string = `
.chart { color: ${colors.muted}; font-size: 12px; font-variant-numeric: tabular-nums; line-height: 1.4 }
.chart > svg { display: block; max-width: 100%; height: auto; overflow: visible }
.chart text { white-space: pre }
.chart-legend { display: flex; flex-wrap: wrap; gap: 2px 16px; margin-bottom: 8px; color: ${colors.text} }
.chart-legend > span { display: inline-flex; align-items: center; gap: 6px; overflow-wrap: anywhere }
.chart-legend svg { flex: none }
`;
