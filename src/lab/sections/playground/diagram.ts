import { html, nothing, svg, type TemplateResult } from 'lit';
import type { NetworkVisualization } from './playground-run.ts';
import { renderScalarField } from './scalar-field.ts';

const ROW_HEIGHT_PX = 40;
/** Edges are batched into one path per sign and stroke width (in half pixels), to render large networks quickly. */
const STROKE_WIDTH_COUNT = 8;

/** Renders the network from left to right: each unit's output as a heat map, and each weight as an edge. */
export function renderNetworkDiagram(
  { unitOutputs = [], weights = [] }: Partial<NetworkVisualization>,
  hiddenWidths: readonly number[],
  { description, layerNames, inputNames }: { description: string; layerNames: string[]; inputNames: string[] },
): TemplateResult {
  const rowCount = Math.max(3, inputNames.length, ...hiddenWidths);
  // Uses integer coordinates in a 1000 × 1000 view box, because integers convert to strings much faster.
  const getUnitPosition = (layer: number, unit: number): number[] => [
    2 * Math.round((500 * layer) / (unitOutputs.length - 1)),
    Math.round(500 + (1000 * (unit + 0.5 - unitOutputs[layer].length / 2)) / rowCount),
  ];
  const paths: string[] = Array(2 * STROKE_WIDTH_COUNT).fill('');
  for (const [layer, values] of weights.entries()) {
    const outputCount = unitOutputs[layer + 1].length;
    for (const [weightIndex, weight] of values.entries()) {
      const [[x0, y0], [x1, y1]] = [
        getUnitPosition(layer, Math.floor(weightIndex / outputCount)),
        getUnitPosition(layer + 1, weightIndex % outputCount),
      ];
      const widthIndex = Math.min(STROKE_WIDTH_COUNT - 1, Math.floor(2 * Math.abs(weight)));
      paths[2 * widthIndex + Number(weight > 0)] +=
        `M${x0} ${y0}C${(x0 + x1) / 2} ${y0} ${(x0 + x1) / 2} ${y1} ${x1} ${y1}`;
    }
  }
  const edges = paths.map(
    (d, index) => svg`<path class="class-${index % 2}" stroke-width=${(1 + (index >> 1)) / 2} d=${d} />`,
  );
  const unitMaps = unitOutputs.map((layer, index) =>
    layer.map((values, unit) => {
      const [left, top] = getUnitPosition(index, unit).map((thousandths) => thousandths / 10);
      return html`<span .style="left: ${left}%; top: ${top}%; transform-origin: ${left}% 50%">${renderScalarField(values)}</span>
        ${index === 0 ? html`<i .style="top: ${top}%">${inputNames[unit]}</i>` : nothing}`;
    }),
  );
  return html`<div class="diagram" role="img" aria-label=${description} .style="height: ${rowCount * ROW_HEIGHT_PX}px">
    ${unitOutputs.length > 0 ? html`<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">${edges}</svg>${unitMaps}` : nothing}
  </div>
  <div class="layer-names">${layerNames.map((name) => html`<span>${name}</span>`)}</div>`;
}
