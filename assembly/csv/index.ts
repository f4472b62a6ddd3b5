// The kernels for delimited text. They are a separate binary, so that only bundles with sphering/io contain them.
// It imports the memory of a workspace, and therefore must have no static data.

export { setPowersOfTen } from './decimal';
export { formatRows } from './format-rows';
export { isAscii, scanRows } from './scan-rows';
