// One byte says how a term occurs in one unit of a file.

/** The term is in the unit's own name. For the path unit: in the file's name. */
export const IN_NAME = 0x80;
/** The term is on the line that declares the unit. For the path unit: in a folder's name. */
export const IN_SIGNATURE = 0x40;

/** Two counts of three bits each. Ranking gains nothing from higher ones. */
export const MAX_COUNT = 7;
export const ONCE_IN_CODE = 0x01;
export const ONCE_IN_COMMENT = 0x08;

export const codeCount = (mark: number): number => mark & MAX_COUNT;
export const commentCount = (mark: number): number => (mark >> 3) & MAX_COUNT;

/** Unit 0 of every file stands for its path; the file's own units count from 1. */
export const PATH_UNIT = 0;
