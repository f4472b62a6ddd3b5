/** URL encoding of user-drawn points. Each is a class letter (a or b), then two-digit x and y from 00 to 99. */

export const MAX_DRAWN_POINTS = 400;
export const DRAWN_POINTS_PATTERN: RegExp = new RegExp(`^([ab]\\d{4}){0,${MAX_DRAWN_POINTS}}$`);

/** `x` and `y` are in percent of the plot size, from the top left corner. */
export interface LabelledPoint {
  label: number;
  x: number;
  y: number;
}

export function serializePoints(points: readonly LabelledPoint[]): string {
  const formatTwoDigits = (value: number): string => String(value).padStart(2, '0');
  return points.map(({ label, x, y }) => 'ab'[label] + formatTwoDigits(x) + formatTwoDigits(y)).join('');
}

export function parsePoints(text: string): LabelledPoint[] {
  return Array.from(text.matchAll(/(.)(..)(..)/g), ([, letter, x, y]) => ({
    label: Number(letter === 'b'),
    x: Number(x),
    y: Number(y),
  }));
}

/** Returns whether the points include both classes and at least 2 distinct positions. */
export function isTrainable(serializedPoints: string): boolean {
  return (
    serializedPoints.includes('a') &&
    serializedPoints.includes('b') &&
    new Set(serializedPoints.match(/\d{4}/g)).size > 1
  );
}

/** Returns one SVG path per class, made of zero-length segments that round line caps render as dots. */
export function createPointPaths(points: readonly LabelledPoint[]): string[] {
  return [0, 1].map((classIndex) =>
    points.map(({ label, x, y }) => (label === classIndex ? `M${x.toFixed(1)} ${y.toFixed(1)}h0` : '')).join(''),
  );
}
