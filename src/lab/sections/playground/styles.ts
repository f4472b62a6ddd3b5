import { getSeriesColor } from '../../../charts/index.ts';

export const styles: string = `
.class-0 { color: ${getSeriesColor(0)} }
.class-1 { color: ${getSeriesColor(1)} }
.shading { display: block; width: 100%; height: 100%; color: ${getSeriesColor(0)}; outline-color: ${getSeriesColor(1)} }
.playground :is(.network-panel, .diagram) svg { display: block; fill: none; stroke-linecap: round }
.playground :is(.network-panel, .diagram) :is(path, circle) { vector-effect: non-scaling-stroke }

.network-panels { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 32px }
.network-panel { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1.7fr); gap: 10px 14px; align-content: start;
  padding-top: 10px; border-top: 3px solid var(--series-color) }
.network-panel header { grid-column: 1 / -1; display: flex; justify-content: space-between; align-items: center; gap: 6px 16px }
.network-panel header .control { flex: 0 1 auto; display: flex; align-items: center; gap: 12px; font-size: 14px; font-weight: 600; color: var(--text) }
.network-panel select { font-weight: 400 }
.network-panel header .readouts > div { display: flex; align-items: baseline; gap: 10px; white-space: nowrap }
.network-panel header dd { min-width: 72px; font-size: 24px; text-align: right }
.network-panel figcaption { margin: 0 0 4px; font-size: 12px }
.input-plot svg, .boundary-plot > div { border-radius: 8px; background: var(--surface) }
.input-plot .cross { stroke: var(--muted); opacity: 0.4 }
.input-plot circle { stroke: var(--text); opacity: 0.7 }
.input-plot text { fill: var(--muted); font-size: 7.5px; text-anchor: end }
.input-plot .readouts { gap: 3px }
.boundary-plot > div { position: relative; aspect-ratio: 1; user-select: none }
.input-plot > div { position: relative }
.boundary-plot > div > :not(.axis-label) { position: absolute; inset: 0; width: 100%; height: 100%; border-radius: inherit }
.boundary-plot .shading { opacity: 0.28 }
.boundary { stroke: var(--text); stroke-width: 1.5 }
.dots { stroke: currentColor; stroke-width: 6 }
.input-plot .dots { stroke-width: 3; opacity: 0.8 }
.drawing-area { cursor: crosshair; touch-action: none }
.drawing-area:focus-visible path { stroke: var(--text); stroke-width: 2 }
.point-editor { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 12px }
.point-editor .instructions { flex: 1 1 240px; font-size: 13px; line-height: 1.35 }
.point-editor [aria-disabled=true] { opacity: 0.5; cursor: default }
.point-editor i { display: inline-block; width: 12px; height: 12px; border: 1px solid var(--background); border-radius: 50%; background: currentColor; vertical-align: -1px }
.plot-notes { display: flex; align-items: center; gap: 8px 28px }
.plot-notes .control { flex: none; display: flex; align-items: center; gap: 8px }
.playground .board { row-gap: 16px }
.playground .findings { min-height: 72px }

.steppers { display: flex; flex-wrap: wrap; gap: 12px 16px; font-size: 13px; color: var(--muted) }
.playground h3.stage + * { margin-top: -8px }
.stepper:first-child { margin-right: 12px }
.stepper div { display: flex; align-items: center; margin-top: 2px; border-radius: 8px; background: var(--surface); color: var(--text); font-size: 15px }
.stepper button { width: 34px; padding: 0 }
.stepper output { flex: 1; min-width: 32px; font-weight: 600; text-align: center }
.stepper [aria-disabled=true] { color: var(--line); cursor: default }
.diagram, .layer-names { position: relative; margin-inline: 42px 20px; font-size: 11px; color: var(--muted) }
.diagram i { position: absolute; right: calc(100% + 20px); translate: 0 -50%; font-style: normal }
.layer-names { display: flex; justify-content: space-between; margin-top: 4px }
.layer-names span { display: flex; justify-content: center; width: 0; white-space: nowrap }
.diagram svg { width: 100%; height: 100%; opacity: 0.6 }
.diagram path { stroke: currentColor }
/* Transforms, clips and opacity on about 150 squares would each add to the cost of every frame. */
.diagram span { position: absolute; width: 34px; height: 34px; margin: -17px; border: 1px solid var(--muted); border-radius: 2px;
  background: var(--background); transition: scale 0.15s }
.diagram span:hover { z-index: 1; scale: 3.5; border-width: 0.3px }
.playground .columns + .note { margin-top: -10px }
.curves sphering-lab-figure { min-height: 225px }

@container (width < 860px) {
  .playground .subsection .control { flex-basis: max(120px, 27%) }
  .network-panels { gap: 16px }
  .network-panel header { flex-direction: column; align-items: stretch }
  .network-panel header .readouts > div { flex: 1; justify-content: space-between; gap: 4px }
  .input-plot .readouts > div { display: block }
}
/* The two networks remain side by side on narrow screens, for comparison. */
@container (width < 620px) {
  .network-panels { gap: 10px }
  .network-panel { grid-template-columns: minmax(0, 1fr); grid-row: span 3; grid-template-rows: subgrid }
  .network-panel header .control { display: grid; gap: 2px }
  .network-panel header .readouts > div { display: block }
  .network-panel header dd { line-height: 1.2; text-align: left }
  .input-plot .readouts > div { display: flex; margin: 0 }
  .layer-names { font-size: 10px; letter-spacing: -0.04em }
  /* Keeps the decision boundaries on the same screen as the play button. */
  .input-plot { order: 1 }
  .boundary-plot .dots { stroke-width: 4 }
  .plot-notes { flex-wrap: wrap }
  .playground .segments.shape { display: grid; grid-template-columns: repeat(3, 1fr) }
  .playground .controls { column-gap: 16px }
  .playground .columns.curves { grid-template-columns: minmax(0, 1fr) }
  .stepper:first-child { margin-right: 0 }
}
`;
