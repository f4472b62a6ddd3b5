/** Smaller buffers are cheap to copy, and may be module-level constants, which a transfer would detach. */
const MIN_TRANSFER_BYTES = 2 ** 18;

/** Returns the large buffers of the typed arrays in `value`, a tree of plain data that the caller will not use again. */
export function findTransferables(value: unknown): ArrayBuffer[] {
  const buffers = new Set<ArrayBuffer>();
  const visitNode = (node: unknown): void => {
    if (!ArrayBuffer.isView(node)) {
      if (typeof node === 'object' && node !== null) Object.values(node).forEach(visitNode);
    } else if (node.buffer.byteLength >= MIN_TRANSFER_BYTES) buffers.add(node.buffer as ArrayBuffer);
  };
  visitNode(value);
  return [...buffers];
}
