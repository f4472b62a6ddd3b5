// Assigns ids to the distinct cells of one block of text, so that the host parses each distinct cell once.
//
// The memory holds a hash table of 2 × MAX_CELL_ID_COUNT slots (u32: id + 1, or 0 if empty), then one `Key` per id.

import { MAX_CELL_ID_COUNT } from './constants';

const SLOT_COUNT: u32 = 2 * MAX_CELL_ID_COUNT;
/** Bounds the time per cell if hashes collide. */
const MAX_PROBE_COUNT = 8;
/** Longer cells rarely repeat. */
const MAX_KEY_BYTES: usize = 128;
const HASH_MULTIPLIER: u64 = 0x9e3779b97f4a7c15;

@unmanaged
class Key {
  start: usize;
  length: usize;
  column: i32;
}

let slots: usize = 0;
let idCount = 0;

/** `dictionary` must have `DICTIONARY_BYTES` bytes. */
export function resetDictionary(dictionary: usize): void {
  slots = dictionary;
  idCount = 0;
  memory.fill(slots, 0, 4 * SLOT_COUNT);
}

function getKey(id: i32): Key {
  return changetype<Key>(slots + 4 * SLOT_COUNT + 16 * id);
}

/** Loads the first min(`length`, 8) bytes at `address`, for a positive `length`. */
function loadWord(address: usize, length: usize): u64 {
  return load<u64>(address) << (64 - 8 * min<usize>(length, 8));
}

function hasEqualBytes(a: usize, b: usize, length: usize): bool {
  for (let i: usize = 0; i < length; i += 8)
    if (loadWord(a + i, length - i) !== loadWord(b + i, length - i)) return false;
  return true;
}

/** Returns the id of the `length` bytes at `start` in `column`, or −1 if they have none. */
export function internCell(start: usize, length: usize, column: i32): i32 {
  if (length > MAX_KEY_BYTES) return -1;
  let hash = <u64>(column + 1) * HASH_MULTIPLIER;
  for (let i: usize = 0; i < length; i += 8) {
    hash ^= loadWord(start + i, length - i);
    hash = (hash ^ (hash >> 32)) * HASH_MULTIPLIER;
  }
  for (let probe = 0; probe < MAX_PROBE_COUNT; probe++) {
    const slot = slots + 4 * ((<u32>(hash >> 48) + probe) & (SLOT_COUNT - 1));
    const id = load<i32>(slot) - 1;
    if (id < 0) {
      if (idCount === MAX_CELL_ID_COUNT) return -1;
      const newKey = getKey(idCount);
      newKey.start = start;
      newKey.length = length;
      newKey.column = column;
      store<i32>(slot, ++idCount);
      return idCount - 1;
    }
    const key = getKey(id);
    if (key.length === length && key.column === column && hasEqualBytes(key.start, start, length)) return id;
  }
  return -1;
}
