export const TAB: u32 = 9;
export const LINE_FEED: u32 = 10;
export const CARRIAGE_RETURN: u32 = 13;
export const SPACE: u32 = 32;
export const QUOTE: u32 = 34;
export const APOSTROPHE: u32 = 39;
export const PLUS: u32 = 43;
export const COMMA: u32 = 44;
export const MINUS: u32 = 45;
export const POINT: u32 = 46;
export const SLASH: u32 = 47;
export const ZERO: u32 = 48;
export const COLON: u32 = 58;
export const SEMICOLON: u32 = 59;
export const EQUALS: u32 = 61;
export const AT_SIGN: u32 = 64;
export const UPPER_T: u32 = 84;
export const UPPER_Z: u32 = 90;
export const LOWER_E: u32 = 101;
/** Eight "0" characters in one word. */
export const ZERO_DIGITS: u64 = 0x3030303030303030;

export function loadByte(address: usize): u32 {
  return load<u8>(address);
}

/** Returns a lane mask of the `bytes` that equal `code`. */
export function matchBytes(bytes: v128, code: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>code));
}
