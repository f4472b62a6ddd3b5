import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inferDateOrders, isDateString, parseDate } from '../../src/utils/dates.ts';

test.each([
  ['2024-01-31', '2024-01-31T00:00Z'],
  ['2024/1/31 9:05', '2024-01-31T09:05Z'],
  ['2024-01-31T10:00:01.25+05:30', '2024-01-31T04:30:01.250Z'],
  ['2024-01-31 10:00:00 -0800', '2024-01-31T18:00Z'],
  ['2024-02', '2024-02-01T00:00Z'],
  ['2024年2月29日', '2024-02-29T00:00Z'],
  ['31-Jan-99', '1999-01-31T00:00Z'],
  ['Sept 3rd, 2024, 12:15 AM', '2024-09-03T00:15Z'],
  ['March 2024', '2024-03-01T00:00Z'],
  ['Wed, 31 Jan 2024 10:00:00 GMT', '2024-01-31T10:00Z'],
  ['1:30 pm', '1970-01-01T13:30Z'],
])('parseDate parses %s', (text, iso) => {
  expect(parseDate(text)).toBe(Date.parse(iso));
});

test.each(['', '2023-02-29', '2024-13', '1.2.10', '2024', '25:00', 'Market 2024', 'Mar-24', '2024-01-31 x', 'Monday'])(
  'isDateString rejects %j',
  (text) => {
    expect(isDateString(text)).toBe(false);
  },
);

test('parseDate requires an order for an ambiguous day and month', () => {
  expect([undefined, 'dmy', 'mdy', 'ymd'].map((order) => parseDate('01/02/2024', order as never))).toEqual([
    undefined,
    Date.UTC(2024, 1, 1),
    Date.UTC(2024, 0, 2),
    undefined,
  ]);
  expect(inferDateOrders(['01/02/2024'])).toEqual(['dmy', 'mdy']);
  expect(inferDateOrders(['01/02/2024', '2024-05-06', '13/02/2024'])).toEqual(['dmy']);
  expect(inferDateOrders(['02/13/2024', '13/02/2024'])).toEqual([]);
  expect(inferDateOrders(['2024-05-06'])).toEqual(['ymd']);
});

test('parseDate inverts toISOString', async () => {
  const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
  await fc.assert(fc.property(dates, (date) => parseDate(date.toISOString()) === date.getTime()));
});
