/** Gzip, Zstandard, Brotli and LZ4 in JavaScript. A separate module, so that a size-limited bundle can stub it. */
export { compressors } from 'hyparquet-compressors';
