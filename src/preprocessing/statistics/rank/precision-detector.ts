/** Detects whether a column was stored at lower precision than float64: as float32, or with limited decimal digits. */
import { approximateLog2 } from '../../../utils/log2.ts';
import { square } from '../../vectors.ts';

/** The powers of ten that are exact in float64. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, k) => Number(`1e${k}`));
/** A decimal with more significant digits than this has full float64 precision. */
const MAX_DECIMAL_DIGITS = 15;
/** Every integer up to this value is exact in float32, so such integers are no evidence of the format. */
const MAX_FLOAT32_INTEGER = 2 ** 24;

/** If the RMS exceeds the geometric mean by this many powers of two, a minority of the values determines it. */
const MIN_OUTLIER_BITS = 5;

/** Accumulates evidence of the storage precision of one column. */
export class PrecisionDetector {
  private valueCount = 0;
  private maxMagnitude = 0;
  /** Σ(value/maxMagnitude)² */
  private scaledSumOfSquares = 0;
  /** Σlog₂|value| */
  private logSum = 0;
  private isFloat32 = true;
  /** `decimalPlaces` and `significantDigits` are maxima over all values. */
  private decimalPlaces = 0;
  private significantDigits = 0;
  /** Σp², where p is the next power of ten above each value: 100 for 12.5. */
  private decadeSumOfSquares = 0;

  addValue(value: number): void {
    const magnitude = Math.abs(value);
    if (!(magnitude > 0) || (!this.isFloat32 && this.significantDigits > MAX_DECIMAL_DIGITS)) return;
    if (magnitude > this.maxMagnitude)
      [this.scaledSumOfSquares, this.maxMagnitude] = [
        this.scaledSumOfSquares * square(this.maxMagnitude / magnitude),
        magnitude,
      ];
    this.scaledSumOfSquares += square(magnitude / this.maxMagnitude);
    this.logSum += approximateLog2(magnitude);
    this.valueCount++;
    const halfStep = this.significantDigits > MAX_DECIMAL_DIGITS ? 0 : this.addDecimal(magnitude);
    // A float32 value that was formatted as a decimal matches only to within half of the last decimal place.
    this.isFloat32 &&= Math.abs(Math.fround(magnitude) - magnitude) <= halfStep;
  }

  /** Integers are treated as exact, unless they exceed MAX_FLOAT32_INTEGER and are all representable in float32. */
  get float32Error(): number {
    const isDetected =
      this.isFloat32 &&
      (this.decimalPlaces > 0 ||
        this.significantDigits > MAX_DECIMAL_DIGITS ||
        this.maxMagnitude > MAX_FLOAT32_INTEGER);
    return isDetected ? this.rms / MAX_FLOAT32_INTEGER : 0;
  }

  /** The format fixes either the decimal places or the significant digits. The larger step covers both cases. */
  get decimalError(): number {
    if (this.decimalPlaces === 0 || this.significantDigits > MAX_DECIMAL_DIGITS) return 0;
    const step = Math.max(
      1 / POWERS_OF_TEN[this.decimalPlaces],
      Math.sqrt(this.decadeSumOfSquares / this.valueCount) / POWERS_OF_TEN[this.significantDigits],
    );
    return step / Math.sqrt(12);
  }

  /**
   * If rounding is proportional to magnitude and the largest values determine its estimate, the magnitude that separates
   * them from the typical values. Otherwise Infinity.
   */
  get outlierThreshold(): number {
    const [logRms, meanLog] = [approximateLog2(this.rms), this.logSum / this.valueCount];
    const hasFixedPlaces = this.decimalPlaces > 0 && this.significantDigits <= MAX_DECIMAL_DIGITS;
    const fixedPlacesError = hasFixedPlaces ? 1 / POWERS_OF_TEN[this.decimalPlaces] : 0;
    const isProportional = Math.max(this.float32Error, this.decimalError) > fixedPlacesError;
    return isProportional && logRms - meanLog > MIN_OUTLIER_BITS ? 2 ** Math.round((logRms + meanLog) / 2) : Infinity;
  }

  /** The root mean square of the nonzero values. */
  private get rms(): number {
    return this.maxMagnitude * Math.sqrt(this.scaledSumOfSquares / this.valueCount);
  }

  /** Returns half of the last decimal place of `magnitude`, or 0 for an integer or a full-precision value. */
  private addDecimal(magnitude: number): number {
    let decimalPlaces = 0;
    while (
      decimalPlaces < POWERS_OF_TEN.length &&
      Math.round(magnitude * POWERS_OF_TEN[decimalPlaces]) / POWERS_OF_TEN[decimalPlaces] !== magnitude
    )
      decimalPlaces++;
    let significand = Math.round(magnitude * POWERS_OF_TEN[decimalPlaces]);
    if (!(significand < POWERS_OF_TEN[MAX_DECIMAL_DIGITS])) {
      this.significantDigits = Infinity;
      return 0;
    }
    let digitCount = 1;
    while (POWERS_OF_TEN[digitCount] <= significand) digitCount++;
    this.decadeSumOfSquares += square(POWERS_OF_TEN[digitCount] / POWERS_OF_TEN[decimalPlaces]);
    // The trailing zeros of an integer may not be significant.
    for (; digitCount > this.significantDigits && significand % 10 === 0; significand /= 10) digitCount--;
    this.significantDigits = Math.max(this.significantDigits, digitCount);
    this.decimalPlaces = Math.max(this.decimalPlaces, decimalPlaces);
    // 0.501 rather than 0.5, so that an exact tie is not decided by the rounding of the comparison.
    return decimalPlaces && 0.501 / POWERS_OF_TEN[decimalPlaces];
  }
}
