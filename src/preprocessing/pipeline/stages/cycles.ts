/** The phase of a date within the day, week and year. Computed in UTC, so it is independent of the local time zone. */

export const DAY_MS = 86_400_000;

export const DAYS_PER_YEAR = 365.2425;
/** The number of days from 1 January of year 0 to the Unix epoch. */
export const EPOCH_DAY = 719_528;

/** Returns 1 January of `year` in the proleptic Gregorian calendar, in days since the Unix epoch. */
function getYearStart(year: number): number {
  return 365 * year + Math.ceil(year / 4) - Math.ceil(year / 100) + Math.ceil(year / 400) - EPOCH_DAY;
}

/** Returns the fraction of `period` that has elapsed at `time`. */
function getPhase(period: number, time: number): number {
  return (time - Math.floor(time / period) * period) / period;
}

/** Each function maps milliseconds since the Unix epoch to a phase in [0, 1). */
export const phaseFunctions = {
  day: (time: number): number => getPhase(DAY_MS, time),
  // Weeks start on Monday, and 1970 began on a Thursday.
  week: (time: number): number => getPhase(7 * DAY_MS, time + 3 * DAY_MS),
  year(time: number): number {
    const day = Math.floor(Math.trunc(time) / DAY_MS);
    // The estimate is the year of `day` or the next one.
    const yearEstimate = Math.floor((day + EPOCH_DAY + 2) / DAYS_PER_YEAR);
    const boundary = getYearStart(yearEstimate);
    const start = day < boundary ? getYearStart(yearEstimate - 1) : boundary;
    const end = day < boundary ? boundary : getYearStart(yearEstimate + 1);
    return (time - start * DAY_MS) / ((end - start) * DAY_MS);
  },
};

export type Cycle = keyof typeof phaseFunctions;
