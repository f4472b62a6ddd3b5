/** The encoded, grouped and split data on which a search runs. */

import type { DataFrame } from '../../data/data-frame.ts';
import type { Label } from '../../ensemble/index.ts';
import type { CompareFinding, Plan } from './comparison.ts';
import type { LabelSummary, UnusedColumn } from './data-description.ts';

/** Maps the name of each excluded column to the reason for its exclusion. */
export type ExclusionReasons = ReadonlyMap<string, UnusedColumn['reason']>;

/** The column that orders the rows in time. */
export interface TimeColumn {
  name: string;
  values: Float64Array;
  /** The number of labelled rows whose time is missing. */
  missingCount: number;
}

/** The usable rows of a data set. `y`, `rowHashes` and `groupIds` have one entry per row of `frame`. */
export interface SampleSet {
  /** Contains only the feature columns. */
  frame: DataFrame;
  exclusionReasons: ExclusionReasons;
  label: LabelSummary;
  /** The class labels in ascending order, indexed by `y`. Empty for regression. */
  classes: Label[];
  /** The canonical text of each entry of `classes`. */
  classKeys: string[];
  /** The class index or regression target; NaN for an unused row. */
  y: Float64Array;
  /** The usable rows, in a random order that is independent of the source order. */
  rowIndices: Int32Array;
  /** Hashes of the feature values. Undefined if identical rows are independent observations rather than duplicates. */
  rowHashes?: Float64Array;
  groupIds: Int32Array;
  /** The name of the group column. */
  group?: string;
  /** The hash of each row's value in that column; NaN if it joins no rows. */
  groupKeys?: Float64Array;
  time?: TimeColumn;
  findings: CompareFinding[];
}

export interface TrainTestSplit {
  samples: SampleSet;
  trainIndices: Int32Array;
  /** Empty if the caller passed an external test set. */
  testIndices: Int32Array;
  /** The group column that the caller specified, which an external test set must also have. */
  requestedGroup?: string;
}

/** Rows to score, with the clusters of dependent rows among them. */
export interface ClusteredRows {
  rowIndices: Int32Array;
  /** The cluster of each entry of `rowIndices`. A cluster counts as one observation in an interval. */
  clusterIds: Int32Array;
}

export interface TestSet extends ClusteredRows {
  source: Plan['testSource'];
  frame: DataFrame;
  /** The class index or regression target of each row of `frame`. */
  y: Float64Array;
  findings: CompareFinding[];
}
