import { groupBy } from '../../platform/collections.js';

/** Most files are asked once or twice, and a scan is far cheaper than an index. */
export const SCANS_BEFORE_INDEXING = 16;

/** Finds rows of a flat table by one field. */
export class Column {
  #scans = 0;
  #index?: Map<number | undefined, number[]>;

  constructor(
    private readonly table: ArrayLike<number>,
    private readonly width: number,
    private readonly field = 0,
  ) {}

  /** In order. All of them if `value` is undefined. */
  rowsWith(value?: number): readonly number[] {
    const { table, width, field } = this;
    if (value !== undefined && ++this.#scans > SCANS_BEFORE_INDEXING) {
      this.#index ??= groupBy(this.rowsWith(), (row) => table[row * width + field]);
      return this.#index.get(value) ?? [];
    }
    const rows: number[] = [];
    for (let at = field, row = 0; at < table.length; at += width, row++) {
      if (value === undefined || table[at] === value) rows.push(row);
    }
    return rows;
  }
}
