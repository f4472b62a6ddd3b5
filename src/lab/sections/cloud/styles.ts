import { getSeriesColor } from '../../../charts/index.ts';

export const styles: string = `
.plane, .drawing { position: relative; user-select: none }
.plane svg { display: block; width: 100%; border-radius: 8px; background: var(--surface); fill: none; stroke-linecap: round; stroke-linejoin: round }
.plane :is(path, circle) { vector-effect: non-scaling-stroke }
.plane text { fill: var(--muted); font-size: 0.22px; text-anchor: middle }
.grid { stroke: var(--line); opacity: 0.7 }
.axes { stroke: var(--muted); opacity: 0.5 }
.ellipse { stroke: var(--text); stroke-width: 1.5; fill: var(--text); fill-opacity: 0.04 }
.raw-ellipse { stroke: var(--muted); stroke-dasharray: 3 4 }
.points { stroke-width: 6; opacity: 0.8 }
.points.above { stroke: ${getSeriesColor(0)} }
.points.below { stroke: ${getSeriesColor(1)} }
.contours { stroke: var(--accent); stroke-opacity: 0.3; fill: var(--accent); fill-opacity: 0.045 }
.descent { stroke: ${getSeriesColor(1)}; stroke-width: 1.5 }
.descent.steps { stroke-width: 5 }
.start { fill: var(--background); stroke: ${getSeriesColor(1)}; stroke-width: 2.5 }
.minimum { stroke: var(--text); stroke-width: 2 }
.planes figure > h3 { line-height: 26px }
.plane .badge { display: flex; gap: 0 20px; position: absolute; right: 0; bottom: calc(100% + 8px); margin: 0; line-height: 1.35; white-space: nowrap }
.badge > div { display: flex; align-items: baseline; gap: 8px }
.badge dd { font-size: 22px; font-weight: 600 }
.formula { position: absolute; left: 14px; bottom: 10px; font: italic 18px Georgia, 'Times New Roman', 'Liberation Serif', serif }
.handle-line { position: absolute; inset: 0; overflow: hidden; pointer-events: none }
.handle-line span { position: absolute; border-top: 1px dashed var(--muted); transform-origin: 0 0 }
.handle { position: absolute; z-index: 1; width: 40px; height: 40px; padding: 11px; border-radius: 50%; translate: -50% -50%; cursor: grab; touch-action: none }
.handle::after { content: ''; display: block; height: 100%; box-sizing: border-box; border: 2.5px solid var(--text);
  border-radius: 50%; background: var(--background); transition: scale 0.15s }
.handle.offset::after { border-radius: 3px; rotate: 45deg; scale: 0.85 }
.handle:is(:hover, :active)::after { scale: 1.25 }
.handle:active { cursor: grabbing }
.cloud .placeholder { height: calc(50cqw + 80px) }
.cloud .findings { min-height: 76px }
@container (width < 900px) {
  .plane .badge { position: static; gap: 0 12px; padding-top: 6px; align-items: end; white-space: normal }
  .badge > div { display: block }
  .planes figure > h3 { line-height: inherit }
}
/* The plots remain side by side on narrow screens, so that both are visible during a drag. */
@container (width < 560px) {
  .columns.planes { grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 8px }
  .planes figure { display: grid; grid-row: span 3; grid-template-rows: subgrid }
  .planes h3 { align-self: end; font-size: 13px }
  .planes figcaption { font-size: 12px }
  .plane text { font-size: 0.4px }
  .points { stroke-width: 3 }
  .descent.steps { stroke-width: 3 }
  .badge dt { font-size: 11px }
  .badge dd { font-size: 20px }
  .cloud .control { flex-basis: 90px }
  .cloud .controls { column-gap: 12px }
  .formula { top: 19px; bottom: auto; left: 6px; font-size: 13px }
  .handle { padding: 13px }
}
`;
