/** The result types of `inspect`. They hold no NaN, Infinity or typed array, so they round-trip through JSON. */
import type { ImageShape } from '../../io/image-shape.ts';
import type {
  LabelSummary,
  SimilarCategoriesFinding,
  UnusedColumn,
} from '../../model-selection/search/data-description.ts';

/** Statistics of the non-missing cells of a numeric column. */
export interface ColumnSummary {
  name: string;
  missing: number;
  mean: number;
  /** The sample standard deviation (ddof 1). */
  sd: number;
  min: number;
  max: number;
}

export interface Spectrum {
  /** The covariance eigenvalues in descending order, one per column. */
  eigenvalues: number[];
  /** Largest over smallest eigenvalue; null for infinite, when the rank is below the number of columns. */
  conditionNumber: number | null;
  /** The condition number excluding the null space; null if every column is constant. */
  effectiveConditionNumber: number | null;
  /** The number of principal components that explain 95% of the variance. */
  componentsFor95: number;
}

export interface CorrelatedPair {
  columns: [string, string];
  correlation: number;
}

export interface Correlations {
  /** The column names of `matrix`: all columns, or 100 evenly spaced ones if there are more. */
  columns: string[];
  /** 0 in the row and column of a constant column. */
  matrix: number[][];
  /** Up to five pairs by descending absolute correlation. Empty above 2048 columns. */
  strongest: CorrelatedPair[];
}

/** The first two principal components. */
export interface Biplot {
  /** Whether the columns were standardized first. Images are not. */
  standardized: boolean;
  explainedVarianceRatio: [number, number];
  /** The coordinates of a uniform sample of at most 2000 rows, in source order. */
  scores: [number, number][];
  /** The class name or regression target of each entry of `scores`, or null where it is missing. */
  labels: (string | number | null)[] | null;
  /** The ten columns with the largest loadings. A standardized column's loadings are its correlations with the scores. */
  loadings: { column: string; values: [number, number] }[];
}

export type InspectFinding =
  /** Standardizing lowers the effective condition number by `gain`, 10 or more. `ratio` is of the two columns' sd. */
  | { code: 'uneven-scales'; gain: number; widest: string; narrowest: string; ratio: number }
  /** The effective condition number is still 100 or more after standardizing: only whitening lowers it. */
  | { code: 'correlated'; conditionNumber: number }
  /** Neither 'uneven-scales' nor 'correlated' applies. */
  | { code: 'well-conditioned'; conditionNumber: number }
  /** Columns whose mean is over 3 sd from zero. This slows training but does not affect the condition number. */
  | { code: 'off-centre'; columns: string[] }
  /** Columns with a value over 10 sd from the mean. */
  | { code: 'outliers'; columns: string[] }
  /** At most half of the standardized principal components explain 95% of the variance. */
  | { code: 'compressible'; components: number; rank: number }
  /** Under five rows for each column, so the small eigenvalues are noise: whiten with shrinkage. */
  | { code: 'few-rows'; rows: number; columns: number }
  /** Columns detected as row counters or ids. `inspect` and `compare` exclude them automatically; `fit` does not. */
  | { code: 'id-columns'; columns: string[] }
  | SimilarCategoriesFinding
  | { code: 'all-constant' };

/** The role that `compare` and `train` assign to a column before leakage detection. */
export interface ColumnRole {
  name: string;
  role: 'number' | 'category' | 'date' | 'label' | 'id' | 'ignored' | 'row-counter' | 'empty';
}

export interface Inspection {
  rows: number;
  /** Null unless the source is an array of images. */
  imageShape: ImageShape | null;
  /** One entry per column, in source order. */
  roles: ColumnRole[];
  /** The numeric columns that are neither ids nor empty. */
  columns: ColumnSummary[];
  leftOut: UnusedColumn[];
  /** Only the first 5000 different classes are counted. */
  label: (LabelSummary & { missing: number }) | null;
  missing: {
    cells: number;
    /** How many rows have a missing cell. */
    rows: number;
    /** For the spectrum, incomplete rows are dropped or, if too few rows would remain, imputed with column means. */
    handling: 'none' | 'dropped' | 'filled';
  };
  constantColumns: string[];
  /** Columns that are linear combinations of others. Empty if there are too few rows to determine this. */
  dependentColumns: string[];
  rank: number;
  raw: Spectrum;
  standardized: Spectrum;
  correlations: Correlations;
  /** Null if the data has fewer than two components. */
  biplot: Biplot | null;
  findings: InspectFinding[];
}
