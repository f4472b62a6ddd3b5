/** Derives findings from the statistics of an inspection. */
import type { InspectFinding, Inspection } from './inspection.ts';

const MIN_CONDITION_IMPROVEMENT = 10;
const ILL_CONDITIONED_THRESHOLD = 100;
const OFF_CENTER_Z_SCORE = 3;
const OUTLIER_Z_SCORE = 10;
const MIN_ROWS_PER_COLUMN = 5;
/** Dimensionality reduction is not suggested below this rank. */
const MIN_COMPRESSIBLE_RANK = 8;

export function collectInspectionFindings(
  statistics: Omit<Inspection, 'findings' | 'biplot'>,
  idColumns: string[],
): InspectFinding[] {
  const { rows, rank, raw, standardized } = statistics;
  const [rawCondition, standardizedCondition] = [raw.effectiveConditionNumber, standardized.effectiveConditionNumber];
  const constantNames = new Set(statistics.constantColumns);
  const nonConstantColumns = statistics.columns.filter(({ name }) => !constantNames.has(name));
  if (standardizedCondition === null) return [{ code: 'all-constant' }];

  const findings: InspectFinding[] = [];
  if (idColumns.length > 0) findings.push({ code: 'id-columns', columns: idColumns });

  const conditionImprovement = Math.min(Number.MAX_VALUE, (rawCondition ?? Infinity) / standardizedCondition);
  if (conditionImprovement >= MIN_CONDITION_IMPROVEMENT) {
    const columnsByStd = nonConstantColumns.toSorted((a, b) => b.sd - a.sd);
    const [maxStdColumn, minStdColumn] = [columnsByStd[0], columnsByStd[columnsByStd.length - 1]];
    const ratio = Math.min(Number.MAX_VALUE, maxStdColumn.sd / minStdColumn.sd);
    findings.push({
      code: 'uneven-scales',
      gain: conditionImprovement,
      widest: maxStdColumn.name,
      narrowest: minStdColumn.name,
      ratio,
    });
  }
  // With few rows per column, sampling noise inflates the condition number.
  const hasFewRows = rows < MIN_ROWS_PER_COLUMN * nonConstantColumns.length;
  if (hasFewRows) findings.push({ code: 'few-rows', rows, columns: nonConstantColumns.length });
  if (standardizedCondition >= ILL_CONDITIONED_THRESHOLD)
    findings.push({ code: 'correlated', conditionNumber: standardizedCondition });
  else if (conditionImprovement < MIN_CONDITION_IMPROVEMENT && !hasFewRows)
    findings.push({ code: 'well-conditioned', conditionNumber: standardizedCondition });

  const offCenterColumns = nonConstantColumns.filter(({ mean, sd }) => Math.abs(mean) > OFF_CENTER_Z_SCORE * sd);
  if (offCenterColumns.length > 0)
    findings.push({ code: 'off-centre', columns: offCenterColumns.map(({ name }) => name) });
  const outlierColumns = nonConstantColumns.filter(
    ({ mean, sd, min, max }) => Math.max(max - mean, mean - min) > OUTLIER_Z_SCORE * sd,
  );
  if (outlierColumns.length > 0) findings.push({ code: 'outliers', columns: outlierColumns.map(({ name }) => name) });

  const componentCount = standardized.componentsFor95;
  if (rank >= MIN_COMPRESSIBLE_RANK && componentCount <= rank / 2)
    findings.push({ code: 'compressible', components: componentCount, rank });
  return findings;
}
