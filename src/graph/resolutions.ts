// What each site has been resolved to. Most sites share their resolution with others, so a whole project's fit in memory.
import { remembered } from '../platform/collections.js';
import type { Definition, Site, SourceFile } from './model/source-file.js';
import type { Resolution } from './resolve/sites.js';

/** A target that is reached through more receivers than this is compared with no others. */
const MAX_COMPARED = 8;

const areSame = (a: Definition[], b: Definition[]): boolean =>
  a.length === b.length && a.every((each, at) => each === b[at]);

const isAlike = (a: Resolution, b: Resolution): boolean =>
  a.status === b.status &&
  a.isCall === b.isCall &&
  areSame(a.receivers, b.receivers) &&
  areSame(a.targets, b.targets) &&
  areSame(a.rivals, b.rivals);

export class Resolutions {
  readonly #byFile = new Map<SourceFile, (Resolution | undefined)[]>();
  readonly #byTarget = new Map<Definition | undefined, Resolution[]>();

  get({ file, id }: Site): Resolution | undefined {
    return this.#byFile.get(file)?.[id];
  }

  /** Returns the object that it keeps. */
  set({ file, id }: Site, resolution: Resolution): Resolution {
    const known = remembered(this.#byTarget, resolution.targets[0] ?? resolution.rivals[0], () => []);
    const shared = known.find((each) => isAlike(each, resolution));
    if (!shared && known.unshift(resolution) > MAX_COMPARED) known.pop();
    return (remembered(this.#byFile, file, () => new Array(file.siteCount))[id] = shared ?? resolution);
  }
}
