/** Spreads expensive rendering over several tasks, so that none blocks the main thread for long. */
import { noChange } from 'lit';
import { AsyncDirective, directive } from 'lit/async-directive.js';

/** A task ends after the first callback that finishes later than this. */
const TIME_SLICE_MS = 4;

const pendingCallbacks = new Map<object, () => void>();
let isScheduled = false;

function runPendingCallbacks(): void {
  const deadline = performance.now() + TIME_SLICE_MS;
  try {
    for (const [target, callback] of pendingCallbacks) {
      pendingCallbacks.delete(target);
      callback();
      if (performance.now() > deadline) break;
    }
  } finally {
    isScheduled = pendingCallbacks.size > 0;
    if (isScheduled) setTimeout(runPendingCallbacks);
  }
}

/** Calls `callback` in a later task. It replaces a callback that is still pending for `target`. */
export function scheduleRender(target: object, callback: () => void): void {
  pendingCallbacks.set(target, callback);
  if (!isScheduled) setTimeout(runPendingCallbacks);
  isScheduled = true;
}

class DeferredDirective extends AsyncDirective {
  private dependencies?: readonly unknown[];

  render(dependencies: readonly unknown[], createContent: () => unknown): unknown {
    if (!this.dependencies?.every((dependency, i) => dependency === dependencies[i]))
      scheduleRender(this, () => this.setValue(createContent()));
    this.dependencies = dependencies;
    return noChange;
  }
}

/** As Lit's `guard`, but it renders through `scheduleRender`, and shows the previous content until then. */
export const renderDeferred = directive(DeferredDirective);
