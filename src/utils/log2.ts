const float64 = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

/** Returns log₂(value) within 0.09, or −1023 for 0. Unlike `Math.log2`, it has the same bits in every JavaScript engine. */
export function approximateLog2(value: number): number {
  float64.setFloat64(0, value);
  return float64.getUint32(0) / 2 ** 20 - 1023;
}
