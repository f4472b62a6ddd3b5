export const styles: string = `
.tiles { display: block; width: 100%; shape-rendering: crispEdges }
.backdrop { fill: var(--surface) }
.gallery { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 2px 12px; margin-inline: -10px }
.gallery label { position: relative; display: grid; gap: 6px; padding: 7px 8px 9px; border: 2px solid transparent; border-radius: 8px }
.gallery label:has(input):hover { border-color: var(--line) }
.gallery label.chosen, .gallery label.chosen:has(input):hover { border-color: var(--accent) }
.gallery span { font-size: 12px; line-height: 1.35; color: var(--muted) }
.gallery input + span::before { content: ''; display: inline-block; box-sizing: border-box; width: 13px; height: 13px; margin: 0 7px -1px 0;
  border: 1.5px solid var(--muted); border-radius: 50% }
.gallery :checked + span::before { border: 4px solid var(--accent) }
.gallery b { margin-right: 4px; font-size: 14px; color: var(--text) }
.heat-map { display: grid; grid-template-columns: auto minmax(0, 1fr); gap: 2px; align-content: start; font-size: 12px; color: var(--muted); text-align: center }
.heat-map sphering-lab-figure { grid-area: 1 / 2 }
.heat-map .rows { grid-area: 1 / 1; writing-mode: vertical-lr }
.heat-map .cols { grid-area: 2 / 2 }
.three figure { display: grid; grid-row: span 3; grid-template-rows: subgrid; row-gap: 0 }
@container (width < 560px) {
  .gallery { grid-template-columns: minmax(0, 1fr) }
}
`;
