import { createHash } from 'node:crypto';

/** Deterministic records with every kind of column. They use only exact arithmetic, so they never change. */
export function createMixedRecords(count: number, offset: number) {
  return Array.from({ length: count }, (_, index) => {
    const i = index + offset;
    const size = ((i * 37) % 101) / 4;
    return {
      size,
      rooms: i % 7 ? (i * 5) % 9 : null,
      town: ['Ely', 'Rye', 'Wem'][(i * i) % 3],
      garden: i % 4 === 0,
      listed: new Date(Date.UTC(2020, 0, 1 + ((i * 53) % 900))),
      grade: ['a', 'b', 'a', 'c'][(i * 11 + (i >> 2)) % 4],
      price: 20 * size + ((i * 13) % 50),
    };
  });
}

/** Spans several chunks of inference, and has out-of-range, missing and unseen values. */
export function createUnusualRecords() {
  const records = createMixedRecords(2500, 500);
  return records.map((record, i) => ({ ...record, ...[{ size: 99_999 }, { size: null }, { town: 'ELY' }][i % 50] }));
}

export function hashOutputs(model, records: object[]): string {
  const outputs = [records, records.slice(0, 1), records.slice(0, 7)].map((rows) => [
    model.predict(rows),
    model.task === 'classification' && [...model.probabilities(rows).data],
  ]);
  return createHash('sha256').update(JSON.stringify(outputs)).digest('hex');
}
