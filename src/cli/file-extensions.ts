import { extname } from 'node:path';

/** The extensions of well-known formats other than delimited text and JSON. */
const OTHER_FORMAT_EXTENSIONS = new Set(
  [
    'npy npz idx h5 hdf hdf5 nc mat pkl pickle joblib pt pth safetensors onnx rds rda rdata sav dta sas7bdat arff',
    'parquet pq arrow feather ipc orc avro db sqlite sqlite3 duckdb sql xls xlsx xlsm xlsb ods numbers',
    'png jpg jpeg gif bmp webp avif heic tif tiff svg pgm ppm wav mp3 mp4',
    'pdf doc docx pptx odt htm html xml yaml yml toml md zip tar tgz 7z rar bz2 xz zst lz4 br',
  ].flatMap((extensions) => extensions.split(' ')),
);
const EXTENSIONS_BY_TEXT_FORMAT = { csv: ['csv', 'tsv'], json: ['json', 'jsonl', 'ndjson'] };

/** Returns the extension of `path` in lower case and without the dot. */
export function getExtension(path: string): string {
  return extname(path).slice(1).toLowerCase();
}

/** Whether `extension` denotes a well-known format other than `format`. */
export function isOtherFormatExtension(extension: string, format: keyof typeof EXTENSIONS_BY_TEXT_FORMAT): boolean {
  return (
    OTHER_FORMAT_EXTENSIONS.has(extension) ||
    EXTENSIONS_BY_TEXT_FORMAT[format === 'csv' ? 'json' : 'csv'].includes(extension)
  );
}
