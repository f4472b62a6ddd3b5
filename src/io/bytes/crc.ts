const CRC_TABLE = /* @__PURE__ */ Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** Computes the CRC-32 of gzip and zip, which fflate does not verify. `previousCrc` is the CRC of the preceding bytes. */
export function computeCrc32(bytes: Uint8Array, previousCrc = 0): number {
  let crc = ~previousCrc;
  for (let i = 0; i < bytes.length; i++) crc = CRC_TABLE[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
