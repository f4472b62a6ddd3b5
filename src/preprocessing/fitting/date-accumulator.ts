import { type Cycle, DAY_MS, phaseFunctions } from '../pipeline/stages/cycles.ts';
import type { DateEncoder } from '../pipeline/stages/encoding.ts';

/** The minimum date range for encoding each cycle: that of 24 hourly, 7 daily or 12 monthly samples. */
const MIN_CYCLE_SPAN_MS: Record<Cycle, number> = { day: (23 * DAY_MS) / 24, week: 6 * DAY_MS, year: 334 * DAY_MS };
/** Phases within this tolerance are equal. Leap years shift the phase of a calendar day by up to 1/366. */
const PHASE_TOLERANCE: Record<Cycle, number> = { day: 0, week: 0, year: 0.003 };

/** Accumulates the range of a date column, and detects the cycles that it spans and whose phase varies. */
export class DateAccumulator {
  private minTime = Infinity;
  private maxTime = -Infinity;
  /** The cycles whose phase has been constant so far, with the observed range of phases. */
  private constantCycles = (Object.keys(MIN_CYCLE_SPAN_MS) as Cycle[]).map((cycle) => ({
    cycle,
    minPhase: Infinity,
    maxPhase: -Infinity,
  }));

  addTimestamp(time: number): void {
    if (Number.isNaN(time)) return;
    this.minTime = Math.min(this.minTime, time);
    this.maxTime = Math.max(this.maxTime, time);
    for (const phaseRange of this.constantCycles) {
      const phase = phaseFunctions[phaseRange.cycle](time);
      phaseRange.minPhase = Math.min(phaseRange.minPhase, phase);
      phaseRange.maxPhase = Math.max(phaseRange.maxPhase, phase);
      if (phaseRange.maxPhase - phaseRange.minPhase > PHASE_TOLERANCE[phaseRange.cycle])
        this.constantCycles = this.constantCycles.filter((other) => other !== phaseRange);
    }
  }

  createEncoder(): DateEncoder {
    const { minTime, maxTime, constantCycles } = this;
    const varyingCycles = (Object.keys(MIN_CYCLE_SPAN_MS) as Cycle[]).filter((cycle) =>
      constantCycles.every((phaseRange) => phaseRange.cycle !== cycle),
    );
    return {
      kind: 'date',
      minTime,
      maxTime,
      cycles: varyingCycles.filter((cycle) => maxTime - minTime >= MIN_CYCLE_SPAN_MS[cycle]),
    };
  }
}
