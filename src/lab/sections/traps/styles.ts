import { getSeriesColor } from '../../../charts/index.ts';

export const styles: string = `
.pitfall { display: grid; gap: 10px; align-content: start; font-size: 15px; line-height: 1.6 }
.pitfall :is(.wrong, .right) { display: grid; padding: 6px 12px;
  border-left: 3px solid ${getSeriesColor(0)}; background: var(--surface); font-size: 13px }
.pitfall .wrong { border-color: ${getSeriesColor(1)} }
.pitfall b::first-letter { text-transform: uppercase }
code { font-family: ui-monospace, Menlo, Consolas, 'Liberation Mono', monospace }
`;
