import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { scheduleRender } from './render-queue.ts';

type DrawFunction = (frame: { document: Document; width: number }) => HTMLElement;

// HTMLElement is undefined on a server, where this class is never instantiated.
export class FigureElement extends (globalThis.HTMLElement ?? Object) {
  private drawFunction?: DrawFunction;
  private width = 0;
  private readonly resizeObserver = new ResizeObserver(([{ contentRect }]) => {
    if (Math.floor(contentRect.width) === this.width) return;
    this.width = Math.floor(contentRect.width);
    this.scheduleRedraw();
  });

  set draw(drawFunction: DrawFunction) {
    this.drawFunction = drawFunction;
    this.scheduleRedraw();
  }

  connectedCallback(): void {
    this.resizeObserver.observe(this);
  }

  disconnectedCallback(): void {
    this.resizeObserver.disconnect();
  }

  private redraw(): void {
    if (this.drawFunction && this.width > 0) this.replaceChildren(this.drawFunction({ document, width: this.width }));
  }

  private scheduleRedraw(): void {
    scheduleRender(this, () => this.redraw());
  }
}

/** Renders a chart at its parent's width. Calls `draw` again when the width or one of `dependencies` changes. */
export function renderChart(dependencies: unknown[], draw: DrawFunction): TemplateResult {
  return html`<sphering-lab-figure .draw=${guard(dependencies, () => draw)}></sphering-lab-figure>`;
}
