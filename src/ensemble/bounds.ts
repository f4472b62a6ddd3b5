/** Limits the inputs and predictions of a trained ensemble to a margin around its training data. */
import { locateColumns } from '../data/column-selection.ts';
import type { DataFrame } from '../data/data-frame.ts';
import type { Matrix } from '../linalg/matrix.ts';
import { Preprocessor } from '../preprocessing/index.ts';
import { computeClipBounds } from '../preprocessing/methods/clip.ts';
import { getOutputColumns } from '../preprocessing/pipeline/outputs.ts';
import type { ClipStage } from '../preprocessing/pipeline/stages/clip.ts';
import { isStepStage } from '../preprocessing/pipeline/stages/stage.ts';
import { createFilledArray, findIndices } from '../preprocessing/vectors.ts';
import type { Ensemble } from './ensemble.ts';

interface ColumnExtents {
  min: Float64Array;
  max: Float64Array;
}

/** Ignores missing values. */
export function computeColumnExtents({ cols, data }: Matrix, rowIndices: Int32Array): ColumnExtents {
  const [min, max] = [createFilledArray(cols, Infinity), createFilledArray(cols, -Infinity)];
  for (const row of rowIndices) {
    for (let j = 0; j < cols; j++) {
      const value = data[row * cols + j];
      if (value < min[j]) min[j] = value;
      if (value > max[j]) max[j] = value;
    }
  }
  return { min, max };
}

/** Inserts a `clip` step before the first step. It is the identity on the training rows, so later stages stay valid. */
function insertClipStage(preprocessor: Preprocessor, { schema }: DataFrame, extents: ColumnExtents): Preprocessor {
  const transform = preprocessor.getTransform();
  const inputStages = transform.stages.filter((stage) => !isStepStage(stage));
  const locations = locateColumns(schema, transform.columns);
  const outputs = getOutputColumns({ ...transform, stages: inputStages });
  const getLocation = (j: number): (typeof locations)[number] => locations[outputs[j].input];
  const columns = findIndices(
    outputs.length,
    (j) => outputs[j].role === 'value' && getLocation(j).form.kind === 'number',
  );
  if (columns.length === 0) return preprocessor;
  const [min, max] = [extents.min, extents.max].map((values) =>
    Float64Array.from(columns, (j) => values[getLocation(j).storageIndex]),
  );
  const clipStage: ClipStage = {
    kind: 'clip',
    method: 'clip',
    columns: columns.length < outputs.length ? columns : undefined,
    constantColumns: findIndices(columns.length, (j) => min[j] === max[j]),
    ...computeClipBounds({ min, max }),
  };
  return Preprocessor.fromTransform({
    ...transform,
    stages: transform.stages.toSpliced(inputStages.length, 0, clipStage),
  });
}

/** If all targets have one sign, the bound on that side is at most half way to 0, so predictions keep the sign. */
function computeOutputRange(y: Float64Array, rowIndices: Int32Array): Ensemble['outputRange'] {
  const extents = computeColumnExtents({ rows: y.length, cols: 1, data: y }, rowIndices);
  const bounds = computeClipBounds(extents);
  const [[min], [max], [lower], [upper]] = [extents.min, extents.max, bounds.lower, bounds.upper];
  // Adding 0 turns −0, which JSON cannot represent, into 0.
  return [(min >= 0 ? Math.max(lower, min / 2) : lower) + 0, (max <= 0 ? Math.min(upper, max / 2) : upper) + 0];
}

/** `rowIndices` are the rows of `frame` and `y` on which `ensemble` was trained. `y` is in the target's units. */
export function addBounds(ensemble: Ensemble, frame: DataFrame, y: Float64Array, rowIndices: Int32Array): Ensemble {
  const extents = computeColumnExtents(frame.numbers, rowIndices);
  return {
    ...ensemble,
    outputRange: ensemble.target && computeOutputRange(y, rowIndices),
    members: ensemble.members.map(({ preprocessor, networks }) => ({
      preprocessor: insertClipStage(preprocessor, frame, extents),
      networks,
    })),
  };
}
