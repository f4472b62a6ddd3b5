/** Counts, over the batches of a file, the cells that a model cannot use as they are. */
import type { DataFrame } from '../../data/data-frame.ts';
import type { Predictor } from '../../ensemble/index.ts';
import { countMissingCells, findImputedColumns, type MissingCount } from '../../ensemble/missing-cells.ts';
import type { OutOfRange } from '../../preprocessing/index.ts';
import { accumulateOutOfRange } from '../../preprocessing/pipeline/out-of-range.ts';
import { accumulateUnseenCounts, type UnseenCounts } from './unseen-counts.ts';

export interface InputIssues {
  unseenCounts: UnseenCounts;
  /** Numbers that were clipped. */
  outOfRange: OutOfRange[];
  /** Columns that are missing in every row. */
  blankColumns: MissingCount[];
  /** The missing values of the other columns that had none in training. */
  unexpectedMissing: MissingCount[];
}

export class InputIssueCounter {
  private readonly model: Predictor;
  private readonly unseenCounts: UnseenCounts = new Map();
  private readonly outOfRangeByColumn = new Map<string, OutOfRange>();
  private readonly missingCounts: MissingCount[];
  private rowCount = 0;

  constructor(model: Predictor) {
    this.model = model;
    this.missingCounts = model.forms.map(({ name }) => ({ column: name, count: 0 }));
  }

  /** `emptyRowCount` rows of `frame` are blank lines, which get no prediction. */
  addBatch(frame: DataFrame, emptyRowCount = 0): void {
    const { model, outOfRangeByColumn } = this;
    this.rowCount += frame.rowCount - emptyRowCount;
    accumulateUnseenCounts(this.unseenCounts, model.preprocessors[0].countUnseen(frame));
    accumulateOutOfRange(outOfRangeByColumn, model.countOutOfRange(frame));
    for (const [j, { count }] of countMissingCells(frame, model.forms).entries())
      this.missingCounts[j].count += count - emptyRowCount;
  }

  getIssues(): InputIssues {
    const imputedColumns = findImputedColumns(this.model.preprocessors[0]);
    const incompleteColumns = this.missingCounts.filter(({ count }) => count > 0);
    return {
      unseenCounts: this.unseenCounts,
      outOfRange: [...this.outOfRangeByColumn.values()],
      blankColumns: incompleteColumns.filter(({ count }) => count === this.rowCount),
      unexpectedMissing: incompleteColumns.filter(
        ({ column, count }) => count < this.rowCount && !imputedColumns.has(column),
      ),
    };
  }
}
