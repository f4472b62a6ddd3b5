import { appendSvgElement, type ChartOptions, createPlotArea, DEFAULT_WIDTH } from './plot-area.ts';

export interface BitmapOptions extends Omit<ChartOptions, 'height'> {
  /** A data URL. */
  source: string;
  /** Width over height. */
  aspectRatio: number;
}

const MAX_HEIGHT = 220;

/** Draws an encoded image at the largest size that fits, without smoothing. */
export function drawBitmap(chart: BitmapOptions): HTMLElement {
  const { source, aspectRatio, width: maxWidth = DEFAULT_WIDTH } = chart;
  const height = Math.min(MAX_HEIGHT, maxWidth / aspectRatio);
  const size = { width: height * aspectRatio, height };
  const { root, svg } = createPlotArea({ ...chart, ...size });
  appendSvgElement(svg, 'image', { href: source, ...size, style: 'image-rendering: pixelated' });
  return root;
}
