import { html, svg, type TemplateResult } from 'lit';
import { createCellPaths, findMaxMagnitude, type HeatMapData } from '../../charts/index.ts';
import type { ImageSize } from '../compute/images.ts';

/** Returns the pitch and total column count of `imageCount` images spaced by `ceil(width / 8)` cells. */
function computeStripLayout(width: number, imageCount: number): { pitch: number; cols: number } {
  const spacing = Math.ceil(width / 8);
  return { pitch: width + spacing, cols: imageCount * (width + spacing) - spacing };
}

/**
 * Renders each row of `images` as an image, side by side on a shared color scale. Rows with fewer values than `size`
 * has pixels, such as principal component scores, are drawn with larger cells.
 */
export function renderImageStrip(images: HeatMapData, size: ImageSize, label: string): TemplateResult {
  const width = Math.min(size.width, Math.ceil(Math.sqrt((images.cols * size.width) / size.height)));
  const height = Math.ceil(images.cols / width);
  const { pitch, cols } = computeStripLayout(width, images.rows);
  const aspectRatioStyle = `aspect-ratio: ${computeStripLayout(size.width, images.rows).cols} / ${size.height}`;
  const data = new Float64Array(height * cols);
  let backgroundPath = '';
  for (let imageIndex = 0; imageIndex < images.rows; imageIndex++) {
    backgroundPath += `M${imageIndex * pitch} 0h${width}v${height}h-${width}z`;
    for (let pixelIndex = 0; pixelIndex < images.cols; pixelIndex++) {
      data[Math.floor(pixelIndex / width) * cols + imageIndex * pitch + (pixelIndex % width)] =
        images.data[imageIndex * images.cols + pixelIndex];
    }
  }
  // Limits the color scale to the 98th percentile, because standardizing rarely set pixels produces outliers.
  const magnitudes = Float64Array.from(images.data, Math.abs).sort();
  const colorLimit = magnitudes[Math.floor(0.98 * magnitudes.length)] || findMaxMagnitude(magnitudes);
  const paths = createCellPaths({ rows: height, cols, data }, colorLimit).map(
    ({ path, fill, opacity }) => svg`<path d=${path} fill=${fill} fill-opacity=${opacity} />`,
  );
  return html`<svg class="tiles" viewBox="0 0 ${cols} ${height}" preserveAspectRatio="none" .style=${aspectRatioStyle} role="img" aria-label=${label}>
    <path class="backdrop" d=${backgroundPath} />${paths}
  </svg>`;
}
