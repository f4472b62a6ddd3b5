import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { ref } from 'lit/directives/ref.js';
import { scheduleRender } from '../../components/render-queue.ts';
import type { ScalarField } from './playground-run.ts';

/** Reads the two class colors from the computed style, because canvas drawing cannot resolve CSS variables. */
function paintScalarField(canvas: HTMLCanvasElement, values: ScalarField): void {
  const gridSize = canvas.width;
  const { color, outlineColor } = getComputedStyle(canvas);
  // A software canvas needs no compositor layer, and a large network has about 150 canvases.
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  const pixels = new Uint8ClampedArray(4 * values.length);
  const positiveRegion = new Path2D();
  for (let runStart = 0, index = 0; index < values.length; index++) {
    pixels[4 * index + 3] = 255 * Math.abs(values[index]);
    if ((index + 1) % gridSize > 0 && values[index + 1] > 0 === values[index] > 0) continue;
    // End of a run of same-sign values within a row.
    if (values[index] > 0)
      positiveRegion.rect(runStart % gridSize, Math.floor(runStart / gridSize), index + 1 - runStart, 1);
    runStart = index + 1;
  }
  context.putImageData(new ImageData(pixels, gridSize), 0, 0);
  context.globalCompositeOperation = 'source-atop';
  context.fillStyle = color;
  context.fillRect(0, 0, gridSize, gridSize);
  context.fillStyle = outlineColor;
  context.fill(positiveRegion);
}

/** Renders negative `values` in the color of class 0 and positive ones in that of class 1, with opacity |value|. */
export function renderScalarField(values: ScalarField): TemplateResult {
  const gridSize = Math.sqrt(values.length);
  // Deferred, because a new canvas has no computed style until it is attached to the document.
  const schedulePaint = (canvas?: Element): void =>
    canvas && scheduleRender(canvas, () => paintScalarField(canvas as HTMLCanvasElement, values));
  return html`<canvas class="shading" width=${gridSize} height=${gridSize} ${guard([values], () => ref(schedulePaint))}></canvas>`;
}
