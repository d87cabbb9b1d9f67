import leven from 'leven';

/** Whether `written` is `meant` but for letter case and two slips. Two letters swapped are two. */
export const isNear = (written: string, meant: string): boolean =>
  Math.abs(written.length - meant.length) <= 2 && leven(written.toLowerCase(), meant) <= 2;
