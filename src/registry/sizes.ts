import { countWhile } from '../platform/collections.js';

/**
 * A result that can be given more or less fully. A tool returns one in place of its data, and the registry takes the
 * largest size that the caller's budget holds, as text or as JSON.
 */
export class Sizes<Data> {
  /** `at` takes a size from 1 to `count`. It does no I/O, and a larger size never gives a shorter reply. */
  constructor(
    readonly count: number,
    readonly at: (size: number) => Data,
  ) {}

  /** From the shortest to the fullest. */
  static of<Data>(...results: Data[]): Sizes<Data> {
    return new Sizes(results.length, (size) => results[size - 1]!);
  }

  /** These sizes, and then some that are all larger. */
  followedBy(larger: Sizes<Data>): Sizes<Data> {
    const { count } = this;
    return new Sizes(count + larger.count, (size) => (size > count ? larger.at(size - count) : this.at(size)));
  }

  map<Mapped>(change: (data: Data) => Mapped): Sizes<Mapped> {
    return new Sizes(this.count, (size) => change(this.at(size)));
  }

  /** The largest that fits, or else the smallest. */
  largest(fits: (data: Data) => boolean): Data {
    const fullest = this.at(this.count);
    if (this.count <= 1 || fits(fullest)) return fullest;
    const fitting = countWhile(this.count - 1, (position) => fits(this.at(position + 1)));
    return this.at(Math.max(1, fitting));
  }
}
